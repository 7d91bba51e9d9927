"""The array type. Engines choose dtypes at run time, from 8-bit integers to Python's own."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
