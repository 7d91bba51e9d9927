"""What type each rule has: its annotation says, or where that is loose, its default."""

import dataclasses
from collections.abc import Collection, Mapping
from inspect import isabstract, signature
from types import UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin

from analyzer.rules.fields import annotation

COLLECTIONS = (tuple, list, frozenset, set)


class Slot(NamedTuple):
    """A place in the rules, with what is known of its type."""

    hint: Any = Any
    example: Any = None  # the default, or the present value

    def declared(self) -> list[type]:
        """The types that belong here, the likeliest first. Empty if nothing says."""
        shown = [] if self.example is None else [type_of(self.example)]
        if self.is_loose():
            return shown
        kinds = map(_class_of, _options(self.hint))
        # Text comes last, since any word would pass for it.
        return sorted(kinds, key=lambda kind: (kind not in shown, kind is str))

    def is_loose(self) -> bool:
        return object in map(_class_of, _options(self.hint))

    def field(self, kind: type, name: str) -> "Slot":
        example = getattr(self.example, name, None) if type(self.example) is kind else None
        return Slot(annotation(kind, name), _default(kind, name) if example is None else example)

    def item(self, index: int) -> "Slot":
        examples = list(self.example) if isinstance(self.example, COLLECTIONS) else []
        example = _at(examples, index)
        if example is None:
            example = next((other for other in examples if other is not None), None)
        for kind in self.declared():
            if name := _at(getattr(kind, "_fields", ()), index):  # a NamedTuple
                return Slot(annotation(kind, name), example)
        for option in _options(self.hint):
            if hints := get_args(option):  # tuple[int, Rank], or one hint for every item
                alike = len(hints) == 1 or hints[-1] is ...
                return Slot(hints[0] if alike else _at(hints, index) or Any, example)
        return Slot(Any, example)

    def entry(self, key: str) -> "Slot":
        hints = [get_args(option)[-1] for option in _options(self.hint) if get_args(option)]
        example = self.example.get(key) if isinstance(self.example, Mapping) else None
        return Slot(hints[0] if hints else Any, example)


def _options(hint: Any) -> list[Any]:
    """The alternatives in an annotation such as `Rank | None`."""
    if get_origin(hint) in (Union, UnionType):
        return [option for part in get_args(hint) for option in _options(part)]
    if get_origin(hint) is Literal:
        return [type(value) for value in get_args(hint)]
    return [hint]


def _class_of(hint: Any) -> type:
    """`tuple` for `Sequence[int]`, and `object` for a hint that leaves the type open."""
    kind = get_origin(hint) or hint
    if kind is Any or not isinstance(kind, type):
        return object
    if isabstract(kind):
        fits = (usual for usual in (tuple, frozenset, dict) if issubclass(usual, kind))
        return next(fits, object) if get_args(hint) or issubclass(kind, Collection) else object
    return kind


def _default(kind: type, name: str) -> Any:
    """What a field is when it is left out, or None if it must be given."""
    for field in dataclasses.fields(kind):
        if field.name == name and field.default_factory is not dataclasses.MISSING:
            return field.default_factory()
    parameter = signature(kind).parameters.get(name)
    return None if parameter is None or parameter.default is parameter.empty else parameter.default


def _at(items: Any, index: int) -> Any:
    return items[index] if -len(items) <= index < len(items) else None


def type_of(value: Any) -> type:
    """A value's type, but for differences that no rule depends on, as NumPy's float64 has."""
    if type(value).__module__ == "numpy" and value.ndim == 0:
        return type(value.item())
    if isinstance(value, tuple) and not hasattr(value, "_fields"):
        return tuple
    return type(value)
