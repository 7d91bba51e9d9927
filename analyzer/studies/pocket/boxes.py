"""The best box of cells for a line: one range or short list of labels in each field.

Say that staying gains -2, 1, 3, -1, 2 and -4 on six cards in a row. The best range is the second
to the fifth, which gains 5. The best short list is the three that gain, with 6. Each field is set
in this way in turn, with the others held, until none can do better.

A *box* is an array [field, label], true for the labels that are in it.
"""

import numpy as np

from analyzer.rules.layout import Layout
from analyzer.support.arrays import Array
from analyzer.support.jit import jit

LONGEST_LIST = 3
SLIGHT = 1e-15  # a gain that is only rounding


class Boxes:
    def __init__(self, layout: Layout) -> None:
        places = [{label: n for n, label in enumerate(labels)} for labels in layout.labels]
        self.labels_of = np.array(
            [
                [place[part] for place, part in zip(places, cell, strict=True)]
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
        box: Array = np.arange(self.whole.shape[1]) == self.labels_of[cell][:, None]
        return box

    def inside(self, box: Array) -> Array:
        """Which cells are in a box."""
        return _inside(box, self.labels_of)

    def climb(self, gains: Array, start: Array, first: int) -> Array:
        """The box that is reached from `start`, field by field from the `first`."""
        box = start.copy()
        _climb(gains, box, first, self.labels_of, self.whole, self.ordered)
        return box


@jit
def _inside(box: Array, labels_of: Array) -> Array:
    inside = np.ones(len(labels_of), np.bool_)
    for field in range(len(box)):
        for cell in range(len(labels_of)):
            inside[cell] &= box[field, labels_of[cell, field]]
    return inside


@jit
def _climb(
    gains: Array, box: Array, field: int, labels_of: Array, whole: Array, ordered: Array
) -> None:
    total, settled = -np.inf, 0
    while settled < len(box):
        by_label = np.zeros(box.shape[1])
        for cell in range(len(gains)):
            held = gains[cell] != 0
            for other in range(len(box)):
                held = held and (other == field or box[other, labels_of[cell, other]])
            if held:
                by_label[labels_of[cell, field]] += gains[cell]
        chosen = whole[field].copy()
        gain = _best_labels(by_label, chosen, ordered[field])
        if gain > total + SLIGHT:
            for label in range(len(chosen)):
                box[field, label] = chosen[label]
            total, settled = gain, 0
        settled, field = settled + 1, (field + 1) % len(box)


@jit
def _best_labels(gains: Array, chosen: Array, ordered: int) -> float:
    """Narrow `chosen` from all the labels to a range, or a short list, if that gains more."""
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
