"""Handing out copies, so that what a result holds never changes."""

from copy import deepcopy
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Copied(Generic[T]):
    """A field of a frozen dataclass that holds a dict or a table, and gives each reader a copy."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, instance: Any, owner: type) -> T:
        if instance is None:
            raise AttributeError(self.name)  # which tells the dataclass that there is no default
        value: T = deepcopy(vars(instance)[self.name])
        return value

    def __set__(self, instance: Any, value: T) -> None:
        vars(instance)[self.name] = value
