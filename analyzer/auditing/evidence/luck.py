"""The evidence in the result: did the cards gain or lose more money than chance would?

A bet of 10 is worth 1 before a card, and 4 after the card that came, so that card gained 3. The
player's luck is the sum of such gains, and each has a mean of 0 in an honest game.
"""

import numpy as np

from analyzer.auditing.evidence.card_values import CardValues, as_dealt, chances_in, from_the_mean
from analyzer.auditing.evidence.chance import Swings
from analyzer.auditing.pricing import PricedRound
from analyzer.auditing.tracing import TracedRound, slots
from analyzer.rules.hands import Reading
from analyzer.support.arrays import Array


class Luck:
    """The money that each card gained for the bets on the felt, gathered in `swings`."""

    def __init__(self, values: CardValues, wagers: list[int]) -> None:
        self.flow, self.values, self.wagers = values.flow, values, wagers
        self.swings = Swings()

    def add(self, priced: PricedRound) -> None:
        """Enter the cards of each hand in a round that could be priced."""
        if not (round_ := priced.traced).cards:
            return
        chances = chances_in(round_)
        # The boxes' gains are summed, since a dealer's card is one swing for all of them together.
        gains = np.zeros_like(chances)
        for box, hand in enumerate(round_.hands):
            if priced.hands[box]:
                each = [self._gains(round_, box, reading, chances) for reading in hand.readings]
                sums = [as_dealt(round_, one) for one in each]
                self.swings.came_to(sums)
                gains += each[int(np.argmin(sums))]
        self.swings.add(chances, gains)

    def _gains(self, round_: TracedRound, box: int, reading: Reading, chances: Array) -> Array:
        """The money that each kind of card would have gained for one box, as [card, kind]."""
        stakes, values = round_.hands[box].row.stakes, np.zeros_like(chances)
        bets = [(wager, float(stakes[wager])) for wager in self.wagers if stakes[wager]]
        for move, slot in zip(reading.moves, slots(self.flow, box, reading), strict=True):
            if slot:
                values[round_.order[slot]] = sum(
                    bet * self.values.at(wager, move.node) for wager, bet in bets
                )
        return from_the_mean(values, chances)
