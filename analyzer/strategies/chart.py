"""A chart: one play for each cell, whatever other cards have been seen."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from analyzer.engines.strategy import Strategy
from analyzer.engines.sweep import Choices, Sweep
from analyzer.rules.flow import Cell, Flow, flow_of
from analyzer.rules.game import Game
from analyzer.rules.words import CellReader, name_cell, read_play
from analyzer.strategies.grid import Grid
from analyzer.support.arrays import Array

if TYPE_CHECKING:
    import pandas as pd


class Chart(Strategy, Mapping[Cell, str]):
    """A read-only mapping from a game's cells to plays. Cells and plays are read as typed.

    Cells are (decision, card) in Card Sharks, and (held, card, dealer) in Catch a Wave.

    >>> from analyzer import CardSharks, published_strategy
    >>> chart = published_strategy().chart
    >>> chart["Call 1", "K"]
    'Low'
    >>> chart.replace({("Switch 1", "J"): "keep"}).table().loc["Switch 1", "J"]
    'Keep'
    """

    def __init__(self, game: Game, plays: Mapping[Any, str]) -> None:
        self.game, flow = game, flow_of(game)
        reader = CellReader(flow)
        if not isinstance(plays, Mapping):
            raise TypeError(f"plays must be a dict from cell to play, not {plays!r}")
        given = {}
        for key, text in plays.items():
            cell = reader.cell(key)
            try:
                given[cell] = read_play(text, flow.cells[cell])
            except ValueError as error:
                raise ValueError(f"at {name_cell(flow, cell)}, {error}") from None
        self._table = {cell: given[cell] for cell in flow.cells if cell in given}

    def replace(self, plays: Mapping[Any, str]) -> Chart:
        """A copy with some cells changed."""
        return Chart(self.game, self._table | Chart(self.game, plays)._table)

    def table(self) -> pd.DataFrame:
        """The chart as a grid. A cell with no play is empty."""
        return self._grid().frame()

    def __getitem__(self, key: object) -> str:
        if isinstance(key, tuple) and key in self._table:
            return self._table[key]
        try:
            return self._table[CellReader(flow_of(self.game)).cell(key)]
        except ValueError as error:
            raise KeyError(str(error)) from None

    def __iter__(self) -> Iterator[Cell]:
        return iter(self._table)

    def __len__(self) -> int:
        return len(self._table)

    def __repr__(self) -> str:
        return self._grid().text()

    def _repr_html_(self) -> str:
        return self._grid().html()

    def _grid(self) -> Grid:
        return Grid(self.game, self._table)

    def _plays(self, flow: Flow, node: int, seen: Array, left: Array) -> int:
        cell, legal = flow.nodes[node].cell, flow.nodes[node].plays
        play = self._table.get(cell)
        if play is None:
            raise ValueError(
                f"this {self.game.name} chart has no play for {name_cell(flow, cell)}: add one, "
                "or use a chart made for this game, these rules and this shoe"
            )
        if play not in legal:
            raise ValueError(
                f"the chart's {play!r} is not legal at {name_cell(flow, cell)} under these rules: "
                f"change it to {' or '.join(legal)}"
            )
        return legal.index(play)

    def _fixed(self, flow: Flow) -> dict[int, int] | None:
        try:
            return {
                number: node.plays.index(self._table[node.cell])
                for number, node in enumerate(flow.nodes)
                if node.plays
            }
        except (KeyError, ValueError):  # a gap, which matters only if a hand gets there
            return None

    def _choices(self, sweep: Sweep) -> Choices | None:
        fixed = self._fixed(sweep.flow)
        if fixed is None:
            return None
        choices = sweep.blank_choices()
        for part, tables in zip(sweep.parts, choices, strict=True):
            for program, table in zip(part.programs, tables, strict=True):
                table[:] = np.array([fixed[node] for node in program.picks], np.int8)[:, None]
        return choices
