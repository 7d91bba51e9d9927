"""Results from dealing real cards."""

from __future__ import annotations

import secrets
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from math import inf, sqrt
from typing import TYPE_CHECKING

import numpy as np

from analyzer.cards.shoe import Shoe
from analyzer.engines.cells import CellFigures
from analyzer.engines.engine import Analysis, Number, add
from analyzer.engines.possible import largest_possible
from analyzer.engines.simulator import BLOCK, Tally, deal
from analyzer.frames.columns import DECIMAL, PAY, frame, plain_text
from analyzer.results.figures import gather
from analyzer.results.liability import at_once
from analyzer.results.result import Result
from analyzer.results.solving import set_up
from analyzer.rules.flow import Cell
from analyzer.rules.game import Game, shoe_for
from analyzer.rules.pays import Pay, exact
from analyzer.rules.rulebook import Pays, Rulebook
from analyzer.strategies.players import Strategy, player_for
from analyzer.support.checks import TooLargeError, listed, whole
from analyzer.support.progress import heeds_progress, progress_bar
from analyzer.support.wording import counted
from analyzer.support.work import cores

if TYPE_CHECKING:
    import pandas as pd

MOST_ROUNDS = 10**12


def _error(variance: float, rounds: int) -> float:
    """The standard error of a mean over some rounds, from the variance seen in them."""
    return sqrt(variance / (rounds - 1)) if rounds > 1 else inf


class _Dealt:
    """The tally of a simulation's endings, from which its result is made.

    Dealing gives no values for cells or openings, so an engine computes those on demand.
    """

    def __init__(
        self,
        rules: Rulebook,
        strategy: Strategy,
        shoe: Shoe,
        boxes: int,
        rounds: int,
        seed: int | None,
        threads: int | None,
        progress: bool,
    ) -> None:
        self.rules, self.shoe, self.seed = rules, shoe, seed_for(seed)
        rules.flow.check_shoe(shoe, boxes)
        self.player, threads = player_for(strategy, rules), cores("threads", threads)
        options = {"boxes": boxes, "rounds": rounds, "seed": self.seed, "threads": threads}
        self.tally: Tally = Counter()
        with progress_bar(rounds, "hands" if boxes == 1 else "rounds", progress) as reached:
            for n, block in enumerate(
                deal(rules.game, rules.flow, self.player, shoe, **options), 1
            ):
                self.tally.update(block)
                reached(min(n * BLOCK, rounds))
        self.player.freeze()

    def chances(self) -> list[float]:
        hands = self.tally.total()
        return [self.tally[ending,] / hands for ending in range(len(self.rules.flow.endings))]

    def mean(self, pays: Pays) -> Number:
        by_pay = gather(zip(pays, self.chances(), strict=True))
        return add(pay * chance for pay, chance in by_pay.items())

    @property
    def cells(self) -> dict[Cell, CellFigures]:
        return self.computed.cells

    @cached_property
    def computed(self) -> Analysis:
        engine = set_up(self.rules, self.shoe, self.player)
        return engine.analyse(self.rules.pays, self.player, exact=False)


class Simulation(Result):
    """A result whose distribution was dealt, with its `seed`, `hands` and `standard_error`.

    >>> from analyzer import CardSharks, published_strategy
    >>> run = simulate(CardSharks(), published_strategy(), hands=10**5, seed=1)
    >>> run.kind, run.hands, round(run.standard_error, 3)
    ('simulated', 100000, 0.005)
    """

    def __init__(
        self,
        rules: Rulebook,
        strategy: Strategy,
        shoe: Shoe,
        hands: int,
        seed: int | None,
        threads: int | None = None,
        progress: bool = False,
    ) -> None:
        self.hands = whole("hands", hands, 1, MOST_ROUNDS)
        dealt = _Dealt(rules, strategy, shoe, 1, self.hands, seed, threads, progress)
        super().__init__(rules, shoe, strategy, "simulated", dealt)
        self.seed = dealt.seed

    @property
    def standard_error(self) -> float:
        """The standard error of `ev`."""
        return _error(float(self.variance), self.hands)

    @property
    def standard_errors(self) -> dict[str, float]:
        """The standard error of each wager's own `ev`."""
        return {name: _error(float(w.variance), self.hands) for name, w in self.wagers.items()}

    @property
    def _heading(self) -> str:
        error = f"standard error {self.standard_error:.6f}"
        return f"{super()._heading}, {counted(self.hands, 'hand')}, seed {self.seed}, {error}"

    @property
    def _deals(self) -> tuple[str, int]:
        return "hands", self.hands


