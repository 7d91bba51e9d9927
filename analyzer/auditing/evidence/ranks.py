"""The evidence in the ranks: did each come as often as the cards left say that it should?

A rank is *due* the sum of its chances, card by card. If aces had chances of 4/52 and then 3/51,
0.14 of an ace was due from those two cards. A chi-squared test sets what came against what was due.

The cards of faulty hands count too, since leaving them out would leave out some outcomes.
"""

from math import sqrt

import numpy as np

from analyzer.auditing.evidence.chance import AT_ONCE
from analyzer.auditing.pricing import PricedRound
from analyzer.cards.ranks import RANKS

LEAST_DUE = 5  # A rank is left out of the test if fewer cards of it than this were due.


class Ranks:
    """How often each rank was `dealt`, and how often it was `due`. The last rank is the joker."""

    def __init__(self) -> None:
        size = len(RANKS) + 1
        self.dealt, self.due, self._overlap = np.zeros(size), np.zeros(size), np.zeros((size, size))
        self.misread = 0  # Each hand that has no reading may have a card written wrongly.
        self._lefts: list[list[int]] = []

    def add(self, priced: PricedRound) -> None:
        """Enter every card of a round."""
        round_, left = priced.traced, list(priced.traced.ranks)
        self.misread += sum(not hand.readings for hand in round_.hands)
        for card in round_.cards:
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

    def p_value(self, at_worst: bool = False) -> float:
        """The chance that an honest deal's ranks fit as badly as these, by a chi-squared test.

        Cards that may be misread are taken to make the fit as good as they can, or with `at_worst`
        as bad.
        """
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
        # One card moved from a rank to another changes the root of the sum by at most this much.
        a_card = sqrt(2 / variances[varies].min())
        root = max(0, sqrt(squares.sum()) + self.misread * (a_card if at_worst else -a_card))
        return float(gammainc(int(varies.sum()) / 2, root**2 / 2, regularized=True))

    def furthest(self) -> tuple[int, float]:
        """The rank that is furthest from its due, and about how often some rank is as far out.

        The chance is twice the rank's binomial tail, times the number of ranks.
        """
        self._sum_up()
        rank = int((abs(self.dealt - self.due) / np.sqrt(self.due.clip(min=1))).argmax())
        cards, dealt = int(self.dealt.sum()), int(self.dealt[rank])
        if not 0 < (share := self.due[rank] / cards) < 1:
            return rank, 1.0
        fewer = np.arange(cards)
        ratios = np.log((cards - fewer) / (fewer + 1) * share / (1 - share))
        chances = np.exp(cards * np.log1p(-share) + np.append(0, ratios.cumsum()))
        tail = min(chances[: dealt + 1].sum(), chances[dealt:].sum())
        return rank, min(1.0, float(2 * tail * np.count_nonzero(self.due)))
