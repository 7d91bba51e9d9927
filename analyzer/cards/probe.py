"""Catching a user's code that looks a card up by its text, as in `card in {"J", "Q", "K"}`.

`card == "K"` means the king, and so does `card in ("J", "Q", "K")`. But a set or a dict compares
hashes first, and a card can hash like only one thing: 13, and not "K". So the code is tried on
stand-ins that hash like text. If one is then compared with text that it never meets otherwise, a
set held that text. Nothing is priced with stand-ins, since `{11, 12}` would miss them.
"""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from dataclasses import fields, is_dataclass
from functools import partial
from typing import Any

from analyzer.cards.card import Card, Suit
from analyzer.cards.ranks import Rank

TRIES = 40  # since a strategy may play at random

Disguise = Callable[[Any], Any]
"""Gives a value with stand-ins for the cards, ranks and suits in it."""


def refuse_lookups_by_text(code: Callable[[Disguise], object], where: object) -> None:
    """Run some code on stand-ins, and raise a ValueError if it would pass a card over."""
    usual = _Trial(code, spelling=None)
    if usual.lacked_suit:
        raise ValueError(
            f"in {where}, a rank is compared with {usual.lacked_suit!r}, and has no suit: "
            "leave the suit out, or deal whole cards with Draw(..., suits=True)"
        )
    for case in (str.lower, str.upper) if usual.has_suits else ():
        # As "h", a suit is in the text "hd". As "h¬" it isn't, and it is sorted and joined alike.
        answers = (_Trial(code, None, partial(_letter, case, end)).answer for end in ("", "¬"))
        if len({re.sub("¬| at 0x\\w+", "", repr(answer)) for answer in answers}) > 1:
            raise ValueError(
                f"in {where}, a suit is sought in text by its letter, and would never be found: "
                "write '♥♦' for 'hd', or use a tuple"
            )
    for spelling in range(usual.most_spellings):
        found = _Trial(code, spelling).matches - usual.matches
        if found and all(_is_changed(code, spelling) for _ in range(TRIES)):
            raise ValueError(
                f"in {where}, a set or a dict has {min(found)}, and would never take the card for "
                "it: use a tuple, or write Rank.KING for a rank, '♠' for a suit, and Card('K♠') "
                "for a whole card"
            )


def _is_changed(code: Callable[[Disguise], object], spelling: int) -> bool:
    """It is not, where a dict knows a card both ways, as a `Chart` does."""
    with suppress(Exception):
        return bool(_Trial(code, spelling).answer != code(lambda value: value))
    return True


def _letter(case: Callable[[str], str], end: str, suit: Suit) -> str:
    return case(suit.name[0]) + end


def _spellings(card: Rank | Suit | Card) -> list[object]:
    """What people write for it, but for what it hashes like."""
    if isinstance(card, Rank):
        short = "T" if card == Rank.TEN else str(card)
        return [str(card), short, short.lower(), card.name.lower(), card.name.title(), card.name]
    if isinstance(card, Suit):
        letter, name = card.name[0], card.name
        return [letter, letter.upper(), name, name.title(), name.upper(), name[:-1]]
    if card.is_joker:
        return ["joker", "JOKER"]
    whole = f"{card.rank}{card.suit.name[0]}"
    return [whole, whole.upper(), whole.lower(), str(card.rank), int(card.rank)]


class _Trial:
    """One run. Each stand-in hashes like that spelling of its card, or with None like nothing."""

    def __init__(
        self,
        code: Callable[[Disguise], object],
        spelling: int | None,
        suit_text: Callable[[Suit], str] = str,
    ) -> None:
        self.spelling, self.suit_text = spelling, suit_text
        self.most_spellings, self.has_suits, self.lacked_suit = 0, False, ""
        self.matches = Counter[str]()  # what the stand-ins were found equal to
        self.answer = None
        with suppress(Exception):  # such as a KeyError, from a dict that is rightly keyed
            self.answer = code(self.disguise)

    def disguise(self, value: Any) -> Any:
        if stand_in := _STAND_INS.get(type(value)):
            self.has_suits |= stand_in is _Suit
            made = stand_in(self.suit_text(value) if stand_in is _Suit else value)
            made.card, made.trial = value, self
            return made
        if isinstance(value, tuple | frozenset):
            return getattr(value, "_make", type(value))(map(self.disguise, value))
        if is_dataclass(value) and not isinstance(value, type):
            value = copy(value)
            for field in fields(value):
                object.__setattr__(value, field.name, self.disguise(getattr(value, field.name)))
        return value


class _StandIn:
    """Behaves as the real card does, but for its hash."""

    card: Any
    trial: _Trial

    def __hash__(self) -> int:
        spellings, trial = _spellings(self.card), self.trial
        trial.most_spellings = max(trial.most_spellings, len(spellings))
        if trial.spelling is None:
            return hash((self.card, None))
        return hash(spellings[trial.spelling % len(spellings)])

    def __eq__(self, other: object) -> bool:
        if isinstance(other, _StandIn):
            return bool(self.card == other.card)
        if isinstance(self.card, Rank) and isinstance(other, str) and self.card != other:
            with suppress(ValueError):
                self.trial.lacked_suit = str(Card(other))
        if is_equal := bool(self.card == other):
            self.trial.matches[repr(other)] += 1
        return is_equal

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __getattr__(self, name: str) -> Any:
        return self.trial.disguise(getattr(self.card, name))

    def __str__(self) -> str:
        return str(self.card)

    def __format__(self, spec: str) -> str:
        return format(self.card, spec)

    @property  # type: ignore[misc]
    def __class__(self) -> type:  # for `isinstance`
        return type(self.card)


class _Rank(_StandIn, int): ...


class _Suit(_StandIn, str): ...


class _Card(_StandIn):
    def __init__(self, card: Card) -> None: ...


_STAND_INS: dict[type, Callable[[Any], _StandIn]] = {Rank: _Rank, Suit: _Suit, Card: _Card}
