"""Handing out copies, so that what a result holds never changes."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any, TypeVar

T = TypeVar("T")


def hands_out_copies(*names: str) -> Callable[[type[T]], type[T]]:
    """For a frozen dataclass: each reader of these fields, dicts or tables, gets a copy."""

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
