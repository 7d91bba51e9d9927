"""A sweep's tails, priced by their shortcuts in floats."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from analyzer.cards.shoe import Counts
from analyzer.engines.lattice.program import Program
from analyzer.engines.lattice.sweep import Place, Sweep
from analyzer.engines.shortcuts import by_rank, by_shortcut, rank_counts, require_agreement
from analyzer.rules.flow import Flow
from analyzer.rules.game import State
from analyzer.rules.shortcut import Shortcut
from analyzer.support.arrays import Array

TailValues = dict[Place, Array]
"""The value of each tail of a sweep, by column."""


class _Batch(NamedTuple):
    """One call's worth of a shortcut: the tails of one layer."""

    shortcut: Shortcut
    places: list[Place]
    starts: list[tuple[State, Counts]]
    taken: Array


def _batches(sweep: Sweep) -> Iterator[_Batch]:
    """The calls to shortcuts that price all of a sweep's tails."""
    flow = sweep.flow
    if not flow.heads:
        return
    require_agreement(flow, exact=False)
    shoes = [rank_counts(flow, part.counts) for part in sweep.parts]
    programs = tuple(tuple(part.programs) for part in sweep.parts)
    for depth, shortcut, places in _tails_by_layer(flow, programs):
        starts = [(flow.nodes[place.node].state, shoes[place.part]) for place in places]
        yield _Batch(shortcut, places, starts, by_rank(flow, sweep.layers[depth].taken))


@lru_cache(maxsize=16)
def _tails_by_layer(
    flow: Flow, parts: tuple[tuple[Program, ...], ...]
) -> list[tuple[int, Shortcut, list[Place]]]:
    """The places of the tails, gathered by their depth and their shortcut."""
    found = []
    for depth in range(max(map(len, parts))):
        places: dict[int, list[Place]] = defaultdict(list)
        for index, programs in enumerate(parts):
            for head in programs[depth].tails if depth < len(programs) else ():
                places[head].append(Place(index, depth, head))
        for shortcut, heads in by_shortcut(flow, list(places)):
            found.append((depth, shortcut, [place for head in heads for place in places[head]]))
    return found


def tail_chances(sweep: Sweep) -> Iterator[tuple[Place, int, Array]]:
    """Each tail, with each of its endings, and that ending's chance by column."""
    endings = sweep.flow.tail_endings
    for shortcut, places, starts, taken in _batches(sweep):
        for place, (outcomes, chances) in zip(places, shortcut.floats(starts, taken), strict=True):
            for outcome, by_column in zip(outcomes, chances, strict=True):
                # The steps never come to any other outcome, so it has no chance.
                if outcome in endings:
                    yield place, endings[outcome], by_column


def tail_values(sweep: Sweep, pays: Array) -> TailValues:
    """Each tail's EV by column, under some pays by ending."""
    named = {outcome: float(pays[ending]) for outcome, ending in sweep.flow.tail_endings.items()}
    return {
        place: values
        for shortcut, places, starts, taken in _batches(sweep)
        for place, values in zip(places, shortcut.values(starts, taken, named), strict=True)
    }
