"""The array type, and room for arrays that are made afresh for shoe after shoe."""

import threading
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
"""Engines choose dtypes at run time, from 8-bit integers to Python's own."""

MOST_KEPT = 1 << 20  # floats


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
            self._room = np.empty(size)
        return self._room[:size].reshape(shape)
