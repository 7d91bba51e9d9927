"""Best play as it was solved for one shoe, frozen."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from analyzer.cards.shoe import Shoe
from analyzer.engines.cells import CellFigures
from analyzer.engines.engine import Analysis
from analyzer.engines.picking import engine_for
from analyzer.engines.player import Hands, Player
from analyzer.frames.grid import Grid
from analyzer.frames.notebook import chart_html
from analyzer.rules.flow import Cell, Flow
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.chart import Chart, ChartPlayer, best_chart
from analyzer.strategies.habits import helpful_habits
from analyzer.strategies.worth import ALL_EQUAL, why_no_chart
from analyzer.support.arrays import Array

if TYPE_CHECKING:
    import pandas as pd

OFTEN = 0.25  # A play that best play makes this often in a cell is one of the cell's real answers.

DEPARTS = "Best play departs from this chart when the cards already seen call for it."
NOTE = "Where a cell shows more than one play, the best depends on the other cards seen."


def toss_ups(rules: Rulebook, best: Mapping[Cell, CellFigures]) -> dict[Cell, list[str]]:
    """Cells in which best play mostly depends on the other cards seen, each with its plays."""
    found = {}
    for cell, figures in best.items():
        shares = zip(rules.flow.cells[cell], figures.shares, strict=True)
        if len(plays := [play for play, share in shares if share >= OFTEN]) > 1:
            found[cell] = plays
    return found


def cells_with_cards_put_back(rules: Rulebook) -> dict[Cell, CellFigures]:
    """Each cell's figures under best play on an infinite shoe, which reaches every cell."""
    shoe = Shoe.infinite(jokers=1 if rules.flow.kinds.allow_jokers else 0)
    return engine_for(rules.flow, rules.flow.stock(shoe)).analyse(rules.pays, None, False).cells


class Solved:
    """Best play as a strategy, which is what `solve(game).strategy` gives.

    It has the solved play for every hand that its own shoe can deal. For any other hand it follows
    its `chart`.
    """

    def __init__(self, rules: Rulebook, analysis: Analysis, shoe: Shoe | None = None) -> None:
        self._rules, self._analysis, self._shoe = rules, analysis, shoe

    @cached_property
    def chart(self) -> Chart:
        """The chart of the plays that are best on average over the ways of reaching each cell."""
        return best_chart(self._rules, self._analysis.cells)

    def table(self) -> pd.DataFrame:
        """Best play's chart as a grid. A cell that turns on the other cards shows each play."""
        return self.grid.frame()

    def notes(self) -> list[str]:
        """The sentences that go under the chart, or that say why the game needs no chart.

        They explain any cell with several plays, and give the habits that beat the chart.
        """
        if why := why_no_chart(self._rules, self._analysis.cells):
            return [why, "This one makes the first play on offer."] if why == ALL_EQUAL else [why]
        return [NOTE, *self._habits] if toss_ups(self._rules, self._analysis.cells) else []

    @property
    def needs_chart(self) -> bool:
        """Whether there is a choice, and some play is better than another."""
        return not why_no_chart(self._rules, self._analysis.cells)

    @property
    def footnotes(self) -> list[str]:
        """A sentence on whether the chart is all of best play, followed by the `notes`."""
        if not self.needs_chart:
            return self.notes()
        return [DEPARTS if self._departs() else "This chart is best play.", *self.notes()]

    @property
    def grid(self) -> Grid:
        """The chart's plays and its toss-ups, laid out to be shown."""
        several = toss_ups(self._rules, self._analysis.cells)
        return Grid(self._rules.layout, dict(self.chart), several)

    def __repr__(self) -> str:
        if not self.needs_chart:
            return "\n".join(self.notes())
        departs = ", which departs from this chart as cards are seen" if self._departs() else ""
        return "\n".join([f"Best play{departs}:", self.grid.text(), *self.notes()])

    def _repr_html_(self) -> str:
        return chart_html(self.grid if self.needs_chart else None, [" ".join(self.footnotes)])

    def _departs(self) -> bool:
        """Whether best play ever makes another play than its chart's."""
        cells = self._analysis.cells.values()
        return any(np.delete(cell.shares, cell.best).any() for cell in cells)

    @cached_property
    def _habits(self) -> list[str]:
        """The sentences of the habits that beat the chart. With no shoe, none can be priced."""
        if self._shoe is None:
            return []
        helped = helpful_habits(self._rules, self._shoe, self.chart)
        return helped.sentences if helped else []

    @cached_property
    def _fallback(self) -> Chart:
        """The chart, with each cell that the shoe never reaches played as for an infinite deck."""
        if len(self.chart) == len(self._rules.flow.cells):
            return self.chart
        cells = cells_with_cards_put_back(self._rules) | self._analysis.cells
        return best_chart(self._rules, cells)


class SolvedPlayer(Player):
    """Answers an engine with the plays that were solved, or by the chart where none was."""

    def __init__(self, solved: Solved, flow: Flow) -> None:
        self.solved, self.flow, self.own = solved, flow, solved._analysis
        self.repeats = self.own
        if not self.own.stock.put_back:
            self.sees = self.own.flow.kinds

    def fixed_play(self, node: int) -> int | None:
        if not self.own.stock.put_back:
            return None
        no_cards = np.zeros((len(self.own.flow.kinds), 1), np.int8)
        play = int(self._recall(node, no_cards)[0])
        return play if play >= 0 else None

    def plays(self, node: int, hands: Hands) -> Array:
        plays = self._recall(node, self.own.flow.kinds.regroup(hands.seen, hands.kinds))
        if plays.min() < 0:
            plays[plays < 0] = ChartPlayer(self.solved._fallback, self.flow).plays(node, hands)
        return plays

    def _recall(self, node: int, seen: Array) -> Array:
        """The solved play for each hand, or -1 where there is none.

        The game being played may be a variant of the one solved, so plays are matched by name.
        """
        here, own = self.flow.nodes[node], self.own.flow
        number = node if own is self.flow else own.number(here.state)
        if number is None or own.nodes[number].cell != here.cell:
            return np.full(seen.shape[1], -1, np.int8)
        names = own.nodes[number].plays
        indexes = [here.plays.index(name) if name in here.plays else -1 for name in names]
        plays: Array = np.array([*indexes, -1], np.int8)[self.own.recall(number, seen)]
        return plays
