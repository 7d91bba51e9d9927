"""Catching a user's code that looks a card up by its text, as in `card in {"J", "Q", "K"}`.

`card == "K"` means the king, and so does `card in ("J", "Q", "K")`. But a set or a dict compares
hashes first, and a card can hash like only one thing: 13, and not "K". So the code is tried on
stand-ins that hash like text. If one is then compared with text that it never meets otherwise, a
set held that text. Nothing is priced with stand-ins, since `{11, 12}` would miss them.

A stand-in also misses a set or a dict that is rightly keyed. In `card in TENS and card in {"J"}`,
that miss would hide the second lookup. So each lookup that stands behind another gets a run of its
own, in which the stand-ins hash like real cards until the code has come to it.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from copy import copy
from dataclasses import fields, is_dataclass
from functools import cached_property, partial
from inspect import currentframe
from itertools import islice
from types import FrameType
from typing import Any, NamedTuple

from analyzer.cards.card import Card, Face, Suit
from analyzer.cards.ranks import Rank

TRIES = 40  # since a strategy may play at random
MOST_SPELLINGS = 6  # of one card
CASES = str.lower, str.upper

Disguise = Callable[[Any], Any]
"""Gives a value with stand-ins for the cards, ranks and suits in it."""

Code = Callable[[Disguise], object]

Lookup = Hashable
"""A place at which the code hashes a card."""

FIRST: Lookup = "whichever lookup comes first"
NEVER: Lookup = "no lookup"


class Dealing(NamedTuple):
    """Code that goes on to deal a card returns this, and `after` is then tried on each face."""

    after: Callable[[Any], object]
    faces: Iterable[Face]


class Probe:
    """Tries pieces of code, one at a time. Its stand-ins are made once, and serve them all."""

    def __init__(self) -> None:
        self.is_running = False
        self.sound: set[Lookup] = set()  # those that raise KeyError, and so pass no card over
        self._numbers: dict[Hashable, int] = {}  # of the lookups, by their places in the source
        self._known: dict[Hashable, tuple[int, object]] = {}  # by offsets, with the code kept alive
        self.usual = _Trial(self, spelling=None)
        self.spelled = [_Trial(self, spelling) for spelling in range(MOST_SPELLINGS)]
        self.lettered = [_Trial(self, None, partial(_letter, case, "")) for case in CASES]
        self.marked = _Trial(self, None, partial(_letter, str.lower, "¬"))

    def refuse_lookups_by_text(self, code: Code, where: object) -> None:
        """Run some code on stand-ins, and raise a ValueError if it would pass a card over."""
        self.is_running = True
        try:
            while missed := self.usual.run(code, FIRST).missed - self.sound:
                self.sound |= missed
            self._judge(code, where, FIRST)
            if self.usual.has_disguised:
                behind = self.usual.run(code, NEVER).behind
                self._judge(code, where, NEVER)
                for lookup in behind:
                    self.usual.run(code, lookup)
                    self._judge(code, where, lookup)
        finally:
            self.is_running = False

    def lookup_of(self, hashing: Any) -> Lookup:
        """The lookup that a frame of `__hash__` serves. Its caller's caller counts too, since one
        helper may search many sets."""
        inner, outer = hashing.f_back, hashing.f_back.f_back
        offsets = id(inner.f_code), inner.f_lasti, id(outer.f_code), outer.f_lasti
        if offsets not in self._known:
            number = self._numbers.setdefault((_place(inner), _place(outer)), len(self._numbers))
            self._known[offsets] = number, (inner.f_code, outer.f_code)
        return self._known[offsets][0]

    def _judge(self, code: Code, where: object, start: Lookup) -> None:
        """Compare the usual trial, which has just run from `start`, with the others."""
        usual = self.usual
        if usual.lacked_suit:
            raise ValueError(
                f"in {where}, a rank is compared with {usual.lacked_suit!r}, and has no suit: "
                "leave the suit out, or deal whole cards with Draw(..., suits=True)"
            )
        # As "h", a suit is in the text "hd". As "h¬" it isn't, and it is sorted and joined alike.
        trials = [self.marked, *self.lettered] if usual.has_suits else []
        if len({_plain(trial.run(code, start).answers) for trial in trials}) > 1:
            raise ValueError(
                f"in {where}, a suit is sought in text by its letter, and would never be found: "
                "write '♥♦' for 'hd', or use a tuple"
            )
        for trial in self.spelled if usual.has_disguised else []:
            matches = trial.run(code, start).matches
            found = matches and Counter(matches) - Counter(usual.matches)
            if found and any(self._matters(code, trial, start, only) for only in (False, True)):
                raise ValueError(
                    f"in {where}, a set or a dict has {min(found)}, and would never "
                    "take the card for it: use a tuple, or write Rank.KING for a rank, '♠' for a "
                    "suit, and Card('K♠') for a whole card"
                )

    def _matters(self, code: Code, trial: "_Trial", start: Lookup, only: bool) -> bool:
        """Whether finding the text gives an answer that neither a real card nor a miss gives.

        It doesn't if a dict has the card under both keys, as a `Chart` does.
        """
        missing = _Trial(self, spelling=None)

        def is_changed() -> bool:
            found, missed = (each.run(code, start, only).answers for each in (trial, missing))
            real = trial.answers_of(code, lambda value: value)
            with suppress(Exception):
                return any(a not in (b, c) for a, b, c in zip(found, real, missed, strict=True))
            return True

        return all(is_changed() for _ in range(TRIES))


def _place(frame: FrameType) -> Hashable:
    """Where a frame is in its source. Its offset won't do, which moves as Python warms to it."""
    code = frame.f_code
    return code.co_filename, next(islice(code.co_positions(), frame.f_lasti // 2, None))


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

    def __init__(
        self, probe: Probe, spelling: int | None, suit_text: Callable[[Suit], str] = str
    ) -> None:
        self.probe, self.spelling, self.suit_text = probe, spelling, suit_text
        self.made: dict[int, _StandIn] = {}  # by the id of the card, which each keeps alive

    def run(self, code: Code, start: Lookup, only: bool = False) -> "_Trial":
        """The stand-ins hash like real cards before `start`, and with `only`, after it too."""
        self.start, self.only = start, only
        # Telling lookups apart is slow, and most runs have no need to.
        self.disguises_all = start == FIRST and not (
            only or self.probe.sound or self.spelling is None
        )
        self.has_disguised, self.has_suits, self.lacked_suit = False, False, ""
        self.matches: list[str] = []  # what the stand-ins were found equal to
        self.behind: dict[Lookup, None] = {}  # the lookups that came after another, in order
        self.missed: set[Lookup] = set()  # those that raised KeyError for a stand-in
        self.answers = self.answers_of(code, self.disguise)
        return self

    def answers_of(self, code: Code, disguise: Disguise) -> list[object]:
        """The code's answer, or if it deals, one for each face. An error answers None."""
        self.hashed_at: Lookup = None
        self.latest: Lookup = None  # the same, but passing over the sound ones
        self.begun: Lookup = None  # where the stand-ins stopped hashing like real cards
        try:
            answer = code(disguise)
        except Exception as error:
            self._note(error)
            return [None]
        if not isinstance(answer, Dealing):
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
        if isinstance(error, KeyError) and _STAND_IN_TYPES & set(map(type, error.args)):
            self.missed.add(self.hashed_at)

    def disguises_at(self, lookup: Lookup) -> bool:
        """Note that the code has come to a lookup, and say whether it gets a false hash."""
        self.hashed_at = lookup
        if lookup in self.probe.sound:
            return False
        if self.latest not in (None, lookup):
            self.behind[lookup] = None
        self.latest = lookup
        if self.begun is None and self.start in (FIRST, lookup):
            self.begun, self.has_disguised = lookup, True
        return self.begun == lookup if self.only else self.begun is not None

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
        trial, probe = self.trial, self.trial.probe
        if trial.disguises_all or not probe.is_running:
            return self._hash
        lookup = probe.lookup_of(currentframe())
        return self._hash if trial.disguises_at(lookup) else hash(self.card)

    def __eq__(self, other: Any) -> bool:
        if not self.trial.probe.is_running:  # a user's cache must not take it for a real card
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
    def __class__(self) -> type:  # for `isinstance`
        return type(self.card)


class _Rank(_StandIn, int):
    __hash__ = _StandIn.__hash__

    def __eq__(self, other: Any) -> bool:
        if type(other) in (_Rank, Rank, int):  # the commonest, and no spelling of a rank
            return self.trial.probe.is_running and int.__eq__(self, other)
        return super().__eq__(other)


class _Suit(_StandIn, Suit):
    """As a subclass, it is asked first when a real suit is compared with it."""

    @property
    def name(self) -> str:
        return str(self.card.name)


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
_STAND_IN_TYPES = frozenset(_STAND_INS.values())
