"""Catching a user's code that looks a card up by its text, as in `card in {"J", "Q", "K"}`.

`card == "K"` means the king, and so does `card in ("J", "Q", "K")`. But a set or a dict compares
hashes first, and a card can hash like only one thing: 13, and not "K". So the code is tried on
the stand-ins of stand_ins.py, which hash like text. If one is then compared with text that it never
meets otherwise, a set held that text. Nothing is priced with stand-ins, since `{11, 12}` would miss
them.

A stand-in also misses a set or a dict that is rightly keyed. In `card in TENS and card in {"J"}`,
that miss would hide the second lookup. So each lookup that stands behind another gets a run of its
own, in which the stand-ins hash like real cards until the code has come to it.
"""

import re
from collections import Counter
from collections.abc import Hashable
from contextlib import suppress
from functools import partial

from analyzer.cards.card import Card, Suit
from analyzer.cards.ranks import Rank
from analyzer.cards.stand_ins import FIRST, NEVER, Code, Lookup, Lookups, Trial

TRIES = 40  # A strategy may play at random, so one changed answer proves nothing.
MOST_SPELLINGS = 6  # of one card


class Probe:
    """A probe tries pieces of code, one at a time, on stand-ins that it makes only once.

    The `usual` trial's stand-ins are found in no set. Each `spelled` trial's hash like one spelling
    of their cards, and each `lettered` trial writes the suits as letters.
    """

    def __init__(self) -> None:
        self.lookups = lookups = Lookups()
        self.usual = Trial(lookups)
        self.spelled = [Trial(lookups, partial(_spelling, n)) for n in range(MOST_SPELLINGS)]
        # As "h", a suit is in the text "hd". As "h¬" it isn't, and it is sorted and joined alike.
        self.lettered = [
            Trial(lookups, suit_text=lambda suit: suit.name[0] + "¬"),
            Trial(lookups, suit_text=lambda suit: suit.name[0]),
            Trial(lookups, suit_text=lambda suit: suit.name[0].upper()),
        ]

    def refuse_lookups_by_text(self, code: Code, where: object) -> None:
        """Run some code on stand-ins, and raise a ValueError if it would pass a card over."""
        self.lookups.are_watched = True
        try:
            while missed := self.usual.run(code, FIRST).missed - self.lookups.sound:
                self.lookups.sound |= missed
            self._judge(code, where, FIRST)
            if self.usual.has_disguised:
                behind = self.usual.run(code, NEVER).behind
                self._judge(code, where, NEVER)
                for lookup in behind:
                    self.usual.run(code, lookup)
                    self._judge(code, where, lookup)
        finally:
            self.lookups.are_watched = False

    def _judge(self, code: Code, where: object, start: Lookup) -> None:
        """Refuse any fault that shows in the usual trial, which has just run from `start`."""
        if self.usual.lacked_suit:
            raise ValueError(
                f"in {where}, a rank is compared with {self.usual.lacked_suit!r}, and has no suit: "
                "leave the suit out, or deal whole cards with Draw(..., suits=True)"
            )
        if self.usual.has_suits and self._seeks_a_letter(code, start):
            raise ValueError(
                f"in {where}, a suit is sought in text by its letter, and would never be found: "
                "write '♥♦' for 'hd', or use a tuple"
            )
        if self.usual.has_disguised and (key := self._missed_key(code, start)):
            raise ValueError(
                f"in {where}, a set or a dict has {key}, and would never "
                "take the card for it: use a tuple, or write Rank.KING for a rank, '♠' for a "
                "suit, and Card('K♠') for a whole card"
            )

    def _seeks_a_letter(self, code: Code, start: Lookup) -> bool:
        """Whether the code's answer depends on the letters in which the suits are written."""
        return len({_comparable(trial.run(code, start).answers) for trial in self.lettered}) > 1

    def _missed_key(self, code: Code, start: Lookup) -> str | None:
        """A key of a set or a dict that spells a card, and that the real card would miss."""
        for trial in self.spelled:
            matches = trial.run(code, start).matches
            found = matches and Counter(matches) - Counter(self.usual.matches)
            if found and any(self._matters(code, trial, start, only) for only in (False, True)):
                return min(found)
        return None

    def _matters(self, code: Code, trial: Trial, start: Lookup, only: bool) -> bool:
        """Whether finding the text gives an answer that neither a real card nor a miss gives.

        It doesn't if a dict has the card under both keys, as a `Chart` does.
        """
        missing = Trial(self.lookups)

        def is_changed() -> bool:
            found, missed = (each.run(code, start, only).answers for each in (trial, missing))
            real = trial.answers_of(code, lambda value: value)
            with suppress(Exception):
                return any(a not in (b, c) for a, b, c in zip(found, real, missed, strict=True))
            return True

        return all(is_changed() for _ in range(TRIES))


def _comparable(answer: object) -> str:
    """An answer as text, without the case, marks and addresses in which all trials differ."""
    return re.sub(" at 0x\\w+", "", repr(answer).replace("¬", "")).lower()


def _spelling(number: int, card: Rank | Suit | Card) -> Hashable:
    """One of the keys that people write for a rank, a suit or a card, and that it would miss."""
    keys: list[Hashable]
    if isinstance(card, Rank):
        short = "T" if card == Rank.TEN else str(card)
        keys = [str(card), short, short.lower(), card.name.lower(), card.name.title(), card.name]
    elif isinstance(card, Suit):
        letter, name = card.name[0], card.name
        keys = [letter, letter.upper(), name, name.title(), name.upper(), name[:-1]]
    elif card.is_joker:
        keys = ["joker", "JOKER"]
    else:
        whole = f"{card.rank}{card.suit.name[0]}"
        keys = [whole, whole.upper(), whole.lower(), str(card.rank), int(card.rank)]
    return keys[number % len(keys)]
