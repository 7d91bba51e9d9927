"""A card in a table: text such as "K", which orders as the card does and equals its number."""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from numbers import Real
from typing import Any

from analyzer.cards.card import DECK_INDEX, Card, Face, rank_of
from analyzer.cards.ranks import Rank
from analyzer.cards.typed import read_label


class CardLabel(str):
    """The name of a rank, a whole card or a kind of card; or a word among them, such as "any".

    Order goes by rank alone. A joker or a word is neither above nor below a card, and sorts last.

    >>> ten = CardLabel.read(10, aces_low=False)
    >>> ten, ten > "9", ten == 10, ten < Rank.ACE, ten == "T"
    ('10', True, True, True, False)

    After a merge, pandas holds labels as plain objects, and assumes that they act as text does.
    Its hash tables would take "K" for 13 whenever the two collided, and its joins would skip "10"
    in text that is sorted as text. So a label hides its number from pandas' own workings, and its
    order from the joins.
    """

    faces: tuple[Face, ...]  # the cards that it stands for
    heights: tuple[int, ...]  # their ranks, lowest first, where a low ace is 1
    aces_low: bool

    def __new__(cls, text: str, faces: Iterable[Face] = (), aces_low: bool = False) -> CardLabel:
        label = super().__new__(cls, text)
        label.faces, label.aces_low = tuple(faces), aces_low
        ranks = {rank_of(f) for f in label.faces if isinstance(f, Rank) or not f.is_joker}
        label.heights = tuple(sorted(rank.aces_low if aces_low else int(rank) for rank in ranks))
        return label

    @classmethod
    def read(cls, value: object, aces_low: bool) -> CardLabel:
        """The label of a card, however it is written. Text is kept as it is, and may be a word."""
        if isinstance(value, CardLabel):
            return value if value.aces_low == aces_low else cls(value, value.faces, aces_low)
        if isinstance(value, Real) and value in range(1 if aces_low else 2, 15):
            value = Rank.ACE if value == 1 else Rank(int(float(value)))
        faces = []
        if isinstance(value, str | Rank | Card):
            with suppress(ValueError):
                faces.append(read_label(value))
        return cls(str(value), faces, aces_low)

    @property
    def sort_key(self) -> tuple[object, ...]:
        """The label's place in a sort: cards by rank and then suit, then jokers, then words."""
        suits = [DECK_INDEX[face] for face in self.faces if isinstance(face, Card)]
        return not self.faces, not self.heights, self.heights, suits, str(self)

    def __eq__(self, other: object) -> bool:
        """A label equals the same text. K♠ is a king, so it equals 13 and `Card("Ks")` too."""
        if isinstance(other, str):
            return str.__eq__(self, other)
        if not isinstance(other, Real | Card) or _pandas_caller():
            return NotImplemented
        if isinstance(other, Card):
            return [*map(str, self.faces)] == [str(other)]
        return bool(self.heights) and self.heights == CardLabel.read(other, self.aces_low).heights

    __ne__ = object.__ne__
    __hash__ = str.__hash__

    def __lt__(self, other: object) -> Any:
        return self._stands(operator.lt, other, _pandas_caller())

    def __le__(self, other: object) -> Any:
        return self._stands(operator.le, other, _pandas_caller())

    def __gt__(self, other: object) -> Any:
        return self._stands(operator.gt, other, _pandas_caller())

    def __ge__(self, other: object) -> Any:
        return self._stands(operator.ge, other, _pandas_caller())

    def _stands(self, compare: Callable[[Any, Any], bool], other: object, caller: str) -> Any:
        """Whether this label stands above or below another card, as `compare` asks.

        `caller` is the part of pandas that is asking, or "" for the user.
        """
        if not isinstance(other, str | Real | Card):
            return NotImplemented
        if caller.startswith("pandas.core.indexes"):  # On this error, pandas joins by hashing.
            raise TypeError("cards are not in the order of their text")
        asked = CardLabel.read(other, self.aces_low)
        if caller and isinstance(other, str):  # pandas is sorting, and every word needs its place.
            return compare(self.sort_key, asked.sort_key)
        heights: Iterable[float] = asked.heights
        if str(self) == str(asked):
            return compare(0, 0)
        if not asked.faces and isinstance(other, Real):
            heights = [float(other)]
        elif not asked.faces and not isinstance(other, CardLabel):
            raise TypeError(f"{other!r} is not a card: compare with 2 to 10, J, Q, K or A")
        answers = {compare(own, height) for own in self.heights for height in heights}
        if len(answers) > 1:
            raise TypeError(
                f"{self!r} is neither above nor below {str(asked)!r}, as one stands for several "
                "ranks: pick such rows by name"
            )
        return answers == {True}


def _pandas_caller() -> str:
    """The part of pandas that is comparing a label for its own ends, or "" if the user asked."""
    module = str(sys._getframe(2).f_globals.get("__name__"))
    is_own = module.startswith("pandas.") and not module.startswith("pandas.core.ops")
    return module if is_own else ""
