"""Pricing draws with no choice from the list of their deals, which depends on the rules alone.

Say that the dealer draws until she has an ace, or two cards. Her *sets* of cards are A, xA and xx,
and each ends her hand in one order. From two aces and three others, an order of each can be dealt
in 2, 3 × 2 and 3 × 2 ways. Out of 5, 20 and 20 deals, the chances are 2/5, 6/20 and 6/20.

A set's ways are those of its *parent*, which is the set without one card, times the cards of that
kind then left. So each set takes one product, and that is done for thousands of shoes at once.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import reduce
from math import comb
from operator import or_
from typing import NamedTuple

import numpy as np

from analyzer.engines.sparse.merging import Merge, merged
from analyzer.rules.flow import Flow
from analyzer.support.arrays import Array

# A list is short if it is sure to keep within one of these limits.
MOST_SETS, MOST_ORDERS = 30_000, 100_000
MOST_ENTRIES = 2_000_000  # A short list's sets times its endings must also keep within this.
AT_ONCE = 1 << 18  # A batch has about so many sets times shoes, so that it stays in cache.


class _Size(NamedTuple):
    """The sets of one size in a list of deals."""

    parent: Array  # [set]: among the sets of one card fewer
    kind: Array  # [set]: of the card that was added
    earlier: Array  # [set]: the parent's cards of that kind
    orders: Array  # [ending, set]: those in which the set ends the hand so


class Lists:
    """A flow's lists of deals, each made when it is first wanted."""

    def __init__(self, flow: Flow, merges: Mapping[int, Merge]) -> None:
        self.flow, self.merges = flow, merges
        # Each node gets a bit for each ending that can come after it.
        self._endings: dict[int, int] = flow.fold(
            end=lambda number: 1 << (flow.nodes[number].ending or 0),
            choose=lambda _: 0,
            draw=lambda _, later: reduce(or_, later),
        )
        self._made: dict[int, Deals | None] = {}
        self._orders: dict[tuple[int, Merge], int] = {}

    def at(self, number: int) -> Deals | None:
        """The list of deals from a draw, or None if it may be long or meet a choice or a tail."""
        if number not in self._made:
            self._made[number] = self._list(number)
        return self._made[number]

    def _list(self, number: int) -> Deals | None:
        if number not in self.merges or self.flow.meets_tail.get(number, True):
            return None
        bits = self._endings[number]
        endings = [ending for ending in range(bits.bit_length()) if bits >> ending & 1]
        if not self._is_short(number, len(endings)):
            return None
        return Deals(self.flow, number, self.merges[number], endings)

    def _is_short(self, number: int, endings: int) -> bool:
        """Whether the list from a draw is sure to keep within the limits, without making it."""
        merge, cards = self.merges[number], self.flow.longest[number]
        sets, orders = comb(cards + len(set(merge)), cards), self._count_orders(number, merge)
        if not cards or (sets > MOST_SETS and orders > MOST_ORDERS):
            return False
        return min(sets, orders) * endings <= MOST_ENTRIES

    def _count_orders(self, number: int, merge: Merge) -> int:
        """The number of orders of merged kinds that lead from a node to the end of the hand."""
        if (number, merge) not in self._orders:
            after = self.flow.nodes[number].after
            onward = (self._count_orders(after[kind], merge) for kind in set(merge))
            self._orders[number, merge] = sum(onward) if after else 1
        return self._orders[number, merge]


class Deals:
    """Every way to deal from a node to the end of the hand."""

    def __init__(self, flow: Flow, start: int, merge: Merge, endings: list[int]) -> None:
        self.merge, self.endings = merge, endings
        self.steps = 0  # the steps that it took to make the list
        self.sizes = list(self._deal(flow, start))
        self.cards = len(self.sizes)  # the cards in the longest hand
        self.sets = sum(len(size.parent) for size in self.sizes)

    def _deal(self, flow: Flow, start: int) -> Iterator[_Size]:
        """Deal on with no shoe, a card at a time, counting the orders that reach each node."""
        kinds, rows = sorted(set(self.merge)), {e: row for row, e in enumerate(self.endings)}
        # A set is written as a number, with a digit for each kind's cards.
        base = flow.longest[start] + 1
        digits = [base**index for index in range(len(kinds))]
        going: dict[int, dict[int, int]] = {0: {start: 1}}  # orders, by set and then by node
        above = {0: 0}  # each set's index among those of its size
        while going:
            sets: dict[int, int] = {}
            made, ended = list[tuple[int, int, int]](), Counter[tuple[int, int]]()
            onward = defaultdict[int, dict[int, int]](dict)
            for cards, reached in going.items():
                self.steps += len(reached) * len(kinds)
                for kind, digit in zip(kinds, digits, strict=True):
                    index = sets.setdefault(more := cards + digit, len(made))
                    if index == len(made):
                        made.append((above[cards], kind, cards // digit % base))
                    for number, orders in reached.items():
                        after = flow.nodes[number].after[kind]
                        if (ending := flow.nodes[after].ending) is None:
                            onward[more][after] = onward[more].get(after, 0) + orders
                        else:
                            ended[rows[ending], index] += orders
            table = np.zeros((len(rows), len(made)), np.int64 if ended.total() < 2**63 else object)
            for where, orders in ended.items():
                table[where] = orders
            parent, kind_added, earlier = np.array(made).T
            yield _Size(parent, kind_added, earlier, table)
            going, above = onward, sets

    def chances(self, left: Array) -> Array:
        """The chance of each of `endings` as [ending, shoe], from the counts `left[kind, shoe]`."""
        return np.hstack([self._chances(some) for some in self._batches(left.astype(float))])

    def ways(self, left: Array) -> Array:
        """Each ending's exact chance times the longest hand's ordered deals, as [ending, shoe]."""
        return np.hstack([self._ways(some) for some in self._batches(left.astype(np.int64))])

    def _batches(self, left: Array) -> list[Array]:
        widest = max(len(size.parent) for size in self.sizes)
        batches = min(left.shape[1], 1 + widest * left.shape[1] // AT_ONCE)
        return np.array_split(merged(left, self.merge), batches, axis=1)

    def _chances(self, left: Array) -> Array:
        total: Array = np.zeros((len(self.endings), left.shape[1]))
        order, cards = np.ones((1, left.shape[1])), left.sum(axis=0)
        for dealt, size in enumerate(self.sizes):
            order = (order / (cards - dealt))[size.parent] * _last_card(left, size)
            total += size.orders.astype(float) @ order
        return total

    def _ways(self, left: Array) -> Array:
        total: Array = np.zeros((len(self.endings), left.shape[1]), object)
        ways, cards = np.ones((1, left.shape[1]), np.int64), left.sum(axis=0).astype(object)
        # Overflow is silent, so a shoe with the most of every kind is dealt alongside, in floats.
        fullest, most = left.max(axis=1, keepdims=True), np.ones((1, 1))
        for dealt, size in enumerate(self.sizes):
            most = (most[size.parent] * _last_card(fullest, size).clip(min=0)).clip(max=1e30)
            fits = max(most.max(), (size.orders @ most).max()) < 2**62
            ways = (ways if fits else ways.astype(object))[size.parent] * _last_card(left, size)
            total = total * (cards - dealt) + (size.orders @ ways).astype(object)
        return total


def _last_card(left: Array, size: _Size) -> Array:
    """The ways to add each set's last card, as [set, shoe].

    A figure is below 0 only where the set's parent can't be dealt.
    """
    ways: Array = left[size.kind] - size.earlier[:, None]
    return ways
