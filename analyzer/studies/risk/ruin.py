"""The chance that a bankroll falls too low to cover a hand."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil, erfc, exp, floor, pi, sqrt

import numpy as np

from analyzer.studies.risk.sampling import sampled_ruin
from analyzer.studies.risk.walk import REAL, SMALL, Estimate, Walk, every_total, in_grains
from analyzer.support.arrays import Array

MOST_WORK = 2e9  # Work is counted in sums, of which NumPy does about a billion a second.
MOST_BANKROLLS = 1 << 22
# With more steps than this, a Fourier transform is quicker than adding each step in turn.
MANY_STEPS = 30
FINEST = Fraction(1, 720720 * 1000)  # This grain goes evenly into every round pay.
FOR_EVER = 2**62  # This many hands stand for play without end.


class Ruin:
    """The risk of ruin for one bankroll, on a bet that can lose.

    `spare` is what the bankroll holds beyond the largest loss. A *grain* is the largest amount that
    goes evenly into every pay, and `room` is the spare in whole grains. Ruin is to lose more.

    With pays of -1 and 1.5 and a bankroll of 10, the grain is 0.5, the spare 9 and the room 18.
    """

    def __init__(
        self, amounts: Sequence[Fraction], chances: Array, mean: float, spare: Fraction, seed: int
    ) -> None:
        self.walk, self.mean = Walk(np.array(amounts, float), chances), mean
        self.amounts, self.worst, self.spare, self.seed = amounts, -amounts[0], spare, seed
        self.grain, self.steps = in_grains(amounts)
        self.room = floor(spare / self.grain)

    def within(self, hands: int) -> Estimate:
        """The risk of ruin within some hands, by the most accurate method that can serve."""
        if self.spare >= hands * self.worst:
            return Estimate(0.0, REAL)
        if self.steps[-1] * hands < -self.room:  # Even the best pay every time is ruin.
            return Estimate(1.0, REAL)
        depth = float(self.walk.depths(hands))
        safe = min(self.spare + Fraction(depth), hands * self.worst)  # From here up, no ruin comes.
        if (top := ceil(safe / self.grain)) <= MOST_BANKROLLS:
            steps = np.array([min(step, top - self.steps[0]) for step in self.steps], float)
            walk = Walk(steps, self.walk.chances).on_grid(1)
            if _work(walk, top, hands) <= MOST_WORK:
                return Estimate(_hand_by_hand(walk, self.room, top, hands), REAL)
        if found := every_total(self.steps, self.walk.chances, hands, self.room):
            return Estimate(min(found[1], 1.0), REAL)
        low, high = self.walk.likely(hands)
        # The answer is certain, as far as floats can tell.
        if depth < self.spare or high < -self.spare:
            return Estimate(float(high < -self.spare), REAL)
        if low > 0:  # A player who lasts that long is too far ahead to be ruined later.
            return self.ever()
        # With an edge, ruin comes early or never, so the early hands must be smooth as well.
        if (
            self.walk.is_normal(hands)
            and self.walk.stride * self.mean <= SMALL * self.walk.variance
        ):
            return self._brownian(hands)
        return self._sampled(hands)

    def ever(self) -> Estimate:
        """The risk of ruin in play without end. Ruin is certain without an edge."""
        if self.mean <= 0:
            return Estimate(1.0, REAL)
        worst = -self.steps[0]
        if worst > 1 and worst + self.steps[-1] <= 500:
            return Estimate(_by_roots(self.steps, self.walk.chances, self.room), REAL)
        # The risk is exp(-rate × the loss at ruin), and that is at most one hand past the spare.
        rate = self.walk.lundberg_rate()
        least = exp(-rate * float((self.room + worst) * self.grain))
        most = exp(-rate * float((self.room + 1) * self.grain))
        if worst == 1 or not most:
            return Estimate(most, REAL)
        if most - least <= SMALL * most:
            return Estimate((least + most) / 2, "Lundberg's approximation")
        return self._sampled(FOR_EVER)

    def _sampled(self, hands: int) -> Estimate:
        """The risk of ruin within some hands, from simulated runs."""
        # In whole grains, rounded down, floats add exactly: 3 less a hair does not cover 3.
        grain = max(self.grain, FINEST * min(self.worst, Fraction(1)))
        walk = Walk(np.array([each // grain for each in self.amounts], float), self.walk.chances)
        return sampled_ruin(walk, float(self.spare // grain), hands, self.seed)

    def _brownian(self, hands: int) -> Estimate:
        """The risk of ruin within some hands, with the bankroll taken for a Brownian motion."""
        losses, chances = -self.walk.steps.clip(max=0), self.walk.chances
        # The hand that ruins a player goes past his room by about this much.
        overshoot = losses**2 @ chances / (2 * losses @ chances)
        loss = float(self.room * self.grain) + max(float(self.grain), float(overshoot))
        spread = sqrt(hands * self.walk.variance)
        return Estimate(_first_passage(loss, hands * self.mean, spread), "Brownian approximation")


def _work(walk: Walk, top: int, hands: int) -> int:
    """Roughly how many sums `_hand_by_hand` would take."""
    return hands * (top + 2000) * min(len(walk.steps), MANY_STEPS)


def _hand_by_hand(walk: Walk, room: int, top: int, hands: int) -> float:
    """The risk of ruin on whole steps, by carrying the chance of each room from hand to hand.

    A room above `top` is taken to be safe.
    """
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
        # A larger room can't be lost in the hands that remain.
        alive = moved[worst:][: min(top + 1, remaining * worst)]
    return min(max(float(ruined), 0.0), 1.0)


def _by_roots(steps: Sequence[int], chances: Array, room: int) -> float:
    """The risk of ever losing more than `room`, for whole steps with an edge.

    The roots of E[z^step] = 1 inside the unit circle give the law of the first new low, and ruin is
    a run of new lows that passes the room. With steps of 1 and -1 at 0.6 and 0.4, the one such root
    is 2/3. That is the chance of ever falling by 1, so the risk is (2/3)^(room + 1).
    """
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


def _first_passage(loss: float, drift: float, spread: float) -> float:
    """The chance that a Brownian motion, with this drift and spread by the end, falls by `loss`."""
    if not spread:
        return float(drift <= -loss)
    direct, mirrored = ((loss + side * drift) / spread / sqrt(2) for side in (1, -1))
    if mirrored > 25:  # Here the exponential overflows, and the normal tail underflows.
        return erfc(direct) / 2 + exp(-(direct**2)) / (2 * mirrored * sqrt(pi))
    return (erfc(direct) + exp(-2 * drift * loss / spread**2) * erfc(mirrored)) / 2
