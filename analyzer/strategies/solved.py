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

OFTEN = 0.25  # a play that best play makes this often in a cell is one of its real answers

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
    """Best play on an infinite shoe, which reaches every cell."""
    shoe = Shoe.infinite(jokers=1 if rules.flow.kinds.allow_jokers else 0)
    return engine_for(rules.flow, rules.flow.stock(shoe)).analyse(rules.pays, None, False).cells


class Solved:
    """The play for every hand that its own shoe can deal. In any other it follows its `chart`."""

    def __init__(self, rules: Rulebook, analysis: Analysis, shoe: Shoe | None = None) -> None:
        self._rules, self._analysis, self._shoe = rules, analysis, shoe

    @cached_property
    def chart(self) -> Chart:
        """In each cell, the play that is best on average over the ways of getting there."""
        return best_chart(self._rules, self._analysis.cells)

    def table(self) -> pd.DataFrame:
        """Its chart as a grid. A cell that mostly depends on the other cards shows each play."""
        return self.grid.frame()

    def notes(self) -> list[str]:
        """What such cells mean, and the habits that beat its chart; or why it needs no chart."""
        if why := why_no_chart(self._rules, self._analysis.cells):
            return [why, "This one makes the first play on offer."] if why == ALL_EQUAL else [why]
        return [NOTE, *self._habits] if toss_ups(self._rules, self._analysis.cells) else []

    @property
    def needs_chart(self) -> bool:
        """Whether there is a choice, and some play is better than another."""
        return not why_no_chart(self._rules, self._analysis.cells)

    @property
    def footnotes(self) -> list[str]:
        """Whether its chart is all of best play, and then its notes."""
        if not self.needs_chart:
            return self.notes()
        return [DEPARTS if self._departs() else "This chart is best play.", *self.notes()]

    @property
    def grid(self) -> Grid:
        """Its plays, laid out to be shown."""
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
        cells = self._analysis.cells.values()
        return any(np.delete(cell.shares, cell.best).any() for cell in cells)

    @cached_property
    def _habits(self) -> list[str]:
        """Without its shoe no habit can be priced, and so none is given."""
        if self._shoe is None:
            return []
        helped = helpful_habits(self._rules, self._shoe, self.chart)
        return helped.sentences if helped else []

    @cached_property
    def _fallback(self) -> Chart:
        """Its chart, with the cells that its shoe never reaches played as for an infinite deck."""
        if len(self.chart) == len(self._rules.flow.cells):
            return self.chart
        cells = cells_with_cards_put_back(self._rules) | self._analysis.cells
        return best_chart(self._rules, cells)


class SolvedPlayer(Player):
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
        """The plays as they were solved, or -1. These rules may be a variant of its own."""
        here, own = self.flow.nodes[node], self.own.flow
        number = node if own is self.flow else own.number(here.state)
        if number is None or own.nodes[number].cell != here.cell:
            return np.full(seen.shape[1], -1, np.int8)
        names = own.nodes[number].plays
        indexes = [here.plays.index(name) if name in here.plays else -1 for name in names]
        plays: Array = np.array([*indexes, -1], np.int8)[self.own.recall(number, seen)]
        return plays
