"""A chart: one play for each cell, whatever other cards have been seen."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from analyzer.engines.cells import CellFigures
from analyzer.engines.player import Hands, Player
from analyzer.frames.grid import Grid
from analyzer.rules.compiling import flow_of
from analyzer.rules.flow import Cell, Flow
from analyzer.rules.game import Game
from analyzer.rules.layout import Layout, name_cell
from analyzer.rules.rulebook import Rulebook

if TYPE_CHECKING:
    import pandas as pd


class Chart(Mapping[Cell, str]):
    """A read-only mapping from a game's cells to plays. Cells and plays are read as typed.

    Cells are (decision, card) in Card Sharks, and (held, card, dealer) in Catch a Wave.

    >>> from analyzer import CardSharks, published_strategy
    >>> chart = published_strategy().chart
    >>> chart["Call 1", "K"]
    'Low'
    >>> chart.replace({("Switch 1", "J"): "keep"}).table().loc["Switch 1", "J"]
    'Keep'
    """

    # On a page, these sentences say what the chart leaves out of its strategy.
    footnotes: tuple[str, ...] = ()
    # This is the file that the chart was loaded from, which no report may replace.
    path: Path | None = None

    def __init__(self, game: Game, plays: Mapping[Any, str]) -> None:
        layout = Layout(game, flow_of(game))
        self._fill(game, layout, read_plays(layout, plays))

    @classmethod
    def of(cls, game: Game, layout: Layout, plays: Mapping[Cell, str]) -> Chart:
        """A chart of cells and plays that need no reading, for a game as it stood in `layout`."""
        chart = cls.__new__(cls)
        chart._fill(game, layout, plays)
        return chart

    def _fill(self, game: Game, layout: Layout, plays: Mapping[Cell, str]) -> None:
        self.game, self.layout = game, layout
        self._plays = {cell: plays[cell] for cell in layout.cells if cell in plays}

    def replace(self, plays: Mapping[Any, str]) -> Chart:
        """A copy of the chart, with the plays of some cells changed."""
        chart = Chart.of(self.game, self.layout, self._plays | read_plays(self.layout, plays))
        chart.path = self.path
        return chart

    @property
    def grid(self) -> Grid:
        """The chart's plays, laid out to be shown."""
        return Grid(self.layout, dict(self._plays))

    def table(self) -> pd.DataFrame:
        """The chart as a grid. A cell with no play is empty."""
        return self.grid.frame()

    def __getitem__(self, key: object) -> str:
        if isinstance(key, tuple) and key in self._plays:
            return self._plays[key]
        try:
            return self._plays[self.layout.read_cell(key)]
        except ValueError as error:
            raise KeyError(str(error)) from None

    def __iter__(self) -> Iterator[Cell]:
        return iter(self._plays)

    def __len__(self) -> int:
        return len(self._plays)

    def __repr__(self) -> str:
        return self.grid.text()

    def _repr_html_(self) -> str:
        return self.grid.html()


def read_plays(layout: Layout, plays: Mapping[Any, str]) -> dict[Cell, str]:
    """Read a dict of cells and plays as a user typed them. An illegal play is refused."""
    if not isinstance(plays, Mapping):
        raise TypeError(f"plays must be a dict from cell to play, not {plays!r}")
    found = {}
    for key, text in plays.items():
        cell = layout.read_cell(key)
        try:
            found[cell] = layout.read_play(cell, text)
        except ValueError as error:
            raise ValueError(f"at {layout.name_cell(cell)}, {error}") from None
    return found


def best_chart(rules: Rulebook, cells: Mapping[Cell, CellFigures]) -> Chart:
    """The chart that makes, in each cell, the play that is best there on average."""
    plays = {cell: rules.flow.cells[cell][figures.best] for cell, figures in cells.items()}
    return Chart.of(rules.game, rules.layout, plays)


class ChartPlayer(Player):
    """Answers an engine by a chart. A gap or an illegal play is an error only if it is met."""

    def __init__(self, chart: Chart, flow: Flow) -> None:
        self.chart, self.flow = chart, flow

    def fixed_play(self, node: int) -> int | None:
        choice = self.flow.nodes[node]
        play = self.chart._plays.get(choice.cell)
        return choice.plays.index(play) if play in choice.plays else None

    def plays(self, node: int, hands: Hands) -> int:
        if (play := self.fixed_play(node)) is not None:
            return play
        choice = self.flow.nodes[node]
        where = name_cell(self.flow.fields, choice.cell)
        if choice.cell not in self.chart._plays:
            raise ValueError(
                f"this {self.chart.layout.name} chart has no play for {where}: add one, "
                "or use a chart made for this game, these rules and this shoe"
            )
        raise ValueError(
            f"the chart's {self.chart[choice.cell]!r} is not legal at {where} under these rules: "
            f"change it to {' or '.join(choice.plays)}"
        )
