"""How often chance alone goes as far as a log did.

Before a card is dealt, we know the chance of each kind, and what each would gain or lose. Measured
from its mean, that is a *swing*. On an 8, Hi might gain 1.1 with chance 6/13, and lose 0.94
otherwise. However the player bets and plays, and whatever came before, each swing has a mean of 0.
So the sum of a log's swings can be set against the same swings, dealt again at random.

The bell curve would not do. One large bet, or a long shot, can be most of the sum.
"""

import numpy as np

from analyzer.support.arrays import Array

SEED, TRIALS = 1, 9_999
# This many of the largest swings are dealt again. The rest are so many that their moments suffice.
DEALT_AGAIN = 200
AT_ONCE = 2_000  # Evidence is summed up after this many entries, to bound the memory that it takes.
# One hand's swings hang together, but each is dealt again by itself. With no margin, that flags
# about 1.2 % of short logs with one large bet.
MARGIN = 0.25


class Swings:
    """A log's swings, and the sum that they came to.

    Where a hand has several readings, the sum is known only to lie from `least` to `most`. A hand
    that can't be read is left out, perhaps because of how it ended: `leave_out` allows for that.
    """

    def __init__(self) -> None:
        self.least = self.most = 0.0
        self._lost_least = self._lost_most = 0.0
        # These are the second and third moments of the swings that are too small to be dealt again.
        self._variance = self._skew = 0.0
        self._chances: list[Array] = []
        self._amounts: list[Array] = []

    def add(self, chances: Array, amounts: Array) -> None:
        """Enter the chances and amounts of swings, as [swing, kind]. Each has a mean of 0."""
        self._chances.append(chances)
        self._amounts.append(amounts)
        if len(self._chances) > AT_ONCE:
            self._keep_largest()

    def came_to(self, sums: list[float]) -> None:
        """Enter what one hand's swings really came to, in each of its readings."""
        self.least += min(sums)
        self.most += max(sums)

    def leave_out(self, least: float, most: float) -> None:
        """Enter the least and the most that the swings of an unreadable hand can have come to."""
        self._lost_least += least
        self._lost_most += most

    def merge(self, other: "Swings") -> None:
        """Enter all that another has gathered, from other cards."""
        self.came_to([other.least, other.most])
        self.leave_out(other._lost_least, other._lost_most)
        self._variance += other._variance
        self._skew += other._skew
        self._chances += other._chances
        self._amounts += other._amounts

    @property
    def total(self) -> float:
        """The sum of the swings that is nearest to 0, of all that the readings allow."""
        return min(max(0.0, self.least), self.most)

    def tails(
        self, margin: float = 0, trials: int = TRIALS, at_worst: bool = False
    ) -> tuple[float, float]:
        """The chance of a sum as low as the log's, and the chance of one as high.

        A sum that falls short by no more than `margin` counts too. The margin is in standard
        deviations of the largest swing. The hands left out are taken to make the log as ordinary
        as they can, or with `at_worst` as remarkable.
        """
        if not any(map(len, self._chances)):
            return 1.0, 1.0
        self._keep_largest()
        random, sums = np.random.default_rng(SEED), np.zeros(trials)
        for chances, amounts in zip(self._chances[0], self._amounts[0], strict=True):
            sums += amounts[chances.cumsum()[:-1].searchsorted(random.random(trials), "right")]
        # A gamma variable with the same variance and skew stands in for the smaller swings.
        if self._variance > 0:
            shape = 4 * self._variance**3 / max(self._skew**2, 1e-8 * self._variance**3)
            spread = np.copysign(np.sqrt(self._variance / shape), self._skew)
            sums += spread * (random.standard_gamma(shape, trials) - shape)
        largest = np.sqrt((self._chances[0] * self._amounts[0] ** 2).sum(axis=1).max())
        # There is always a little slack, so that an equal sum counts whatever its last bits.
        slack = (margin + 1e-9) * largest
        lost = self._lost_least, self._lost_most
        down, up = lost[::-1] if at_worst else lost
        return p_value(sums <= self.most + up + slack), p_value(sums >= self.least + down - slack)

    def either_way(self, trials: int = TRIALS, at_worst: bool = False) -> float:
        """The two-sided p-value of the log's sum, which is twice its smaller tail."""
        return min(1.0, 2 * min(self.tails(MARGIN, trials, at_worst)))

    def _keep_largest(self) -> None:
        """Keep the largest swings whole, and fold the others into the moments."""
        chances, amounts = np.vstack(self._chances), np.vstack(self._amounts)
        by_size = np.argsort(-(chances * abs(amounts) ** 3).sum(axis=1), kind="stable")
        kept, rest = by_size[:DEALT_AGAIN], by_size[DEALT_AGAIN:]
        self._variance += float((chances[rest] * amounts[rest] ** 2).sum())
        self._skew += float((chances[rest] * amounts[rest] ** 3).sum())
        self._chances, self._amounts = [chances[kept]], [amounts[kept]]


def p_value(as_far: Array) -> float:
    """The share of trials that went as far as the log, counting the log itself as one more."""
    return float((1 + as_far.sum()) / (1 + len(as_far)))
