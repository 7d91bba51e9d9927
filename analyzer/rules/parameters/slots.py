"""What type each parameter has: its annotation says, or where that is loose, its default."""

import sys
from collections.abc import Collection
from dataclasses import MISSING, is_dataclass
from decimal import Decimal
from fractions import Fraction
from inspect import isabstract
from types import SimpleNamespace, UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

from analyzer.cards.ranks import Rank
from analyzer.rules.parameters.values import (
    Key,
    declarer,
    default_of,
    field_names,
    members,
    type_of,
)
from analyzer.rules.pays import Pay

# An annotation may name these although its module imports them only for a type checker.
_USUAL_TYPES = {"Decimal": Decimal, "Fraction": Fraction, "Pay": Pay, "Rank": Rank}


class Slot(NamedTuple):
    """Where a value stands among the parameters, with what is known of its type."""

    hint: Any = Any
    example: Any = None  # the default, or the present value

    def declared(self) -> list[type]:
        """The types that belong in this slot, the likeliest first, or none if nothing says."""
        shown = [] if self.example is None else [type_of(self.example)]
        classes = list(map(_class_of, _options(self.hint)))
        # Text comes last, since any word would pass for it.
        classes.sort(key=lambda cls: (cls not in shown, cls is str))
        return shown if object in classes else classes

    def is_loose(self) -> bool:
        """Whether the annotation leaves the type open, as `Any` does."""
        return object in map(_class_of, _options(self.hint))

    def member(self, key: Key) -> "Slot":
        """The slot of a field, an item or an entry."""
        examples = members(self.example) or {}
        example = examples.get(key)
        if example is None and isinstance(key, int):
            example = next((other for other in examples.values() if other is not None), None)
        for cls in self.declared():
            if is_dataclass(cls) and key in field_names(cls):
                default = default_of(cls, str(key)) if example is None else example
                return Slot(_annotation(cls, str(key)), None if default is MISSING else default)
            if name := dict(enumerate(getattr(cls, "_fields", ()))).get(key):  # type: ignore[arg-type]
                return Slot(_annotation(cls, name), example)
        for option in _options(self.hint):
            hints = [hint for hint in get_args(option) if hint is not ...]
            # In `tuple[int, Rank]`, each item has a hint of its own.
            if get_origin(option) is tuple and key in range(len(hints)):
                return Slot(hints[int(key)], example)
            if hints:
                return Slot(hints[-1], example)
        return Slot(Any, example)


def _annotation(cls: Any, name: str) -> Any:
    """The evaluated annotation of a dataclass's or a NamedTuple's field, or else `Any`."""
    owner = declarer(cls, name) if is_dataclass(cls) else cls
    names = _USUAL_TYPES | getattr(sys.modules.get(owner.__module__), "__dict__", {})
    names |= {key: value for key, value in vars(owner).items() if isinstance(value, type)}
    try:
        if is_dataclass(owner):
            hint = owner.__dataclass_fields__[name].type
        else:
            hint = owner.__annotations__[name]
        # The field is evaluated alone, so that another's unreadable annotation can't spoil it.
        return get_type_hints(SimpleNamespace(__annotations__={name: hint}), names)[name]
    except (AttributeError, KeyError, NameError, SyntaxError, TypeError):
        return Any


def _options(hint: Any) -> list[Any]:
    """The alternatives in an annotation such as `Rank | None`."""
    if get_origin(hint) in (Union, UnionType):
        return [option for each in get_args(hint) for option in _options(each)]
    if get_origin(hint) is Literal:
        return [type(value) for value in get_args(hint)]
    return [hint]


def _class_of(hint: Any) -> type:
    """The class to make for a hint: `tuple` for `Sequence[int]`, or `object` if it is open."""
    cls = get_origin(hint) or hint
    if cls is Any or not isinstance(cls, type):
        return object
    if isabstract(cls):
        fits = (usual for usual in (tuple, frozenset, dict) if issubclass(usual, cls))
        return next(fits, object) if get_args(hint) or issubclass(cls, Collection) else object
    return cls
