"""A rule's value as TOML holds it, and back.

TOML has no fractions, ranks or enums, so "16/9" alone does not say whether it is a number or text.
The slot that it is read into says so.
"""

import dataclasses
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from inspect import signature
from types import NoneType
from typing import Any

from analyzer.cards.ranks import Rank
from analyzer.presentation.files.slots import COLLECTIONS, Slot, type_of
from analyzer.rules.fields import NONE, as_data, build, check_name, join, names
from analyzer.rules.pays import exact
from analyzer.support.checks import brief

NUMBERS = (int, float, Fraction, Decimal)
BY_NAME = {kind.__name__: kind for kind in (NoneType, bool, str, Rank, *NUMBERS, *COLLECTIONS)}


class Word(str):
    """Text that was not in quotes, as on the command line. It may stand for any type."""


def parts(value: Any, path: str = "") -> Iterator[tuple[str, type, Any]]:
    """The path, type and content of a value and of all within it. Equal parts are equal rules."""
    if dataclasses.is_dataclass(value):
        inner = {join(path, name): getattr(value, name) for name in names(value)}
    elif isinstance(value, Mapping):
        inner = {join(path, key): item for key, item in value.items()}
    elif isinstance(value, COLLECTIONS):
        inner = {f"{path}[{i}]": item for i, item in enumerate(in_order(value))}
    else:
        yield path, type_of(value), value
        return
    yield path, type_of(value), len(inner)
    for inner_path, item in inner.items():
        yield from parts(item, inner_path)


def in_order(items: Collection[Any]) -> list[Any]:
    return sorted(items, key=repr) if isinstance(items, set | frozenset) else list(items)


def written(value: Any) -> Any:
    """A value as dicts, lists, text, numbers and booleans."""
    if dataclasses.is_dataclass(value):
        parameters = signature(type(value)).parameters
        optional = {name for name, parameter in parameters.items() if parameter.default is None}
        given = {name: getattr(value, name) for name in names(value)}
        return {k: written(v) for k, v in given.items() if v is not None or k not in optional}
    if isinstance(value, Mapping):
        return {str(key): written(item) for key, item in value.items()}
    if isinstance(value, COLLECTIONS):
        return [written(item) for item in in_order(value)]
    if isinstance(value, Enum) and not isinstance(value, Rank):
        return value.value if isinstance(value, int | str) else value.name or value.value
    if isinstance(value, Decimal):
        return int(value) if re.fullmatch(r"-?\d+", str(value)) else str(value)
    if type_of(value) in (bool, int, float, str):
        return type_of(value)(value)
    return as_data(value)


def read(data: Any, slot: Slot, path: str, noted: Mapping[str, str]) -> Any:
    """The value that `data` stands for. `noted` names the types of some paths outright."""
    declared = slot.declared()
    known = BY_NAME | {kind.__name__: kind for kind in declared}
    first = [known[noted[path]]] if noted.get(path) in known else []
    if isinstance(data, Mapping):
        return _read_table(data, first + declared, slot, path, noted)
    if isinstance(data, list):
        return _read_list(data, first + declared, slot, path, noted)
    for kind in first:
        with suppress(TypeError, ValueError):
            return _convert(data, kind, path)
    return _read_single(data, slot, path)


def _read_table(
    data: Mapping[str, Any], kinds: list[type], slot: Slot, path: str, noted: Mapping[str, str]
) -> Any:
    for kind in kinds:
        if dataclasses.is_dataclass(kind):
            fields = {}
            for name, item in data.items():
                check_name(kind, name, path)
                fields[name] = read(item, slot.field(kind, name), join(path, name), noted)
            return build(kind, fields, path)
    if kinds and dict not in kinds:
        raise TypeError(f"{path} has no named parts: give its value, not a table")
    return {key: read(item, slot.entry(key), join(path, key), noted) for key, item in data.items()}


def _read_list(
    data: list[Any], kinds: list[type], slot: Slot, path: str, noted: Mapping[str, str]
) -> Any:
    items = [read(item, slot.item(i), f"{path}[{i}]", noted) for i, item in enumerate(data)]
    for kind in kinds:
        if issubclass(kind, COLLECTIONS):
            return kind(*items) if hasattr(kind, "_fields") else kind(items)
    if kinds and not slot.is_loose():
        raise TypeError(f"{path} takes one value, not a list of {len(items)}")
    return tuple(items)


def _read_single(data: Any, slot: Slot, path: str) -> Any:
    declared = slot.declared()
    # Annotations are seldom strict: `pays: int = 3` is given 3.5, and `limit: int = 5` None.
    spare: list[type] = [NoneType]
    if set(declared) & set(NUMBERS):
        spare += [int, float, Fraction] if type(data) is float else [int, Fraction]
    if slot.is_loose():
        spare += [bool, int, float, str]
    errors = []
    for kinds in (declared, spare):
        values = []
        for kind in kinds:
            try:
                values.append(_convert(data, kind, path))
            except (TypeError, ValueError) as error:
                errors.append(error)
        # Of several readings, the best is one that would be written just so: 3 is not 3.0.
        for value in values:
            if type(written(value)) is type(data) and written(value) == data:
                return value
        if values:
            return values[0]
    raise errors[0]


def _convert(data: Any, kind: type, path: str) -> Any:
    """A single value as one type."""
    if type(data) is kind:
        return data
    text = str(data)
    if kind is NoneType and text.casefold() == NONE:
        return None
    if kind is str and isinstance(data, Word):
        return text
    if kind is bool and text.casefold() in ("true", "false"):
        return text.casefold() == "true"
    if kind is int and re.fullmatch(r"[-+]?\d+", text):
        return int(text)
    if kind is float and fits_float(text):
        return float(text)
    if kind is Decimal and re.fullmatch(r"[-+]?\d*\.?\d+([eE][-+]?\d{1,3})?", text):
        return Decimal(text)
    if kind is Decimal:
        number = exact(path, data)
        if (decimal := Decimal(number.numerator) / number.denominator) == number:
            return decimal
    if kind is Fraction:  # which need not be a pay, and so may be larger than one
        is_plain = re.fullmatch(r"-?\d+(\.\d+|/[1-9]\d*)?", text)
        return Fraction(text) if is_plain else exact(path, data)
    if kind is Rank:
        return Rank.parse(int(text) if text.isdecimal() else text)
    if issubclass(kind, Enum):
        return _member(kind, data, path)
    wanted = {bool: "true or false", int: "a whole number", float: "a number", str: "quoted text"}
    wanted |= dict.fromkeys(COLLECTIONS, "a list")
    raise TypeError(f"{path} must be {wanted.get(kind, f'a {kind.__name__}')}, not {brief(data)}")


def fits_float(text: str) -> bool:
    """Whether a float keeps every digit of this number."""
    try:
        return Decimal(repr(float(text))) == Decimal(text)
    except (ArithmeticError, ValueError):
        return False


def _member(kind: type[Enum], data: Any, path: str) -> Enum:
    """By the way it is written, or else by its name in any case, or else by its value."""
    spellings = {str(member.value): member for member in kind}
    spellings |= {name.casefold(): member for name, member in kind.__members__.items()}
    spellings |= {str(written(member)): member for member in kind}
    for text in (str(data), str(data).casefold()):
        if text in spellings:
            return spellings[text]
    with suppress(AttributeError, KeyError, TypeError, ValueError):  # several flags together
        if isinstance(data, int):
            return kind(data)
        return kind(sum(kind[name].value for name in data.split("|")))
    raise ValueError(f"{path} must be one of {', '.join(kind.__members__)}, not {brief(data)}")
