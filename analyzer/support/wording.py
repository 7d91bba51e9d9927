"""Numbers in sentences."""

from collections.abc import Sequence
from fractions import Fraction


def percent(share: Fraction | float, places: int = 4) -> str:
    return f"{float(share * 100):z.{places}f} %"  # z: never -0.00


def counted(number: int, noun: str, commas: bool = True) -> str:
    digits = f"{number:,}" if commas else str(number)
    return f"{digits} {noun}" if number == 1 else f"{digits} {noun}s"


def either(words: Sequence[str], last: str = "or") -> str:
    """As in "2, 3 or 4"."""
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)
