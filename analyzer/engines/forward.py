"""The forward pass: how many ways lead to each position, and so to each outcome.

Every order of the same cards is equally likely. So the pass counts only orders of ranks, which are
small integers, and the shoe's large weights come in once, at the end.
"""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from math import factorial, perm
from typing import Literal

import numpy as np

from analyzer.engines.program import Paid, Pick, Tail, Term
from analyzer.engines.strategy import Strategy, prepare
from analyzer.engines.sweep import Branch, Choices, Sweep
from analyzer.rules.shortcut import Arrivals, Shortcut
from analyzer.support.arrays import Array

Goal = Literal["outcomes", "choices", "every play"]
"""Count the ways to each outcome, to each choice, or to each choice were every play made."""


@dataclass
class Orders:
    """Counts of orders, by column, in one layer of one part."""

    part: int
    depth: int
    ends: dict[tuple[int, int], Array] = field(default_factory=dict)  # by (outcome, cards more)
    nodes: dict[int, Array] = field(default_factory=dict)  # tails, and choices if asked for


def forward(
    sweep: Sweep, choices: Choices, ask: Strategy | None = None, goal: Goal = "outcomes"
) -> Iterator[Orders]:
    """Follow `choices`, first filling them in from `ask`, if given, wherever a hand arrives."""
    for index, part in enumerate(sweep.parts):
        above = np.ones((1, 1), np.int32)
        for depth in range(len(part.programs)):
            orders = Orders(index, depth)
            above = _layer(sweep, orders, above, choices[index][depth], ask, goal)
            yield orders


def _layer(
    sweep: Sweep, found: Orders, above: Array, table: Array, ask: Strategy | None, goal: Goal
) -> Array:
    """Run the layer's program in reverse, passing each row's count to the rows that made it."""
    part, depth = sweep.parts[found.part], found.depth
    program, layer = part.programs[depth], sweep.layers[depth]
    ranks = sum(map(bool, part.counts))
    bound = min(factorial(depth), ranks**depth) * max(sum(part.counts), 1)
    dtype = np.int32 if bound < 2**31 else np.int64 if bound < 2**63 else object
    if goal == "every play":
        dtype = np.float64  # one order is counted once for every way to play it
    slots = len(part.programs[depth + 1].slots) if depth + 1 < len(part.programs) else 0
    below = np.zeros((slots, layer.width), dtype)
    found.ends = defaultdict(lambda: np.zeros(layer.width, dtype))
    found.nodes = defaultdict(lambda: np.zeros(layer.width, dtype))

    for columns, sources in sweep.chunks(depth):
        left = sweep.left(part, depth, columns).astype(dtype)
        rows: dict[int, Array] = {}
        for slot, (rank, number) in enumerate(program.slots):
            arriving = above[slot, sources[rank]]
            live = np.flatnonzero(arriving)
            if len(live):
                row = np.zeros(left.shape[1], dtype)
                row[layer.into[rank, sources[rank]][live] - columns.start] = arriving[live]
                _add(rows, number, row)
        for number in range(len(program.ops) - 1, -1, -1):
            if number not in rows:
                continue
            row = rows.pop(number)
            match op := program.ops[number]:
                case Term(rank, settles, target, onto):
                    for other in onto:
                        _add(rows, other, row)
                    if not settles:
                        below[target, columns] += row * (left[rank] > 0)
                    elif goal == "outcomes":
                        found.ends[target, 1][columns] += row * left[rank]
                case Pick(node, options):
                    if goal != "outcomes":
                        found.nodes[node][columns] = row
                    if ask is not None and row.any():
                        live = np.flatnonzero(row) + columns.start
                        cards = sweep.seen(part, depth, live), sweep.left(part, depth, live)
                        table[op.number, live] = ask._plays(sweep.flow, node, *cards)
                    for play, other in enumerate(options):
                        made = goal == "every play" or table[op.number, columns] == play
                        _add(rows, other, row * made)
                case Tail(node):
                    found.nodes[node][columns] = row
                case Paid(outcome):
                    found.ends[outcome, 0][columns] = row
    return below


def tabulate(strategy: Strategy, sweep: Sweep) -> Choices:
    """A strategy's plays wherever it leads."""
    choices, ask = prepare(strategy, sweep)
    if ask is not None:
        deque(forward(sweep, choices, ask, "choices"), maxlen=0)
    return choices


