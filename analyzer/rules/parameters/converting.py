"""Reading a parameter as its slot's type: from a file, the command line or Python.

TOML has no fractions, ranks or enums, so "16/9" alone does not say whether it is a number or text.
The slot that it is read into says so.
"""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import is_dataclass
from decimal import Decimal
from difflib import get_close_matches
from enum import Enum
from fractions import Fraction
from types import NoneType
from typing import Any

from analyzer.cards.ranks import Rank
from analyzer.rules.parameters.slots import Slot
from analyzer.rules.parameters.values import (
    COLLECTIONS,
    NONE,
    as_data,
    field_names,
    join,
    made_of,
    members,
    type_of,
)
from analyzer.rules.pays import exact
from analyzer.support.checks import brief, listed

NUMBERS = (int, float, Fraction, Decimal)
BY_NAME = {cls.__name__: cls for cls in (NoneType, bool, str, Rank, *NUMBERS, *COLLECTIONS)}


class Word(str):
    """Text that was not in quotes, as on the command line. It may stand for any type."""


def read_data(data: Any, slot: Slot, path: str, noted: Mapping[str, str]) -> Any:
    """The value that some written data stands for.

    `noted` has the name of the type at some paths, and that type is tried first.
    """
    declared = slot.declared()
    known = BY_NAME | {cls.__name__: cls for cls in declared}
    first = [known[noted[path]]] if noted.get(path) in known else []
    if (inner := members(data)) is None:
        for cls in first:
            with suppress(TypeError, ValueError):
                return _convert(data, cls, path)
        return _read_single(data, slot, path)

    cls = _container(data, first + declared, slot.is_loose(), path)
    if is_dataclass(cls):
        for name in inner:
            check_name(cls, name, path)
    read = {k: read_data(each, slot.member(k), join(path, k), noted) for k, each in inner.items()}
    return made_of(cls, read, path)


def read_argument(given: Any, slot: Slot, path: str) -> Any:
    """A value given in Python, as its annotation's type.

    Text is read, and a list becomes a tuple. Annotations are seldom strict, so any other value
    that can't become that type without loss stays as it is.
    """
    declared = slot.declared()
    if slot.is_loose() or given is None:
        return given
    cls = next((cls for cls in declared if issubclass(cls, COLLECTIONS)), None)
    if cls and isinstance(given, Iterable) and not isinstance(given, str | Mapping):
        return _read_items(given, type_of(given) if type_of(given) in declared else cls, slot, path)
    if type_of(given) in declared:
        return given
    if type(given) is str and not cls:
        try:
            return _read_single(given, slot, path)
        except (TypeError, ValueError):
            if given != slot.example:  # The game's own default stands, whatever its annotation.
                raise
    for cls in declared:
        if issubclass(cls, Fraction | Enum) and float not in declared:
            with suppress(TypeError, ValueError):
                return _convert(given, cls, path)
    return given


def _read_items(given: Any, cls: type, slot: Slot, path: str) -> Any:
    """A collection given in Python, as a `cls` whose items are each read by their own slots."""
    if isinstance(given, set | frozenset) and not issubclass(cls, set | frozenset):
        return given  # A set has no order to give to a tuple or a list.
    items = tuple(given) if isinstance(given, COLLECTIONS) else listed(path, given, "(1, 2)")
    read = {i: read_argument(item, slot.member(i), join(path, i)) for i, item in enumerate(items)}
    is_as_given = isinstance(given, cls) and all(read[i] is item for i, item in enumerate(items))
    return given if is_as_given else made_of(cls, read, path)


def check_name(cls: type, name: str, path: str) -> None:
    """Refuse a name that is not one of a dataclass's fields, and suggest the nearest."""
    known = field_names(cls)
    if name not in known:
        close = get_close_matches(name.lower(), known, 1)
        hint = f"did you mean {close[0]!r}?" if close else f"use one of {', '.join(known)}"
        raise ValueError(f"there is no rule {join(path, name)!r}: {hint}")


