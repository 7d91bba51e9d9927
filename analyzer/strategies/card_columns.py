"""A pandas column or index of cards.

Plain text puts 10 before 2, and a categorical can't be asked for `== 8`. pandas turns a column of
`CardLabel` objects back into plain text when it groups or pivots, but it keeps a type of our own.
The names with an underscore are those that its `ExtensionArray` asks for.
"""

from __future__ import annotations

import operator
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partialmethod
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray, ExtensionDtype, take
from pandas.api.indexers import check_array_indexer
from pandas.api.types import is_list_like, is_string_dtype

from analyzer.cards.ranks import Rank
from analyzer.rules.flow import Cell
from analyzer.strategies.card_labels import CardLabel
from analyzer.support.arrays import Array


def card_column(cards: Iterable[object], aces_low: bool) -> CardArray:
    labels = [np.nan if pd.isna([card])[0] else CardLabel.read(card, aces_low) for card in cards]
    return CardArray(np.array(labels, object), CardDtype(aces_low))


def field_column(values: Iterable[str | int], labels: Sequence[str | int]) -> Any:
    """Some values of a cell's field, which are cards if its `labels`, in chart order, hold any."""
    ranks = [label for label in labels if isinstance(label, Rank)]
    if not ranks:
        return list(values)
    cards = (value if isinstance(value, Rank) else CardLabel(str(value)) for value in values)
    return card_column(cards, aces_low=ranks != sorted(ranks))


def cell_columns(
    fields: Sequence[str], labels: Sequence[Sequence[str | int]], cells: Iterable[Cell]
) -> dict[str, Any]:
    """A column for each field of some cells."""
    rows = list(cells)
    return {
        field: field_column([cell[n] for cell in rows], labels[n]) for n, field in enumerate(fields)
    }


class CardIndex(pd.Index):
    """`.loc` takes a card however it is written."""

    def get_loc(self, key: Any) -> Any:
        hash(key)  # pandas tries a list here first, and expects this TypeError
        found = np.asarray(self.array == key) if np.ndim(key) == 0 else np.zeros(0, bool)
        if not found.any():
            raise KeyError(key)
        rows = np.flatnonzero(found).tolist()
        if len(rows) == 1:
            return rows[0]
        return slice(rows[0], rows[-1] + 1) if found[rows[0] : rows[-1]].all() else found

    def __contains__(self, key: Any) -> bool:
        hash(key)
        return np.ndim(key) == 0 and bool(np.any(self.array == key))


@dataclass(frozen=True, eq=False, repr=False)
class CardDtype(ExtensionDtype):
    aces_low: bool = False

    name = "card"
    type = str
    index_class = CardIndex
    _metadata = ("aces_low",)

    def __str__(self) -> str:
        """Parquet stores this word, and a reader without this library must know it."""
        return "object"

    def __repr__(self) -> str:
        return self.name

    @classmethod
    def construct_array_type(cls) -> Any:
        return CardArray

    def _get_common_dtype(self, dtypes: list[Any]) -> CardDtype | None:
        """Cards joined with text are still cards."""
        others = [dtype for dtype in dtypes if dtype != self]
        fits = all(is_string_dtype(d) and not isinstance(d, CardDtype) for d in others)
        return self if fits else None


