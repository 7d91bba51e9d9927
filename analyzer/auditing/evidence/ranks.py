"""The evidence in the ranks: did each come as often as the cards left say that it should?

A rank is *due* the sum of its chances, card by card. If aces had chances of 4/52 and then 3/51,
0.14 of an ace was due from those two cards. A chi-squared test sets what came against what was due.
"""

import numpy as np

from analyzer.auditing.evidence.chance import AT_ONCE
from analyzer.auditing.pricing import PricedRound
from analyzer.auditing.tracing import DEALER
from analyzer.cards.ranks import RANKS

LEAST_DUE = 5  # A rank is left out of the test if fewer cards of it than this were due.


class Ranks:
    """How often each rank was `dealt`, and how often it was `due`. The last rank is the joker."""

    def __init__(self) -> None:
        size = len(RANKS) + 1
        self.dealt, self.due, self._overlap = np.zeros(size), np.zeros(size), np.zeros((size, size))
        self._lefts: list[list[int]] = []

    def add(self, priced: PricedRound) -> None:
        """Enter the cards of a round's sound hands, and the dealer's if any hand is sound."""
        round_ = priced.traced
        left, sound = list(round_.ranks), {n for n, h in enumerate(round_.hands) if not h.fault}
        for (box, _), card in zip(round_.order, round_.cards, strict=True):
            if box in sound or (box == DEALER and sound):
                self._lefts.append(left.copy())
                self.dealt[card.rank] += 1
            left[card.rank] -= not round_.stocks[0].put_back
        if len(self._lefts) > AT_ONCE:
            self._sum_up()

    def _sum_up(self) -> None:
        """Add the chances of the cards entered so far to what is due, and to its covariance."""
        left = np.array(self._lefts, float).reshape(-1, len(self.due))
        chances, self._lefts = left / left.sum(axis=1, keepdims=True), []
        self.due += chances.sum(axis=0)
        self._overlap += chances.T @ chances

    def p_value(self) -> float:
        """The chance that an honest deal's ranks fit as badly as these, by a chi-squared test."""
        from mpmath import gammainc

        self._sum_up()
        common = self.due >= LEAST_DUE
        covariance = (np.diag(self.due) - self._overlap)[np.ix_(common, common)]
        variances, axes = np.linalg.eigh(covariance)
        # The total of the ranks can't vary, so that axis is no degree of freedom.
        varies = variances > 1e-6 * self.due.sum()
        if not varies.any():
            return 1.0
        squares = ((self.dealt - self.due)[common] @ axes[:, varies]) ** 2 / variances[varies]
        return float(gammainc(int(varies.sum()) / 2, float(squares.sum()) / 2, regularized=True))
