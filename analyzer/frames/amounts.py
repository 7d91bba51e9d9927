"""How pays are written as odds, and amounts as money."""

from decimal import ROUND_HALF_UP, Decimal, localcontext
from fractions import Fraction

from analyzer.frames.columns import pay


def odds(amount: float | Fraction) -> str:
    """A win as it is printed on the felt. A push or a loss stays a number.

    A pay whose decimals run on is rounded to four places.

    >>> odds(2), odds(6.2), odds(0.5), odds(19 / 3), odds(0.17), odds(-0.5)
    ('2 to 1', '6.2 to 1', '1 to 2', '19 to 3', '0.17 to 1', '-0.5')
    >>> odds(587 / 700)
    '0.8386 to 1'
    """
    if amount <= 0:
        return pay(amount)
    ratio = Fraction(amount).limit_denominator(20)
    if float(ratio) == float(amount) and (ratio < 1 or "/" in pay(ratio)):
        return f"{ratio.numerator} to {ratio.denominator}"
    runs_on = len(pay(amount).partition(".")[2]) > 4 and amount > 0.01
    return f"{rounded(amount) if runs_on else pay(amount)} to 1"


def rounded(amount: float | Fraction, places: int | None = None) -> str:
    """An amount to so many places, or by default to as many as it needs, up to four.

    A half goes up, whichever side of it the nearest float happens to lie.

    >>> rounded(6.435, 2), rounded(2.145, 2), rounded(6.435), rounded(Fraction(4000, 3))
    ('6.44', '2.15', '6.435', '1,333.3333')
    """
    with localcontext(rounding=ROUND_HALF_UP):
        text = f"{Decimal(f'{float(amount):.15g}'):z,.{4 if places is None else places}f}"
    return text.rstrip("0").rstrip(".") if places is None else text


def money(amount: Fraction | float, signed: bool = False) -> str:
    """An amount to the cent, with no cents if it is whole. `signed` puts a plus before a gain.

    >>> money(31980), money(Fraction(-5, 2)), money(7, signed=True), money(-0.001, signed=True)
    ('31,980', '−2.50', '+7', '0')
    """
    text = f"{float(amount):z,.2f}".removesuffix(".00").replace("-", "−")
    return f"+{text}" if signed and round(float(amount), 2) > 0 else text
