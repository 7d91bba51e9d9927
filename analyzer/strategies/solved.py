"""Best play as it was solved for one shoe, frozen."""

from functools import cached_property

import numpy as np

from analyzer.engines.cells import CellFigures, cell_figures
from analyzer.engines.infinite import solve_infinite
from analyzer.engines.strategy import Strategy
from analyzer.engines.sweep import Choices, Sweep
from analyzer.rules.flow import Cell, Flow
from analyzer.rules.game import Game
from analyzer.rules.pays import net_pays
from analyzer.strategies.chart import Chart
from analyzer.support.arrays import Array


def chart_of(game: Game, flow: Flow, cells: dict[Cell, CellFigures]) -> Chart:
    """The chart that makes, in each cell, the play that is best there on average."""
    return Chart(game, {cell: flow.cells[cell][figures.best] for cell, figures in cells.items()})


class Solved(Strategy):
    """The play for every hand that its own shoe can deal. In any other it follows its `chart`."""

    def __init__(self, game: Game, sweep: Sweep, choices: Choices) -> None:
        self._game, self._sweep, self._table = game, sweep, choices

    @cached_property
    def chart(self) -> Chart:
        """In each cell, the play that is best on average over the ways of getting there."""
        return chart_of(self._game, self._sweep.flow, self._cells)

    def __repr__(self) -> str:
        return f"Best play, which departs from this chart as cards are seen:\n{self.chart!r}"

    def _repr_html_(self) -> str:
        note = "<p>Best play departs from this chart when the cards already seen call for it.</p>"
        return self.chart._repr_html_() + note

    @cached_property
    def _cells(self) -> dict[Cell, CellFigures]:
        pays = net_pays(self._game.wagers(), self._sweep.flow.outcomes)
        return cell_figures(self._sweep, np.array(pays, float), self._table)

    @cached_property
    def _fallback(self) -> Chart:
        """Its chart, with the cells that its shoe never reaches played as for an infinite deck."""
        flow = self._sweep.flow
        if len(self.chart) == len(flow.cells):
            return self.chart
        _, cells = solve_infinite(flow, net_pays(self._game.wagers(), flow.outcomes))
        return chart_of(self._game, flow, cells | self._cells)

    def _choices(self, sweep: Sweep) -> Choices | None:
        own = self._sweep
        return self._table if (sweep.flow, sweep.counts) == (own.flow, own.counts) else None

    def _plays(self, flow: Flow, node: int, seen: Array, left: Array) -> Array:
        plays = np.full(seen.shape[1], -1, np.int8)
        own, here = self._sweep, flow.nodes[node]
        number = own.flow.number(here.state)
        for part, tables in zip(own.parts, self._table, strict=True):
            depth = int(seen[:, 0].sum()) - (part.opening is not None)
            if number is None or not 0 <= depth < len(tables):
                break
            row = part.programs[depth].picks.get(number)
            if row is not None and own.flow.nodes[number].cell == here.cell:
                taken = seen - (np.arange(13) == part.opening)[:, None]
                known = (taken <= np.array(part.counts)[:, None]).all(axis=0)
                names = own.flow.nodes[number].plays
                legal = np.array([here.plays.index(p) if p in here.plays else -1 for p in names])
                plays[known] = legal[tables[depth][row, own.layers[depth].find(taken[:, known])]]
                break
        if plays.min() < 0:
            plays[plays < 0] = self._fallback._plays(flow, node, seen, left)
        return plays
