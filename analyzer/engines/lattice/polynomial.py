"""A fixed chart's EV as one polynomial in the counts of the shoe.

A chart plays the same whatever the shoe, so the orders of cards that come to each ending are the
same too. Say that just one order of an ace and a king wins 1, and one loses 1. Those cancel, and
the set AK has a coefficient of 0. The EV is the sum, over all sets, of the coefficient times the
chance of one order of the set. That is several times quicker than a backward pass.
"""

from typing import NamedTuple

import numpy as np

from analyzer.cards.kinds import Stock
from analyzer.cards.shoe import Counts
from analyzer.engines.lattice.forward import Goal, forward, prepare
from analyzer.engines.lattice.layers import shared_layers
from analyzer.engines.lattice.sweep import Sweep
from analyzer.engines.player import Player
from analyzer.rules.flow import LONGEST_HAND, START, Flow
from analyzer.rules.rulebook import Pays
from analyzer.support.arrays import Array
from analyzer.support.checks import TooLargeError
from analyzer.support.jit import jit_sums


class Polynomial(NamedTuple):
    """Every layer's sets, end to end."""

    starts: Array  # [depth]: where that layer's begin
    parent: Array
    last_card: Array  # its kind times the deepest layer, plus the cards of that kind before it
    coefficients: Array  # [pays, set]

    def values(self, counts: Counts) -> list[float]:
        """The EV of each of its pays."""
        depth = len(self.starts) - 2
        cards = np.maximum(np.array(counts, float)[:, None] - np.arange(depth), 0).ravel()
        orders, total = np.empty(self.starts[-2]), float(sum(counts))
        return [
            _value(self.starts, self.parent, self.last_card, each, cards, total, orders)
            for each in self.coefficients
        ]


def polynomial_of(flow: Flow, player: Player, tables: list[Pays]) -> Polynomial | None:
    """None for a game with a tail or several parts, a large one, or a play that isn't fixed."""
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
    starts = np.cumsum([0, *(layer.width for layer in layers)])
    parents = [layer.parent + starts[max(depth - 1, 0)] for depth, layer in enumerate(layers)]
    last_cards = [
        layer.highest.astype(int) * (len(layers) - 1)
        + layer.taken[layer.highest, np.arange(layer.width)].clip(min=1)
        - 1
        for layer in layers
    ]
    parent, last_card = np.concatenate(parents), np.concatenate(last_cards)
    return Polynomial(
        starts, parent.astype(np.uint32), last_card.astype(np.uint16), np.hstack(sums)
    )


@jit_sums
def _value(
    starts: Array,
    parent: Array,
    last_card: Array,
    coefficients: Array,
    cards: Array,
    left: float,
    orders: Array,
) -> float:
    """`orders` is room for the chance of one order of each set. The last layer's isn't kept."""
    value: float = coefficients[0]
    orders[0], deepest = 1.0, len(starts) - 2
    for depth in range(1, deepest + 1):
        one_card, total = 1 / (left - depth + 1), 0.0
        for i in range(np.uint64(starts[depth]), np.uint64(starts[depth + 1])):
            chance = orders[parent[i]] * cards[last_card[i]] * one_card
            total += coefficients[i] * chance
            if depth < deepest:
                orders[i] = chance
        value += total
    return value
