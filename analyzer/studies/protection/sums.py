"""The value of a choice with a glimpse, from its plays' partial sums over the next card."""

from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

import numpy as np

from analyzer.rules.flow import Flow
from analyzer.studies.protection.sight import Groups
from analyzer.support.arrays import Array

Terms = tuple[tuple[int, int], ...]
"""A partial sum is named by its terms: each a kind of card, and the node to which it leads."""

Rivals = frozenset[Terms]
"""The partial sums of a choice's plays over one group, of which the largest is taken."""


class Glimpse(NamedTuple):
    """What the player may learn of each next card, and the chance of learning it."""

    groups: Groups
    chance: float

    def mix(self, blind: Array, sighted: Array) -> Array:
        """A choice's value before the player knows whether this card will be glimpsed."""
        return (1 - self.chance) * blind + self.chance * sighted


BLIND = Glimpse((), 0.0)


def rivals(flow: Flow, number: int, groups: Groups) -> list[Rivals]:
    """The partial sums of a node's plays, for each group. A draw is taken for one play.

    A play that leads straight to another choice has all of that choice's plays. One that settles is
    like a draw that leads every card to the same ending.
    """
    ways = (n for n in flow.through_choices([number]) if not flow.nodes[n].plays)
    plays = [flow.nodes[n].after or (n,) * len(flow.kinds) for n in ways]
    return [frozenset(tuple((k, after[k]) for k in group) for after in plays) for group in groups]


class Sums:
    """Values draws and choices in many shoes at once. Sums that are alike are worked out once.

    `shares[kind, shoe]` is the chance of the next card. `worth(kind, node)` is the value, in each
    shoe, of the node to which a card of that kind has led. `rivals_at` is `rivals` for the flow.
    """

    def __init__(
        self,
        rivals_at: Callable[[int, Groups], list[Rivals]],
        shares: Array,
        worth: Callable[[int, int], Array],
    ) -> None:
        self._rivals_at, self._shares, self._worth = rivals_at, shares, worth
        self._sums: dict[Terms, Array] = {}
        self._largest: dict[Rivals, Array] = {}

    def value(self, number: int, glimpse: Glimpse) -> Array:
        """The value of a node, with a chance of a glimpse if it is a choice."""
        (whole,) = self._rivals_at(number, (tuple(range(len(self._shares))),))
        if len(whole) == 1 or not glimpse.chance:
            return self._best(whole)
        sighted = _total(list(map(self._best, self._rivals_at(number, glimpse.groups))))
        return sighted if glimpse.chance == 1 else glimpse.mix(self._best(whole), sighted)

    def _best(self, sums: Rivals) -> Array:
        if sums not in self._largest:
            self._largest[sums] = reduce(np.maximum, map(self._sum, sums))
        return self._largest[sums]

    def _sum(self, terms: Terms) -> Array:
        if terms not in self._sums:
            if len(terms) > 1:
                self._sums[terms] = _total([self._sum((term,)) for term in terms])
            else:
                ((kind, node),) = terms
                self._sums[terms] = self._shares[kind] * self._worth(kind, node)
        return self._sums[terms]


def _total(amounts: list[Array]) -> Array:
    """The sum of some arrays. It is added up in place, which is twice as quick as `sum`."""
    total = amounts[0].copy()
    for amount in amounts[1:]:
        total += amount
    return total


class Values:
    """The same sums for many nodes at once: the values of some numbered positions, as they fill.

    Each partial sum is divided by its group's chance, which makes it a value *given* the group. An
    ending's is then simply its pay. Cards are given as `left[kind, position]`.
    """

    def __init__(self, positions: int, glimpse: Glimpse) -> None:
        kinds = np.arange(sum(map(len, glimpse.groups)))
        self._members = np.transpose([np.isin(kinds, g) for g in glimpse.groups]).astype(float)
        self._glimpse, self._given = glimpse, np.zeros((positions, len(glimpse.groups)))
        # A position has the first value if a card led to it, and the second if no glimpse can come.
        self.after_card, self.blind = np.zeros((2, positions))

    def settle(self, numbers: Array | slice, amounts: Array) -> None:
        """Value some positions at which the next card's group makes no difference."""
        self.after_card[numbers] = self.blind[numbers] = amounts
        self._given[numbers] = amounts[:, None]

    def draw(self, numbers: Array | slice, left: Array, onward: Array) -> None:
        """Value some draws, from the value after each card as [position, kind]."""
        terms = left.T * onward
        self.after_card[numbers] = self.blind[numbers] = terms.sum(axis=1) / left.sum(axis=0)
        self._given[numbers] = terms @ self._members / np.maximum(left.T @ self._members, 1)

    def choose(self, numbers: Array | slice, left: Array, plays: Array) -> None:
        """Value some choices, from the numbers that they lead to as [position, play]."""
        self.blind[numbers] = blind = self.blind[plays].max(axis=1)
        self._given[numbers] = given = self._given[plays].max(axis=1)
        sighted = (left.T @ self._members * given).sum(axis=1) / left.sum(axis=0)
        self.after_card[numbers] = self._glimpse.mix(blind, sighted)