class BoxSimulation:
    """Whole rounds dealt on several boxes. Amounts are in the bets' units, and errors per round.

    `ev`, `standard_error` and `standard_deviation` are those of a round's net result.
    `largest_possible_payout` is the most that a box can win, under any legal play, on every box;
    `at_once` says whether one round can bring that: "yes", "no" or "unknown". `largest_payout` is
    the rules' top pay on every box, whether or not the shoe can deal it.

    >>> from analyzer import CatchAWave, simple_chart
    >>> game = CatchAWave()
    >>> run = simulate_boxes(game, simple_chart(game), bets=(1, 5), rounds=10**5, seed=1)
    >>> run.largest_possible_payout, run.at_once, run.covariance().shape, list(run.boxes()["bet"])
    (Fraction(36, 1), 'yes', (2, 2), [1.0, 5.0])
    """

    kind = "simulated"

    def __init__(self, bets: tuple[Fraction, ...], dealt: _Dealt) -> None:
        flow, pays, tally = dealt.rules.flow, dealt.rules.pays, dealt.tally
        self.bets, self.seed, self.rounds = bets, dealt.seed, tally.total()
        self.largest_payout = max(pays) * sum(bets)
        stock = flow.stock(dealt.shoe)
        try:
            most = largest_possible(flow, stock, pays)
            self.at_once = at_once(flow, stock, pays, most, len(bets))
        except TooLargeError:  # A game that can be dealt may still be too large to search.
            most, self.at_once = max(pays), "unknown"
        self.largest_possible_payout = most * sum(bets)
        outcomes, times = zip(*sorted(tally.items()), strict=True)
        results = np.array(pays, float)[np.array(outcomes)] * np.array(bets, float)
        self._means = np.average(results, axis=0, weights=times)
        self._covariance = np.atleast_2d(np.cov(results.T, aweights=times, ddof=0))
        self.ev = float(self._means.sum())
        self.standard_deviation = sqrt(max(self._covariance.sum(), 0))
        self.standard_error = _error(self.standard_deviation**2, self.rounds)

    def boxes(self) -> pd.DataFrame:
        """A row for each box: `bet`, `ev` and `standard_error`, and both again per unit bet."""
        errors = [_error(variance, self.rounds) for variance in self._covariance.diagonal()]
        rows = [
            (box, float(bet), ev, error, ev / bet, error / bet)
            for box, (bet, ev, error) in enumerate(
                zip(self.bets, self._means, errors, strict=True), 1
            )
        ]
        formats = {"bet": PAY, "ev": DECIMAL, "standard_error": ".6f"}
        formats |= {"ev_per_unit": ".6f", "standard_error_per_unit": ".6f"}
        headings = {"ev": "EV", "ev_per_unit": "EV per unit"}
        return frame(rows, "simulated", ["box", *formats], formats=formats, headings=headings)

    def covariance(self) -> pd.DataFrame:
        """The covariance between the boxes' net results."""
        names = [f"box {box}" for box in range(1, len(self.bets) + 1)]
        table = frame(self._covariance, "simulated", names, formats=dict.fromkeys(names, ".6f"))
        return table.set_axis(names)

    def __repr__(self) -> str:
        return (
            f"Simulated, {counted(self.rounds, 'round')}, seed {self.seed}: "
            f"EV per round {self.ev:z.6f}, standard error {self.standard_error:.6f}\n"
            f"{plain_text(self.boxes())}"
        )


@heeds_progress
def simulate(
    game: Game,
    strategy: Strategy,
    shoe: Shoe | None = None,
    *,
    hands: int = 10**6,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> Simulation:
    """Deal hands, each from a freshly shuffled shoe. A seed gives one result on any threads.

    Without a seed one is drawn, and kept in the result.

    >>> from analyzer import CardSharks, solve
    >>> best = solve(CardSharks())
    >>> run = simulate(CardSharks(), best.strategy, hands=10**6, seed=1)
    >>> abs(run.ev - best.ev) < 3 * run.standard_error
    True
    """
    shoe, rules = shoe_for(game, shoe), Rulebook(game)
    return Simulation(rules, strategy, shoe, hands, seed, threads, progress)


@heeds_progress
def simulate_boxes(
    game: Game,
    strategy: Strategy,
    shoe: Shoe | None = None,
    *,
    bets: Iterable[Pay],
    rounds: int = 10**6,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> BoxSimulation:
    """Deal whole rounds with a bet on each of several boxes, against one dealer's hand.

    >>> from analyzer import CatchAWave, simple_chart
    >>> game = CatchAWave(wave_cards=4)
    >>> run = simulate_boxes(game, simple_chart(game), bets=(1, 1), rounds=10**5, seed=1)
    >>> bool(run.covariance().iloc[0, 1] > 0)
    True
    """
    shoe, rounds = shoe_for(game, shoe), whole("rounds", rounds, 1, MOST_ROUNDS)
    amounts = box_bets(game, bets)
    dealt = _Dealt(Rulebook(game), strategy, shoe, len(amounts), rounds, seed, threads, progress)
    return BoxSimulation(amounts, dealt)


def box_bets(game: Game, bets: Iterable[Pay]) -> tuple[Fraction, ...]:
    """Read the bet on each box. Each must be above zero, and the game must have so many boxes."""
    amounts = tuple(exact("a bet", bet, least=0) for bet in listed("bets", bets, "(1, 2, 5)"))
    if not 1 <= len(amounts) <= game.boxes or not all(amounts):
        boxes = f"1 to {game.boxes} boxes" if game.boxes > 1 else "one box"
        raise ValueError(
            f"{game.name} is played on {boxes}: "
            f"give a bet above zero for each, not ({', '.join(map(str, amounts))})"
        )
    return amounts


def seed_for(seed: int | None) -> int:
    """The user's seed once it is checked, or a random one if none was given."""
    return secrets.randbits(32) if seed is None else whole("seed", seed)
