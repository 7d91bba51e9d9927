"""Turning the forward pass's counts of orders into the chance of each ending.

A shoe with 4 aces and 4 kings deals the order AAK in 4 × 3 × 4 ways, and AKA or KAA in as many.
Those *deals* of one order depend only on the set, and build up a card at a time: a set's deals are
its parent's, times the cards of its highest kind that were then left.
"""

from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from math import perm

import numpy as np

from analyzer.engines.lattice.forward import Goal, forward
from analyzer.engines.lattice.sweep import Part, Place, Playbook, Sweep
from analyzer.engines.lattice.tails import TailValues
from analyzer.engines.player import Player
from analyzer.engines.shortcuts import by_rank, by_shortcut
from analyzer.rules.shortcut import Arrivals
from analyzer.support.arrays import Array


def exact_chances(sweep: Sweep, playbook: Playbook, ask: Player | None = None) -> list[Fraction]:
    """The exact chance of each ending under a playbook, which `ask` fills in if given."""
    flow = sweep.flow
    chances = [Fraction(0)] * len(flow.endings)
    arrivals: dict[int, list[Arrivals]] = defaultdict(list)
    for orders in forward(sweep, playbook, Goal.ENDINGS, ask):
        part, depth = sweep.parts[orders.part], orders.depth
        for by_ending, cards in ((orders.settled, depth), (orders.drawn, depth + 1)):
            if by_ending:
                deals = _total_deals(sweep, part, depth, np.array(list(by_ending.values())))
                out_of = part.out_of * perm(sum(part.counts), cards)
                for ending, total in zip(by_ending, deals, strict=True):
                    chances[ending] += Fraction(part.ways * total, out_of)
        for head, counts in orders.nodes.items():
            if len(live := np.flatnonzero(counts)):
                ways = counts[live].astype(object) * _deals(sweep, part, depth, live)
                left = by_rank(flow, sweep.left(part, depth, live))
                arrivals[head].append(Arrivals(flow.nodes[head].state, left, ways))
    for shortcut, heads in by_shortcut(flow, list(arrivals)):
        batches = [batch for head in heads for batch in arrivals[head]]
        for outcome, chance in shortcut.exact(batches, sum(sweep.stock.counts)).items():
            if chance:
                chances[flow.tail_endings[outcome]] += chance
    return chances


def float_chances(
    sweep: Sweep, playbook: Playbook, through_tails: Callable[[TailValues], Array]
) -> list[float]:
    """The chance of each ending in floats, under a playbook. `through_tails` adds the tails'."""
    chances = np.zeros(len(sweep.flow.endings))
    weights = [order_chances(sweep, part) for part in sweep.parts]
    at_tails = {}
    for orders in forward(sweep, playbook, Goal.ENDINGS, None):
        weight = weights[orders.part][orders.depth]
        cards = sweep.parts[orders.part].cards_left(orders.depth)
        for ending, counts in orders.settled.items():
            chances[ending] += (counts * weight).sum()
        for ending, counts in orders.drawn.items():
            chances[ending] += (counts * weight).sum() / cards
        for head, counts in orders.nodes.items():
            at_tails[Place(orders.part, orders.depth, head)] = (counts * weight).astype(float)
    chances += through_tails(at_tails)
    return [max(chance, 0.0) for chance in chances.tolist()]


def order_chances(sweep: Sweep, part: Part) -> list[Array]:
    """The probability of one order of each set's cards, in floats, as [depth][column]."""
    chances = [np.array([part.ways / part.out_of])]
    for depth in range(1, len(part.programs)):
        last_card = _last_card(sweep, part, depth) / part.cards_left(depth - 1)
        chances.append(chances[-1][sweep.layers[depth].parent] * last_card)
    return chances


def _last_card(sweep: Sweep, part: Part, depth: int) -> Array:
    """For each column, the ways to deal the set's highest card after the others."""
    layer = sweep.layers[depth]
    gone = layer.taken[layer.highest, np.arange(layer.width)]
    ways: Array = (np.array(part.counts)[layer.highest] - gone + 1).clip(min=0)
    return ways


def _deals(sweep: Sweep, part: Part, depth: int, columns: Array) -> Array:
    """The deals of one order of each column's cards, opening card and all."""
    fits = part.ways * max(part.counts) ** depth < 2**63
    ways = np.array([part.ways], np.int64 if fits else object)
    for size in range(1, depth + 1):
        ways = ways[sweep.layers[size].parent] * _last_card(sweep, part, size).astype(ways.dtype)
    return ways[columns].astype(object)


def _total_deals(sweep: Sweep, part: Part, depth: int, counts: Array) -> list[int]:
    """For each ending in `counts[ending, column]`, the sum of its orders times their deals.

    Each column is weighted by its last card and added to its parent, layer by layer up to the top.
    So only the last few layers, which are narrow, need long integers.
    """
    for size in range(depth, 0, -1):
        layer = sweep.layers[size]
        fits = int(counts.max()) * sum(part.counts) < 2**63
        dtype = np.int64 if fits else object
        weighted = counts.astype(dtype, copy=False) * _last_card(sweep, part, size).astype(dtype)
        # These columns are each parent's first child.
        eldest = np.flatnonzero(np.diff(layer.parent, prepend=-1))
        counts = np.zeros((len(counts), sweep.layers[size - 1].width), dtype)
        counts[:, layer.parent[eldest]] = np.add.reduceat(weighted, eldest, axis=1)
    return [int(total) for total in counts[:, 0]]
