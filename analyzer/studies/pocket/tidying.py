"""Rewriting the lines that a search found as the easiest to learn that make the same plays."""

from collections.abc import Iterator

import numpy as np

from analyzer.rules.layout import Layout
from analyzer.strategies.pocket import Habit
from analyzer.strategies.sentences import StrategyLine
from analyzer.studies.pocket.search import NONE, Draft, LineSearch
from analyzer.support.arrays import Array


def plainest(drafts: list[Draft], search: LineSearch, layout: Layout) -> list[StrategyLine | Habit]:
    """Make one simplification after another, for as long as no cell's play changes."""
    plan = search.plan(drafts)

    def simpler() -> list[Draft] | None:
        tried = _simplifications(drafts, search)
        return next((new for new in tried if np.array_equal(search.plan(new), plan)), None)

    while new := simpler():
        drafts = new
    return [_as_line(draft, search, layout) for draft in drafts]


def _simplifications(drafts: list[Draft], search: LineSearch) -> Iterator[list[Draft]]:
    """Yield the lines with one change: a line dropped, a condition tidied, or two lines swapped.

    A swap puts two lines in the order of the chart. Any of these changes may alter a play.
    """
    for index in range(len(drafts)):
        yield drafts[:index] + drafts[index + 1 :]
    for index, draft in enumerate(drafts):
        if not isinstance(search.model.options[draft.option], Habit):
            played = draft.cells & (search.plan(drafts[:index]) == NONE)
            for line in _simpler_regions(draft, search.regions.labels_of[played], search):
                yield [*drafts[:index], line, *drafts[index + 1 :]]
    for index in range(len(drafts) - 1):
        this, following = drafts[index : index + 2]
        if following.cells.argmax() < this.cells.argmax():
            yield [*drafts[:index], following, this, *drafts[index + 2 :]]


def _simpler_regions(draft: Draft, played: Array, search: LineSearch) -> Iterator[Draft]:
    """Yield a line with one field's condition made simpler, the simplest first.

    The field takes all its labels, then the range of those where the line is `played`, then just
    those.
    """
    indexes = np.arange(draft.region.shape[1])
    for field, whole in enumerate(search.regions.whole):
        used = played[:, field]
        simplest_first = [whole, np.isin(indexes, used)]
        if used.max() < search.regions.ordered[field]:
            simplest_first.insert(1, (used.min() <= indexes) & (indexes <= used.max()))
        for labels in simplest_first:
            if np.array_equal(labels, draft.region[field]):
                break
            region = draft.region.copy()
            region[field] = labels
            yield search.draft(draft.option, region)


def _as_line(draft: Draft, search: LineSearch, layout: Layout) -> StrategyLine | Habit:
    """A draft as a strategy's line or habit. A field with all its labels needs no condition."""
    option = search.model.options[draft.option]
    if isinstance(option, Habit):
        return option
    chosen = [
        frozenset(label for label, inside in zip(labels, region, strict=False) if inside)
        for labels, region in zip(layout.labels, draft.region, strict=True)
    ]
    pairs = zip(chosen, layout.labels, strict=True)
    return StrategyLine(
        option, tuple(None if len(ours) == len(labels) else ours for ours, labels in pairs)
    )
