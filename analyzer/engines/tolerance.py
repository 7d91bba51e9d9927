"""When two plays, valued in floats, count as equal.

Rounding errors grow with the values themselves, so the tolerance does too: a jackpot that a hand
can't win has no say in how that hand is played. Near zero, where wins and losses cancel, the error
is that of an ordinary pay, which is called the unit.
"""

from collections.abc import Iterable
from fractions import Fraction

TOLERANCE = 1e-13


def unit_of(pays: Iterable[Fraction | float]) -> float:
    """The size of an ordinary pay: 1, or the nearest pay if all are larger or all are smaller."""
    sizes = [abs(float(pay)) for pay in pays if pay] or [1.0]
    return min(max(min(sizes), 1.0), max(sizes))


def tolerance(value: float, unit: float) -> float:
    """The most by which another play may beat this value, and still count as equal to it."""
    return TOLERANCE * max(abs(value), unit)
