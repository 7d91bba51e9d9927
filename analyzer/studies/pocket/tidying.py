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
    for place in range(len(drafts)):
        yield drafts[:place] + drafts[place + 1 :]
    for place, draft in enumerate(drafts):
        if not isinstance(search.model.options[draft.option], Habit):
            played = draft.cells & (search.plan(drafts[:place]) == NONE)
            for line in _simpler_boxes(draft, search.boxes.labels_of[played], search):
                yield [*drafts[:place], line, *drafts[place + 1 :]]
    for place in range(len(drafts) - 1):
        this, following = drafts[place : place + 2]
        if following.cells.argmax() < this.cells.argmax():
            yield [*drafts[:place], following, this, *drafts[place + 2 :]]


def _simpler_boxes(draft: Draft, played: Array, search: Search) -> Iterator[Draft]:
    """In each field: all the labels; the range of those where the line is played; just those."""
    places = np.arange(draft.box.shape[1])
    for field, whole in enumerate(search.boxes.whole):
        used = played[:, field]
        simplest_first = [whole, np.isin(places, used)]
        if used.max() < search.boxes.ordered[field]:
            simplest_first.insert(1, (used.min() <= places) & (places <= used.max()))
        for labels in simplest_first:
            if np.array_equal(labels, draft.box[field]):
                break
            box = draft.box.copy()
            box[field] = labels
            yield search.draft(draft.option, box)


def _as_line(draft: Draft, search: Search, layout: Layout) -> Line | Habit:
    option = search.model.options[draft.option]
    if isinstance(option, Habit):
        return option
    chosen = [
        frozenset(label for label, inside in zip(labels, box, strict=False) if inside)
        for labels, box in zip(layout.labels, draft.box, strict=True)
    ]
    pairs = zip(chosen, layout.labels, strict=True)
    return Line(option, tuple(None if len(ours) == len(labels) else ours for ours, labels in pairs))
