"""Pays as exact numbers, and the wagers that map outcomes to them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from numbers import Rational, Real

from analyzer.support.checks import TooLargeError, brief, flag, instance

Pay = int | float | str | Fraction | Decimal

LARGEST_PAY = 10**12
# No pay but 0 may be smaller than this, since an exact solve carries every digit of a pay.
SMALLEST_PAY = Fraction(1, 10**100)
MOST_DIGITS = 4300  # A numerator or a denominator may have as many digits as Python will print.
_TOO_LONG = 10**MOST_DIGITS


def exact(name: str, value: object, least: int = -LARGEST_PAY) -> Fraction:
    """Read a pay as a Fraction, from 6, 6.2, "6.2", "31/5", "31:5" or "31 to 5".

    A float means its shortest decimal. Errors call the value by `name`.
    """
    # Every solve checks every pay, and nearly all are Fractions already.
    if type(value) is Fraction:
        above, below = value.as_integer_ratio()
        if below <= SMALLEST_PAY.denominator and least * below <= above <= LARGEST_PAY * below:
            return value
    if isinstance(value, bool) or not isinstance(value, Real | Decimal | str):
        raise TypeError(f"{name} must be a number such as 6, 6.2 or '31:5', not {value!r}")
    if isinstance(value, Rational):
        number = Fraction(int(value.numerator), int(value.denominator))
    else:
        try:
            top, *bottom = (_decimal(part) for part in re.split(r"/|:|\bto\b", str(value)))
            (divisor,) = bottom or [Fraction(1)]
            number = top / divisor
        except OverflowError:
            raise _too_long(name) from None
        except (InvalidOperation, ValueError, ZeroDivisionError):
            raise ValueError(
                f"{name} must be a finite number such as 6, 6.2 or '31:5', not {brief(value)}"
            ) from None
    if max(abs(number.numerator), number.denominator) >= _TOO_LONG:
        raise _too_long(name)
    if 0 < abs(number) < SMALLEST_PAY:
        raise TooLargeError(
            f"{name} is nearer to 0 than the limit of {float(SMALLEST_PAY)}: give 0 instead"
        )
    if not least <= number <= LARGEST_PAY:
        error = TooLargeError if abs(number) > LARGEST_PAY else ValueError
        raise error(f"{name} must be from {least:,} to {LARGEST_PAY:,}, not {value}")
    return number


def _too_long(name: str) -> TooLargeError:
    return TooLargeError(f"{name} must be finite, with at most {MOST_DIGITS:,} digits: round it")


def _decimal(text: str) -> Fraction:
    """A decimal's exact value. OverflowError is raised if it has too many digits."""
    number = Decimal(text)
    if not number.is_finite():
        raise ValueError(text)
    if max(abs(number.adjusted()), len(number.as_tuple().digits)) > MOST_DIGITS:
        raise OverflowError  # Making a Fraction of 1e999999999 would never finish.
    return Fraction(number)


def spell(pay: Fraction) -> str:
    """The shortest text that reads back as exactly this pay, for a game's `describe`.

    >>> spell(Fraction(6)), spell(Fraction(31, 5)), spell(Fraction(19, 3))
    ('6', '6.2', '19/3')
    """
    decimal = f"{float(pay):.12f}".rstrip("0").rstrip(".")
    return decimal if Fraction(decimal) == pay else str(pay)


@dataclass(frozen=True, init=False)
class Wager:
    """A bet: its net pay for each outcome, per unit staked.

    `stake` is its size against the main bet. `lines` gathers outcomes that pay alike under one
    line of the return table; an outcome left out has a line to itself. Lines follow `pays`' order.

    `title` is its name for people, as in "the Dragon bet". A side bet that may stand `alone` needs
    no main bet beside it, at the practice table or in a counting study.

    >>> Wager({"Win": "3:2", "Lose": -1}).pays["Win"]
    Fraction(3, 2)
    """

    pays: Mapping[str, Fraction]
    stake: Fraction
    lines: Mapping[str, str]
    title: str = ""
    alone: bool = False

    def __init__(
        self,
        pays: Mapping[str, Pay],
        *,
        stake: Pay = 1,
        lines: Mapping[str, str] | None = None,
        title: str = "",
        alone: bool = False,
    ) -> None:
        if not isinstance(pays, Mapping):
            raise TypeError(f"a wager's pays must be a dict of outcome to pay, not {pays!r}")
        amounts = {outcome: exact(f"the pay of {outcome!r}", pay) for outcome, pay in pays.items()}
        named = {outcome: (lines or {}).get(outcome, outcome) for outcome in amounts}
        first: dict[str, Fraction] = {}
        for outcome, line in named.items():
            if first.setdefault(line, amounts[outcome]) != amounts[outcome]:
                raise ValueError(f"the line {line!r} has two pays: give {outcome!r} its own line")
        object.__setattr__(self, "pays", amounts)
        object.__setattr__(self, "stake", exact("stake", stake, least=0))
        object.__setattr__(self, "lines", named)
        object.__setattr__(self, "title", instance("title", title, str, "'Dragon'"))
        object.__setattr__(self, "alone", flag("alone", alone))
