"""A bankroll's walk: the steps that one hand can take, and how far many hands can go."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from math import gcd, inf, lcm, log, sqrt
from typing import NamedTuple

import numpy as np

from analyzer.support.arrays import Array

REAL = "real distribution"
GRID = "grid approximation"
UNLIKELY = 40  # A chance under e to the minus this, 4e-18, is lost in floating point.
MOST_SUMS = 1 << 20
SMALL = 0.005  # A smooth curve may stand in for steps that are at most this share of its scale.


class _ValueAndMethod(NamedTuple):
    """The two fields into which an `Estimate` unpacks."""

    value: float
    method: str


class Estimate(_ValueAndMethod):
    """A `value`, and the `method` by which it was found.

    A simulated estimate also has its `standard_error`, its number of `runs` and its `seed`.
    """

    standard_error: float | None = None
    runs: int | None = None
    seed: int | None = None

    def __repr__(self) -> str:
        sampling = "".join(f", {name}={value}" for name, value in vars(self).items())
        return f"Estimate(value={self.value}, method={self.method!r}{sampling})"


class Walk(NamedTuple):
    """What one hand can add to a bankroll, and with what chances."""

    steps: Array
    chances: Array

    @property
    def mean(self) -> float:
        return float(self.steps @ self.chances / self.chances.sum())

    @property
    def variance(self) -> float:
        return float((self.steps - self.mean) ** 2 @ self.chances / self.chances.sum())

    @property
    def stride(self) -> float:
        """The size of the steps that make the variance: a jackpot's, where that makes most of it.

        Divided by the standard deviation of many hands, it bounds the normal curve's error (Berry
        and Esseen).
        """
        return float(np.abs(self.steps - self.mean) ** 3 @ self.chances) / (self.variance or 1)

    def is_normal(self, hands: int) -> bool:
        """Whether the total of so many hands is close enough to a normal curve."""
        return self.stride <= SMALL * sqrt(hands * self.variance)

    def lundberg_rate(self) -> float:
        """The rate at which the risk of ruin falls as a bankroll grows, or 0 without an edge.

        The risk falls by a factor of e for each 1 / rate more in hand.
        """
        if self.mean <= 0:
            return 0.0
        limit = log(max(self.chances[0], 1e-300)) / self.steps[0]
        return falls_through(lambda r: -float(self.chances @ np.expm1(-r * self.steps)), limit)

    def tilted(self, rate: float) -> "Walk":
        """The same steps, with each chance times exp(-rate × step), and scaled to sum to 1."""
        powers = -rate * self.steps
        chances = self.chances * np.exp(powers - powers.max())
        return Walk(self.steps, chances / chances.sum())

    def on_grid(self, grain: float) -> "Walk":
        """The walk in whole grains, with each step shared between its two neighbours on the grid.

        A step of 3.25 grains is 3 three times in four, and otherwise 4. That keeps the mean, so the
        errors of many hands cancel where plain rounding's would add up.
        """
        below, excess = np.divmod(self.steps / grain, 1)
        chances = np.concatenate([self.chances * (1 - excess), self.chances * excess])
        steps, indices = np.unique(np.concatenate([below, below + 1]), return_inverse=True)
        chances = np.bincount(indices, chances)
        return Walk(steps[chances > 0], chances[chances > 0])

    def blur(self, grain: float) -> float:
        """The variance that `on_grid` adds to each hand, for this grain."""
        excess = self.steps / grain % 1
        return float(excess * (1 - excess) @ self.chances) * grain**2

    def likely(self, hands: int) -> tuple[float, float]:
        """The least and the most that some hands come to, but for a negligible chance."""
        centre, ahead = hands * self.mean, self.steps - self.mean
        low, high = (float(Walk(side * ahead, self.chances).depths(hands)) for side in (1, -1))
        return centre - low, centre + high

    def depths(self, hands: int | Array) -> Array:
        """The most that is ever lost within some hands, but for a negligible chance.

        This is Chernoff's bound, which holds at any rate: many are tried, and the best is kept.
        """
        worst = -float(self.steps.min())
        if worst <= 0:
            return np.zeros_like(hands, float)
        rates = np.geomspace(1e-12, 600, 200) / worst
        moments = np.exp(-np.outer(rates, self.steps)) @ self.chances / self.chances.sum()
        bounds = (np.multiply.outer(hands, np.log(moments.clip(min=1))) + UNLIKELY) / rates
        return np.asarray(np.minimum(bounds.min(axis=-1), hands * worst))


def in_grains(amounts: Sequence[Fraction]) -> tuple[Fraction, list[int]]:
    """The largest amount that goes evenly into all of these, and how often it goes into each."""
    unit = lcm(*(amount.denominator for amount in amounts))
    wholes = [amount.numerator * (unit // amount.denominator) for amount in amounts]
    common = gcd(*wholes) or 1
    return Fraction(common, unit), [number // common for number in wholes]


def every_total(
    steps: Sequence[int], chances: Array, hands: int, room: int | None = None
) -> tuple[dict[int, float], float] | None:
    """Each total's chance, and the chance of losing more than `room` on the way, which ends play.

    Totals are added up one by one, so the pays need no common grain. If there are too many,
    the answer is None.
    """
    lowest, sums = -inf if room is None else -room, 0
    totals, ruined = {0: 1.0}, 0.0
    for remaining in range(hands, 0, -1):
        if sums + remaining * len(totals) * len(steps) > MOST_SUMS:
            return None
        sums += len(totals) * len(steps)
        onward = defaultdict[int, float](float)
        for step, p in zip(steps, chances.tolist(), strict=True):
            for total, chance in totals.items():
                onward[total + step] += chance * p
        ruined += sum(chance for total, chance in onward.items() if total < lowest)
        totals = {total: chance for total, chance in onward.items() if total >= lowest}
        if not totals:
            break
    return totals, ruined


def falls_through(function: Callable[[float], float], limit: float) -> float:
    """Where a function that is positive just above 0 turns negative, short of `limit`."""
    low, high = 0.0, limit
    while low < (middle := (low + high) / 2) < high:
        low, high = (middle, high) if function(middle) > 0 else (low, middle)
    return float(middle)
