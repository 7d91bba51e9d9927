"""The figures that follow from a distribution of net results."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from fractions import Fraction
from math import sqrt
from typing import Literal

Kind = Literal["exact", "float", "simulated"]
Number = Fraction | float


def add(terms: Iterable[Number]) -> Number:
    """A sum that is a Fraction when its terms are, even if there are none."""
    total: Number = Fraction(0)
    for term in terms:
        total += term
    return total


def gather(terms: Iterable[tuple[Fraction, Number]]) -> dict[Fraction, Number]:
    """The chance of each possible amount, in order."""
    chances: dict[Fraction, Number] = {}
    for amount, chance in terms:
        if chance:
            chances[amount] = chances.get(amount, 0) + chance
    return dict(sorted(chances.items()))


class Figures(ABC):
    """Fractions when `kind` is "exact". Floats when it is "float" or "simulated"."""

    kind: Kind

    @property
    @abstractmethod
    def distribution(self) -> dict[Fraction, Number]:
        """The probability of each net result."""

    @property
    def _staked(self) -> Fraction:
        return Fraction(1)

    @property
    def ev(self) -> Number:
        """The mean net result."""
        return add(amount * chance for amount, chance in self.distribution.items())

    @property
    def house_edge(self) -> Number:
        """The mean net loss: minus `ev`."""
        return 0 - self.ev

    @property
    def return_to_player(self) -> Number:
        """What comes back, stakes included, per unit first staked."""
        return 1 + self.ev / self._staked

    @property
    def hit_frequency(self) -> Number:
        """The probability of a net win. A push is no hit."""
        return add(chance * (amount > 0) for amount, chance in self.distribution.items())

    @property
    def variance(self) -> Number:
        """The variance of one hand's net result."""
        mean = self.ev
        return add((amount - mean) ** 2 * chance for amount, chance in self.distribution.items())

    @property
    def standard_deviation(self) -> float:
        """The square root of `variance`, and so a float even in an exact result."""
        return sqrt(self.variance)

    @property
    def largest_payout(self) -> Fraction:
        """The largest net win that has any chance."""
        return max(self.distribution)
