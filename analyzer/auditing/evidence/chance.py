"""How often chance alone goes as far as a log did.

Before a card is dealt, we know the chance of each kind, and what each would gain or lose. Measured
from its mean, that is a *step*. On an 8, Hi might gain 1.1 with chance 6/13, and lose 0.94
otherwise. However the player bets and plays, and whatever came before, each step has a mean of 0.
So the sum of a log's steps can be set against the same steps, dealt again at random.

The bell curve would not do. One large bet, or a long shot, can be most of the sum.
"""

import numpy as np

from analyzer.support.arrays import Array

SEED, TRIALS = 1, 9_999
DEALT_AGAIN = 200  # the largest steps. The rest are so many that their moments say enough.
AT_ONCE = 2_000
# One hand's steps hang together, but each is dealt again by itself. With no margin, that flags
# about 1.2 % of short logs with one large bet.
MARGIN = 0.25


class Swings:
    """The sum is known only to lie from `least` to `most`, where a hand has several readings."""

    def __init__(self) -> None:
        self.least = self.most = 0.0
        self._variance = self._skew = 0.0  # second and third moments, of all but the largest
        self._chances: list[Array] = []
        self._amounts: list[Array] = []

    def add(self, chances: Array, amounts: Array) -> None:
        """Some steps, as [step, kind]. Each has a mean of 0."""
        self._chances.append(chances)
        self._amounts.append(amounts)
        if len(self._chances) > AT_ONCE:
            self._keep_largest()

    def came_to(self, sums: list[float]) -> None:
        """What one hand's steps came to, in each of its readings."""
        self.least += min(sums)
        self.most += max(sums)

    @property
    def total(self) -> float:
        """The sum in the reading that is least remarkable."""
        return min(max(0.0, self.least), self.most)

    def tails(self, margin: float = 0) -> tuple[float, float]:
        """The chance of a sum as low as this, and of one as high, give or take a margin.

        That is in standard deviations of the largest step.
        """
        if not self._chances:
            return 1.0, 1.0
        self._keep_largest()
        random, sums = np.random.default_rng(SEED), np.zeros(TRIALS)
        for chances, amounts in zip(self._chances[0], self._amounts[0], strict=True):
            sums += random.choice(amounts, TRIALS, p=chances)
        if self._variance > 0:  # a gamma variable with the same variance and skew
            shape = 4 * self._variance**3 / max(self._skew**2, 1e-8 * self._variance**3)
            spread = np.copysign(np.sqrt(self._variance / shape), self._skew)
            sums += spread * (random.standard_gamma(shape, TRIALS) - shape)
        largest = np.sqrt((self._chances[0] * self._amounts[0] ** 2).sum(axis=1).max())
        slack = (margin + 1e-9) * largest  # so that an equal sum counts, whatever its last bits
        return p_value(sums <= self.most + slack), p_value(sums >= self.least - slack)

    def either_way(self) -> float:
        return min(1.0, 2 * min(self.tails(MARGIN)))

    def _keep_largest(self) -> None:
        chances, amounts = np.vstack(self._chances), np.vstack(self._amounts)
        by_size = np.argsort(-(chances * abs(amounts) ** 3).sum(axis=1), kind="stable")
        kept, rest = by_size[:DEALT_AGAIN], by_size[DEALT_AGAIN:]
        self._variance += float((chances[rest] * amounts[rest] ** 2).sum())
        self._skew += float((chances[rest] * amounts[rest] ** 3).sum())
        self._chances, self._amounts = [chances[kept]], [amounts[kept]]


def p_value(as_far: Array) -> float:
    """From some trials, counting the log itself as one more."""
    return float((1 + as_far.sum()) / (1 + len(as_far)))
