"""What each round of a log was worth, and each play in it, on the cards that were left."""

from collections.abc import Iterator
from typing import NamedTuple

from analyzer.auditing.ledger import HandPricer, given_away
from analyzer.auditing.tracing import TracedHand, TracedRound, slots
from analyzer.cards.kinds import Stock
from analyzer.results.advice import Advice
from analyzer.rules.flow import START
from analyzer.rules.hands import Reading
from analyzer.rules.rulebook import Rulebook


class Decision(NamedTuple):
    """A play that was made at a choice node, with the value of every play on offer there."""

    choice: int
    play: str
    advice: Advice  # the values on the cards that were left
    fresh: Advice  # the values had this hand been dealt alone, from a fresh shoe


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
    # A hand is None if it has a fault, or can't be priced.
    hands: list[PricedHand | None]
    # Each wager that the log bets on has an edge, unless too few cards were left to price it.
    edges: list[float]


class RoundPricer:
    """Prices the rounds of one log. `full` is its fresh shoe, and `wagers` are those it bets on."""

    def __init__(self, rules: Rulebook, full: Stock, wagers: list[int]) -> None:
        self.rules, self.flow, self.wagers = rules, rules.flow, wagers
        self.fresh = HandPricer(rules, full)

    def price(self, round_: TracedRound) -> PricedRound:
        """Price a round's hands and wagers on the cards that were left before it."""
        stock = round_.stocks[0]
        if not self._can_finish(START, stock):
            return PricedRound(round_, [None] * len(round_.hands), [])
        prices = self.fresh if stock == self.fresh.stock else HandPricer(self.rules, stock)
        hands = [self._hand(round_, box, prices) for box in range(len(round_.hands))]
        return PricedRound(round_, hands, list(map(prices.edge, self.wagers)))

    def _can_finish(self, node: int, left: Stock) -> bool:
        """Whether the cards left are enough for the longest hand from a node."""
        return left.put_back or sum(left.counts) >= self.flow.longest[node]

    def _hand(self, round_: TracedRound, box: int, alone: HandPricer) -> PricedHand | None:
        """Price one box's hand, if it can be. `alone` has the values from before the deal."""
        hand = round_.hands[box]
        if hand.fault or not hand.readings:
            return None
        choices = [list(self._choices(round_, box, reading)) for reading in hand.readings]
        prices = alone
        if choices[0] and len(round_.hands) > 1 and not alone.stock.put_back:
            first, _, left, _ = choices[0][0]
            if not self._can_finish(first, left):
                return None
            # The other boxes' cards have left the shoe, so the hand is solved again without them.
            prices = HandPricer(self.rules, left, first)
        decisions = [[self._decision(hand, prices, *choice) for choice in each] for each in choices]
        return PricedHand(alone.worth(hand.row.stakes), decisions)

    def _choices(
        self, round_: TracedRound, box: int, reading: Reading
    ) -> Iterator[tuple[int, int, Stock, Stock]]:
        """Each choice and its play, with the cards left, and those that a fresh shoe would have."""
        seen, fresh = round_.hands[box].first_seen, list(self.fresh.stock.counts)
        put_back = self.fresh.stock.put_back
        for move, slot in zip(reading.moves, slots(self.flow, box, reading), strict=True):
            if slot is None:
                yield *move, round_.stocks[seen], Stock(tuple(fresh), put_back)
            else:
                seen = max(seen, round_.order[slot] + 1)
                fresh[move.branch] -= not put_back

    def _decision(
        self,
        hand: TracedHand,
        prices: HandPricer,
        choice: int,
        play: int,
        left: Stock,
        fresh: Stock,
    ) -> Decision:
        advice = prices.advice(hand.row.stakes, choice, left)
        usual = advice if left == fresh else self.fresh.advice(hand.row.stakes, choice, fresh)
        return Decision(choice, self.flow.nodes[choice].plays[play], advice, usual)
