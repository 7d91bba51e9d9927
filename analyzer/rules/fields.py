"""A game's rules as data: its dataclass fields, named by paths such as `tie_bet.ace[2]`."""

import dataclasses
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from difflib import get_close_matches
from fractions import Fraction
from inspect import get_annotations, signature
from types import SimpleNamespace
from typing import Any, NamedTuple, TypeVar, get_args, get_type_hints

from analyzer.cards.ranks import Rank
from analyzer.rules.pays import Pay, spell

T = TypeVar("T")

NONE = "none"  # in files, which have no word of their own for it

# What an annotation may name although its module imports it only for a type checker.
_USUAL_TYPES = {"Decimal": Decimal, "Fraction": Fraction, "Pay": Pay, "Rank": Rank}


def names(rules: Any) -> list[str]:
    if not dataclasses.is_dataclass(rules):
        kind = rules if isinstance(rules, type) else type(rules)
        raise TypeError(f"{kind.__name__} has no named rules: make it a frozen dataclass")
    return [field.name for field in dataclasses.fields(rules) if field.init]


def annotation(kind: type, name: str) -> Any:
    """A field's annotation, with text evaluated. It is Any if there is none that can be read."""
    owner = next((base for base in kind.__mro__ if name in get_annotations(base)), None)
    if owner is None:
        return Any
    module = getattr(sys.modules.get(owner.__module__), "__dict__", {})
    inner_classes = {key: value for key, value in vars(owner).items() if isinstance(value, type)}
    # One field at a time, so that an unreadable annotation does not spoil the others.
    field = SimpleNamespace(__annotations__={name: get_annotations(owner)[name]})
    try:
        return get_type_hints(field, _USUAL_TYPES | module | inner_classes)[name]
    except (AttributeError, NameError, SyntaxError, TypeError):
        return Any


def join(path: str, name: str) -> str:
    return f"{path}.{name}" if path else name


def steps(path: str) -> list[str]:
    """The path `tie_bet.ace[2]` as tie_bet, ace and 2."""
    if not isinstance(path, str):
        raise TypeError(f"a rule is named by text, such as 'pays[1]', not by {path!r}")
    text = "".join(path.split())
    if not re.fullmatch(r"\w+(\.-?\w+|\[-?\w+\])*", text):
        raise ValueError(f"there is no rule {path!r}: name a field, or one part, as in 'pays[1]'")
    return re.findall(r"-?\w+", text)


def rule_at(rules: Any, path: str) -> Any:
    for step in steps(path):
        rules = rules[int(step)] if isinstance(rules, tuple | list) else getattr(rules, step)
    return rules


