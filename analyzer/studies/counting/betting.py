"""Ways to bet on a round whose price is known, and the measures of what they win."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from math import ceil, floor, inf, log, nan, sqrt
from typing import Any, NamedTuple

import numpy as np

from analyzer.rules.pays import Pay, exact
from analyzer.rules.rulebook import Rulebook
from analyzer.studies.risk.ruin import Ruin
from analyzer.studies.risk.walk import Walk, falls_through
from analyzer.support.arrays import Array

SCHEMES = ("flat", "spread", "sit out")
CLOSE = 0.02  # A formula for a bankroll may be out by this share of it.
Tally = Mapping[float, float]  # A tally says how many rounds win each amount.


def favours(prices: Array) -> Array:
    """Where the player has the edge. An even bet is not made favourable by a float's last bits."""
    return np.asarray(prices > 1e-12)


class Bettor:
    """A player who varies the bet on one wager, or on all together, from 1 to `spread` units.

    A side bet costs a unit on the main bet too, unless its wager may stand `alone`.
    """

    def __init__(self, rules: Rulebook, wager: str | None, spread: Pay) -> None:
        wagers = rules.wagers
        self.spread = float(exact("spread", spread, least=1))
        self._fixed = np.zeros(len(wagers))
        self._varied = np.array([each.stake for each in wagers.values()], float)
        if wager is not None:
            index = list(wagers).index(rules.wager_named(wager))
            self._varied = np.eye(len(wagers))[index]
            self._fixed[0] = index > 0 and not wagers[wager].alone

    @property
    def carries_main_bet(self) -> bool:
        """Whether the varied wager is a side bet that needs a unit on the main bet too."""
        return bool(self._fixed.any())

    def own(self, wagers: Array) -> Array:
        """The varied wager's amounts, from a row for each wager."""
        return np.asarray(self._varied @ wagers)

    def flat(self, wagers: Array) -> Array:
        """What a flat bettor gets: the varied wager, and any main bet that it needs."""
        return np.asarray((self._fixed + self._varied) @ wagers)

    def wins(self, wagers: Array, raised: Array, sits_in: Array) -> Array:
        """What each betting scheme wins in each round, as [scheme, round].

        The spread bettor bets the top amount where `raised`. The player who sits out bets one unit
        where `sits_in`, and otherwise nothing.
        """
        flat, extra = self.flat(wagers), (self.spread - 1) * self.own(wagers)
        return np.array([flat, flat + raised * extra, flat * sits_in])

    def perfect(self, prices: Array, amounts: Array | None = None) -> Array:
        """What each scheme wins in each round, if it bets up exactly when the prices favour it.

        Bets are settled at `amounts`, or by default at the prices themselves.
        """
        paid = prices if amounts is None else amounts
        return self.wins(paid, favours(self.own(prices)), favours(self.flat(prices)))


def measures(mean: float, square: float) -> dict[str, float]:
    """The desirability index, SCORE and N0, from a round's mean win and mean square.

    N0 is infinite without an edge.
    """
    variance = square - mean**2
    index = 1000 * mean / sqrt(variance) if variance > 0 else nan
    return {
        "desirability_index": index,
        "score": index**2 if mean > 0 else 0.0,
        "n0": (1000 / index) ** 2 if mean > 0 else inf,
    }


def bankroll(
    mean: float, played: Tally, risk: float, seed: int, own: Callable[[], Tally] | None = None
) -> float:
    """The bankroll, in units, that holds the risk of ruin to `risk`.

    The mean comes from the rounds' prices, which tell it far better than their luck does. If
    they were `played` by another strategy, `own` gives this one's wins, where their shape matters.
    """
    if mean <= 0:
        return inf
    wins, counts = np.array(sorted(played.items())).T
    # The rounds are too few to show how the bet wins and loses.
    if wins[0] >= 0 or wins[-1] <= mean:
        return bankroll(mean, own(), risk, seed) if own else nan
    seen, worst, folds = Walk(wins, counts / counts.sum()), -wins[0], -log(risk)
    diffusion = (wins**2 @ seen.chances - mean**2) * folds / (2 * mean)
    # That formula leaves out the skew of the pays, and the last hand that must be covered.
    if seen.stride * folds / 3 + worst <= CLOSE * diffusion:
        return float(diffusion)
    if own:
        return bankroll(mean, own(), risk, seed)

    # Tilt the luck out of the chances, so that they have the priced mean.
    side = np.sign(seen.mean - mean)
    tilt = falls_through(lambda t: side * (seen.tilted(side * t).mean - mean), 100 / worst)
    walk = seen.tilted(side * tilt)
    amounts = [Fraction(win).limit_denominator(10**6) for win in wins]

    def is_enough(units: int) -> bool:
        spare = units + amounts[0]
        return spare >= 0 and Ruin(amounts, walk.chances, mean, spare, seed).ever().value <= risk

    # This bankroll and one largest loss more are sure to be enough.
    least = folds / walk.lundberg_rate()
    low, high = floor(least), ceil(least + worst)
    return float(low + bisect_left(range(low, high), True, key=is_enough))


class Means(NamedTuple):
    """Some means per round, their standard errors, and the number of rounds behind each."""

    mean: Array
    error: Array
    rounds: Array


def per_round(shoes: Iterable[tuple[Any, Any]]) -> Means:
    """The mean per round, from each shoe's (totals, rounds), in one pass and fixed memory.

    The mean is the sum of the totals over the sum of the rounds.

    The error is the ratio estimator's, clustered by shoe. It is NaN with fewer than two shoes.
    """
    sums: Any = 0.0
    for totals, rounds in shoes:
        y, n = np.broadcast_arrays(np.asarray(totals, float), np.asarray(rounds, float))
        sums = sums + np.array([y, n, y * y, y * n, n * n, n > 0])
    y, n, yy, yn, nn, clusters = sums
    with np.errstate(divide="ignore", invalid="ignore"):
        mean = y / n
        scatter = np.maximum(yy - 2 * mean * yn + mean**2 * nn, 0)
        error = np.where(clusters > 1, np.sqrt(scatter * clusters / (clusters - 1)) / n, np.nan)
    return Means(mean, error, n.astype(int))


def verdict(mean: float, error: float) -> str:
    """Whose side a mean is on, at three standard errors."""
    if mean == 0 == error:
        return "no bets"
    return "player" if mean > 3 * error else "house" if mean < -3 * error else "undecided"
