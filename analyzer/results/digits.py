"""Exact figures to any number of digits."""

from collections.abc import Mapping
from fractions import Fraction

import mpmath

# This many digits are carried beyond those asked for, so that the last of those is right.
SPARE = 10


class Digits(mpmath.mpf):  # type: ignore[misc]
    """An mpmath number that prints its own digits, whatever precision mpmath is set to."""

    def __new__(cls, value: object, digits: int) -> "Digits":
        number: Digits = super().__new__(cls, value, dps=digits + SPARE)
        number.digits = digits
        return number

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        signed = abs(int(self.man)) * (-1 if self < 0 else 1)
        # The number is pickled in binary, so that no bit moves.
        return Digits, ((signed, int(self.exp)), self.digits)

    def __str__(self) -> str:
        return str(mpmath.nstr(self, self.digits))

    def __repr__(self) -> str:
        return f"mpf('{self}')"


def to_digits(figures: Mapping[str, Fraction], digits: int) -> dict[str, Digits]:
    """Some exact figures to so many digits, with the standard deviation from their variance."""
    # The shared context's precision belongs to the user, and to every thread.
    own = mpmath.MPContext()
    own.dps = digits + SPARE
    numbers = {name: own.fdiv(n.numerator, n.denominator) for name, n in figures.items()}
    numbers["standard_deviation"] = own.sqrt(numbers["variance"])
    return {name: Digits(number, digits) for name, number in numbers.items()}
