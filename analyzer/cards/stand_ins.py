"""Stand-ins, which act as cards do but hash like something else, and runs of code on them.

A stand-in for the king that hashes like "K" is found in {"J", "Q", "K"}, where the real king is
not. A `Trial` runs a user's code on such stand-ins, and notes what became of them. probe.py judges
those notes.

A *lookup* is a place in the code at which a card is hashed, as it is when a set or a dict is
searched for it. A stand-in may show its true hash at one lookup and its false one at the next.
"""

from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from copy import copy
from dataclasses import fields, is_dataclass
from functools import cached_property
from inspect import currentframe
from itertools import islice
from types import FrameType
from typing import Any, NamedTuple

from analyzer.cards.card import Card, Face, Suit
from analyzer.cards.ranks import Rank

Disguise = Callable[[Any], Any]
"""A function that returns a value with stand-ins for the cards, ranks and suits in it."""

Code = Callable[[Disguise], object]
"""A call of the user's code, which passes its arguments through the disguise that it is given."""

Lookup = Hashable
"""The number of a lookup, or one of the two names below."""

FIRST: Lookup = "whichever lookup comes first"
NEVER: Lookup = "no lookup"


class NextCard(NamedTuple):
    """Code that goes on to deal a card returns this, and `after` is then tried on each face."""

    after: Callable[[Any], object]
    faces: Iterable[Face]


class Lookups:
    """What the trials of one probe know together about the lookups in the user's code."""

    def __init__(self) -> None:
        self.are_watched = False  # whether a trial is under way
        # A lookup is *sound* if it raises KeyError on a miss, and so passes no card over.
        self.sound: set[Lookup] = set()
        self._numbers: dict[Hashable, int] = {}  # the lookups, by their places in the source
        # The same numbers are kept by offset, for speed, with the code whose ids are in the key.
        self._known: dict[Hashable, tuple[int, object]] = {}

    def served_by(self, hashing: Any) -> Lookup:
        """The lookup that a frame of `__hash__` serves.

        The caller's caller is part of a lookup's place, since one function may search many sets.
        """
        inner, outer = hashing.f_back, hashing.f_back.f_back
        offsets = id(inner.f_code), inner.f_lasti, id(outer.f_code), outer.f_lasti
        if offsets not in self._known:
            number = self._numbers.setdefault((_place(inner), _place(outer)), len(self._numbers))
            self._known[offsets] = number, (inner.f_code, outer.f_code)
        return self._known[offsets][0]


def _place(frame: FrameType) -> Hashable:
    """Where a frame is in its source. Its offset won't do, as Python's optimizer moves that."""
    code = frame.f_code
    return code.co_filename, next(islice(code.co_positions(), frame.f_lasti // 2, None))


class Trial:
    """One set of stand-ins, and what became of them in the latest run.

    A stand-in hashes like `hashes_like(card)`, or without that function like no key at all. The
    text of a suit's stand-in is `suit_text(suit)`.
    """

    def __init__(
        self,
        lookups: Lookups,
        hashes_like: Callable[[Any], Hashable] | None = None,
        suit_text: Callable[[Suit], str] = str,
    ) -> None:
        self.lookups, self.hashes_like, self.suit_text = lookups, hashes_like, suit_text
        # The stand-ins are kept by the ids of their cards, which they keep alive.
        self.made: dict[int, _StandIn] = {}

    def run(self, code: Code, start: Lookup, only: bool = False) -> "Trial":
        """Run the code with false hashes from the lookup `start` on, or if `only`, just there."""
        self.start, self.only = start, only
        # Telling lookups apart is slow, and most runs have no need to.
        self.disguises_all = start == FIRST and not (
            only or self.lookups.sound or self.hashes_like is None
        )
        self.has_disguised = False  # whether any lookup was given a false hash
        self.has_suits = False  # whether the code was given a suit
        self.lacked_suit = ""  # a whole card with which a bare rank was compared
        self.matches: list[str] = []  # what the stand-ins were found equal to
        self.behind: dict[Lookup, None] = {}  # the lookups that came after another, in order
        self.missed: set[Lookup] = set()  # those that raised KeyError for a stand-in
        self.answers = self.answers_of(code, self.disguise)
        return self

    def answers_of(self, code: Code, disguise: Disguise) -> list[object]:
        """The code's answer, or if it deals, its answer for each face. An error counts as None."""
        self.hashed_at: Lookup = None  # the latest lookup
        self.latest: Lookup = None  # the latest lookup that is not a sound one
        self.begun: Lookup = None  # where the stand-ins stopped hashing like real cards
        try:
            answer = code(disguise)
        except Exception as error:
            self._note(error)
            return [None]
        if not isinstance(answer, NextCard):
            return [answer]
        answers, after, before = [], answer.after, (self.latest, self.begun)
        for face in answer.faces:
            self.latest, self.begun = before
            try:
                answers.append(after(disguise(face)))
            except Exception as error:
                self._note(error)
                answers.append(None)
        return answers

    def _note(self, error: Exception) -> None:
        """Note the lookup that has just raised KeyError for a stand-in, if that is the error."""
        if isinstance(error, KeyError) and _STAND_IN_TYPES & set(map(type, error.args)):
            self.missed.add(self.hashed_at)

    def disguises_at(self, lookup: Lookup) -> bool:
        """Note that the code has come to a lookup, and say whether it gets a false hash."""
        self.hashed_at = lookup
        if lookup in self.lookups.sound:
            return False
        if self.latest not in (None, lookup):
            self.behind[lookup] = None
        self.latest = lookup
        if self.begun is None and self.start in (FIRST, lookup):
            self.begun, self.has_disguised = lookup, True
        return self.begun == lookup if self.only else self.begun is not None

    def disguise(self, value: Any) -> Any:
        """A value with stand-ins for its cards, through tuples, frozensets and dataclasses."""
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
    """A stand-in behaves as its real card, rank or suit does, but for its hash."""

    card: Any
    trial: Trial

    @cached_property
    def _hash(self) -> int:
        like = self.trial.hashes_like
        return hash(like(self.card) if like else (self.card, None))

    def __hash__(self) -> int:
        trial = self.trial
        if trial.disguises_all or not trial.lookups.are_watched:
            return self._hash
        lookup = trial.lookups.served_by(currentframe())
        return self._hash if trial.disguises_at(lookup) else hash(self.card)

    def __eq__(self, other: Any) -> bool:
        # A stand-in that is left in a user's cache must never be taken for a real card.
        if not self.trial.lookups.are_watched:
            return False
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
    def __class__(self) -> type:
        """The real card's class, which is what `isinstance` then sees."""
        return type(self.card)


class _Rank(_StandIn, int):
    """A stand-in for a rank. It is a number, so that the rules can do sums with it."""

    __hash__ = _StandIn.__hash__

    def __eq__(self, other: Any) -> bool:
        # Most comparisons are with numbers, which are not text and so need no note.
        if type(other) in (_Rank, Rank, int):
            return self.trial.lookups.are_watched and int.__eq__(self, other)
        return super().__eq__(other)


class _Suit(_StandIn, Suit):
    """A stand-in for a suit. As a subclass, it is asked first when compared with a real suit."""

    @property
    def name(self) -> str:
        return str(self.card.name)


class _Card(_StandIn):
    """A stand-in for a whole card, whose rank and suit are stand-ins too."""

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
_STAND_IN_TYPES = frozenset(_STAND_INS.values())
