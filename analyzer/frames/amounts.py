"""How pays are written as odds, and amounts as money."""

from fractions import Fraction

from analyzer.frames.columns import pay


def odds(amount: float | Fraction) -> str:
    """A win as it is printed on the felt. A push or a loss stays a number.

    >>> odds(2), odds(6.2), odds(0.5), odds(19 / 3), odds(0.17), odds(-0.5)
    ('2 to 1', '6.2 to 1', '1 to 2', '19 to 3', '0.17 to 1', '-0.5')
    """
    if amount <= 0:
        return pay(amount)
    ratio = Fraction(amount).limit_denominator(20)
    if float(ratio) == float(amount) and (ratio < 1 or "/" in pay(ratio)):
        return f"{ratio.numerator} to {ratio.denominator}"
    return f"{pay(amount)} to 1"


def money(amount: Fraction | float, signed: bool = False) -> str:
    """An amount to the cent, with no cents if it is whole. `signed` puts a plus before a gain.

    >>> money(31980), money(Fraction(-5, 2)), money(7, signed=True), money(-0.001, signed=True)
    ('31,980', '−2.50', '+7', '0')
    """
    text = f"{float(amount):z,.2f}".removesuffix(".00").replace("-", "−")
    return f"+{text}" if signed and round(float(amount), 2) > 0 else text
