"""What every solver does: an `Engine` is set up for a game and shoe, and gives an `Analysis`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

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

    def cut_error(self, pays: Pays) -> float:
        """The most by which any strategy's EV can be wrong because a tail was cut short."""
        return 0.0


class Arrival(NamedTuple):
    """Some shoes, all of one size, with which a hand may come to the head of a tail."""

    head: int
    left: Array  # [kind, shoe]. A shoe with a count below 0 can't arise, and is passed over.


class Tails(Protocol):
    """Prices the tails of some arrivals, in floats. Each list has an array for each arrival."""

    def values(self, pays: Array) -> list[Array]:
        """The mean pay from each shoe."""

    def errors(self, pays: Array) -> list[Array]:
        """The most by which each of those values can be wrong, rounding aside."""

    def chances(self, weights: Sequence[Array]) -> Array:
        """The chance of each ending, given the chance of coming to each shoe."""


class Front(Engine):
    """An engine that can solve a hand as far as its tails, and take their values from `tails`."""

    tails: Tails | None = None

    @abstractmethod
    def arrivals(self) -> list[Arrival]:
        """Every way in which a hand can come to a tail."""

    @abstractmethod
    def largest_mean(self, amounts: Sequence[Array]) -> float:
        """The most that any strategy can expect, if only the arrivals pay, and pay so much."""

    def cut_error(self, pays: Pays) -> float:
        return self.largest_mean(self.tails.errors(np.array(pays, float))) if self.tails else 0.0


class Analysis(ABC):
    """What an engine found for one way to play: in Fractions if exact, and otherwise floats."""

    def __init__(self, engine: Engine, pays: Pays) -> None:
        self.flow, self.stock, self.root, self.pays = engine.flow, engine.stock, engine.root, pays
        self.cut_error = engine.cut_error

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
