"""The array type, and room for arrays that are made afresh for shoe after shoe."""

import threading
from collections.abc import Hashable, Iterable
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
"""Engines choose dtypes at run time, from 8-bit integers to Python's own."""

MOST_KEPT = 1 << 20  # floats
CACHE_LINE = 64  # bytes. A vector of numbers that straddles two is far slower to read or write.


def numbered(labels: Iterable[Hashable]) -> list[int]:
    """A number for each label, in the order met: a, b, a are 0, 1, 0."""
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(label, len(numbers)) for label in labels]


class Scratch(threading.local):
    """One array for each thread, used again. New pages of memory cost as much as the work does."""

    def __init__(self) -> None:
        self._room = np.empty(0)

    def take(self, *shape: int) -> Array:
        """An array of stale numbers, which is good until the next is taken."""
        size = prod(shape)
        if size > MOST_KEPT:
            return np.empty(shape)
        if size > len(self._room):
            room = np.empty(size + CACHE_LINE // 8)
            self._room = room[-room.ctypes.data % CACHE_LINE // 8 :]
        return np.ndarray(shape, float, self._room)
