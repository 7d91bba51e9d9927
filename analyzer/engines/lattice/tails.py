"""A sweep's tails, priced by their shortcuts in floats."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from analyzer.engines.lattice.sweep import Place, Sweep
from analyzer.engines.shortcuts import by_rank, by_shortcut, rank_counts, require_agreement
from analyzer.support.arrays import Array

TailValues = dict[Place, Array]
"""Each tail's value, by column."""


def tail_chances(sweep: Sweep) -> Iterator[tuple[Place, list[int], Array]]:
    """Each tail, with its endings, and their chances as [ending, column]."""
    flow = sweep.flow
    if not flow.heads:
        return
    require_agreement(flow, exact=False)
    shoes = [rank_counts(flow, part.counts) for part in sweep.parts]
    for depth, layer in enumerate(sweep.layers):
        places: dict[int, list[Place]] = defaultdict(list)
        for index, part in enumerate(sweep.parts):
            for head in part.programs[depth].tails if depth < len(part.programs) else ():
                places[head].append(Place(index, depth, head))
        for shortcut, heads in by_shortcut(flow, list(places)):
            asked = [place for head in heads for place in places[head]]
            starts = [(flow.nodes[place.node].state, shoes[place.part]) for place in asked]
            answers = shortcut.floats(starts, by_rank(flow, layer.taken))
            for place, (outcomes, chances) in zip(asked, answers, strict=True):
                known = [n for n, outcome in enumerate(outcomes) if outcome in flow.tail_endings]
                if len(known) < len(outcomes):  # the steps never end so: those have no chance
                    chances = chances[known]
                yield place, [flow.tail_endings[outcomes[n]] for n in known], chances


def tail_values(sweep: Sweep, pays: Array) -> TailValues:
    return {
        place: np.einsum("e,ec->c", pays[endings], chances)
        for place, endings, chances in tail_chances(sweep)
    }
