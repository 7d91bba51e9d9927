"""Telling when two states are the same.

Python's `==` is too lenient for rules. It holds between `Hi(4)` and `Lo(4)` if both are named
tuples, and between `True` and `1`. So two values are the same here only when they are equal and of
one type, all the way through tuples, frozensets and dataclasses. Any other class is trusted to its
own `__eq__`.

>>> ("x", True) == ("x", 1), identity(("x", True)) == identity(("x", 1))
(True, False)
"""

from collections.abc import Hashable
from dataclasses import fields, is_dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

from analyzer.cards.card import Card, Suit
from analyzer.cards.ranks import Rank

# Most values are of these plain types, so they are tested for first.
_PARTLESS = frozenset({int, bool, str, range, Fraction, Rank, Card, Suit, type(None)})


def identity(value: Any) -> Hashable:
    """A dictionary key that is equal only for the same value."""
    return value, _types(value)


def _types(value: Any) -> Any:
    """The type of a value, with the types of all its parts."""
    cls = value.__class__
    if cls in _PARTLESS:
        return cls
    if isinstance(value, tuple):
        types = [cls]
        # Most parts are of plain types, and a call for each would double the time.
        for part in value:
            types.append(part.__class__ if part.__class__ in _PARTLESS else _types(part))
        return _shared(*types)
    if isinstance(value, frozenset):
        return cls, frozenset(map(identity, value))
    return cls, *[_types(getattr(value, name)) for name in _compared_fields(cls)]


@lru_cache(maxsize=256)
def _shared(*types: Any) -> tuple[Any, ...]:
    """The one copy of a tuple of types that all states of that form share, to spare memory."""
    return types


@lru_cache(maxsize=256)
def _compared_fields(cls: type) -> tuple[str, ...]:
    """The names of the fields that a dataclass compares. Any other class has none."""
    return tuple(field.name for field in fields(cls) if field.compare) if is_dataclass(cls) else ()