class CardArray(ExtensionArray):
    """Each item is a `CardLabel`, or NaN."""

    def __init__(self, labels: Array, dtype: CardDtype) -> None:
        self._labels, self._dtype = labels, dtype

    @classmethod
    def _from_sequence(cls, scalars: Any, *, dtype: Any = None, copy: bool = False) -> CardArray:
        return card_column(scalars, isinstance(dtype, CardDtype) and dtype.aces_low)

    @classmethod
    def _from_scalars(cls, scalars: Any, *, dtype: Any) -> CardArray:
        """pandas offers every result here, and a count of 8 must not become the card."""
        if not all(isinstance(each, CardLabel) or pd.isna([each])[0] for each in scalars):
            raise TypeError("these are not cards")
        return cls._from_sequence(scalars, dtype=dtype)

    @classmethod
    def _from_factorized(cls, values: Array, original: CardArray) -> CardArray:
        return cls(values, original.dtype)

    @classmethod
    def _concat_same_type(cls, to_concat: Sequence[CardArray]) -> CardArray:
        return cls(np.concatenate([each._labels for each in to_concat]), to_concat[0].dtype)

    @property
    def dtype(self) -> CardDtype:
        return self._dtype

    @property
    def nbytes(self) -> int:
        return self._labels.nbytes

    def __len__(self) -> int:
        return len(self._labels)

    def __getitem__(self, key: Any) -> Any:
        found = self._labels[key if isinstance(key, tuple) else check_array_indexer(self, key)]
        return CardArray(found, self.dtype) if isinstance(found, np.ndarray) else found

    def __setitem__(self, key: Any, value: Any) -> None:
        """Text stays as it is typed, so that `replace("10", "T")` renames the card."""
        given = list(value) if is_list_like(value) else [value]
        labels = card_column(given, self.dtype.aces_low)._labels
        for place, text in enumerate(given):
            if isinstance(text, str):
                labels[place] = CardLabel(text, labels[place].faces, self.dtype.aces_low)
        self._labels[check_array_indexer(self, key)] = labels if is_list_like(value) else labels[0]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self._labels, dtype)

    def __arrow_array__(self, type: Any = None) -> Any:
        """Parquet gets an ordered categorical of text."""
        import pyarrow

        texts = pd.Series(self).map(str, na_action="ignore")
        order = [str(label) for label in self._in_order()]
        return pyarrow.array(pd.Categorical(texts, order, ordered=True), type)

    def __getattr__(self, name: str) -> Any:
        """`.str` works as it does on text."""
        if not name.startswith("_str_"):
            raise AttributeError(name)
        return getattr(pd.Series(self._labels, dtype=object).array, name)

    def __add__(self, other: Any) -> Any:
        return self._labels + np.asarray(other, object)

    def __radd__(self, other: Any) -> Any:
        return np.asarray(other, object) + self._labels

    def copy(self) -> CardArray:
        return CardArray(self._labels.copy(), self.dtype)

    def isna(self) -> Array:
        return np.asarray(pd.isna(self._labels))

    def take(self, indexer: Any, *, allow_fill: bool = False, fill_value: Any = None) -> CardArray:
        fill = card_column([fill_value], self.dtype.aces_low)[0]
        labels = take(self._labels, indexer, allow_fill=allow_fill, fill_value=fill)
        return CardArray(np.asarray(labels), self.dtype)

    def map(self, mapper: Any, na_action: Any = None) -> Any:
        """A dict may have its cards written in any way."""
        if isinstance(mapper, dict | pd.Series) and not hasattr(mapper, "__missing__"):
            pairs = list(mapper.items())
            mapper = {card: v for card in self._in_order() for key, v in pairs if card == key}
        return pd.Series(self._labels, dtype=object).map(mapper, na_action).array

    def isin(self, values: Any) -> Array:
        asked = list(values)
        found = {card for card in self._in_order() if any(card == each for each in asked)}
        return np.array([card in found for card in self._labels], bool)

    def value_counts(self, dropna: bool = True) -> pd.Series[int]:
        cards = pd.Series(self)
        return cards.groupby(cards, dropna=dropna, sort=False).size().rename("count")

    def _compare(self, compare: Callable[[Any, Any], bool], other: Any) -> Any:
        if isinstance(other, pd.Series | pd.Index | pd.DataFrame):
            return NotImplemented
        if is_list_like(other):
            pairs = zip(self._labels, other, self.isna() | pd.isna(other), strict=True)
            return np.array([not gap and compare(a, b) for a, b, gap in pairs], bool)
        found = {card for card in self._in_order() if compare(card, other)}
        return np.array([card in found for card in self._labels], bool)

    __eq__ = partialmethod(_compare, operator.eq)
    __lt__ = partialmethod(_compare, operator.lt)
    __le__ = partialmethod(_compare, operator.le)
    __gt__ = partialmethod(_compare, operator.gt)
    __ge__ = partialmethod(_compare, operator.ge)

    def _in_order(self) -> list[CardLabel]:
        return sorted(set(self._labels[~self.isna()]), key=lambda label: label.sort_key)

    def _values_for_argsort(self) -> Array:
        places = {label: place for place, label in enumerate(self._in_order())}
        return np.array([places.get(label, -1) for label in self._labels], int)

    def searchsorted(self, value: Any, side: str = "left", sorter: Any = None) -> Any:
        """In the order of sorting, which also tells suits and words apart. An index asks this."""
        if is_list_like(value):
            return np.array([self.searchsorted(each, side, sorter) for each in value], int)
        labels = self._labels if sorter is None else self._labels[sorter]
        asked = CardLabel.read(value, self.dtype.aces_low)
        asked = next((label for label in labels if label == asked), asked)
        search = bisect_left if side == "left" else bisect_right
        return search(labels, asked.sort_key, key=lambda label: label.sort_key)

    def _reduce(self, name: str, *, skipna: bool = True, keepdims: bool = False, **_: Any) -> Any:
        """The highest and the lowest pass over jokers and words."""
        if name not in ("min", "max"):
            raise TypeError(f"cards have no {name}: leave their column out")
        every = self._in_order()
        cards: list[Any] = [label for label in every if label.heights] or every or [np.nan]
        found = cards[0 if name == "min" else -1]
        return card_column([found], self.dtype.aces_low) if keepdims else found

    min = partialmethod(_reduce, "min")
    max = partialmethod(_reduce, "max")
