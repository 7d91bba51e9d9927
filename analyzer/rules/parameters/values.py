"""A game's parameters as a tree of values, each named by a path such as `tie_bet.ace[2]`.

`members` is the one description of that tree. Paths, files, JSON and code all follow it.

>>> from analyzer import CardSharks
>>> dict(walk(CardSharks(pays=(1, "16:5"))))["pays[1]"]
Fraction(16, 5)
>>> as_data(CardSharks(levels=[2], pays=["16:5"]))
{'levels': [2], 'pays': ['3.2'], 'switch': [True], 'tie_wins': False}
"""

import dataclasses
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import MISSING, is_dataclass
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from typing import Any, cast

from analyzer.cards.ranks import Rank
from analyzer.rules.pays import spell

NONE = "none"  # This stands for None in files, since TOML has no word for it.
COLLECTIONS = (tuple, list, frozenset, set)

Key = str | int
Members = dict[Any, Any]


def members(value: Any) -> Members | None:
    """What a value is made of, by name or by index. A single value has no members."""
    if is_dataclass(value) and not isinstance(value, type):
        return {name: getattr(value, name) for name in field_names(type(value))}
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, set | frozenset):
        return dict(enumerate(sorted(value, key=repr)))
    return dict(enumerate(value)) if isinstance(value, COLLECTIONS) else None


def made_of(cls: type, inner: Members, path: str) -> Any:
    """A value of this class with these members. It is the reverse of `members`."""
    if is_dataclass(cls):
        for name in field_names(cls):
            if name not in inner and default_of(cls, name) is MISSING:
                raise ValueError(
                    f"the rule {join(path, name)!r} is missing, and has no default: give it"
                )
        return cls(**inner)
    if issubclass(cls, Mapping):
        return inner
    make: Any = cls
    return make(*inner.values()) if hasattr(cls, "_fields") else make(inner.values())


def walk(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """A value and all that is within it, each with its path."""
    yield path, value
    for key, member in (members(value) or {}).items():
        yield from walk(member, join(path, key))


def join(path: str, key: Key) -> str:
    """The path of a member, given the path of what holds it."""
    if isinstance(key, int):
        return f"{path}[{key}]"
    return f"{path}.{key}" if path else str(key)


def field_names(cls: type) -> list[str]:
    """The names of the fields that a dataclass's constructor takes."""
    if not is_dataclass(cls):
        raise TypeError(f"{cls.__name__} has no named rules: make it a frozen dataclass")
    return [field.name for field in dataclasses.fields(cls) if field.init]


def declarer(cls: Any, name: str) -> type:
    """The class in which a field was last declared."""
    field = cls.__dataclass_fields__[name]
    bases = reversed(cast(type, cls).__mro__)
    return next(b for b in bases if vars(b).get("__dataclass_fields__", {}).get(name) is field)


def default_of(cls: type, name: str) -> Any:
    """What a field is when it is left out, or MISSING. A subclass may set it as an attribute."""
    owner = declarer(cls, name)
    for base in cls.__mro__[: cls.__mro__.index(owner) + 1]:
        if name in vars(base) and name not in vars(base).get("__slots__", ()):
            return vars(base)[name]
    field = vars(owner)["__dataclass_fields__"][name]
    return field.default if field.default_factory is MISSING else field.default_factory()


def type_of(value: Any) -> type:
    """A value's type, less differences that no rule depends on: NumPy's float64 is a float."""
    if type(value).__module__ == "numpy" and value.ndim == 0:
        return type(value.item())
    if isinstance(value, tuple) and not hasattr(value, "_fields"):
        return tuple
    return type(value)


def as_data(value: Any) -> Any:
    """A value as TOML and JSON hold it: dicts, lists, text, numbers and booleans, all exact."""
    if (inner := _written_members(value)) is not None:
        data = {str(key): as_data(member) for key, member in inner.items()}
        return list(data.values()) if isinstance(value, COLLECTIONS) else data
    if isinstance(value, Rank):
        return int(value) if value <= 10 else str(value)
    if isinstance(value, Enum):
        return value.value if isinstance(value, int | str) else value.name or value.value
    if isinstance(value, Decimal):
        return int(value) if re.fullmatch(r"-?\d+", str(value)) else str(value)
    if isinstance(value, Fraction):
        return int(value) if value.denominator == 1 else spell(value)
    if type_of(value) in (bool, int, float, str):
        return type_of(value)(value)
    return NONE if value is None else value


def as_code(value: Any, code_of: Callable[[Any], str], name: Callable[[type], str]) -> str:
    """Python code for a value that has members, given the code for each and a class's name."""
    cls = type_of(value)
    code = {key: code_of(member) for key, member in (_written_members(value) or {}).items()}
    items = ", ".join(code.values())
    if is_dataclass(cls):
        return f"{name(cls)}({', '.join(f'{key}={each}' for key, each in code.items())})"
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{code_of(key)}: {each}' for key, each in code.items())}}}"
    if cls is tuple:
        return f"({items},)" if len(code) == 1 else f"({items})"
    if cls is list:
        return f"[{items}]"
    return f"{name(cls)}({items})" if hasattr(cls, "_fields") else f"{name(cls)}([{items}])"


def _written_members(value: Any) -> Members | None:
    """A value's members, less any field that is None by default and is still None."""
    inner = members(value)
    if inner is None or not is_dataclass(value):
        return inner
    unsaid = [name for name in inner if inner[name] is None is default_of(type(value), name)]
    return {name: member for name, member in inner.items() if name not in unsaid}
