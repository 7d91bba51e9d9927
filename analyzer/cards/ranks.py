"""The thirteen ranks."""

from enum import IntEnum
from functools import cached_property
from numbers import Integral

from analyzer.cards.spellings import RANK_SIGNS, RANK_SPELLINGS, SUIT_AT_END


class Rank(IntEnum):
    """A card's rank: a number from 2 to 14, which prints as it does on the card.

    >>> Rank.KING > 10, Rank.KING == "K", str(Rank.KING), Rank.parse("k♠")
    (True, True, 'K', <Rank.KING: 13>)
    """

    TWO = 2
    THREE = 3
    FOUR = 4
    FIVE = 5
    SIX = 6
    SEVEN = 7
    EIGHT = 8
    NINE = 9
    TEN = 10
    JACK = 11
    QUEEN = 12
    KING = 13
    ACE = 14

    def __str__(self) -> str:
        return RANK_SIGNS[self - 2]

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str) and RANK_SPELLINGS.get(other.upper()) == int(self):
            return True  # A rank equals its spellings, since people write `card == "K"`.
        return int.__eq__(self, other)

    __ne__ = object.__ne__
    __hash__ = int.__hash__

    @cached_property
    def aces_low(self) -> int:
        """The rank as a number from 1 to 13, for games in which the ace is lowest."""
        return 1 if self is Rank.ACE else int(self)

    @classmethod
    def parse(cls, card: object) -> "Rank":
        """The rank of `10`, `"T"`, `"k"`, `"K♠"`, `"Ks"` or `"king"`. A suit is dropped."""
        if isinstance(card, Integral) and 2 <= int(card) <= 14:
            return cls(int(card))
        if isinstance(card, str):
            text = card.strip().upper()
            rank = RANK_SPELLINGS.get(text) or RANK_SPELLINGS.get(SUIT_AT_END.sub("", text))
            if rank:
                return cls(rank)
        raise ValueError(f"{card!r} is not a card: write 2 to 10, T, J, Q, K or A, suit optional")


RANKS = tuple(Rank)
