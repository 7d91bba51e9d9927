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
    seen: Array  # [kind, hand]: the hand's own cards. None are kept if every card is put back.

    @classmethod
    def one(cls, kinds: Kinds, stock: Stock, left: Stock) -> "Hands":
        """The hand that has taken one stock down to another."""
        return cls(kinds, stock, np.subtract(stock.counts, left.counts)[:, None])

    @property
    def left(self) -> Array:
        """[kind, hand]: the cards unseen."""
        left: Array = np.array(self.stock.counts)[:, None] - self.seen
        return left


class VariesError(ValueError):
    """A strategy gave two answers to one situation, so it can only be dealt to, hand by hand."""


class Player(ABC):
    """A strategy, set to one game's flow. A play is given by its index among the legal ones."""

    sees: Kinds | None = None
    """The cards that it tells apart, which the engine must then deal apart too."""

    watches_table = False
    """Whether other boxes' cards might change its play."""

    runs_python = False
    """Whether `plays` calls a user's function for each hand."""

    answers_anywhere = False
    """Whether `plays` is quick and safe for hands that never arise."""

    repeats: object = None
    """The `Analysis` whose plays it repeats. That analysis' own engine has no need to ask it."""

    @abstractmethod
    def fixed_play(self, node: int) -> int | None:
        """Its play at a choice, if it has one that no card changes."""

    @abstractmethod
    def plays(self, node: int, hands: Hands) -> Array | int:
        """Its play for each hand. With none, it raises a ValueError that names the cell."""

    def freeze(self) -> None:  # noqa: B027
        """Keep to its present plays, for a result whose tables will ask it again."""

    def play(self, node: int, hand: Hands) -> int:
        """Its play for a single hand."""
        fixed = self.fixed_play(node)
        return int(np.ravel(self.plays(node, hand))[0]) if fixed is None else fixed

    def answer(self, node: int, hand: Hands) -> int:
        """The same for a hand that is really dealt, where it need not always answer alike."""
        return self.play(node, hand)
