"""The shoe on the table: the order of its cards, those that are gone, and when it is shuffled."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from analyzer.cards.card import DECK, JOKER, Card, Face
from analyzer.cards.shoe import Shoe
from analyzer.engines.simulator import stream
from analyzer.rules.rulebook import Rulebook
from analyzer.studies.counting.dealing import Plan


class DealingShoe:
    """A shoe of real cards, in an order that the seed fixes.

    It is shuffled after the round that reaches the cut card, or with no `penetration` after every
    round.
    """

    def __init__(
        self, rules: Rulebook, shoe: Shoe, seed: int, penetration: float | None, boxes: int
    ) -> None:
        self.full, self.seed, self.suits = shoe, seed, rules.flow.kinds.need_suits
        self.cut = 0  # the cards in front of the cut card
        if penetration is not None:
            self.cut = Plan(rules, shoe, penetration, burn=0, players=boxes, seed=seed).cut
        self.shuffles = 0
        self.hands = 0  # the rounds finished since the shuffle
        self.last_shoe: list[Card] = []  # the cards that were dealt before the shuffle
        self.gone: list[Card] = []
        self._shuffle()

    def left(self, put_back: Iterable[Face] = ()) -> Shoe:
        """The cards left in the shoe, counting any in `put_back` as not yet dealt."""
        others = Counter[Face](self.gone) - Counter(put_back)
        return self.full.without(list(others.elements()), suits=self.suits)

    @property
    def before_hand(self) -> Shoe:
        """The cards that were left before this round was dealt, on which its bets were made."""
        return self.left(put_back=self.gone[self._gone_before_hand :])

    def deal(self) -> Card | None:
        """The next card, or None from an empty shoe."""
        if card := next(self._cards, None):
            self.gone.append(card)
        return card

    def end_hand(self) -> None:
        """Finish a round, and shuffle if the cut card has been reached.

        The shuffle comes now, and not at the next deal, so that the next bet is made knowing of it.
        """
        self.hands += 1
        self._gone_before_hand = len(self.gone)
        if len(self.gone) >= self.cut:
            self._shuffle()

    def find_place(self) -> None:
        """Deal on from the card after those that are `gone`, which may have been put back."""
        order = self._order(stream(self.seed, self.shuffles - 1))
        self._cards = islice(order, len(self.gone), None)

    def _shuffle(self) -> None:
        self.shuffles += 1
        self.last_shoe, self.gone = self.gone, []
        self.hands = 0
        self._gone_before_hand = 0
        self.find_place()

    def _order(self, random: np.random.Generator) -> Iterator[Card]:
        """The cards of one shuffle, in the order that they will be dealt.

        Where suits mean nothing to the game, they are given out in turn, unless the shoe holds them
        unevenly.
        """
        indexes = np.repeat(np.arange(len(DECK) + 1), self.full.card_counts)
        uneven = self.full.knows_suits and len(set(self.full.card_counts[:-1])) > 1
        if not (self.suits or uneven):
            indexes = indexes - indexes % 4 + (indexes < len(DECK)) * (np.arange(len(indexes)) % 4)
        cards = (*DECK, JOKER)
        while self.full.is_infinite:
            yield cards[random.choice(indexes)]
        yield from (cards[index] for index in random.permutation(indexes))
