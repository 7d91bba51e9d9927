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
from functools import cached_property, partial
from typing import Any

from analyzer.cards.card import Card, Suit
from analyzer.cards.ranks import Rank

TRIES = 40  # since a strategy may play at random
MOST_SPELLINGS = 6  # of one card
CASES = str.lower, str.upper

Disguise = Callable[[Any], Any]
"""Gives a value with stand-ins for the cards, ranks and suits in it."""

Code = Callable[[Disguise], object]


class Probe:
    """Tries pieces of code, one at a time. Its stand-ins are made once, and serve them all."""

    def __init__(self) -> None:
        self.usual = _Trial(spelling=None)
        self.spelled = [_Trial(spelling) for spelling in range(MOST_SPELLINGS)]
        self.lettered = [_Trial(None, partial(_letter, case, "")) for case in CASES]
        self.marked = _Trial(None, partial(_letter, str.lower, "¬"))

    def refuse_lookups_by_text(self, code: Code, where: object) -> None:
        """Run some code on stand-ins, and raise a ValueError if it would pass a card over."""
        usual = self.usual.run(code)
        if usual.lacked_suit:
            raise ValueError(
                f"in {where}, a rank is compared with {usual.lacked_suit!r}, and has no suit: "
                "leave the suit out, or deal whole cards with Draw(..., suits=True)"
            )
        # As "h", a suit is in the text "hd". As "h¬" it isn't, and it is sorted and joined alike.
        trials = [self.marked, *self.lettered] if usual.has_suits else []
        if len({_plain(trial.run(code).answer) for trial in trials}) > 1:
            raise ValueError(
                f"in {where}, a suit is sought in text by its letter, and would never be found: "
                "write '♥♦' for 'hd', or use a tuple"
            )
        for trial in self.spelled if usual.has_hashed else []:
            found = Counter(trial.run(code).matches) - Counter(usual.matches)
            if found and all(_is_changed(code, trial) for _ in range(TRIES)):
                raise ValueError(
                    f"in {where}, a set or a dict has {min(found)}, and would never "
                    "take the card for it: use a tuple, or write Rank.KING for a rank, '♠' for a "
                    "suit, and Card('K♠') for a whole card"
                )


def _is_changed(code: Code, trial: "_Trial") -> bool:
    """It is not, where a dict knows a card both ways, as a `Chart` does."""
    with suppress(Exception):
        return bool(trial.run(code).answer != code(lambda value: value))
    return True


def _plain(answer: object) -> str:
    return re.sub(" at 0x\\w+", "", repr(answer).replace("¬", "")).lower()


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
    """Stand-ins that hash like one spelling of their cards, or with None like nothing, and what
    became of them in the latest run."""

    def __init__(self, spelling: int | None, suit_text: Callable[[Suit], str] = str) -> None:
        self.spelling, self.suit_text = spelling, suit_text
        self.made: dict[int, _StandIn] = {}  # by the id of the card, which each keeps alive

    def run(self, code: Code) -> "_Trial":
        self.has_hashed, self.has_suits, self.lacked_suit = False, False, ""
        self.matches: list[str] = []  # what the stand-ins were found equal to
        self.answer = None
        with suppress(Exception):  # such as a KeyError, from a dict that is rightly keyed
            self.answer = code(self.disguise)
        return self

    def disguise(self, value: Any) -> Any:
        if stand_in := _STAND_INS.get(type(value)):
            self.has_suits |= stand_in is _Suit
            if (made := self.made.get(id(value))) is None:
                made = stand_in(self.suit_text(value) if stand_in is _Suit else value)
                made.card, made.trial, self.made[id(value)] = value, self, made
            return made
        if type(value) in (int, bool, str):
            return value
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

    @cached_property
    def _hash(self) -> int:
        if self.trial.spelling is None:
            return hash((self.card, None))
        spellings = _spellings(self.card)
        return hash(spellings[self.trial.spelling % len(spellings)])

    def __hash__(self) -> int:
        self.trial.has_hashed = True
        return self._hash

    def __eq__(self, other: Any) -> bool:
        if type(other) in _STAND_IN_TYPES:
            return bool(self.card == other.card)
        if isinstance(self.card, Rank) and isinstance(other, str) and self.card != other:
            with suppress(ValueError):
                self.trial.lacked_suit = str(Card(other))
        if is_equal := bool(self.card == other):
            self.trial.matches.append(repr(other))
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


class _Rank(_StandIn, int):
    __hash__ = _StandIn.__hash__

    def __eq__(self, other: Any) -> bool:
        if type(other) in (_Rank, Rank, int):  # the commonest, and no spelling of a rank
            return int.__eq__(self, other)
        return super().__eq__(other)


class _Suit(_StandIn, str): ...


class _Card(_StandIn):
    def __init__(self, card: Card) -> None: ...

    @cached_property
    def rank(self) -> Any:
        return self.trial.disguise(self.card.rank)

    @property
    def suit(self) -> Any:
        return self.trial.disguise(self.card.suit)

    def __repr__(self) -> str:
        return repr(self.card)


_STAND_INS: dict[type, Callable[[Any], _StandIn]] = {Rank: _Rank, Suit: _Suit, Card: _Card}
_STAND_IN_TYPES = tuple(_STAND_INS.values())
