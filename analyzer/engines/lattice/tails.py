"""A sweep's tails, priced by their shortcuts in floats."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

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
    for depth, shortcut, places in _tails_by_layer(flow, sweep.programs):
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


def ending_chances(sweep: Sweep, reached: TailValues) -> Array:
    """The chance of each ending by way of a tail, given that of coming to each tail's columns."""
    endings, chances = sweep.flow.tail_endings, np.zeros(len(sweep.flow.endings))
    for shortcut, places, starts, taken in _batches(sweep):
        for place, (outcomes, rows) in zip(places, shortcut.floats(starts, taken), strict=True):
            for outcome, by_column in zip(outcomes, rows, strict=True):
                # An outcome in which the steps never end has no chance.
                if outcome in endings and place in reached:
                    chances[endings[outcome]] += (by_column * reached[place]).sum()
    return chances


def tail_values(sweep: Sweep, pays: Array) -> TailValues:
    """Each tail's EV by column, under some pays by ending."""
    named = {outcome: float(pays[ending]) for outcome, ending in sweep.flow.tail_endings.items()}
    return {
        place: values
        for shortcut, places, starts, taken in _batches(sweep)
        for place, values in zip(places, shortcut.values(starts, taken, named), strict=True)
    }
