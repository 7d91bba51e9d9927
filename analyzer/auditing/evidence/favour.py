"""The evidence in the draws: did the cards go for, or against, the plays just made?

A card *favours* the play that drew it if it leaves the main bet worth more than the average card
would. If 6 cards in 13 would favour a call, one that does scores 7/13, and any other -6/13. The
sum is how many more cards favoured their plays than were expected to. Stakes play no part in it.
"""

from functools import cache
from itertools import pairwise

import numpy as np

from analyzer.auditing.evidence.card_values import CardValues, as_dealt, chances_in, from_the_mean
from analyzer.auditing.evidence.chance import Swings
from analyzer.auditing.pricing import PricedRound
from analyzer.auditing.tracing import TracedRound, slots
from analyzer.rules.hands import Move, Reading
from analyzer.support.arrays import Array


class Favour:
    """The scores of the cards that plays drew, gathered in `swings`. `cards` counts those cards."""

    def __init__(self, values: CardValues) -> None:
        self.flow, self.values = values.flow, values
        self.swings, self.cards = Swings(), 0
        self._tells = cache(self._find_tells)

    def add(self, priced: PricedRound) -> None:
        """Enter the cards of each hand in a round that could be priced."""
        if not (round_ := priced.traced).cards:
            return
        chances = chances_in(round_)
        for box, hand in enumerate(round_.hands):
            if priced.hands[box]:
                each = [self._scores(round_, box, reading, chances) for reading in hand.readings]
                self.swings.came_to([as_dealt(round_, one) for one in each])
                self.swings.add(chances, each[0])
                self.cards += int(each[0].any(axis=1).sum())

    def _scores(self, round_: TracedRound, box: int, reading: Reading, chances: Array) -> Array:
        """What each kind of card would have scored for one box, as [card, kind]."""
        hand, lies = round_.hands[box], slots(self.flow, box, reading)
        favours, counts = np.zeros_like(chances), np.zeros_like(chances)
        for (play, before), (draw, slot) in pairwise(zip(reading.moves, lies, strict=True)):
            if before or not slot or self.flow.nodes[draw.node].dealers_turn:
                continue
            # A card that was out before this box's turn is left out, since the player saw it.
            if (card := round_.order[slot]) >= hand.first_seen:
                values = self.values.at(0, draw.node)
                favours[card] = values > values @ chances[card] + 1e-9
                # If the log gives no plays, only a card that would reveal this play counts.
                counts[card] = 1 if hand.row.plays else self._tells(play)
        return np.asarray(counts * from_the_mean(favours, counts * chances))

    def _find_tells(self, play: Move) -> Array:
        """Whether each kind of card would show that this play was made, as a tie would not."""
        nodes = self.flow.nodes
        options = [nodes[after] for after in nodes[play.node].after]
        own = options.pop(play.branch)
        rivals = [option.after for option in options if option.draws]
        return np.array([all(r[kind] != to for r in rivals) for kind, to in enumerate(own.after)])
