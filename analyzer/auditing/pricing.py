"""What each round of a log was worth, and each play in it, on the cards that were left."""

from collections.abc import Iterator
from functools import cache, lru_cache, partial, reduce
from typing import NamedTuple

from analyzer.auditing.ledger import HandPricer, Stakes, given_away
from analyzer.auditing.order import Step
from analyzer.auditing.tracing import TracedHand, TracedRound
from analyzer.cards.kinds import Stock
from analyzer.cards.shoe import less
from analyzer.results.advice import Advice
from analyzer.rules.flow import START
from analyzer.rules.rulebook import Rulebook
from analyzer.support.arrays import Array

ADVICE_KEPT = 20_000  # The same hands come again and again from a fresh shoe.


class Decision(NamedTuple):
    """A play that was made at a choice node, with the value of every play on offer there."""

    choice: int
    play: str
    advice: Advice  # the values on the cards that were left
    # The cards of earlier rounds added this much to each play. A fresh shoe has no gains.
    gains: list[float]


class PricedHand(NamedTuple):
    """What one box's bets were worth before the deal, and the decisions that were then made."""

    expected: float
    decisions: list[list[Decision]]  # a list for each reading of the hand

    @property
    def given_away(self) -> float:
        """The money that the hand's mistakes gave away.

        Where the log doesn't tell the plays, the player is taken to have made the best that fit it.
        """
        return min(sum(given_away(d.advice, d.play) for d in each) for each in self.decisions)


class PricedRound(NamedTuple):
    """A traced round, with the prices of its hands and the edges before its deal."""

    traced: TracedRound
    # A hand is None if it has no reading, or too few cards were left to price it.
    hands: list[PricedHand | None]
    # Each wager that the log bets on has an edge, unless too few cards were left to price it.
    edges: list[float]
    chances: Array  # the chance of each kind just before each card was dealt, as [card, kind]


class RoundPricer:
    """Prices the rounds of one log. `full` is its fresh shoe, and `wagers` are those it bets on."""

    def __init__(self, rules: Rulebook, full: Stock, wagers: list[int]) -> None:
        self.rules, self.flow, self.wagers = rules, rules.flow, wagers
        self.fresh = HandPricer(rules, full)
        self._fresh_advice = lru_cache(ADVICE_KEPT)(self.fresh.advice)

    def price(self, round_: TracedRound) -> PricedRound:
        """Price a round's hands and wagers on the cards that were left before it."""
        stock, chances = round_.stocks[0], round_.chances()
        if not self._can_finish(START, stock):
            return PricedRound(round_, [None] * len(round_.hands), [], chances)
        prices = self.fresh if stock == self.fresh.stock else HandPricer(self.rules, stock)
        hands = [self._hand(round_, hand, prices) for hand in round_.hands]
        return PricedRound(round_, hands, list(map(prices.edge, self.wagers)), chances)

    def _can_finish(self, node: int, left: Stock) -> bool:
        """Whether the cards left are enough for the longest hand from a node."""
        return left.put_back or sum(left.counts) >= self.flow.longest[node]

    def _hand(self, round_: TracedRound, hand: TracedHand, alone: HandPricer) -> PricedHand | None:
        """Price one box's hand, if it can be. `alone` has the values from before the deal."""
        if not hand.readings:
            return None
        choices = [list(_choices(round_, hand.first_seen, steps)) for steps in hand.steps]
        prices, stakes = alone, hand.row.stakes
        if choices[0] and len(round_.hands) > 1 and not alone.stock.put_back:
            first, _, left, _ = choices[0][0]
            if not self._can_finish(first, left):
                return None
            # The other boxes' cards have left the shoe, so the hand is solved again without them.
            prices = HandPricer(self.rules, left, first)
        values = partial(self._values, stakes, alone, prices)
        # Several readings mostly come to the same choices, which are then valued once.
        valued = cache(values) if len(choices) > 1 else values
        decisions = [
            [
                Decision(choice, self.flow.nodes[choice].plays[play], *valued(choice, left, own))
                for choice, play, left, own in each
            ]
            for each in choices
        ]
        return PricedHand(alone.worth(stakes), decisions)

    def _values(
        self,
        stakes: Stakes,
        alone: HandPricer,
        prices: HandPricer,
        choice: int,
        left: Stock,
        own: tuple[int, ...],
    ) -> tuple[Advice, list[float]]:
        """The advice at a choice, and each play's gain. `own` are the cards that this hand met.

        A gain is a value on the cards `left`, less the value on a fresh shoe that has lost only
        this round's cards. That shoe is not solved. The other boxes' cards move a value in inverse
        proportion to the size of the shoe, so their effect on this one is scaled to a fresh one's.
        """
        if prices is self.fresh:
            return self._fresh_advice(stakes, choice, left), []
        advice = prices.advice(stakes, choice, left)
        if alone is self.fresh:
            return advice, []
        in_fresh, in_this = (Stock(reduce(less, own, p.stock.counts)) for p in (self.fresh, alone))
        fresh = self._fresh_advice(stakes, choice, in_fresh).values
        unshared = (advice if prices is alone else alone.advice(stakes, choice, in_this)).values
        size, gone = sum(left.counts), sum(self.fresh.stock.counts) - sum(alone.stock.counts)
        gains = []
        for play, value in advice.values.items():
            by_other_boxes = (value - unshared[play]) * size / (size + gone)
            gains.append(float(value - fresh[play] - by_other_boxes))
        return advice, gains


def _choices(
    round_: TracedRound, seen: int, steps: list[Step]
) -> Iterator[tuple[int, int, Stock, tuple[int, ...]]]:
    """Each choice of a reading and its play, with the cards left, and those that the hand has met.

    `seen` of the round's cards were out when the box's turn came.
    """
    own: tuple[int, ...] = ()
    for node, branch, place in steps:
        if place is None:
            yield node, branch, round_.stocks[seen], own
        else:
            seen, own = max(seen, place + 1), (*own, branch)
