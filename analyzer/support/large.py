"""Exact numbers that are too long for `str`, or too large for `float`."""

from decimal import Decimal
from fractions import Fraction
from math import inf


def in_full(number: Fraction | float) -> str:
    """As `str` would, but that refuses a whole number of over 4,300 digits."""
    if isinstance(number, float):
        return str(number)
    top, bottom = Decimal(number.numerator), Decimal(number.denominator)
    return f"{top}" if bottom == 1 else f"{top}/{bottom}"


def as_float(number: Fraction | float) -> float:
    """The nearest float, which past about 1.8e308 is infinity."""
    try:
        return float(number)
    except OverflowError:
        return inf if number > 0 else -inf
