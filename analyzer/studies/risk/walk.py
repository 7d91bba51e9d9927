"""A bankroll's walk: the steps that one hand can take, and how far many hands can go."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from math import gcd, inf, lcm
from typing import NamedTuple

import numpy as np

from analyzer.support.arrays import Array

REAL = "real distribution"
GRID = "grid approximation"
UNLIKELY = 40  # a chance under e to the minus this, 4e-18, is lost in floating point
MOST_SUMS = 1 << 20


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

    def on_grid(self, grain: float) -> "Walk":
        """In whole grains. A step of 3.25 grains is 3 three times in four, and otherwise 4.

        That keeps the mean, so the errors of many hands cancel where plain rounding's would add up.
        """
        below, excess = np.divmod(self.steps / grain, 1)
        chances = np.concatenate([self.chances * (1 - excess), self.chances * excess])
        steps, indices = np.unique(np.concatenate([below, below + 1]), return_inverse=True)
        chances = np.bincount(indices, chances)
        return Walk(steps[chances > 0], chances[chances > 0])

    def blur(self, grain: float) -> float:
        """The variance that such a grid adds to each hand."""
        excess = self.steps / grain % 1
        return float(excess * (1 - excess) @ self.chances) * grain**2

    def likely(self, hands: int) -> tuple[float, float]:
        """The least and the most that some hands come to, but for a negligible chance."""
        centre, ahead = hands * self.mean, self.steps - self.mean
        low, high = (Walk(side * ahead, self.chances).deepest(hands) for side in (1, -1))
        return centre - low, centre + high

    def deepest(self, hands: int) -> float:
        """The most that is ever lost within some hands, but for a negligible chance.

        This is Chernoff's bound, which holds at any rate: many are tried, and the best is kept.
        """
        worst = -float(self.steps.min())
        if worst <= 0:
            return 0.0
        rates = np.geomspace(1e-12, 600, 200) / worst
        moments = np.exp(-np.outer(rates, self.steps)) @ self.chances / self.chances.sum()
        bounds = (hands * np.log(moments.clip(min=1)) + UNLIKELY) / rates
        return min(float(bounds.min()), hands * worst)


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

    Totals are added up one by one, so the pays need no common grain. None if there are too many.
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
