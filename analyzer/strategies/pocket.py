"""A pocket strategy: a few sentences, of which the first that fits is played."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from analyzer.engines.player import Hands, Player
from analyzer.frames.grid import Grid
from analyzer.frames.notebook import list_html
from analyzer.rules.flow import Cell, Flow
from analyzer.rules.game import Game
from analyzer.rules.layout import Layout
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.chart import Chart, ChartPlayer
from analyzer.strategies.function import FunctionPlayer, Situation, answers_in
from analyzer.strategies.sentences import StrategyLine, clause, read_clause, sentence, tidy
from analyzer.strategies.worth import check_choices
from analyzer.support.arrays import Array
from analyzer.support.checks import instance, listed

if TYPE_CHECKING:
    import pandas as pd

ORDER = "Use the first line that fits, and whose play is on offer."


class Habit:
    """A rule of thumb that a game offers as a line, and that may heed the other cards seen.

    A habit is known by its sentence. Its function names a play in its `cells`, and in no others.
    """

    def __init__(
        self, sentence: str, function: Callable[[Situation], str | None], layout: Layout
    ) -> None:
        self.sentence, self.function = sentence, function
        self.cells = answers_in(function, layout)

    def fits(self, cell: Cell, legal: object) -> bool:
        return cell in self.cells


def habits_of(rules: Rulebook) -> list[Habit]:
    """The habits that a game offers, less those that apply to no cell under these rules."""
    offered = rules.game.pocket_habits().items()
    habits = (Habit(text, function, rules.layout) for text, function in offered)
    return [habit for habit in habits if habit.cells]


def habit_named(text: str, habits: list[Habit]) -> Habit | None:
    """The habit whose sentence is this text, apart from case and spacing, or None."""

    def folded(words: str) -> str:  # A spreadsheet splits a line at a comma or a semicolon alike.
        return tidy(words).casefold().replace(";", ",")

    return next((habit for habit in habits if folded(habit.sentence) == folded(text)), None)


class PocketStrategy:
    """A strategy that is just a few sentences, from `pocket_strategy` or of your own.

    The first line that fits, and whose play is legal, is played. Every cell needs such a line.

    >>> from analyzer import CatchAWave, evaluate
    >>> lines = ["Stay on 5 to 10.", "Call Hi on 2 to 4.", "Otherwise, call Low."]
    >>> guess = PocketStrategy(CatchAWave(), lines)
    >>> f"{evaluate(CatchAWave(), guess, exact=False).house_edge:.1%}"
    '7.5%'
    >>> guess.line_for((2, "K", 6))
    'Otherwise, call Low.'
    """

    # This is the file that the strategy was loaded from, which no report may replace.
    path: Path | None = None

    def __init__(self, game: Game | Rulebook, lines: Iterable[str]) -> None:
        rules = game if isinstance(game, Rulebook) else Rulebook(game)
        self.game, self._layout = rules.game, rules.layout
        given = listed("lines", lines, "['Stay on 5 to 10.', ...]")
        self._lines = tuple(instance("a line", line, str, "'Stay on 8.'").strip() for line in given)
        check_choices(rules, "needs no strategy")
        habits = habits_of(rules)
        self._meanings = [
            habit_named(line, habits) or read_clause(line, self._layout) for line in self._lines
        ]
        self._first = first_fits(self._meanings, self._layout)
        for cell, legal in self._layout.cells.items():
            if cell not in self._first:
                raise ValueError(
                    f"no line fits {self._layout.name_cell(cell)}: add one for {' or '.join(legal)}"
                )

    @property
    def lines(self) -> list[str]:
        """The sentences, in the order in which they apply."""
        return list(self._lines)

    def line_for(self, cell: object) -> str:
        """The sentence that is played in a cell."""
        return self._lines[self._first[self._layout.read_cell(cell)]]

    def table(self) -> pd.DataFrame:
        """The plays as a grid. A cell that follows a habit names its line."""
        plays = {cell: f"Line {number + 1}" for cell, number in self._first.items()}
        return Grid(self._layout, plays | self._fixed_plays()).frame()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, PocketStrategy):
            return NotImplemented
        return (self._lines, self._layout.cells) == (other._lines, other._layout.cells)

    def __hash__(self) -> int:
        return hash(self._lines)

    def __repr__(self) -> str:
        return "\n".join([ORDER, *(f"{n}. {line}" for n, line in enumerate(self._lines, 1))])

    def _repr_html_(self) -> str:
        return list_html(ORDER, self._lines)

    def _fixed_plays(self) -> dict[Cell, str]:
        """The play in each cell that follows no habit."""
        lines = {cell: self._meanings[number] for cell, number in self._first.items()}
        return {cell: line.play for cell, line in lines.items() if isinstance(line, StrategyLine)}


def first_fits(lines: Sequence[StrategyLine | Habit], layout: Layout) -> dict[Cell, int]:
    """For each cell that some line fits, the index of the first such line."""
    first = {}
    for cell, legal in layout.cells.items():
        fitting = (number for number, line in enumerate(lines) if line.fits(cell, legal))
        if (number := next(fitting, None)) is not None:
            first[cell] = number
    return first


def sentences_for(lines: Sequence[StrategyLine | Habit], layout: Layout) -> list[str]:
    """The sentences for some lines, in their order.

    A line with no condition starts "Otherwise" if an earlier line takes any of its cells, and
    "Always" if none does.
    """
    first, sentences = first_fits(lines, layout), []
    for number, line in enumerate(lines):
        if isinstance(line, Habit):
            sentences.append(line.sentence)
            continue
        words = clause(line, layout)
        if not any(line.labels):
            always = all(first[cell] == number for cell in line.cells(layout))
            words = f"always {words}" if always else f"otherwise, {words}"
        sentences.append(sentence(words))
    return sentences


class PocketPlayer(Player):
    """Answers an engine by a chart, or by a habit's function in each cell that follows one."""

    def __init__(self, chart: Player, habits: dict[Cell, Player], flow: Flow) -> None:
        self.chart, self.habits, self.nodes = chart, habits, flow.nodes
        self.sees = next((player.sees for player in habits.values() if player.sees), None)
        self.watches_table = self.sees is not None

    def fixed_play(self, node: int) -> int | None:
        return self.habits.get(self.nodes[node].cell, self.chart).fixed_play(node)

    def plays(self, node: int, hands: Hands) -> Array | int:
        return self.habits.get(self.nodes[node].cell, self.chart).plays(node, hands)


def pocket_player(pocket: PocketStrategy, rules: Rulebook) -> PocketPlayer:
    """The player that follows a pocket strategy under some rules."""
    habits: dict[Cell, Player] = {}
    for number, line in enumerate(pocket._meanings):
        if isinstance(line, Habit):
            cells = [cell for cell, first in pocket._first.items() if first == number]
            habits |= dict.fromkeys(cells, FunctionPlayer(line.function, rules))
    chart = Chart.of(pocket.game, pocket._layout, pocket._fixed_plays())
    return PocketPlayer(ChartPlayer(chart, rules.flow), habits, rules.flow)
