"""The one way in which the table prints money."""

from fractions import Fraction


def money(amount: Fraction | float, signed: bool = False) -> str:
    """To the cent, which a whole amount leaves off. `signed` puts a plus before a gain.

    >>> money(31980), money(Fraction(-5, 2)), money(7, signed=True), money(-0.001, signed=True)
    ('31,980', '−2.50', '+7', '0')
    """
    text = f"{float(amount):z,.2f}".removesuffix(".00").replace("-", "−")
    return f"+{text}" if signed and round(float(amount), 2) > 0 else text
