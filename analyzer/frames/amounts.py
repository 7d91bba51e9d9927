"""How pays are written as odds, and amounts as money."""

from decimal import ROUND_HALF_UP, Decimal, localcontext
from fractions import Fraction

from analyzer.frames.columns import pay


def odds(amount: float | Fraction) -> str:
    """A win as it is printed on the felt. A push or a loss stays a number.

    >>> odds(2), odds(6.2), odds(0.5), odds(19 / 3), odds(0.17), odds(-0.5)
    ('2 to 1', '6.2 to 1', '1 to 2', '19 to 3', '0.17 to 1', '-0.5')
    >>> odds(193 / 32), odds(587 / 700)
    ('6.03125 to 1', '0.8386 to 1')
    """
    if amount <= 0:
        return pay(amount)
    ratio = Fraction(amount).limit_denominator(20)
    if float(ratio) == float(amount) and (ratio < 1 or "/" in pay(ratio)):
        return f"{ratio.numerator} to {ratio.denominator}"
    return f"{rounded(amount) if amount > 0.01 and _runs_on(pay(amount)) else pay(amount)} to 1"


def rounded(amount: float | Fraction, places: int | None = None) -> str:
    """An amount to so many places, or by default in full, or to four if its decimals run on.

    A half goes up, whichever side of it the nearest float happens to lie.

    >>> rounded(6.435, 2), rounded(2.145, 2), rounded(6.435), rounded(Fraction(4000, 3))
    ('6.44', '2.15', '6.435', '1,333.3333')
    """
    number = Decimal(f"{float(amount):.15g}")
    if places is None and _runs_on(f"{number:f}"):
        places = 4
    with localcontext(rounding=ROUND_HALF_UP):
        return f"{number:z,f}" if places is None else f"{number:z,.{places}f}"


def _runs_on(number: str) -> bool:
    """Whether a number has more decimals than anyone would type as a pay."""
    return len(number.partition(".")[2]) > 6


def money(amount: Fraction | float, signed: bool = False) -> str:
    """An amount to the cent, with no cents if it is whole. `signed` puts a plus before a gain.

    >>> money(31980), money(Fraction(-5, 2)), money(7, signed=True), money(-0.001, signed=True)
    ('31,980', '−2.50', '+7', '0')
    """
    text = f"{float(amount):z,.2f}".removesuffix(".00").replace("-", "−")
    return f"+{text}" if signed and round(float(amount), 2) > 0 else text
