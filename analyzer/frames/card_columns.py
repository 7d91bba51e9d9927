"""A pandas column or index of cards.

Used with text, a card column gives what a plain text column gives, apart from order. Used with
numbers, it matches them as cards or does what plain text does. So it does its own ordering and
comparing, and leaves the rest to a plain column of the same items.

Plain text puts 10 before 2, and a categorical can't be asked for `== 8`. So cards have a type of
their own. Most of its names with an underscore are those that pandas asks of such a type.
"""

from __future__ import annotations

import operator
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import partialmethod
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray, ExtensionDtype, take
from pandas.api.indexers import check_array_indexer
from pandas.api.types import is_integer, is_list_like, is_string_dtype, pandas_dtype

from analyzer.cards.card import Card
from analyzer.cards.ranks import Rank
from analyzer.frames.card_labels import CardLabel
from analyzer.rules.flow import Cell
from analyzer.support.arrays import Array


def card_column(cards: Iterable[object], aces_low: bool) -> CardArray:
    """A column of some cards, each given as text, a `Rank` or a `Card`."""
    return CardArray._from_sequence(list(cards), dtype=CardDtype(aces_low))


def field_column(values: Iterable[str | int], labels: Sequence[str | int]) -> Any:
    """A column of some values of a cell's field. It is a card column if the field holds ranks.

    `labels` are all the field's labels in chart order, which shows whether aces are low.
    """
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
    """An index of cards, in which `.loc` takes a card as text or as a number."""

    array: CardArray
    _can_use_libjoin = False  # pandas' quick join is for plain arrays alone.

    def get_loc(self, key: Any) -> Any:
        """The rows that hold a card, as pandas wants them: one position, a slice or a mask."""
        hash(key)  # pandas tries a list here first, and expects this TypeError.
        found = self.array.isin([key])
        rows = np.flatnonzero(found).tolist()
        if not rows:
            raise KeyError(key)
        if len(rows) == 1:
            return rows[0]
        return slice(rows[0], rows[-1] + 1) if found[rows[0] : rows[-1]].all() else found

    def __contains__(self, key: Any) -> bool:
        hash(key)
        return bool(self.array.isin([key]).any())

    def _maybe_cast_listlike_indexer(self, target: Any) -> pd.Index:
        """Several numbers are looked up as cards, just as one is."""
        asked = target if isinstance(target, pd.Index) else pd.Index(target)
        if not all(isinstance(key, Real | Card) for key in asked):
            return asked
        own = self.unique().tolist()
        cards = [next((card for card in own if card == key), key) for key in asked]
        return pd.Index(card_column(cards, self.array.dtype.aces_low))

    def equals(self, other: Any) -> bool:
        return isinstance(other, pd.Index) and self.astype(object).equals(other.astype(object))


class CardDtype(pd.StringDtype):
    """The type of a card column. pandas takes it for one of its kinds of text."""

    name = "card"
    na_value = np.nan
    storage = "python"
    index_class = CardIndex
    _metadata = ("aces_low",)

    def __init__(self, aces_low: bool = False) -> None:
        self.aces_low = aces_low

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str):
            return other in (self.name, "string")
        return isinstance(other, CardDtype) and other.aces_low == self.aces_low

    __hash__ = ExtensionDtype.__hash__

    def __reduce__(self) -> tuple[Any, ...]:
        return CardDtype, (self.aces_low,)

    @classmethod
    def construct_from_string(cls, string: str) -> Any:
        return super(pd.StringDtype, cls).construct_from_string(string)

    def __str__(self) -> str:
        """The type's name in a Parquet file, which a reader without this library must know."""
        return "object"

    def __repr__(self) -> str:
        return self.name

    @classmethod
    def construct_array_type(cls) -> Any:
        return CardArray

    def _get_common_dtype(self, dtypes: list[Any]) -> CardDtype | None:
        """Cards joined with text are still cards, and the first column says where the ace is."""
        return self if all(map(is_string_dtype, dtypes)) else None


