"""The cards that a log has not shown since the shuffle."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from analyzer.cards.card import DECK, JOKER, Card, Face
from analyzer.cards.kinds import Kinds
from analyzer.cards.ranks import RANKS
from analyzer.cards.shoe import Shoe
from analyzer.rules.hands import Impossible

GONE = "A card was dealt that the shoe no longer held"


class Shown(NamedTuple):
    """A card that a log shows, by its kind in this game and by its rank."""

    kind: int
    rank: int  # A deuce is 0, an ace 12 and a joker 13.


class Unseen:
    """The cards still in the shoe, counted by kind in `counts` and by rank in `ranks`."""

    def __init__(self, kinds: Kinds, shoe: Shoe) -> None:
        self.kinds, self.shoe = kinds, shoe
        self.full = kinds.stock(shoe)
        self.shuffle()

    def shuffle(self) -> None:
        """Put every card back in the shoe."""
        self.counts, self.ranks = list(self.full.counts), [*self.shoe.counts, self.shoe.jokers]
        self.named = Counter[Card]()

    def take(self, face: Face) -> Shown:
        """Count a card out of the shoe, or raise `Impossible` if the shoe has no more of it.

        A card written with no suit is taken to be of the most plentiful kind that it could be.
        """
        rank, kinds = kinds_of(self.kinds, face)
        if not self.ranks[rank]:
            name = "jokers" if face == JOKER else f"cards of rank {RANKS[rank]}"
            held = self.shoe.count(face, suits=False)
            raise Impossible(f"More {name} are dealt than the {held} that the shoe holds", GONE)
        if isinstance(face, Card) and self.shoe.knows_suits:
            if self.named[face] >= (held := self.shoe.count(face)):
                raise Impossible(
                    f"The {face} is dealt more often than the {held} that the shoe holds", GONE
                )
            self.named[face] += not self.shoe.is_infinite
        kind = max(kinds, key=lambda kind: self.counts[kind])
        # An earlier card with no suit may have been taken as the last of this kind.
        if not self.counts[kind]:
            kind = max(kinds_of(self.kinds, RANKS[rank])[1], key=lambda kind: self.counts[kind])
        if not self.shoe.is_infinite:
            self.counts[kind] -= 1
            self.ranks[rank] -= 1
        return Shown(kind, rank)


@lru_cache(maxsize=512)
def kinds_of(kinds: Kinds, face: Face) -> tuple[int, list[int]]:
    """A card's rank, from 0, and the kinds that it may be of. With no suit it may be of several."""
    if isinstance(face, Card):
        return len(RANKS) if face.is_joker else RANKS.index(face.rank), [kinds.of(face) or 0]
    return RANKS.index(face), [kinds.of(card) or 0 for card in DECK if card.rank == face]
