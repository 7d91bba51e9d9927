"""The evidence in the result: did the cards gain or lose more money than chance would?

A bet of 10 is worth 1 before a card, and 4 after the card that came, so that card gained 3. The
player's luck is the sum of such gains, and each has a mean of 0 in an honest game.
"""

import numpy as np

from analyzer.auditing.evidence.card_values import CardValues, as_dealt
from analyzer.auditing.evidence.chance import Swings
from analyzer.auditing.order import Step
from analyzer.auditing.pricing import PricedRound
from analyzer.rules.flow import START
from analyzer.rules.rulebook import Rulebook
from analyzer.support.arrays import Array


class Luck:
    """The money that each card gained for one player's bets, gathered in `swings`.

    `amount` is the player's luck as the ledger counts it, but with every hand paid rightly.
    """

    def __init__(self, values: CardValues, rules: Rulebook) -> None:
        self.values, self.nets = values, list(rules.nets.values())
        self.swings, self.amount = Swings(), 0.0

    def add(self, priced: PricedRound, boxes: list[int]) -> None:
        """Enter the cards of the player's boxes in a round."""
        round_, chances = priced.traced, priced.chances
        # The boxes' gains are summed, since a dealer's card is one swing for all of them together.
        gains = np.zeros(chances.shape)
        for box in boxes:
            hand, figures = round_.hands[box], priced.hands[box]
            bets = [(wager, float(bet)) for wager, bet in enumerate(hand.row.stakes) if bet]
            if figures:
                each = [self._gains(steps, bets, chances) for steps in hand.steps]
                sums = [as_dealt(round_, one) for one in each]
                self.swings.came_to(sums)
                gains += each[sums.index(min(sums))]
                self.amount += float(hand.due or 0) - figures.expected + figures.given_away
            elif not hand.readings:
                least, most = (sum(b * end(self.nets[w]) for w, b in bets) for end in (min, max))
                expected = sum(bet * self.values.of(wager, START) for wager, bet in bets)
                self.swings.leave_out(least - expected, most - expected)
        self.swings.add(chances, gains)

    def _gains(self, steps: list[Step], bets: list[tuple[int, float]], chances: Array) -> Array:
        """The money that each kind of card would have gained in one reading, as [card, kind]."""
        values = np.zeros(chances.shape)
        for node, _, place in steps:
            for wager, bet in () if place is None else bets:
                values[place] += bet * self.values.at(wager, node)
        return np.asarray(values - (values * chances).sum(axis=1, keepdims=True))
