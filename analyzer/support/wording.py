"""Numbers as text: in sentences, and in full where they are too long for `str` or `float`."""

from collections.abc import Sequence
from decimal import ROUND_CEILING, Context, Decimal
from fractions import Fraction
from math import inf


def percent(share: Fraction | float, places: int = 4) -> str:
    """A share as a percentage, such as "2.5000 %"."""
    return f"{float(share * 100):z.{places}f} %"  # The z keeps a rounded zero from being -0.00.


def at_most(bound: float) -> str:
    """An error bound to one digit, and never rounded down: "8e-08" for 7.1e-08."""
    return f"{float(Context(1, ROUND_CEILING).create_decimal(str(bound))):.0e}" if bound else "0"


def counted(number: int, noun: str, commas: bool = True) -> str:
    """A number with its noun, such as "1 deck" or "6 decks"."""
    digits = f"{number:,}" if commas else str(number)
    return f"{digits} {noun}" if number == 1 else f"{digits} {noun}s"


def either(words: Sequence[str], last: str = "or") -> str:
    """Some words as a list in a sentence, such as "2, 3 or 4"."""
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def in_full(number: Fraction | float) -> str:
    """A number with all its digits, even past the 4,300 at which `str` refuses."""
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