def _container(data: Any, classes: list[type], is_loose: bool, path: str) -> type:
    """The type that a table or a list stands for."""
    if isinstance(data, Mapping):
        tables = [cls for cls in classes if is_dataclass(cls) or cls is dict]
        if classes and not tables:
            raise TypeError(f"{path} has no named parts: give its value, not a table")
        return tables[0] if tables else dict
    lists = [cls for cls in classes if issubclass(cls, COLLECTIONS)]
    if not lists and not is_loose:
        raise TypeError(f"{path} takes one value, not a list of {len(data)}")
    return lists[0] if lists else tuple


def _read_single(data: Any, slot: Slot, path: str) -> Any:
    """A value with no members, as a type that its slot declares, or failing that a near one."""
    declared = slot.declared()
    # Annotations are seldom strict: `pays: int = 3` is given 3.5, and `limit: int = 5` None.
    spare: list[type] = [NoneType]
    if set(declared) & set(NUMBERS):
        spare += [int, float, Fraction] if type(data) is float else [int, Fraction]
    if slot.is_loose():
        spare += [bool, int, float, str]
    errors = []
    for classes in (declared, spare):
        values = []
        for cls in classes:
            try:
                values.append(_convert(data, cls, path))
            except (TypeError, ValueError) as error:
                errors.append(error)
        # Of several readings, the best is one that would be written just so: 3 is not 3.0.
        for value in values:
            if type(as_data(value)) is type(data) and as_data(value) == data:
                return value
        if values:
            return values[0]
    raise errors[0]


def _convert(data: Any, cls: type, path: str) -> Any:
    """A single value as one type. A TypeError or a ValueError says that it can't be one."""
    if type(data) is cls:
        return data
    text = str(data)
    if cls is NoneType and text.casefold() == NONE:
        return None
    if cls is str and isinstance(data, Word):
        return text
    if cls is bool and text.casefold() in ("true", "false"):
        return text.casefold() == "true"
    if cls is int and re.fullmatch(r"[-+]?\d+", text):
        return int(text)
    if cls is float and fits_float(text):
        return float(text)
    if cls is Decimal and re.fullmatch(r"[-+]?\d*\.?\d+([eE][-+]?\d{1,3})?", text):
        return Decimal(text)
    if cls is Decimal:
        number = exact(path, data)
        if (decimal := Decimal(number.numerator) / number.denominator) == number:
            return decimal
    if cls is Fraction:  # A Fraction need not be a pay, so it may be past the limits on pays.
        is_plain = re.fullmatch(r"-?\d{1,99}(\.\d{1,99}|/[1-9]\d{0,99})?", text)
        return Fraction(text) if is_plain else exact(path, data)
    if cls is Rank:
        return Rank.parse(int(text) if text.isdecimal() else text)
    if issubclass(cls, Enum):
        return _enum_member(cls, data, path)
    wanted = {bool: "True or False", int: "a whole number", float: "a number", str: "quoted text"}
    wanted |= dict.fromkeys(COLLECTIONS, "a list")
    raise TypeError(f"{path} must be {wanted.get(cls, f'a {cls.__name__}')}, not {brief(data)}")


def fits_float(text: str) -> bool:
    """Whether a float keeps every digit of this number."""
    try:
        return Decimal(repr(float(text))) == Decimal(text)
    except (ArithmeticError, ValueError):
        return False


def _enum_member(cls: type[Enum], data: Any, path: str) -> Enum:
    """The member that some data names: as files write it, by its name in any case, or by value."""
    spellings = {str(member.value): member for member in cls}
    spellings |= {name.casefold(): member for name, member in cls.__members__.items()}
    spellings |= {str(as_data(member)): member for member in cls}
    for text in (str(data), str(data).casefold()):
        if text in spellings:
            return spellings[text]
    # The data may name several flags together.
    with suppress(AttributeError, KeyError, TypeError, ValueError):
        if isinstance(data, int):
            return cls(data)
        return cls(sum(cls[name].value for name in data.split("|")))
    raise ValueError(f"{path} must be one of {', '.join(cls.__members__)}, not {brief(data)}")
