"""A sweep's tails, priced by their shortcuts in floats."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from analyzer.engines.lattice.program import Program
from analyzer.engines.lattice.sweep import Place, Sweep
from analyzer.engines.shortcuts import by_rank, by_shortcut, rank_counts, require_agreement
from analyzer.rules.flow import Flow
from analyzer.rules.shortcut import Shortcut, Tails
from analyzer.support.arrays import Array

TailValues = dict[Place, Array]
"""The value of each tail of a sweep, by column."""


class _Batch(NamedTuple):
    """One shortcut's tails, layer by layer, and the place of each."""

    shortcut: Shortcut
    layers: list[Tails]
    places: list[Place]


def _batches(sweep: Sweep) -> Iterator[_Batch]:
    """All of a sweep's tails, gathered by their shortcut."""
    flow = sweep.flow
    if not flow.heads:
        return
    require_agreement(flow, exact=False)
    shoes = [rank_counts(flow, part.counts) for part in sweep.parts]
    for shortcut, by_depth in _places(flow, sweep.programs):
        layers = [
            Tails(
                [(flow.nodes[head].state, shoes[part]) for part, _, head in places],
                by_rank(flow, sweep.layers[depth].taken),
            )
            for depth, places in by_depth.items()
        ]
        yield _Batch(shortcut, layers, list(chain(*by_depth.values())))


@lru_cache(maxsize=16)
def _places(
    flow: Flow, parts: tuple[tuple[Program, ...], ...]
) -> list[tuple[Shortcut, dict[int, list[Place]]]]:
    """The places of the tails, gathered by their shortcut and then by their depth."""
    places = defaultdict[int, list[Place]](list)
    for index, programs in enumerate(parts):
        for depth, program in enumerate(programs):
            for head in program.tails:
                places[head].append(Place(index, depth, head))
    found = []
    for shortcut, heads in by_shortcut(flow, list(places)):
        by_depth: dict[int, list[Place]] = {}
        for place in (place for head in heads for place in places[head]):
            by_depth.setdefault(place.depth, []).append(place)
        found.append((shortcut, by_depth))
    return found


def ending_chances(sweep: Sweep, reached: TailValues) -> Array:
    """The chance of each ending by way of a tail, given that of coming to each tail's columns."""
    endings, chances = sweep.flow.tail_endings, np.zeros(len(sweep.flow.endings))
    for shortcut, layers, places in _batches(sweep):
        answers = chain.from_iterable(shortcut.floats(*layer) for layer in layers)
        for place, (outcomes, rows) in zip(places, answers, strict=True):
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
        for shortcut, layers, places in _batches(sweep)
        for place, values in zip(places, shortcut.mean_pays(layers, named), strict=True)
    }
