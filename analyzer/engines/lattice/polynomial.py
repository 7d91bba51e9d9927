"""A fixed chart's EV as one polynomial in the counts of the shoe.

A chart plays the same whatever the shoe, so the orders of cards that come to each ending are the
same too. Say that just one order of an ace and a king wins 1, and one loses 1. Those cancel, and
the set AK has a coefficient of 0. The EV is the sum, over all sets, of the coefficient times the
chance of one order of the set. That is several times quicker than a backward pass.

Each set is a *low half*, its cards of the lower kinds, and a *high half*. Its orders are the
product of theirs, so only the halves' are worked out: 16,000 for the 497,000 sets of up to nine
cards. And in a layer the sets with one low half form a *run*, such as 2 3 8 to 2 3 A, whose
high halves are all those of one size, in order. So a run is summed in one straight pass.
"""

from typing import NamedTuple

import numpy as np

from analyzer.cards.kinds import Stock
from analyzer.cards.shoe import Counts
from analyzer.engines.lattice.forward import Goal, forward, prepare
from analyzer.engines.lattice.layers import Layer, shared_layers
from analyzer.engines.lattice.sweep import Sweep
from analyzer.engines.player import Player
from analyzer.rules.flow import LONGEST_HAND, START, Flow
from analyzer.rules.rulebook import Pays
from analyzer.support.arrays import Array
from analyzer.support.checks import TooLargeError
from analyzer.support.jit import jit_sums


class Halves(NamedTuple):
    """The sets that are all low or all high, layer after layer."""

    parent: Array
    kind: Array  # of the last card
    before: Array  # the cards of that kind that come before it


class Runs(NamedTuple):
    """Every layer's sets, end to end, and cut into runs."""

    length: Array
    depth: Array
    low: Array  # the half that its sets share
    high: Array  # the other half of its first set


class Polynomial(NamedTuple):
    """A fixed chart's EV under each of some tables of pays, as a polynomial in a shoe's counts."""

    halves: Halves
    runs: Runs
    coefficients: Array  # [pays, set]

    def values(self, counts: Counts) -> list[float]:
        """The chart's EV on one shoe, under each table of pays."""
        # Each card is divided by the size of the shoe, so that nothing overflows.
        size, deepest = sum(counts), int(self.runs.depth[-1])
        scales = np.cumprod([1.0, *(size / (size - gone) for gone in range(deepest))])
        cards, orders = np.array(counts, float), np.empty(len(self.halves.parent))
        return [
            _value(self.halves, self.runs, each, cards, 1 / size, scales, orders)
            for each in self.coefficients
        ]


def polynomial_of(flow: Flow, player: Player, tables: list[Pays]) -> Polynomial | None:
    """The polynomial of a player's EV under each table of pays, if one can be made.

    It is None for a game with a tail or several parts, a large game, or a play that isn't fixed.
    """
    layers = shared_layers(len(flow.kinds), flow.longest[START])
    if (
        len(layers) < 2
        or flow.heads
        or any(player.fixed_play(node) is None for node in flow.choices)
    ):
        return None
    try:
        sweep = Sweep(flow, Stock((LONGEST_HAND,) * len(flow.kinds)))
    except TooLargeError:
        return None
    if sweep.parts[0].opening is not None:
        return None
    pays = np.array(tables, float)
    sums = [np.zeros((len(tables), layer.width)) for layer in layers]
    for orders in forward(sweep, prepare(sweep, player)[0], Goal.LAST_CARDS):
        for ending, counts in orders.settled.items():
            sums[orders.depth] += np.outer(pays[:, ending], counts)
        for (ending, kind), counts in orders.by_last_card.items():
            into = layers[orders.depth + 1].into[kind]
            sums[orders.depth + 1][:, into] += np.outer(pays[:, ending], counts)
    return Polynomial(*_halved(layers), np.hstack(sums))


def _halved(layers: list[Layer]) -> tuple[Halves, Runs]:
    """Split every set of some layers into its low half and its high half, and find the runs."""
    split = len(layers[0].taken) // 2  # This is the first of the high kinds.
    # Both lists start with the empty set.
    halves, runs = [np.zeros((3, 1), int)], [np.array([[1], [0], [0], [0]])]
    half = low = first_highs = np.zeros(1, int)
    for depth, layer in enumerate(layers[1:], 1):
        lows = layer.taken[:split].sum(axis=0)
        own = np.flatnonzero((lows == 0) | (lows == depth))
        kind = layer.highest[own]
        halves.append(np.array([half[layer.parent[own]], kind, layer.taken[kind, own] - 1]))
        # For each column, `half` numbers its set if that is a half, and `low` its low half.
        half, so_far = np.zeros(layer.width, int), int(half.max()) + 1
        half[own] = so_far + np.arange(len(own))
        low = np.where(lows == depth, half, low[layer.parent])
        first_highs = np.append(first_highs, half[lows.argmin()])
        firsts = np.flatnonzero(np.diff(low, prepend=-1))
        lengths, depths = np.diff(firsts, append=layer.width), np.full(len(firsts), depth)
        runs.append(np.array([lengths, depths, low[firsts], first_highs[depth - lows[firsts]]]))
    return Halves(*np.hstack(halves).astype(np.uint32)), Runs(*np.hstack(runs).astype(np.uint32))


@jit_sums
def _value(
    halves: Halves,
    runs: Runs,
    coefficients: Array,
    counts: Array,
    one_card: float,
    scales: Array,
    orders: Array,
) -> float:
    """Sum one polynomial over a shoe. `orders` is room for the ways to deal each half."""
    orders[0], value = 1.0, 0.0
    for i in range(1, len(orders)):
        left = max(counts[halves.kind[i]] - halves.before[i], 0.0)
        orders[i] = orders[halves.parent[i]] * left * one_card
    start = np.uint64(0)
    for run in range(len(runs.depth)):
        high, total = runs.high[run], 0.0
        for i in range(np.uint64(runs.length[run])):
            total += coefficients[start + i] * orders[high + i]
        value += total * orders[runs.low[run]] * scales[runs.depth[run]]
        start += runs.length[run]
    return value
