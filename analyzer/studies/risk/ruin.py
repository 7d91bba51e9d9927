"""The chance that a bankroll falls too low to cover a hand."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil, erfc, exp, floor, log, pi, sqrt
from typing import NamedTuple

import numpy as np

from analyzer.studies.risk.walk import GRID, REAL, Walk, every_total, falls_through, in_grains
from analyzer.support.arrays import Array

MOST_WORK = 2e9  # in sums, of which NumPy does about a billion a second
MOST_BANKROLLS = 1 << 22
MANY_STEPS = 30  # from here on, a Fourier transform is quicker than adding each step in turn
MOST_BLUR = 0.02  # of a hand's mean square, a large win counted as the size of the largest loss
GRIDS = 55440, 5040, 2520, 840, 360, 120, 60, 24, 12, 6, 4, 2, 1  # grains in the largest loss


class Estimate(NamedTuple):
    value: float
    method: str


class Ruin:
    """For a bet that can lose. `spare` is what the bankroll holds beyond the largest loss.

    In whole grains, that is its `room`: ruin is to lose more.
    """

    def __init__(
        self, amounts: Sequence[Fraction], chances: Array, mean: float, spare: Fraction
    ) -> None:
        self.walk, self.mean = Walk(np.array(amounts, float), chances), mean
        self.worst, self.spare = -amounts[0], spare
        self.grain, self.steps = in_grains(amounts)
        self.room = floor(spare / self.grain)

    def within(self, hands: int) -> Estimate:
        if self.spare >= hands * self.worst:
            return Estimate(0.0, REAL)
        if self.steps[-1] * hands < -self.room:  # even the best pay every time is ruin
            return Estimate(1.0, REAL)
        depth = self.walk.deepest(hands)
        safe = min(self.spare + Fraction(depth), hands * self.worst)  # no ruin from here up
        if (top := ceil(safe / self.grain)) <= MOST_BANKROLLS:
            steps = np.array([min(step, top - self.steps[0]) for step in self.steps], float)
            walk = Walk(steps, self.walk.chances).on_grid(1)
            if _work(walk, top, hands) <= MOST_WORK:
                return Estimate(_hand_by_hand(walk, self.room, top, hands), REAL)
        if found := every_total(self.steps, self.walk.chances, hands, self.room):
            return Estimate(min(found[1], 1.0), REAL)
        low, high = self.walk.likely(hands)
        if depth < self.spare or high < -self.spare:  # certain, as far as floats can tell
            return Estimate(float(high < -self.spare), REAL)
        if low > 0:  # a player who lasts that long is too far ahead to be ruined later
            return self.ever()
        return self._within_on_a_grid(hands, safe) or self._brownian(hands)

    def ever(self) -> Estimate:
        if self.mean <= 0:
            return Estimate(1.0, REAL)
        worst = -self.steps[0]
        if worst > 1 and worst + self.steps[-1] <= 500:
            return Estimate(_by_roots(self.steps, self.walk.chances, self.room), REAL)
        # Lundberg's rate: the risk falls by a factor of e for each 1 / rate more in the bankroll.
        amounts, chances = self.walk.steps, self.walk.chances
        limit = log(max(chances[0], 1e-300)) / amounts[0]
        rate = max(falls_through(lambda r: -float(chances @ np.expm1(-r * amounts)), limit), 1e-99)
        bound = exp(-rate * float((self.room + 1) * self.grain))
        if worst == 1:
            return Estimate(bound, REAL)
        grains = worst * (120 // worst) or 120
        grain = self.worst / grains
        if not self._is_fine(grain):
            return Estimate(bound, "Lundberg's upper bound")
        walk = Walk(self._in_units_of(grain), chances)
        return Estimate(_by_equations(walk, floor(self.spare / grain), rate * grain), GRID)

    def _within_on_a_grid(self, hands: int, safe: Fraction) -> Estimate | None:
        for grains in GRIDS:
            grain = self.worst / grains
            top = ceil(safe / grain)
            steps = self._in_units_of(grain).clip(max=top + grains)
            walk = Walk(steps, self.walk.chances).on_grid(1)
            work = _work(walk, top, hands)
            if top <= MOST_BANKROLLS // 16 and work <= MOST_WORK / 2 and self._is_fine(grain):
                return Estimate(_hand_by_hand(walk, floor(self.spare / grain), top, hands), GRID)
        return None

    def _in_units_of(self, grain: Fraction) -> Array:
        # Rounded, so that a pay which is on the grid is not put beside it by a float's error.
        return (self.walk.steps / float(grain)).clip(max=1e15).round(9)

    def _is_fine(self, grain: Fraction) -> bool:
        square = self.walk.steps.clip(max=float(self.worst)) ** 2 @ self.walk.chances
        return bool(self.walk.blur(float(grain)) <= MOST_BLUR * square)

    def _brownian(self, hands: int) -> Estimate:
        losses, chances = -self.walk.steps.clip(max=0), self.walk.chances
        overshoot = losses**2 @ chances / (2 * losses @ chances)  # of the hand that ruins
        loss = float(self.room * self.grain) + max(float(self.grain), float(overshoot))
        spread = sqrt(hands * self.walk.variance)
        return Estimate(_first_passage(loss, hands * self.mean, spread), "Brownian approximation")


def _work(walk: Walk, top: int, hands: int) -> int:
    return hands * (top + 2000) * min(len(walk.steps), MANY_STEPS)


def _hand_by_hand(walk: Walk, room: int, top: int, hands: int) -> float:
    """The risk on whole steps, by the chance of each room left. From `top` up it is safe."""
    worst = -int(walk.steps[0])
    shifts = walk.steps.astype(int) + worst
    size = 1 << (top + int(shifts[-1])).bit_length()
    many = len(shifts) > MANY_STEPS
    one = np.fft.rfft(np.bincount(shifts, walk.chances), size) if many else None
    alive, ruined = np.eye(1, top + 1, room)[0], 0.0
    for remaining in range(hands - 1, -1, -1):
        if one is not None:
            moved = np.fft.irfft(np.fft.rfft(alive, size) * one, size)
        else:
            moved = np.zeros(worst + len(alive))
            for shift, chance in zip(shifts, walk.chances, strict=True):
                target = moved[shift:][: len(alive)]
                target += chance * alive[: len(target)]
        ruined += moved[:worst].sum()
        alive = moved[worst:][: min(top + 1, remaining * worst)]  # with more, it can't be lost
    return min(max(float(ruined), 0.0), 1.0)


def _by_roots(steps: Sequence[int], chances: Array, room: int) -> float:
    """The roots of E[z^step] = 1 inside the unit circle give the law of the first new low."""
    worst = -steps[0]
    terms = np.bincount(np.add(steps, worst), chances)
    terms[worst] -= 1
    roots = np.roots(np.polydiv(terms[::-1], [1, -1])[0])
    inside = roots[np.abs(roots).argsort()[:worst]]
    circle = np.exp(2j * np.pi * np.arange(worst + 1) / (worst + 1))
    factor = np.fft.fft(np.prod(circle[:, None] - inside, axis=1)).real / (worst + 1)
    onward = np.eye(worst, k=-1)
    onward[0] = -factor[-2::-1]
    return float(np.linalg.matrix_power(onward, room + 1)[0].sum().clip(0, 1))


def _by_equations(walk: Walk, room: int, rate: float) -> float:
    """The risk ever, from where the bankroll lands each time that it falls to a new low.

    Chances are tilted by exp(-rate × step), which makes such a fall certain. The visits to each
    height before it are solved for, up to ten of the largest losses: a hand that goes higher is
    brought back by a whole number of those, since from so high it would come down much alike.
    """
    worst = -int(walk.steps[0])
    size = 10 * worst
    below, excess = np.divmod(walk.steps, 1)
    up = np.expm1(-rate * excess) / np.expm1(-rate)  # a sharing that keeps the rate
    steps = np.concatenate([below, below + 1])
    weights = np.concatenate([1 - up, up]) * np.tile(walk.chances, 2) * np.exp(-rate * steps)
    steps = np.where(steps < size, steps, size + steps % worst).astype(int)
    gathered = np.bincount(steps + worst, weights)

    heights = np.arange(size)
    equations, falls = np.eye(size), np.zeros((size, worst))
    for step in np.flatnonzero(gathered) - worst:
        after, weight = heights + step, gathered[step + worst]
        after = np.where(after < size, after, size - worst + after % worst)
        falls[heights[after < 0], -1 - after[after < 0]] += weight
        equations[heights[after >= 0], after[after >= 0]] -= weight
    onward = np.eye(worst, k=-1)
    onward[0] = np.linalg.solve(equations, falls)[0]
    # How far past its room the bankroll lands. That has long since settled at a billion.
    past = np.linalg.matrix_power(onward, min(room, 10**9) + 1)[0]
    return float((past @ np.exp(-rate * (float(room) + 1 + np.arange(worst)))).clip(0, 1))


def _first_passage(loss: float, drift: float, spread: float) -> float:
    """The chance that a Brownian motion, with this drift and spread by the end, falls by `loss`."""
    if not spread:
        return float(drift <= -loss)
    direct, mirrored = ((loss + side * drift) / spread / sqrt(2) for side in (1, -1))
    if mirrored > 25:  # the exponential overflows where the tail underflows
        return erfc(direct) / 2 + exp(-(direct**2)) / (2 * mirrored * sqrt(pi))
    return (erfc(direct) + exp(-2 * drift * loss / spread**2) * erfc(mirrored)) / 2
