"""Copies, taken and handed out, so that what a result holds never changes."""

import builtins
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from types import CellType, CodeType, FunctionType
from typing import Any, TypeVar

T = TypeVar("T")


def hands_out_copies(*names: str) -> Callable[[type[T]], type[T]]:
    """Decorate a frozen dataclass, so that whoever reads one of these fields gets a copy."""

    def field(name: str) -> property:
        def read(self: Any) -> Any:
            return deepcopy(vars(self)[name])

        def fill(self: Any, value: Any) -> None:
            vars(self)[name] = value

        return property(read, fill)

    def decorate(cls: type[T]) -> type[T]:
        for name in names:
            setattr(cls, name, field(name))
        return cls

    return decorate


def as_it_stands(function: T) -> T:
    """A copy of a function, with its own copy of each variable that it reads.

    The functions of the same module that it calls are copied in the same way.

    What it reaches through a class or another module is still shared.

    >>> limits = [8]
    >>> kept = as_it_stands(lambda card: card > limits[0])
    >>> limits[0] = 12
    >>> kept(10)
    True
    """
    module = getattr(function, "__globals__", None)
    functions: dict[FunctionType, FunctionType] = {}

    def copy(value: Any) -> Any:
        if isinstance(value, FunctionType) and value.__globals__ is module:
            return functions.get(value) or copy_function(value)
        with suppress(Exception):  # A module or an open file can't be copied, and is shared.
            return deepcopy(value)
        return value

    def copy_function(old: FunctionType) -> FunctionType:
        names = {name: old.__globals__.get(name) for name in ("__name__", "__package__")}
        names["__builtins__"] = builtins
        cells = {name: CellType() for name in old.__code__.co_freevars}
        new = functions[old] = FunctionType(old.__code__, names, closure=tuple(cells.values()))
        new.__defaults__, new.__kwdefaults__ = copy(old.__defaults__), copy(old.__kwdefaults__)
        vars(new).update(copy(vars(old)))
        for name in old.__globals__.keys() & names_in(old.__code__):
            names[name] = copy(old.__globals__[name])
        for cell, original in zip(cells.values(), old.__closure__ or (), strict=True):
            with suppress(ValueError):  # A variable that has no value yet is left empty.
                cell.cell_contents = copy(original.cell_contents)
        return new

    kept: T = copy(function)
    return kept


def names_in(code: CodeType) -> list[str]:
    """The globals and attributes that a function names, its lambdas' included."""
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return [*code.co_names, *(name for each in inner for name in names_in(each))]
