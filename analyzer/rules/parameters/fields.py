"""The one way to declare parameters: as a dataclass's fields, each read by its annotation.

>>> from dataclasses import dataclass
>>> from fractions import Fraction
>>> @dataclass(frozen=True)
... class Bonus(Declared):
...     pays: tuple[Fraction, ...] = (1, 2)
>>> Bonus(["3:2", 0.1]).pays
(Fraction(3, 2), Fraction(1, 10))
"""

from abc import ABCMeta
from collections.abc import Callable
from dataclasses import MISSING, is_dataclass
from functools import wraps
from typing import Any

from analyzer.rules.parameters.converting import read_argument
from analyzer.rules.parameters.slots import Slot
from analyzer.rules.parameters.values import as_code, as_data, default_of, field_names, members


class _ReadsFields(ABCMeta):
    """A metaclass that wraps the `__init__` which `@dataclass` writes, so that it reads fields."""

    def __setattr__(cls, name: str, value: Any) -> None:
        if name == "__init__" and value.__code__.co_filename == "<string>":
            value = _reading_first(value, field_names(cls))
        super().__setattr__(name, value)


def _reading_first(init: Callable[..., None], names: list[str]) -> Callable[..., None]:
    """Wrap an `__init__` to read each field first, so that `__post_init__` gets it as its type."""
    positional = init.__code__.co_varnames[1 : init.__code__.co_argcount]

    @wraps(init)
    def read_and_init(self: Any, /, *args: Any, **named: Any) -> None:
        given = dict(zip(positional, args, strict=False)) | named
        if len(given) < len(args) + len(named):
            init(self, *args, **named)  # The call is faulty, and Python's own error says how.
        for name in names:
            value = given[name] if name in given else default_of(type(self), name)
            if value is None or isinstance(value, bool):  # No annotation changes these values.
                given[name] = value
            elif value is not MISSING:
                given[name] = read_argument(value, Slot(type(self)).member(name), name)
        init(self, **given)

    return read_and_init


class Declared(metaclass=_ReadsFields):
    """The base of a game, or of a piece of one such as a side bet, whose fields are parameters.

    A dataclass with `repr=False` prints as the short call that makes it.
    """

    def __repr__(self) -> str:
        return _short(self) if is_dataclass(self) else super().__repr__()


def _short(value: Any) -> str:
    """A value as short Python code, with its numbers and ranks as a rules file has them."""
    if members(value) is not None:
        return as_code(value, _short, lambda cls: cls.__name__)
    return repr(value if value is None else as_data(value))
