"""A whole card: a rank and a suit, or the joker."""

from __future__ import annotations

from contextlib import suppress

from analyzer.cards.ranks import RANKS, Rank
from analyzer.cards.spellings import (
    EMOJI_SELECTORS,
    JOKER_SPELLINGS,
    SUIT_AT_END,
    SUIT_NAMES,
    SUIT_SPELLINGS,
)

SUITS = tuple(SUIT_NAMES)


class Suit(str):
    """A suit's sign, which is equal to its letter and its name too."""

    @property
    def name(self) -> str:
        """The suit's name, such as "hearts"."""
        return SUIT_NAMES[self]

    def __eq__(self, other: object) -> bool:
        sign = isinstance(other, str) and SUIT_SPELLINGS.get(other.rstrip(EMOJI_SELECTORS).upper())
        return sign == str(self)

    __ne__ = object.__ne__
    __hash__ = str.__hash__


class JokerError(ValueError):
    """A joker was asked for something that only the other cards have."""


class Card:
    """A whole card, as a `Draw` with `suits=True` deals it. Its `suit` is "♠", "♥", "♣" or "♦".

    A joker has no rank, suit or colour, so rules that allow one ask `is_joker` first.

    >>> card = Card("7h")
    >>> card, card.rank, card.suit, card.is_red, card.is_joker
    (Card('7♥'), <Rank.SEVEN: 7>, '♥', True, False)
    >>> card == "7h", card == 7, card.suit == "hearts"
    (True, True, True)
    >>> Card("joker").rank
    Traceback (most recent call last):
    analyzer.cards.card.JokerError: a joker has no rank: ask card.is_joker first
    """

    __slots__ = ("_face", "_text")
    _face: tuple[Rank, Suit] | None

    def __init__(self, text: str) -> None:
        typed = str(text).strip().upper()
        if typed in JOKER_SPELLINGS:
            self._face, self._text = None, "Joker"
            return
        rank = Rank.parse(text)
        suit = SUIT_AT_END.search(typed)
        if suit is None:
            raise ValueError(f"the card {text!r} needs its suit: write {rank}♠ or {rank}s")
        self._face = rank, Suit(SUIT_SPELLINGS[suit[0].rstrip(EMOJI_SELECTORS)])
        self._text = f"{rank}{self.suit}"

    @property
    def is_joker(self) -> bool:
        """Whether the card is a joker."""
        return self._face is None

    @property
    def rank(self) -> Rank:
        """The card's rank."""
        return self._asked_for("rank")[0]

    @property
    def suit(self) -> Suit:
        """The sign of the card's suit."""
        return self._asked_for("suit")[1]

    @property
    def is_red(self) -> bool:
        """Whether the card is a heart or a diamond."""
        return self._asked_for("colour")[1] in "♥♦"

    def _asked_for(self, what: str) -> tuple[Rank, Suit]:
        """The rank and the suit. A joker has neither, and its error names `what` was asked for."""
        if self._face is None:
            raise JokerError(f"a joker has no {what}: ask card.is_joker first")
        return self._face

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Card):
            return self._text == other._text
        if isinstance(other, str):
            with suppress(ValueError):
                return self == Card(other)
        # A card equals its rank, since people write `card == Rank.ACE`.
        return self._face is not None and self.rank == other

    def __hash__(self) -> int:
        return hash(self._text)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Card({self._text!r})"


JOKER = Card("joker")
DECK = tuple(Card(f"{rank}{suit}") for rank in RANKS for suit in SUITS)
"""The 52 cards, deuces first. Wherever the joker is listed with them, it comes last."""

DECK_INDEX = {card: index for index, card in enumerate((*DECK, JOKER))}

Face = Rank | Card
"""A card as far as it is known: whole, or by its rank alone."""


def rank_of(face: Face) -> Rank:
    """The rank of a whole card, or a rank as it is."""
    return face.rank if isinstance(face, Card) else face