def _add(rows: dict[int, Array], number: int, row: Array) -> None:
    rows[number] = rows[number] + row if number in rows else row


def exact_chances(sweep: Sweep, choices: Choices, ask: Strategy | None = None) -> list[Fraction]:
    """Each outcome's probability."""
    flow = sweep.flow
    chances = [Fraction(0)] * len(flow.outcomes)
    arrivals: dict[Shortcut, list[Arrivals]] = defaultdict(list)
    for orders in forward(sweep, choices, ask):
        part, depth = sweep.parts[orders.part], orders.depth
        if orders.ends:
            totals = _deals(sweep, part, depth, np.array(list(orders.ends.values())))
            for (outcome, more), total in zip(orders.ends, totals, strict=True):
                out_of = part.out_of * perm(sum(part.counts), depth + more)
                chances[outcome] += Fraction(part.ways * total, out_of)
        for number, row in orders.nodes.items():
            node, live = flow.nodes[number], np.flatnonzero(row)
            if node.shortcut and len(live):
                ways = row[live].astype(object) * _ways(sweep, part, depth, live)
                left = sweep.left(part, depth, live)
                arrivals[node.shortcut].append(Arrivals(node.state, left, ways))
    for shortcut, batches in arrivals.items():
        for name, chance in shortcut.exact(batches, sum(sweep.counts)).items():
            if chance:
                chances[flow.outcomes.index(name)] += chance
    return chances


def _last_card(sweep: Sweep, part: Branch, depth: int) -> Array:
    """For each column, the ways to deal its highest card after the others."""
    layer = sweep.layers[depth]
    gone = layer.taken[layer.highest, np.arange(layer.width)]
    ways: Array = (np.array(part.counts)[layer.highest] - gone + 1).clip(min=0)
    return ways


def _deals(sweep: Sweep, part: Branch, depth: int, rows: Array) -> list[int]:
    """Each row's sum, a column counting once for every deal of one order of its cards.

    The sum climbs the lattice a card at a time, so only its last, short steps need big integers.
    """
    for size in range(depth, 0, -1):
        layer = sweep.layers[size]
        fits = int(rows.max()) * sum(part.counts) < 2**63
        dtype = np.int64 if fits else object
        weighted = rows.astype(dtype, copy=False) * _last_card(sweep, part, size).astype(dtype)
        firsts = np.flatnonzero(np.diff(layer.parent, prepend=-1))
        rows = np.zeros((len(rows), sweep.layers[size - 1].width), dtype)
        rows[:, layer.parent[firsts]] = np.add.reduceat(weighted, firsts, axis=1)
    return [int(total) for total in rows[:, 0]]


def _ways(sweep: Sweep, part: Branch, depth: int, columns: Array) -> Array:
    """The deals of one order of each column's cards, opening card and all."""
    fits = part.ways * max(part.counts) ** depth < 2**63
    ways = np.array([part.ways], np.int64 if fits else object)
    for size in range(1, depth + 1):
        ways = ways[sweep.layers[size].parent] * _last_card(sweep, part, size).astype(ways.dtype)
    return ways[columns].astype(object)


def order_chances(sweep: Sweep, part: Branch) -> list[Array]:
    """[layer][column]: the probability of one order of the column's cards, in floats."""
    chances = [np.array([part.ways / part.out_of])]
    for depth in range(1, len(part.programs)):
        share = _last_card(sweep, part, depth) / (sum(part.counts) - depth + 1)
        chances.append(chances[-1][sweep.layers[depth].parent] * share)
    return chances


def float_chances(sweep: Sweep, choices: Choices, ask: Strategy | None = None) -> list[float]:
    """Each outcome's probability, in floats."""
    chances = np.zeros(len(sweep.flow.outcomes))
    weights = [order_chances(sweep, part) for part in sweep.parts]
    reach = {}
    for orders in forward(sweep, choices, ask):
        index, depth = orders.part, orders.depth
        weight, cards = weights[index][depth], sum(sweep.parts[index].counts) - depth
        for (outcome, more), row in orders.ends.items():
            chances[outcome] += (row * weight).sum() / cards**more
        for node, row in orders.nodes.items():
            reach[index, depth, node] = (row * weight).astype(float)
    for depth in range(len(sweep.layers)):
        for place, outcomes, rows in sweep.tails(depth):
            if place in reach:
                np.add.at(chances, outcomes, (rows * reach[place]).sum(axis=1))
    return [max(chance, 0.0) for chance in chances.tolist()]
