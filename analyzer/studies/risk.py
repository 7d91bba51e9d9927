"""What many hands do to a bankroll, from one hand's distribution. All in floating point."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from math import ceil, comb, erfc, exp, floor, gcd, lcm, log, sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
import pandas as pd

from analyzer.results.figures import Figures
from analyzer.results.tables import frame
from analyzer.rules.pays import Pay, exact
from analyzer.support.arrays import Array
from analyzer.support.checks import TooLargeError, listed, share, whole

REAL = "real distribution"
MOST_TOTALS = 1 << 22
MOST_HANDS = 10**12


class Estimate(NamedTuple):
    value: float
    method: str


class Risk:
    """Flat betting, on independent hands, by a result or by one of its wagers.

    Each answer comes from the real distribution where that can be computed, and otherwise names
    its approximation.

    >>> from analyzer import CardSharks, solve
    >>> risk = Risk(solve(CardSharks()))
    >>> risk.risk_of_ruin(20, hands=200)
    Estimate(value=0.3769..., method='real distribution')
    >>> risk.kelly_stake()
    0.0
    """

    def __init__(self, result: Figures) -> None:
        if not isinstance(result, Figures):
            raise TypeError(f"Risk takes a result, such as solve(game), not {result!r}")
        self._mean, self._deviation = float(result.ev), result.standard_deviation
        self._return = float(result.return_to_player)
        self._staked = float(result.initial_stake)
        amounts = self._amounts = list(result.distribution)
        self._chances = np.array(list(result.distribution.values()), float)
        unit = lcm(*(amount.denominator for amount in amounts))
        self._grain = Fraction(gcd(*(int(amount * unit) for amount in amounts)) or 1, unit)
        self._steps = [int(amount / self._grain) for amount in amounts]

    def after(self, hands: int) -> pd.DataFrame:
        """The net result of some hands: `net`, `probability` and `cumulative`.

        Totals too unlikely for floating point to resolve, under about 1e-15, are left out.
        """
        totals = self._totals(whole("hands", hands, 1, MOST_HANDS))
        if totals is None:
            raise TooLargeError(
                f"{hands:,} hands of these pays can end in more than the limit of "
                f"{MOST_TOTALS:,} totals: use fewer hands, rounder pays, or return_bands()"
            )
        net, chances = totals
        return frame({"net": net, "probability": chances, "cumulative": chances.cumsum()}, "float")

    def return_bands(
        self, hands: Iterable[int] = (100, 1000, 10**4, 10**5, 10**6), confidence: float = 0.95
    ) -> pd.DataFrame:
        """The range, `low` to `high`, in which the observed return to player should fall."""
        tail = (1 - share("confidence", confidence)) / 2
        rows = []
        for count in [whole("hands", n, 1, MOST_HANDS) for n in listed("hands", hands, "[1000]")]:
            if totals := self._totals(count):
                places = totals[1].cumsum().searchsorted([tail, 1 - tail])
                means, method = totals[0].take(places, mode="clip") / count, REAL
            else:
                reach = self.volatility_index(confidence) / sqrt(count)
                means, method = self._mean + np.array([-reach, reach]), "normal approximation"
                means = means.clip(float(self._amounts[0]), float(self._amounts[-1]))
            low, high = 1 + means / self._staked
            rows.append((count, low, self._return, high, method))
        return frame(rows, "float", ["hands", "low", "expected", "high", "method"])

    def volatility_index(self, confidence: float = 0.9) -> float:
        """The standard deviation times the normal quantile, as test labs define it."""
        return NormalDist().inv_cdf((1 + share("confidence", confidence)) / 2) * self._deviation

    def risk_of_ruin(self, bankroll: Pay, hands: int | None = None) -> Estimate:
        """The chance that a bankroll falls too low to cover a hand: within some hands, or ever."""
        worst = -self._steps[0]
        room = floor(exact("bankroll", bankroll, least=0) / self._grain) - worst
        if hands is not None:
            hands = whole("hands", hands, 1, MOST_HANDS)
        if worst <= 0 or room < 0:
            return Estimate(float(worst > 0), REAL)
        return self._ruin_ever(room) if hands is None else self._ruin_within(room, hands)

    def kelly_stake(self) -> float:
        """The share of a bankroll whose staking makes it grow fastest: 0 without an edge."""
        amounts = np.array(self._amounts, float)
        if self._mean <= 0:
            return 0.0
        if amounts[0] >= 0:
            return 1.0
        limit = (1 - 1e-15) / -amounts[0]
        return _falls_through(lambda f: self._chances @ (amounts / (1 + f * amounts)), limit)

    def _totals(self, hands: int) -> tuple[Array, Array] | None:
        steps = self._steps
        # Bernstein's inequality: totals further than this from the mean have a chance under 1e-17.
        jump = 40 * float(self._amounts[-1] - self._amounts[0]) / 3
        reach = jump + sqrt(jump**2 + 80 * hands * self._deviation**2)
        low, high = (Fraction(hands * self._mean + d) / self._grain for d in (-reach, reach))
        first, last = max(floor(low), hands * steps[0]), min(ceil(high), hands * steps[-1])
        if last - first < MOST_TOTALS:
            size = 1 << (last - first).bit_length()
            one = np.bincount([step % size for step in steps], self._chances, size)
            wrapped = np.fft.irfft(np.fft.rfft(one) ** hands, size) if size > 1 else one
            chances = np.roll(wrapped, -(first % size))
            kept = np.flatnonzero(chances > max(1e-15, -4 * chances.min()))
            net = (first + kept) * self._grain.numerator / self._grain.denominator
            return net, chances[kept] / chances[kept].sum()
        if hands * comb(hands + len(steps) - 1, hands) > MOST_TOTALS // 4:
            return None
        totals = {0: 1.0}  # pays with no common grain, but few hands
        for _ in range(hands):
            before, totals = totals, {}
            for total, chance in before.items():
                for step, p in zip(steps, self._chances.tolist(), strict=True):
                    totals[total + step] = totals.get(total + step, 0) + chance * p
        order = sorted(totals)
        return np.array([float(t * self._grain) for t in order]), np.array(
            [totals[t] for t in order]
        )

    def _ruin_within(self, room: int, hands: int) -> Estimate:
        steps, worst = self._steps, -self._steps[0]
        if room >= hands * worst:
            return Estimate(0.0, REAL)
        if hands * (min(room + hands * steps[-1], hands * worst) + 2000) > 5e8:
            loss, drift = float((room + 1) * self._grain), hands * self._mean
            spread = self._deviation * sqrt(hands)
            return Estimate(_first_passage(loss, drift, spread), "Brownian approximation")
        alive, ruined = np.eye(1, room + 1, room)[0], 0.0  # by the room left
        for remaining in range(hands - 1, -1, -1):
            moved = np.zeros(worst + len(alive) + min(max(steps[-1], 0), remaining * worst))
            for step, chance in zip(steps, self._chances, strict=True):
                place = moved[worst + step :][: len(alive)]
                place += chance * alive[: len(place)]
            ruined += moved[:worst].sum()
            alive = moved[worst:][: remaining * worst]  # with more room than that, it is safe
        return Estimate(min(float(ruined), 1.0), REAL)

    def _ruin_ever(self, room: int) -> Estimate:
        if self._mean <= 0:
            return Estimate(1.0, REAL)
        steps, worst = self._steps, -self._steps[0]
        if worst == 1 or worst + steps[-1] > 500:
            amounts = np.array(self._amounts, float)
            limit = log(self._chances[0]) / amounts[0]
            rate = _falls_through(lambda r: -self._chances @ np.expm1(-r * amounts), limit)
            bound = exp(-rate * float((room + 1) * self._grain))
            return Estimate(bound, REAL if worst == 1 else "Lundberg's upper bound")
        # The roots of E[z^step] = 1 inside the unit circle give the law of the first new low.
        terms = np.bincount(np.add(steps, worst), self._chances)
        terms[worst] -= 1
        roots = np.roots(np.polydiv(terms[::-1], [1, -1])[0])
        inside = roots[np.abs(roots).argsort()[:worst]]
        circle = np.exp(2j * np.pi * np.arange(worst + 1) / (worst + 1))
        factor = np.fft.fft(np.prod(circle[:, None] - inside, axis=1)).real / (worst + 1)
        onward = np.eye(worst, k=-1)
        onward[0] = -factor[-2::-1]
        return Estimate(float(np.linalg.matrix_power(onward, room + 1)[0].sum().clip(0, 1)), REAL)


def _falls_through(function: Callable[[float], float], limit: float) -> float:
    """Where a function that is positive just above 0 turns negative, short of `limit`."""
    low, high = 0.0, limit
    while low < (middle := (low + high) / 2) < high:
        low, high = (middle, high) if function(middle) > 0 else (low, middle)
    return float(middle)


def _first_passage(loss: float, drift: float, spread: float) -> float:
    """The chance that a Brownian motion, with this drift and spread by the end, falls by `loss`."""
    if not spread:
        return float(drift <= -loss)
    direct, mirrored = ((loss + side * drift) / spread / sqrt(2) for side in (1, -1))
    if mirrored > 25:  # the exponential overflows where the tail underflows
        return erfc(direct) / 2 + exp(-(direct**2)) / (2 * mirrored * sqrt(np.pi))
    return (erfc(direct) + exp(-2 * drift * loss / spread**2) * erfc(mirrored)) / 2