def leaves(rules: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Every single value in the rules, with its path."""
    if dataclasses.is_dataclass(rules):
        for name in names(rules):
            yield from leaves(getattr(rules, name), join(path, name))
    elif isinstance(rules, tuple):
        for i, item in enumerate(rules):
            yield from leaves(item, f"{path}[{i}]")
    else:
        yield path, rules


def check_name(kind: type, name: str, path: str) -> None:
    known = names(kind)
    if name not in known:
        close = get_close_matches(name.lower(), known, 1)
        hint = f"did you mean {close[0]!r}?" if close else f"use one of {', '.join(known)}"
        raise ValueError(f"there is no rule {join(path, name)!r}: {hint}")


def build(kind: type[T], arguments: Mapping[str, Any], path: str) -> T:
    """The rules at `path`, made from their fields."""
    for name, parameter in signature(kind).parameters.items():
        if name not in arguments and parameter.default is parameter.empty:
            raise ValueError(
                f"the rule {join(path, name)!r} is missing, and has no default: give it"
            )
    return kind(**arguments)


class _Change(NamedTuple):
    path: str  # as the user wrote it
    steps: list[str]  # those still to be taken
    value: Any

    def onward(self) -> "_Change":
        return self._replace(steps=self.steps[1:])


def vary(rules: T, changes: Mapping[str, Any] | Iterable[tuple[str, Any]]) -> T:
    """A copy with some rules changed, all at once, so that they need only fit each other.

    A whole, such as `pays`, is set before its parts. Two paths to one rule are refused.
    """
    pairs = changes.items() if isinstance(changes, Mapping) else changes
    varied: T = _vary(rules, Any, [_Change(path, steps(path), new) for path, new in pairs], "")
    return varied


def _vary(value: Any, hint: Any, changes: list[_Change], path: str) -> Any:
    wholes = [change for change in changes if not change.steps]
    parts = [change for change in changes if change.steps]
    if len(wholes) > 1:
        raise ValueError(
            f"{wholes[0].path!r} and {wholes[1].path!r} are the same rule, {path}: give it once"
        )
    if wholes:
        value = wholes[0].value
    if not parts:
        return value
    if isinstance(value, tuple | list):
        return _vary_items(value, parts, path)
    if dataclasses.is_dataclass(value) or not path:
        return dataclasses.replace(value, **_new_fields(type(value), value, parts, path))
    if value is None and not wholes:  # such as a side bet that is off: its parts make it
        for kind in (hint, *get_args(hint)):
            if isinstance(kind, type) and dataclasses.is_dataclass(kind):
                return build(kind, _new_fields(kind, None, parts, path), path)
    raise ValueError(f"{path} is {value}, which has no parts: set it whole")


def _vary_items(old: Any, changes: list[_Change], path: str) -> Any:
    items = list(old)
    by_index: dict[int, list[_Change]] = {}
    for change in changes:
        step = change.steps[0]
        if not re.fullmatch(r"-?\d+", step) or not -len(items) <= int(step) < len(items):
            raise ValueError(f"there is no {path}[{step}]: count from 0 to {len(items) - 1}")
        by_index.setdefault(int(step) % len(items), []).append(change.onward())
    for index, own in by_index.items():
        items[index] = _vary(items[index], Any, own, f"{path}[{index}]")
    return old._make(items) if hasattr(old, "_make") else tuple(items)  # a NamedTuple stays one


def _new_fields(kind: type, old: Any, changes: list[_Change], path: str) -> dict[str, Any]:
    by_name: dict[str, list[_Change]] = {}
    for change in changes:
        check_name(kind, change.steps[0], path)
        by_name.setdefault(change.steps[0], []).append(change.onward())
    return {
        name: _vary(getattr(old, name, None), annotation(kind, name), own, join(path, name))
        for name, own in by_name.items()
    }


def as_data(rules: Any) -> Any:
    """Dicts, lists, text, whole numbers and booleans, with every pay exact."""
    if dataclasses.is_dataclass(rules):
        values = {name: getattr(rules, name) for name in names(rules)}
        unset = {field.name for field in dataclasses.fields(rules) if field.default in _UNSET}
        return {k: as_data(v) for k, v in values.items() if v is not None or k not in unset}
    if isinstance(rules, tuple | list):
        return [as_data(item) for item in rules]
    if isinstance(rules, Rank):
        return int(rules) if rules <= 10 else str(rules)
    if isinstance(rules, Fraction | Decimal):
        return int(rules) if rules == int(rules) else spell(Fraction(rules))
    return NONE if rules is None else rules


_UNSET = (None, dataclasses.MISSING)


def as_code(rules: Any) -> str:
    """A short repr, for a class whose `__init__` reads pays and ranks from text such as '6.2'."""
    if dataclasses.is_dataclass(rules):
        given = (f"{name}={as_code(getattr(rules, name))}" for name in as_data(rules))
        return f"{type(rules).__name__}({', '.join(given)})"
    if isinstance(rules, tuple):
        return tuple_code([as_code(item) for item in rules])
    return repr(rules if rules is None else as_data(rules))


def tuple_code(items: list[str]) -> str:
    return f"({items[0]},)" if len(items) == 1 else f"({', '.join(items)})"
