"""The figures that follow from a distribution of net results."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from fractions import Fraction
from math import sqrt
from typing import Any

from analyzer.engines.engine import Number, add
from analyzer.frames.columns import Precision
from analyzer.results.bounds import Bound
from analyzer.support.checks import whole

MOST_DIGITS = 100_000
_RATIONAL = (
    "ev",
    "house_edge",
    "return_to_player",
    "hit_frequency",
    "variance",
    "largest_payout",
    "average_stake",
    "element_of_risk",
)


def gather(terms: Iterable[tuple[Fraction, Number]]) -> dict[Fraction, Number]:
    """Add up pairs of amount and chance into the chance of each possible amount, lowest first."""
    chances: dict[Fraction, Number] = {}
    for amount, chance in terms:
        if chance:
            chances[amount] = chances.get(amount, 0) + chance
    return dict(sorted(chances.items()))


class Figures(ABC):
    """The figures that a result and each of its wagers derive from their `distribution`.

    They are Fractions when `kind` is "exact", and floats when it is "float" or "simulated".
    """

    kind: Precision

    @property
    @abstractmethod
    def distribution(self) -> dict[Fraction, Number]:
        """The probability of each net result."""

    @property
    def bound(self) -> Bound:
        """The parts of `error_bound`, which decide how many places are printed."""
        return Bound()

    @property
    def error_bound(self) -> float | None:
        """The most by which `ev` can be wrong: 0 if it is exact, and None if it is simulated.

        >>> from analyzer import CardSharks, solve
        >>> solve(CardSharks()).error_bound, solve(CardSharks(), exact=False).error_bound < 1e-11
        (0.0, True)
        """
        return None if self.kind == "simulated" else self.bound.total

    @property
    def initial_stake(self) -> Fraction:
        """What is staked before the first card."""
        return Fraction(1)

    @property
    def average_stake(self) -> Number:
        """The mean of what is staked by the end of a hand, raises included."""
        return self.initial_stake

    @property
    def element_of_risk(self) -> Number:
        """The mean net loss per unit of `average_stake`."""
        return self.house_edge / self.average_stake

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
        return 1 + self.ev / self.initial_stake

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
        """The largest net win that this strategy has any chance of. Other play may win more."""
        return max(self.distribution)

    def decimals(self, digits: int) -> dict[str, Any]:
        """Each headline figure of an exact result as an mpmath number, right to so many digits.

        The numbers carry their own precision, and print it. mpmath's settings are left alone.

        >>> from analyzer import CardSharks, solve
        >>> print(solve(CardSharks()).decimals(30)["ev"])
        -0.0177755677...
        """
        from analyzer.results.digits import to_digits

        if self.kind != "exact":
            raise ValueError(
                f"a result that is {self.kind} has no further digits: solve it with exact=True"
            )
        figures = {name: Fraction(getattr(self, name)) for name in _RATIONAL}
        return to_digits(figures, whole("digits", digits, 1, MOST_DIGITS))
