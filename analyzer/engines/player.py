"""What an engine asks of a strategy."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from analyzer.cards.kinds import Kinds, Stock
from analyzer.support.arrays import Array


class Hands(NamedTuple):
    """Some hands that have come to one choice, each with as many cards."""

    kinds: Kinds
    stock: Stock  # the cards unseen, were the hand's own put back
    seen: Array  # [kind, hand]: the hand's own cards, or all zeros if every card is put back

    @classmethod
    def one(cls, kinds: Kinds, stock: Stock, left: Stock) -> "Hands":
        """The hand that has taken one stock down to another."""
        return cls(kinds, stock, np.subtract(stock.counts, left.counts)[:, None])

    @property
    def left(self) -> Array:
        """The cards that each hand has not seen, as [kind, hand]."""
        left: Array = np.array(self.stock.counts)[:, None] - self.seen
        return left


class VariesError(ValueError):
    """A strategy gave two answers to one situation, so it can only be dealt to, hand by hand."""


class Player(ABC):
    """A strategy, set to one game's flow. A play is given by its index among the legal ones."""

    sees: Kinds | None = None
    """The kinds of card that the strategy tells apart, which an engine must deal apart too."""

    watches_table = False
    """Whether other boxes' cards might change the strategy's play."""

    runs_python = False
    """Whether `plays` calls a user's function for each hand."""

    answers_anywhere = False
    """Whether `plays` is quick and safe for hands that never arise."""

    repeats: object = None
    """The `Analysis` whose plays the strategy repeats. Its engine can then copy them unasked."""

    @abstractmethod
    def fixed_play(self, node: int) -> int | None:
        """The strategy's play at a choice, or None if the cards seen may change it."""

    @abstractmethod
    def plays(self, node: int, hands: Hands) -> Array | int:
        """The strategy's play for each hand, or one play for them all.

        If it has no play for some hand, it raises a ValueError that names the cell.
        """

    def freeze(self) -> None:  # noqa: B027
        """Hold the strategy to its present plays, for a result whose tables will ask it again."""

    def play(self, node: int, hand: Hands) -> int:
        """The strategy's play for a single hand."""
        fixed = self.fixed_play(node)
        return int(np.ravel(self.plays(node, hand))[0]) if fixed is None else fixed

    def answer(self, node: int, hand: Hands) -> int:
        """The play for a hand that is really dealt. Unlike `play`, it may vary between deals."""
        return self.play(node, hand)