class CardArray(ExtensionArray):
    """The items of a card column.

    Text is held as a `CardLabel`, and a gap as NaN. Anything else, such as the 11 that a user has
    put in place of the ace, is held as it is.
    """

    _readonly = False
    __pandas_priority__ = 1001  # Text plus cards is worked out here, as Arrow's text can't do it.

    def __init__(self, items: Array, dtype: CardDtype) -> None:
        self._ndarray, self._dtype = items, dtype

    @classmethod
    def _from_sequence(cls, scalars: Any, *, dtype: Any = None, copy: bool = False) -> CardArray:
        aces_low = isinstance(dtype, CardDtype) and dtype.aces_low
        items = np.fromiter(scalars, object, len(scalars))
        items[pd.isna(items)] = np.nan
        for place, item in enumerate(items):
            if isinstance(item, str | Rank | Card):
                items[place] = CardLabel.read(item, aces_low)
        return cls(items, CardDtype(aces_low))

    _from_sequence_of_strings = _from_sequence

    @classmethod
    def _from_scalars(cls, scalars: Any, *, dtype: Any) -> CardArray:
        """A card column of items that are already cards, or else a TypeError.

        pandas offers every result here, and a count of 8 must not become the card.
        """
        if not all(isinstance(each, CardLabel) or pd.isna([each])[0] for each in scalars):
            raise TypeError("these are not cards")
        return cls._from_sequence(scalars, dtype=dtype)

    @classmethod
    def _from_factorized(cls, values: Array, original: CardArray) -> CardArray:
        return cls(values, original.dtype)

    @classmethod
    def _concat_same_type(cls, to_concat: Sequence[CardArray]) -> CardArray:
        return cls(np.concatenate([each._ndarray for each in to_concat]), to_concat[0].dtype)

    @property
    def dtype(self) -> CardDtype:
        return self._dtype

    @property
    def nbytes(self) -> int:
        return self._ndarray.nbytes

    def __len__(self) -> int:
        return len(self._ndarray)

    def __getitem__(self, key: Any) -> Any:
        found = self._ndarray[key if isinstance(key, tuple) else check_array_indexer(self, key)]
        if not isinstance(found, np.ndarray):
            return found
        part = CardArray(found, self.dtype)
        part._readonly = self._readonly and np.shares_memory(found, self._ndarray)
        return part

    def __setitem__(self, key: Any, value: Any) -> None:
        if self._readonly:
            raise ValueError("Cannot modify read-only array")
        if is_integer(key) and is_list_like(value):
            raise ValueError("one place in a column can't be set to several cards")
        self._ndarray[check_array_indexer(self, key)] = self._validate_setitem_value(value)

    def _validate_setitem_value(self, value: Any) -> Any:
        """A value, or several, in the form in which this column would hold them."""
        if is_list_like(value):
            return self._from_sequence(list(value), dtype=self.dtype)._ndarray
        return self._from_sequence([value], dtype=self.dtype)[0]

    # pandas asked for that method by this name before 3.1.
    _maybe_convert_setitem_value = _validate_setitem_value

    def copy(self) -> CardArray:
        return CardArray(self._ndarray.copy(), self.dtype)

    def isna(self) -> Array:
        return np.asarray(pd.isna(self._ndarray))

    def take(self, indexer: Any, *, allow_fill: bool = False, fill_value: Any = None) -> CardArray:
        fill = self._validate_setitem_value(fill_value)
        items = take(self._ndarray, indexer, allow_fill=allow_fill, fill_value=fill)
        return CardArray(np.asarray(items), self.dtype)

    # The methods below do what a plain column does.

    @property
    def _plain(self) -> pd.Series[Any]:
        """The same items in an ordinary column, with each card as plain text."""
        return pd.Series([str(i) if isinstance(i, str) else i for i in self._ndarray], dtype=object)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        items = np.array(self._ndarray.view(), dtype, copy=copy)
        items.flags.writeable = not (self._readonly and np.shares_memory(items, self._ndarray))
        return items

    def astype(self, dtype: Any, copy: bool = True) -> Any:
        dtype = pandas_dtype(dtype)
        if dtype == np.dtype(object) or isinstance(dtype, CardDtype | pd.CategoricalDtype):
            return super().astype(dtype, copy)
        return self._plain.array.astype(dtype)

    def __arrow_array__(self, type: Any = None) -> Any:
        """The column for Arrow and Parquet, as an ordered categorical of text."""
        import pyarrow

        texts = self._plain.map(str, na_action="ignore")
        order = dict.fromkeys(map(str, self._in_order()))
        return pyarrow.array(pd.Categorical(texts, list(order), ordered=True), type)

    def __getattr__(self, name: str) -> Any:
        """Hand the methods behind `.str` to the plain column, so that they work as on text."""
        if not name.startswith("_str_"):
            raise AttributeError(name)
        return getattr(self._plain.array, name)

    def _calculate(self, method: str, other: Any) -> Any:
        """Do an arithmetic operation, such as `__add__`, as the plain column does it."""
        if isinstance(other, pd.Series | pd.Index | pd.DataFrame):
            return NotImplemented
        plain = np.asarray(other, object) if is_list_like(other) else other
        return getattr(self._plain, method)(plain).to_numpy()

    def _accumulate(self, name: str, *, skipna: bool = True, **_: Any) -> Any:
        items = pd.Series(self._ndarray, dtype=object)
        return self._from_sequence(getattr(items, name)(skipna=skipna), dtype=self.dtype)

    def value_counts(self, dropna: bool = True) -> pd.Series[int]:
        cards = pd.Series(self)
        return cards.groupby(cards, dropna=dropna, sort=False).size().rename("count")

    # The methods below match numbers as cards.

    def map(self, mapper: Any, na_action: Any = None) -> Any:
        """Map each card to a value. The keys of a dict may name cards by text or by number."""
        if isinstance(mapper, dict | pd.Series) and not hasattr(mapper, "__missing__"):
            pairs = list(mapper.items())
            cards = {card: v for card in self._in_order() for key, v in pairs if _same(card, key)}
            mapper = cards | dict(pairs)
        mapped = pd.Series(self._ndarray, dtype=object).map(mapper, na_action)
        return mapped.array if isinstance(mapped.dtype, ExtensionDtype) else mapped.to_numpy()

    def isin(self, values: Any) -> Array:
        asked = list(values)
        found = self._passing(lambda item: any(_same(item, each) for each in asked))
        return found | (self.isna() & any(pd.isna(each) is True for each in asked))

    def _compare(self, compare: Callable[[Any, Any], bool], other: Any) -> Any:
        """Compare each item with one value, or with its own of several. A gap gives False."""
        if isinstance(other, pd.Series | pd.Index | pd.DataFrame):
            return NotImplemented
        if is_list_like(other):
            pairs = zip(self._ndarray, other, self.isna() | pd.isna(other), strict=True)
            return np.array([not gap and compare(a, b) for a, b, gap in pairs], bool)
        return self._passing(lambda item: not pd.isna(other) and compare(item, other))

    __eq__ = partialmethod(_compare, operator.eq)
    __lt__ = partialmethod(_compare, operator.lt)
    __le__ = partialmethod(_compare, operator.le)
    __gt__ = partialmethod(_compare, operator.gt)
    __ge__ = partialmethod(_compare, operator.ge)

    def __ne__(self, other: Any) -> Any:
        equal = self.__eq__(other)
        return equal if equal is NotImplemented else ~equal

    def _passing(self, test: Callable[[Any], bool]) -> Array:
        """Which items pass a test. The test is asked once for each card, and never for a gap."""
        found = set(filter(test, set(self._ndarray[~self.isna()])))
        return np.array([item in found for item in self._ndarray], bool)

    # The methods below order the items as cards.

    def _sort_key(self, item: Any) -> tuple[object, ...]:
        if isinstance(item, Real):
            return False, False, (item,), [], ""
        return CardLabel.read(item, self.dtype.aces_low).sort_key

    def _in_order(self) -> list[Any]:
        """The column's different items, lowest first and without gaps."""
        return sorted(set(self._ndarray[~self.isna()]), key=self._sort_key)

    def _values_for_argsort(self) -> Array:
        places = {item: place for place, item in enumerate(self._in_order())}
        return np.array([places.get(item, -1) for item in self._ndarray], int)

    def searchsorted(self, value: Any, side: str = "left", sorter: Any = None) -> Any:
        """Where a card would go in a sorted column, whose order also parts suits and words."""
        if is_list_like(value):
            return np.array([self.searchsorted(each, side, sorter) for each in value], int)
        items = self._ndarray if sorter is None else self._ndarray[sorter]
        asked = next((item for item in items if _same(item, value)), value)
        search = bisect_left if side == "left" else bisect_right
        return search(items, self._sort_key(asked), key=self._sort_key)

    def _reduce(self, name: str, *, skipna: bool = True, keepdims: bool = False, **how: Any) -> Any:
        """Reduce the column to one value. `min` and `max` pass over jokers and words."""
        if name in ("min", "max"):
            every = self._in_order() if skipna or not self.isna().any() else []
            cards = [item for item in every if getattr(item, "heights", True)] or every or [np.nan]
            found = cards[0 if name == "min" else -1]
        elif name in ("sum", "any", "all") or not any(isinstance(i, str) for i in self._ndarray):
            found = getattr(self._plain, name)(skipna=skipna, **how)
        else:
            raise TypeError(f"a column of cards does not support operation {name!r}: leave it out")
        if not keepdims:
            return found
        is_card = name in ("min", "max")
        return (
            self._from_sequence([found], dtype=self.dtype)
            if is_card
            else pd.Series([found]).to_numpy()
        )

    min = partialmethod(_reduce, "min")
    max = partialmethod(_reduce, "max")


for _name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow"):
    for _method in (f"__{_name}__", f"__r{_name}__"):
        setattr(CardArray, _method, partialmethod(CardArray._calculate, _method))


def _same(item: Any, asked: Any) -> bool:
    return asked is not pd.NA and bool(item == asked)
