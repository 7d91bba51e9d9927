"""Which of a game's habits are worth printing beside a chart. Each is priced to find out."""

from contextlib import suppress
from math import inf
from typing import NamedTuple

from analyzer.cards.shoe import Shoe
from analyzer.engines.engine import Analysis
from analyzer.engines.picking import engine_for
from analyzer.engines.player import Hands, Player
from analyzer.engines.tolerance import tolerance, unit_of
from analyzer.rules.flow import Cell
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.chart import Chart, ChartPlayer
from analyzer.strategies.function import FunctionPlayer
from analyzer.strategies.pocket import Habit, PocketPlayer, habits_of
from analyzer.support.arrays import Array
from analyzer.support.checks import TooLargeError

# A habit runs in Python, so it is asked about at most this many hands, which takes seconds.
MOST_HANDS = 600_000


class WithHabits(NamedTuple):
    """What a chart earns, in floats, when some habits take its place in their cells."""

    habits: list[Habit]
    ev: float
    analysis: Analysis

    @property
    def sentences(self) -> list[str]:
        return [habit.sentence for habit in self.habits]

    def plays(self) -> dict[Cell, list[str]]:
        """The plays that the habits make in each of their cells."""
        offered = self.analysis.flow.cells
        return {
            cell: [play for play, share in zip(offered[cell], figures.shares, strict=True) if share]
            for cell, figures in self.analysis.cells.items()
            if any(cell in habit.cells for habit in self.habits)
        }


class _Limited(FunctionPlayer):
    """A habit's player, which gives up on a game with too many hands."""

    def __init__(self, habit: Habit, rules: Rulebook) -> None:
        super().__init__(habit.function, rules)
        self.hands_left: float = MOST_HANDS

    def plays(self, node: int, hands: Hands) -> Array:
        self.hands_left -= hands.seen.shape[1]
        if self.hands_left < 0:
            raise TooLargeError("this habit takes too long to price")
        return super().plays(node, hands)


def helpful_habits(rules: Rulebook, shoe: Shoe, chart: Chart) -> WithHabits | None:
    """The habits that each add to a chart's EV on all the wagers, or None if none does.

    No two of them share a cell, so their order doesn't matter. A habit that would take too long to
    price is left out.
    """

    def follow(habits: list[Habit]) -> WithHabits:
        players = {habit: _Limited(habit, rules) for habit in habits}
        own: dict[Cell, Player] = {cell: players[h] for h in habits for cell in h.cells}
        player = PocketPlayer(ChartPlayer(chart, rules.flow), own, rules.flow)
        flow = rules.flow.split(player.sees)
        analysis = engine_for(flow, flow.stock(shoe)).analyse(rules.pays, player, exact=False)
        ev = float(analysis.mean(rules.pays))
        for each in players.values():  # The cells' figures may ask about more hands later.
            each.hands_left = inf
        return WithHabits(habits, ev, analysis)

    if not (offered := habits_of(rules)):
        return None
    best = follow([])
    for habit in offered:
        if not any(habit.cells & taken.cells for taken in best.habits):
            with suppress(TooLargeError):
                tried = follow([*best.habits, habit])
                if tried.ev > best.ev + tolerance(best.ev, unit_of(rules.pays)):
                    best = tried
    return best if best.habits else None
