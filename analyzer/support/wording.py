"""Numbers as text: in sentences, and in full where they are too long for `str` or `float`."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from math import inf


def percent(share: Fraction | float, places: int = 4) -> str:
    return f"{float(share * 100):z.{places}f} %"  # z: never -0.00


def counted(number: int, noun: str, commas: bool = True) -> str:
    digits = f"{number:,}" if commas else str(number)
    return f"{digits} {noun}" if number == 1 else f"{digits} {noun}s"


def either(words: Sequence[str], last: str = "or") -> str:
    """As in "2, 3 or 4"."""
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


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
