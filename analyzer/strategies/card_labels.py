"""A card in a table: text such as "K", which orders and compares as the card does."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from numbers import Real

from analyzer.cards.card import DECK_INDEX, Card, Face, rank_of
from analyzer.cards.ranks import Rank
from analyzer.cards.typed import read_label


class CardLabel(str):
    """The name of a rank, a whole card or a kind of card; or a word among them, such as "any".

    Order goes by rank alone. A joker or a word is neither above nor below a card, and sorts last.

    >>> ten = CardLabel.read(10, aces_low=False)
    >>> ten, ten > "9", ten == 10, ten == "T", ten < Rank.ACE
    ('10', True, True, True, True)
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
        """A card however it is written. Anything else is a word."""
        if isinstance(value, CardLabel):
            return value if value.aces_low == aces_low else cls(value, value.faces, aces_low)
        if isinstance(value, Real) and value in range(1 if aces_low else 2, 15):
            value = Rank.ACE if value == 1 else Rank(int(float(value)))
        try:
            face = read_label(value if isinstance(value, Card) else str(value))
        except ValueError:
            return cls(str(value), (), aces_low)
        return cls(str(face), [face], aces_low)

    @property
    def sort_key(self) -> tuple[object, ...]:
        suits = [DECK_INDEX[face] for face in self.faces if isinstance(face, Card)]
        return not self.faces, not self.heights, self.heights, suits, str(self)

    def __eq__(self, other: object) -> bool:
        """K♠ is a king, so it equals "K" and 13, though not "K♥"."""
        if isinstance(other, str) and str(self) == str(other):
            return True
        if isinstance(other, CardLabel) or not isinstance(other, str | Real | Card):
            return False
        asked = CardLabel.read(other, self.aces_low)
        is_rank = any(isinstance(face, Rank) for face in asked.faces)
        return str(self) == str(asked) or (is_rank and self.heights == asked.heights)

    __ne__ = object.__ne__
    __hash__ = str.__hash__

    def __lt__(self, other: object) -> bool:
        return self._stands(operator.lt, other)

    def __le__(self, other: object) -> bool:
        return self._stands(operator.le, other)

    def __gt__(self, other: object) -> bool:
        return self._stands(operator.gt, other)

    def __ge__(self, other: object) -> bool:
        return self._stands(operator.ge, other)

    def _stands(self, compare: Callable[[float, float], bool], other: object) -> bool:
        asked = CardLabel.read(other, self.aces_low)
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
