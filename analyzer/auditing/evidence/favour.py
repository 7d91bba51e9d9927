"""The evidence in the draws: did the cards go for, or against, the plays just made?

A card *favours* the play that drew it if it leaves the main bet worth more than the average card
would. If 6 cards in 13 would favour a call, one that does scores 7/13, and any other -6/13. The
sum is how many more cards favoured their plays than were expected to. Stakes play no part in it.
"""

from itertools import pairwise

import numpy as np

from analyzer.auditing.evidence.card_values import CardValues
from analyzer.auditing.evidence.chance import Swings
from analyzer.auditing.order import Step
from analyzer.auditing.pricing import PricedRound
from analyzer.auditing.tracing import TracedHand
from analyzer.rules.hands import Move
from analyzer.support.arrays import Array


class Favour:
    """The scores of the cards that plays drew, gathered in `swings`. `cards` counts those cards."""

    def __init__(self, values: CardValues) -> None:
        self.flow, self.values = values.flow, values
        self.swings, self.cards = Swings(), 0

    def add(self, priced: PricedRound, boxes: list[int]) -> None:
        """Enter the cards that the plays of some boxes drew in a round."""
        for box in boxes:
            hand = priced.traced.hands[box]
            if priced.hands[box]:
                each = [self._scores(hand, steps, priced.chances) for steps in hand.steps]
                cards = priced.traced.cards
                self.swings.came_to([sum(s[cards[n].kind] for n, s in e.items()) for e in each])
                if first := each[0]:
                    self.swings.add(priced.chances[list(first)], np.array(list(first.values())))
                    self.cards += len(first)
            elif not hand.readings:
                self.swings.leave_out(-len(hand.cards), len(hand.cards))

    def merge(self, other: "Favour") -> None:
        """Enter all that another has gathered, from other boxes."""
        self.swings.merge(other.swings)
        self.cards += other.cards

    def _scores(self, hand: TracedHand, steps: list[Step], chances: Array) -> dict[int, Array]:
        """What each kind would have scored, for each card that a play drew in one reading."""
        scores = {}
        for play, (draw, _, card) in pairwise(steps):
            if play.place is not None or card is None or self.flow.nodes[draw].dealers_turn:
                continue
            # A card that was out before this box's turn is left out, since the player saw it.
            if card >= hand.first_seen:
                values, weights = self.values.at(0, draw), chances[card]
                favours, tells = values > values @ weights + 1e-9, None
                # If the log gives no plays, only a card that would reveal this play counts.
                if not hand.row.plays:
                    tells = self.values.tells(Move(play.node, play.branch))
                    weights = tells * weights / max(tells @ weights, 1e-300)
                if 1e-9 < (chance := favours @ weights) < 1 - 1e-9:
                    scores[card] = favours - chance if tells is None else tells * (favours - chance)
        return scores
