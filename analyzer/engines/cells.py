"""What happens in each cell of a chart, averaged over the ways of getting there."""

from dataclasses import dataclass

import numpy as np

from analyzer.engines.backward import TOLERANCE, Floats, backward
from analyzer.engines.forward import Goal, forward, order_chances
from analyzer.engines.program import Pick
from analyzer.engines.strategy import Strategy
from analyzer.engines.sweep import Choices, Place, Sweep
from analyzer.rules.flow import Cell
from analyzer.support.arrays import Array


@dataclass(frozen=True)
class CellFigures:
    reach: float  # the strategy's chance of getting here
    values: Array  # each play's mean value, the strategy being followed afterwards
    shares: Array  # how often the strategy makes each play
    tolerance: float

    @property
    def best(self) -> int:
        """The first of the plays that are best on average."""
        return int((self.values >= self.values.max() - self.tolerance).argmax())

    def margin(self, play: int) -> float:
        """A play's lead over the best of the others."""
        others = np.delete(self.values, play)
        lead = float(self.values[play] - others.max()) if len(others) else 0.0
        return lead if abs(lead) > self.tolerance else 0.0


def cell_figures(
    sweep: Sweep, pays: Array, choices: Choices, ask: Strategy | None = None
) -> dict[Cell, CellFigures]:
    """Figures for every cell that legal play reaches.

    A cell that the strategy itself never reaches is averaged over all legal ways there.
    """
    nodes = sweep.flow.nodes
    chances = [order_chances(sweep, part) for part in sweep.parts]

    def arrivals(goal: Goal, strategy: Strategy | None) -> dict[Place, Array]:
        return {
            (orders.part, orders.depth, node): row
            for orders in forward(sweep, choices, strategy, goal)
            for node, row in orders.nodes.items()
            if nodes[node].plays and row.any()
        }

    anyhow = None if ask is None else arrivals("every play", ask)
    orders = arrivals("choices", None)
    reached = {nodes[node].cell for _, _, node in orders}
    if len(reached) < len(sweep.flow.cells):
        anyhow = anyhow or arrivals("every play", None)
        orders |= {at: row for at, row in anyhow.items() if nodes[at[2]].cell not in reached}
    sums = {nodes[node].cell: np.zeros((2, len(nodes[node].plays))) for _, _, node in orders}

    def follow(part: int, depth: int, op: Pick, columns: slice, values: list[Array]) -> Array:
        chosen = choices[part][depth][op.number, columns]
        made = [chosen == play for play in range(len(values))]
        if (part, depth, op.node) in orders:
            count = orders[part, depth, op.node][columns].astype(float)
            weight = count * chances[part][depth][columns]
            sums[nodes[op.node].cell] += [[weight @ row for row in rows] for rows in (values, made)]
        followed = values[0]
        for play in range(1, len(values)):
            followed = np.where(made[play], values[play], followed)
        return followed

    backward(sweep, Floats(sweep, pays), follow)
    tolerance = TOLERANCE * float(np.abs(pays).max())
    return {
        cell: CellFigures(
            float(made.sum()) * (cell in reached), values / made.sum(), made / made.sum(), tolerance
        )
        for cell, (values, made) in sums.items()
        if made.any()
    }
