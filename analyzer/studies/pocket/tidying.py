"""The same plays, in the lines that are easiest to learn."""

from collections.abc import Iterator

import numpy as np

from analyzer.rules.layout import Layout
from analyzer.strategies.pocket import Habit
from analyzer.strategies.sentences import Line
from analyzer.studies.pocket.search import NONE, Draft, Search
from analyzer.support.arrays import Array


def plainest(drafts: list[Draft], search: Search, layout: Layout) -> list[Line | Habit]:
    """Make one simplification after another, for as long as no cell's play changes."""
    plan = search.plan(drafts)

    def simpler() -> list[Draft] | None:
        tried = _simplifications(drafts, search)
        return next((new for new in tried if np.array_equal(search.plan(new), plan)), None)

    while new := simpler():
        drafts = new
    return [_as_line(draft, search, layout) for draft in drafts]


def _simplifications(drafts: list[Draft], search: Search) -> Iterator[list[Draft]]:
    """Drop a line; drop a condition, or tidy it; or put two lines in the order of the chart."""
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


def _simpler_regions(draft: Draft, played: Array, search: Search) -> Iterator[Draft]:
    """In each field: all the labels; the range of those where the line is played; just those."""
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


def _as_line(draft: Draft, search: Search, layout: Layout) -> Line | Habit:
    option = search.model.options[draft.option]
    if isinstance(option, Habit):
        return option
    chosen = [
        frozenset(label for label, inside in zip(labels, region, strict=False) if inside)
        for labels, region in zip(layout.labels, draft.region, strict=True)
    ]
    pairs = zip(chosen, layout.labels, strict=True)
    return Line(option, tuple(None if len(ours) == len(labels) else ours for ours, labels in pairs))
