"""What every solver does: an `Engine` is set up for a game and shoe, and gives an `Analysis`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property

from analyzer.cards.kinds import Stock
from analyzer.engines.cells import CellFigures
from analyzer.engines.player import Player
from analyzer.rules.flow import START, Cell, Flow
from analyzer.rules.rulebook import Pays
from analyzer.support.arrays import Array

Number = Fraction | float

Position = tuple[int, Stock]
"""A position is a node of the rules, with the cards that are left."""


def add(terms: Iterable[Number]) -> Number:
    """A sum that is a Fraction when its terms are, even if there are none."""
    total: Number = Fraction(0)
    for term in terms:
        total += term
    return total


class Engine(ABC):
    """A solver, made ready for one game and shoe. Making it refuses what is too large.

    `root` is the node at which the hand starts.
    """

    def __init__(self, flow: Flow, stock: Stock, root: int = START) -> None:
        self.flow, self.stock, self.root = flow, stock, root

    def check_exact(self) -> None:  # noqa: B027
        """Raise `TooLargeError` if this game and shoe can be solved only in floats."""

    @abstractmethod
    def analyse(self, pays: Pays, player: Player | None, exact: bool) -> Analysis:
        """Follow a player, or with None find best play for these pays."""

    def best_with_values(self, pays: Pays) -> Analysis:
        """Best play in floats, ready to be asked for `play_values`."""
        return self.analyse(pays, None, exact=False)


class Analysis(ABC):
    """What an engine found for one way to play: in Fractions if exact, and otherwise floats."""

    def __init__(self, engine: Engine, pays: Pays) -> None:
        self.flow, self.stock, self.root, self.pays = engine.flow, engine.stock, engine.root, pays

    @abstractmethod
    def chances(self) -> Sequence[Number]:
        """The probability of each of the flow's endings."""

    def mean(self, pays: Pays) -> Number:
        """The EV of any pays, under the plays of this analysis."""
        return add(pay * chance for pay, chance in zip(pays, self.chances(), strict=True))

    @property
    def computed(self) -> Analysis:
        """The analysis itself. A simulation that stands in for one has to compute it instead."""
        return self

    @cached_property
    def cells(self) -> dict[Cell, CellFigures]:
        """The figures of every cell that legal play reaches."""
        return self.find_cells()

    @abstractmethod
    def find_cells(self, afterwards: Analysis | None = None) -> dict[Cell, CellFigures]:
        """Work out the figures of every cell that legal play reaches.

        With `afterwards`, each play is valued as if that analysis played the rest of the hand. It
        must come from the same engine, and have a play for every hand.
        """

    @abstractmethod
    def values(self, positions: Sequence[Position]) -> list[float]:
        """The EV from some choices, heads or endings that this play comes to, in floats."""

    def play_values(self, choice: int, left: Stock) -> list[float] | None:
        """Each play's value at a choice, in floats, if the engine has kept them."""
        return None

    @abstractmethod
    def recall(self, node: int, seen: Array) -> Array:
        """The play made at a choice for each hand of `seen[kind, hand]`, or -1 if never met."""
