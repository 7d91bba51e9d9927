"""The values of some positions, picked out of a backward pass."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from analyzer.engines.engine import Position
from analyzer.engines.lattice.backward import Floats, backward, follow
from analyzer.engines.lattice.layers import find_columns
from analyzer.engines.lattice.program import Choice
from analyzer.engines.lattice.sweep import Place, Playbook, Sweep
from analyzer.support.arrays import Array


def values_at(
    sweep: Sweep, floats: Floats, playbook: Playbook, positions: Sequence[Position]
) -> list[float]:
    found = np.zeros(len(positions))
    asked = defaultdict[Place, list[tuple[int, Array]]](list)
    for number, (node, left) in enumerate(positions):
        if (ending := sweep.flow.nodes[node].ending) is not None:
            found[number] = floats.float_pays[ending]
        else:
            place, taken = _locate(sweep, node, np.array(left.counts))
            asked[place].append((number, taken))
    tables = {place: np.zeros(sweep.layers[place.depth].width) for place in asked}

    def keep(place: Place, choice: Choice, columns: slice, values: list[Array]) -> Array:
        value = follow(playbook[place.part][place.depth][choice.number, columns], values)
        if place in tables:
            tables[place][columns] = value
        return value

    backward(sweep, floats, keep)
    for place, wanted in asked.items():
        numbers, sets = zip(*wanted, strict=True)
        table = floats.tails.get(place, tables[place])
        found[list(numbers)] = table[find_columns(sweep.layers, np.transpose(sets))]
    return list(found)


def _locate(sweep: Sweep, node: int, left: Array) -> tuple[Place, Array]:
    """Where a choice or a head stands, and the set of cards gone from that part's shoe."""
    for index, part in enumerate(sweep.parts):
        taken = part.counts - left
        if taken.min() >= 0 and (depth := int(taken.sum())) < len(part.programs):
            program = part.programs[depth]
            if node in program.choices or node in program.tails:
                return Place(index, depth, node), taken
    raise LookupError(f"no hand comes to node {node} with these cards left")
