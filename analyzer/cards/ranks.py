"""The thirteen ranks."""

import re
from enum import IntEnum
from numbers import Integral

NAMES = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")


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
        return NAMES[self - 2]

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str) and _SPELLINGS.get(other.upper()) is self:
            return True  # as people ask: card == "K"
        return int.__eq__(self, other)

    __ne__ = object.__ne__
    __hash__ = int.__hash__

    @property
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
            rank = _SPELLINGS.get(text) or _SPELLINGS.get(SUIT_SIGN.sub("", text))
            if rank:
                return rank
        raise ValueError(f"{card!r} is not a card: write 2 to 10, T, J, Q, K or A, suit optional")


RANKS = tuple(Rank)
_SPELLINGS = {text: rank for rank in RANKS for text in (str(rank), rank.name)}
_SPELLINGS |= {"T": Rank.TEN, "DEUCE": Rank.TWO}
SUIT_SIGN = re.compile("([SHDC♠♥♦♣♤♡♢♧])[\ufe0e\ufe0f]?$")  # keyboards add an emoji selector
