"""Argument checks whose errors name the cause and the remedy."""

import importlib
from collections.abc import Iterable, Mapping, Set, Sized
from itertools import islice
from numbers import Integral, Real
from types import ModuleType
from typing import Any, TypeVar

T = TypeVar("T")

MOST_UNLISTED = 100_000  # values taken from a range or an iterator


class TooLargeError(ValueError):
    """The rules or the shoe are past a stated limit. It is raised before the solving starts.

    >>> from analyzer import CatchAWave, Shoe, solve
    >>> solve(CatchAWave(), Shoe.decks(100))
    Traceback (most recent call last):
    analyzer.support.checks.TooLargeError: ...exact=False...
    """


def whole(name: str, value: object, least: int = 0, most: int | None = None) -> int:
    """The argument as an int, refused unless it is a whole number from `least` to `most`."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    number = int(value)
    if number < least:
        raise ValueError(f"{name} must be at least {least}, not {number}")
    if most is not None and number > most:
        raise TooLargeError(f"{name} must be at most {most:,}, not {number:,}")
    return number


def share(name: str, value: object) -> float:
    """The argument as a float, refused unless it is strictly between 0 and 1."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a number between 0 and 1, such as 0.75, not {value!r}")
    if not 0 < float(value) < 1:
        raise ValueError(f"{name} must be between 0 and 1, such as 0.75 for 75 %, not {value}")
    return float(value)


def flag(name: str, value: object) -> bool:
    """The argument, refused unless it is True or False."""
    if not isinstance(value, bool):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return value


def listed(name: str, values: object, example: str, most: int | None = None) -> tuple[Any, ...]:
    """An ordered collection as a tuple.

    Text, sets and mappings are refused, since they iterate, but not as the user meant.
    """
    if isinstance(values, str | bytes | Mapping | Set) or not isinstance(values, Iterable):
        raise TypeError(f"{name} must be a list such as {example}, not {values!r}")
    return bounded(name, values, most)


def bounded(name: str, values: Iterable[T], most: int | None = None) -> tuple[T, ...]:
    """The values as a tuple, unless there are too many, as in an iterator with no end.

    Without `most`, a list or an array may be of any length, since it is in memory already.
    """
    remedy = "give fewer"
    if most is None:
        if isinstance(values, Sized) and not isinstance(values, range):
            return tuple(values)
        most, remedy = MOST_UNLISTED, "give fewer, or a list if so many are meant"
    too_many = isinstance(values, range) and bool(values[most:])
    if too_many or len(taken := tuple(islice(values, most + 1))) > most:
        raise TooLargeError(f"{name} must have at most {most:,} entries: {remedy}")
    return taken


def instance(name: str, value: object, kind: type[T], example: str) -> T:
    """The argument, refused unless it is of this class."""
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be a {kind.__name__}, such as {example}, not {brief(value)}")
    return value


def brief(value: object) -> str:
    """A value as an error shows it: its repr if that is short, and otherwise its class."""
    text = repr(value)
    return text if len(text) < 80 and "\n" not in text else f"a {type(value).__name__}"


def need(module: str, extra: str, purpose: str) -> ModuleType:
    """Import an optional dependency, or name the extra that brings it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ImportError(
            f"{purpose} needs {module.partition('.')[0]}, which comes with the '{extra}' extra: "
            f'in the project folder, run pip install ".[{extra}]"'
        ) from error
