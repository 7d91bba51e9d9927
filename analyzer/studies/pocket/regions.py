"""The best region of cells for a line: one range or short list of labels in each field.

Say that staying gains -2, 1, 3, -1, 2 and -4 on six cards in a row. The best range is the second
to the fifth, which gains 5. The best short list is the three that gain, with 6. Each field is set
in this way in turn, with the others held, until none can do better.

A *region* is an array [field, label], true for the labels that are in it.
"""

import numpy as np

from analyzer.rules.layout import Layout
from analyzer.support.arrays import Array
from analyzer.support.jit import jit

LONGEST_LIST = 3
SLIGHT = 1e-15  # A gain this small is only rounding.


class Regions:
    """The regions of one game's chart, and the search for the best of them."""

    def __init__(self, layout: Layout) -> None:
        indexes = [{label: n for n, label in enumerate(labels)} for labels in layout.labels]
        self.labels_of = np.array(
            [
                [index[label] for index, label in zip(indexes, cell, strict=True)]
                for cell in layout.cells
            ],
            np.uint32,
        )  # [cell, field]
        sizes = np.array([len(labels) for labels in layout.labels])
        self.whole = np.arange(sizes.max()) < sizes[:, None]
        # A field's first labels are its numbers or ranks, of which alone there can be a range.
        self.ordered = np.array(
            [sum(isinstance(p, int) for p in labels) for labels in layout.labels]
        )

    def around(self, cell: int) -> Array:
        """The region that holds just one cell."""
        region: Array = np.arange(self.whole.shape[1]) == self.labels_of[cell][:, None]
        return region

    def inside(self, region: Array) -> Array:
        """Which cells are in a region."""
        return _inside(region, self.labels_of)

    def climb(self, gains: Array, start: Array, first: int) -> Array:
        """The region reached from `start` by improving each field in turn, from field `first`."""
        region = start.copy()
        _climb(gains, region, first, self.labels_of, self.whole, self.ordered)
        return region


@jit
def _inside(region: Array, labels_of: Array) -> Array:
    inside = np.ones(len(labels_of), np.bool_)
    for field in range(len(region)):
        for cell in range(len(labels_of)):
            inside[cell] &= region[field, labels_of[cell, field]]
    return inside


@jit
def _climb(
    gains: Array, region: Array, field: int, labels_of: Array, whole: Array, ordered: Array
) -> None:
    """Set each field of `region` in turn to its best labels, in place, until none gains more."""
    total, unchanged = -np.inf, 0
    while unchanged < len(region):
        by_label = np.zeros(region.shape[1])
        for cell in range(len(gains)):
            held = gains[cell] != 0
            for other in range(len(region)):
                held = held and (other == field or region[other, labels_of[cell, other]])
            if held:
                by_label[labels_of[cell, field]] += gains[cell]
        chosen = whole[field].copy()
        gain = _best_labels(by_label, chosen, ordered[field])
        if gain > total + SLIGHT:
            for label in range(len(chosen)):
                region[field, label] = chosen[label]
            total, unchanged = gain, 0
        unchanged, field = unchanged + 1, (field + 1) % len(region)


@jit
def _best_labels(gains: Array, chosen: Array, ordered: int) -> float:
    """Narrow `chosen` from all the labels to a range, or a short list, if that gains more.

    The gain of the labels that are left in `chosen` is returned.
    """
    best, first, last = float(gains.sum()), 0, len(gains) - 1
    run, start = 0.0, 0
    for label in range(ordered):
        if run < 0:
            run, start = 0.0, label
        run += gains[label]
        if run > best + SLIGHT:
            best, first, last = run, start, label
    listed, rest = 0.0, gains.copy()
    for _ in range(LONGEST_LIST):
        label = int(rest.argmax())
        if rest[label] > 0:
            listed, rest[label] = listed + rest[label], -np.inf
    is_list = listed > max(best, 0) + SLIGHT
    for label in range(len(gains)):
        chosen[label] &= rest[label] == -np.inf if is_list else first <= label <= last
    return listed if is_list else best
