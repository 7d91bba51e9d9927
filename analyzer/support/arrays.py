"""The array type, the numbering of labels, and room for arrays that every shoe needs afresh."""

import threading
from collections.abc import Hashable, Iterable
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
"""An array of any dtype. Engines choose theirs at run time, from 8-bit integers to Python's own."""

MOST_KEPT = 1 << 20  # A scratch array of more floats than this is not kept.
# A vector of numbers that straddles two cache lines is far slower to read or write.
CACHE_LINE = 64  # bytes


def numbered(labels: Iterable[Hashable]) -> list[int]:
    """A number for each label, in the order met: a, b, a are 0, 1, 0."""
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(label, len(numbers)) for label in labels]


class Scratch(threading.local):
    """One array for each thread to use again, since new memory costs as much as the work does."""

    def __init__(self) -> None:
        self._room = np.empty(0)

    def take(self, *shape: int) -> Array:
        """An array of stale numbers, which may be used until this thread takes the next."""
        size = prod(shape)
        if size > MOST_KEPT:
            return np.empty(shape)
        if size > len(self._room):
            room = np.empty(size + CACHE_LINE // 8)
            self._room = room[-room.ctypes.data % CACHE_LINE // 8 :]
        return np.ndarray(shape, float, self._room)


def each_once(values: Array) -> Array:
    """Some whole numbers from 0 up, in order and without repeats.

    `np.unique` would hash them first, which takes ten times as long.
    """
    values = np.sort(values)
    return np.asarray(values[np.diff(values, prepend=-1) != 0])
