"""Exact figures to any number of digits."""

from collections.abc import Mapping
from fractions import Fraction

import mpmath

SPARE = 10  # digits carried beyond those asked for, so that the last of those is right


class Digits(mpmath.mpf):  # type: ignore[misc]
    """An mpmath number that prints its own digits, whatever precision mpmath is set to."""

    def __new__(cls, value: object, digits: int) -> "Digits":
        number: Digits = super().__new__(cls, value, dps=digits + SPARE)
        number.digits = digits
        return number

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        signed = abs(int(self.man)) * (-1 if self < 0 else 1)
        return Digits, ((signed, int(self.exp)), self.digits)  # in binary, so that no bit moves

    def __str__(self) -> str:
        return str(mpmath.nstr(self, self.digits))

    def __repr__(self) -> str:
        return f"mpf('{self}')"


def to_digits(figures: Mapping[str, Fraction], digits: int) -> dict[str, Digits]:
    """Some exact figures, and the root of their variance."""
    own = mpmath.MPContext()  # the shared one's precision is the user's, and every thread's
    own.dps = digits + SPARE
    numbers = {name: own.fdiv(n.numerator, n.denominator) for name, n in figures.items()}
    numbers["standard_deviation"] = own.sqrt(numbers["variance"])
    return {name: Digits(number, digits) for name, number in numbers.items()}
