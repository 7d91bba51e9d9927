"""The ledger of the practice table and of the audit: net = expected + mistakes + luck.

A bet of 10 is placed on a shoe where best play earns -2 %, so -0.20 is *expected*. The player stays
on a hand worth -3, where a call was worth +1: *mistakes* are -4. The dealer fails, and the net is
+10. The other 14.20 is *luck*.

>>> Split.of(net=10, expected=-0.2, given_away=4)
Split(expected=-0.2, mistakes=-4.0, luck=14.2)
"""

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from analyzer.cards.kinds import Stock
from analyzer.engines.engine import Analysis
from analyzer.engines.picking import engine_for
from analyzer.results.advice import Advice, advice_from, values_at
from analyzer.rules.flow import START
from analyzer.rules.rulebook import Pays, Rulebook

Stakes = tuple[Fraction | int, ...]
"""One box's money on each of the game's wagers."""

# A shoe keeps at most this many solves, each for stakes in another proportion.
MOST_KEPT = 16


class Split(NamedTuple):
    """A net result, in money, split into three parts that sum to it."""

    expected: float
    mistakes: float  # Mistakes are never above 0.
    luck: float

    @classmethod
    def of(cls, net: Fraction | float, expected: float, given_away: float) -> "Split":
        """Split a net result, given what best play expected and what the plays gave away."""
        return cls(expected, 0.0 - given_away, float(net) - expected + given_away)


def given_away(advice: Advice, play: str) -> float:
    """What a play costs against the best one, as an amount of 0 or more."""
    if play in advice.best:
        return 0.0
    values = advice.values
    return float(values[advice.play] - values[play])


class HandPricer:
    """The values of best play on some cards, in money, for a hand that starts at node `root`."""

    def __init__(self, rules: Rulebook, stock: Stock, root: int = START) -> None:
        self.rules, self.stock = rules, stock
        self._engine = engine_for(rules.flow, stock, root=root)
        self._solved: dict[Stakes, Analysis] = {}

    def worth(self, stakes: Stakes) -> float:
        """The expected result of one box's bets."""
        # With no choice to make, no bet bears on another, so each wager is solved just once.
        if not self.rules.flow.choices:
            return sum(float(bet) * self.edge(wager) for wager, bet in enumerate(stakes) if bet)
        unit, shares = _in_shares(stakes)
        return unit * self._ev(shares)

    def edge(self, wager: int) -> float:
        """The player's edge on one wager, if it were played for alone."""
        return self._ev(tuple(int(each == wager) for each in range(len(self.rules.wagers))))

    def advice(self, stakes: Stakes, choice: int, left: Stock) -> Advice:
        """Each play's value at a choice, where `left` is what this hand's own cards have left."""
        flow, (unit, shares) = self.rules.flow, _in_shares(stakes)
        best = self._best(shares)
        values = best.play_values(choice, left) or values_at(flow, choice, left, best.pays, False)
        return advice_from(flow.nodes[choice].plays, values, best.pays, exact=False, unit=unit)

    def _ev(self, shares: Stakes) -> float:
        best = self._best(shares)
        return float(best.mean(best.pays))

    def _best(self, shares: Stakes) -> Analysis:
        """The solve for stakes in these proportions, which is kept for the next such hand."""
        if (best := self._solved.get(shares)) is None:
            if len(self._solved) >= MOST_KEPT:
                self._solved = {}
            best = self._solved[shares] = self._engine.best_with_values(_pays(self.rules, shares))
        return best


@lru_cache(maxsize=1024)
def _in_shares(stakes: Stakes) -> tuple[float, Stakes]:
    """The largest stake, and each stake as a share of it. Bets in one proportion share a solve."""
    unit = max(stakes)
    return float(unit), tuple(Fraction(bet) / unit for bet in stakes) if unit else (1, *stakes[1:])


@lru_cache(maxsize=MOST_KEPT)
def _pays(rules: Rulebook, shares: Stakes) -> Pays:
    return rules.staked(dict(zip(rules.wagers, shares, strict=True)))
