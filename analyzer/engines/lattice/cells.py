"""Figures picked out of a backward pass: those of each cell, and the values of some positions."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from analyzer.engines.cells import CellFigures, CellSums
from analyzer.engines.engine import Position
from analyzer.engines.lattice.backward import Floats, backward, follow
from analyzer.engines.lattice.chances import order_chances
from analyzer.engines.lattice.forward import Goal, forward
from analyzer.engines.lattice.layers import find_columns
from analyzer.engines.lattice.program import Choice
from analyzer.engines.lattice.sweep import Place, Playbook, Sweep
from analyzer.engines.player import Player
from analyzer.engines.tolerance import unit_of
from analyzer.rules.flow import Cell
from analyzer.support.arrays import Array


def cell_figures(
    sweep: Sweep, floats: Floats, playbook: Playbook, ask: Player | None, afterwards: Playbook
) -> dict[Cell, CellFigures]:
    """Each cell's figures, when hands come to it by `playbook` and go on by `afterwards`."""
    nodes, sums = sweep.flow.nodes, CellSums()
    chances = [order_chances(sweep, part) for part in sweep.parts]

    def arrivals(goal: Goal, player: Player | None) -> dict[Place, Array]:
        """The orders that reach each choice, by column, for those that any hand reaches."""
        return {
            Place(orders.part, orders.depth, node): counts
            for orders in forward(sweep, playbook, goal, player)
            for node, counts in orders.nodes.items()
            if nodes[node].plays and counts.any()
        }

    # To value a play that the player doesn't make, we must know how they would go on from it.
    anyhow = None if ask is None else arrivals(Goal.EVERY_PLAY, ask)
    orders = arrivals(Goal.CHOICES, None)
    reached = {nodes[place.node].cell for place in orders}
    if len(reached) < len(sweep.flow.cells):
        anyhow = anyhow or arrivals(Goal.EVERY_PLAY, None)
        orders |= {
            at: counts for at, counts in anyhow.items() if nodes[at.node].cell not in reached
        }

    def add_up(place: Place, choice: Choice, columns: slice, values: list[Array]) -> Array:
        made = playbook.at(place.part, place.depth)[choice.number, columns]
        if place in orders:
            weight = (
                orders[place][columns].astype(float) * chances[place.part][place.depth][columns]
            )
            shares = np.zeros(len(values))
            for play in range(made.min(), made.max() + 1):
                shares[play] = weight.sum() if made.min() == made.max() else weight @ (made == play)
            sums.add(nodes[place.node].cell, [weight @ value for value in values], shares.tolist())
        return follow(afterwards.at(place.part, place.depth)[choice.number, columns], values)

    backward(sweep, floats, add_up)
    return sums.figures(reached, unit_of(floats.float_pays))


def values_at(
    sweep: Sweep, floats: Floats, playbook: Playbook, positions: Sequence[Position]
) -> list[float]:
    """The EV under a playbook from each of some choices, heads or endings."""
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
        value = follow(playbook.at(place.part, place.depth)[choice.number, columns], values)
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
