"""A game's rules as data: its dataclass fields, named by paths such as `tie_bet.ace[2]`."""

import dataclasses
import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from difflib import get_close_matches
from fractions import Fraction
from inspect import signature
from typing import Any, TypeVar, get_args, get_type_hints

from analyzer.cards.ranks import Rank
from analyzer.rules.pays import spell

T = TypeVar("T")

NONE = "none"  # in files, which have no word of their own for it


def names(rules: Any) -> list[str]:
    if not dataclasses.is_dataclass(rules):
        kind = rules if isinstance(rules, type) else type(rules)
        raise TypeError(f"{kind.__name__} has no named rules: make it a frozen dataclass")
    return [field.name for field in dataclasses.fields(rules) if field.init]


def _check_name(name: str, known: list[str], within: str = "") -> None:
    if name not in known:
        close = get_close_matches(name.lower(), known, 1)
        hint = f"did you mean {close[0]!r}?" if close else f"use one of {', '.join(known)}"
        raise ValueError(f"there is no rule {within + name!r}: {hint}")


def leaves(rules: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Every single value in the rules, with its path."""
    if dataclasses.is_dataclass(rules):
        for name in names(rules):
            yield from leaves(getattr(rules, name), f"{path}.{name}".lstrip("."))
    elif isinstance(rules, tuple):
        for i, item in enumerate(rules):
            yield from leaves(item, f"{path}[{i}]")
    else:
        yield path, rules


def vary(rules: T, changes: Mapping[str, Any]) -> T:
    """A copy with some rules changed, all at once, so that they need only fit each other."""
    paths = {tuple(re.findall(r"-?\w+", path)) or (path,): new for path, new in changes.items()}
    varied: T = _vary(rules, paths, "") if paths else rules
    return varied


def _vary(value: Any, changes: dict[tuple[str, ...], Any], at: str) -> Any:
    value = changes.pop((), value)
    inner: dict[str, dict[tuple[str, ...], Any]] = {}
    for (head, *rest), new in changes.items():
        inner.setdefault(head, {})[tuple(rest)] = new
    if not inner:
        return value
    if isinstance(value, tuple | list):
        items = list(value)
        for head, rest_ in inner.items():
            if not re.fullmatch(r"-?\d+", head) or not -len(items) <= int(head) < len(items):
                raise ValueError(f"there is no {at}[{head}]: count from 0 to {len(items) - 1}")
            items[int(head)] = _vary(items[int(head)], rest_, f"{at}[{head}]")
        return tuple(items)
    if at and not dataclasses.is_dataclass(value):
        raise ValueError(f"{at} is {value}, which has no parts: set it whole")
    prefix = f"{at}." * bool(at)
    for head in inner:
        _check_name(head, names(value), prefix)
    fields = {}
    for head, parts in inner.items():
        old = getattr(value, head)
        if old is None and () not in parts and (kind := _nested(type(value), head)):
            given = {".".join(path): new for path, new in parts.items()}
            fields[head] = from_data(kind, given, f"{prefix}{head}.")
        else:
            fields[head] = _vary(old, parts, prefix + head)
    return dataclasses.replace(value, **fields)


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
    """The call that makes these rules."""
    if dataclasses.is_dataclass(rules):
        given = (f"{name}={as_code(getattr(rules, name))}" for name in as_data(rules))
        return f"{type(rules).__name__}({', '.join(given)})"
    if isinstance(rules, tuple):
        return f"({', '.join(map(as_code, rules))}{',' * (len(rules) == 1)})"
    return repr(rules if rules is None else as_data(rules))


def from_data(kind: type[T], data: Mapping[str, Any], within: str = "") -> T:
    for name in data:
        _check_name(name, names(kind), within)
    for name, parameter in signature(kind).parameters.items():
        if name not in data and parameter.default is parameter.empty:
            raise ValueError(f"the rule {within + name!r} is missing, and has no default: give it")
    arguments = {}
    for name, value in data.items():
        if isinstance(value, Mapping) and (nested := _nested(kind, name)):
            arguments[name] = from_data(nested, value, f"{within}{name}.")
        else:
            arguments[name] = thaw(value)
    return kind(**arguments)


def _nested(kind: type, name: str) -> Any:
    """The class of a rule that has rules of its own, or None."""
    hint = get_type_hints(kind)[name]
    return next(filter(dataclasses.is_dataclass, (hint, *get_args(hint))), None)


def thaw(value: Any) -> Any:
    """A value from a file or the command line, as a rule takes it."""
    if isinstance(value, list):
        return tuple(map(thaw, value))
    return None if isinstance(value, str) and value.casefold() == NONE else value
