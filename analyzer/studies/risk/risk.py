"""The questions that are asked about a bankroll."""

from collections.abc import Iterable
from math import sqrt
from statistics import NormalDist

import numpy as np
import pandas as pd

from analyzer.frames.columns import DECIMAL, frame
from analyzer.results.figures import Figures
from analyzer.rules.pays import Pay, exact
from analyzer.studies.risk.ruin import Ruin
from analyzer.studies.risk.sampling import sampled_band
from analyzer.studies.risk.totals import totals_after
from analyzer.studies.risk.walk import REAL, Estimate, Walk, falls_through
from analyzer.support.checks import TooLargeError, listed, share, whole

MOST_HANDS = 10**12


class Risk:
    """The risks of flat betting on independent hands, for a result or for one of its wagers.

    Each answer comes from the real distribution where that can be computed, then from an
    approximation that passes a test of its fit, and otherwise from runs simulated with `seed`.

    >>> from analyzer import CardSharks, solve
    >>> risk = Risk(solve(CardSharks()))
    >>> risk.risk_of_ruin(20, hands=200)
    Estimate(value=0.3769..., method='real distribution')
    >>> risk.kelly_stake()
    0.0
    """

    def __init__(self, result: Figures, *, seed: int = 1) -> None:
        if not isinstance(result, Figures):
            raise TypeError(f"Risk takes a result, such as solve(game), not {result!r}")
        self._mean, self._deviation = float(result.ev), result.standard_deviation
        self._seed, self._bound = whole("seed", seed), result.bound
        self._return = float(result.return_to_player)
        self._staked = float(result.initial_stake)
        self._amounts = list(result.distribution)
        self._chances = np.array(list(result.distribution.values()), float)

    def after(self, hands: int) -> pd.DataFrame:
        """The net result of some hands: `net`, `probability` and `cumulative`.

        Totals too unlikely for floating point to resolve, under about 1e-15, are left out.
        `attrs["method"]` says whether they are the real totals, or points of a fine grid.
        """
        totals = totals_after(self._amounts, self._chances, whole("hands", hands, 1, MOST_HANDS))
        if totals is None:
            raise TooLargeError(
                f"{hands:,} hands of these pays can end in too many totals to list: "
                "use fewer hands, or return_bands()"
            )
        net, chances, method = totals
        columns = {"net": net, "probability": chances, "cumulative": chances.cumsum()}
        table = frame(columns, "float", formats={"probability": DECIMAL, "cumulative": DECIMAL})
        table.attrs["method"] = method
        return self._bound.limit(table)

    def return_bands(
        self, hands: Iterable[int] = (100, 1000, 10**4, 10**5, 10**6), confidence: float = 0.95
    ) -> pd.DataFrame:
        """The range, `low` to `high`, in which the observed return to player should fall."""
        tail = (1 - share("confidence", confidence)) / 2
        walk, rows = Walk(np.array(self._amounts, float), self._chances), []
        for count in [whole("hands", n, 1, MOST_HANDS) for n in listed("hands", hands, "[1000]")]:
            if totals := totals_after(self._amounts, self._chances, count):
                indices = totals.chances.cumsum().searchsorted([tail, 1 - tail])
                means, method = totals.nets.take(indices, mode="clip") / count, totals.method
            elif walk.is_normal(count):
                reach = self.volatility_index(confidence) / sqrt(count)
                means, method = self._mean + np.array([-reach, reach]), "normal approximation"
            else:
                ends, error, runs = sampled_band(walk, count, tail, self._seed)
                means, error = ends / count, error / count / self._staked
                method = f"simulated: {runs:,} runs, seed {self._seed}, standard error {error:.2g}"
            low, high = 1 + means / self._staked
            rows.append((count, low, self._return, high, method))
        formats = dict.fromkeys(("low", "expected", "high"), ".2%")
        return frame(rows, "float", ["hands", *formats, "method"], formats=formats)

    def volatility_index(self, confidence: float = 0.9) -> float:
        """The standard deviation times the normal quantile, as test labs define it."""
        return NormalDist().inv_cdf((1 + share("confidence", confidence)) / 2) * self._deviation

    def risk_of_ruin(self, bankroll: Pay, hands: int | None = None) -> Estimate:
        """The chance that a bankroll falls too low to cover a hand: within some hands, or ever."""
        worst = -self._amounts[0]
        spare = exact("bankroll", bankroll, least=0) - worst
        if hands is not None:
            hands = whole("hands", hands, 1, MOST_HANDS)
        if worst <= 0 or spare < 0:
            return Estimate(float(worst > 0), REAL)
        ruin = Ruin(self._amounts, self._chances, self._mean, spare, self._seed)
        return ruin.ever() if hands is None else ruin.within(hands)

    def kelly_stake(self) -> float:
        """The share of a bankroll whose staking makes it grow fastest: 0 without an edge."""
        amounts = np.array(self._amounts, float)
        if self._mean <= 0:
            return 0.0
        if amounts[0] >= 0:
            return 1.0
        limit = (1 - 1e-15) / -amounts[0]
        return falls_through(lambda f: self._chances @ (amounts / (1 + f * amounts)), limit)
