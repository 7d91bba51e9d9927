"""The dealer in floating point: her polynomials at a few nodes, with a bound on what is left out.

She stands on a middle card. Before it she draws outer cards, in runs from the low side and the high
side by turns. Each side has a polynomial that counts its runs, and nodes.py turns their values into
her chance to stand. Those polynomials are built from positive numbers alone, so nothing in them
cancels, however lopsided the shoe.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from analyzer.cards.shoe import Counts
from analyzer.games.catch_a_wave.dealer import kernels
from analyzer.games.catch_a_wave.dealer.house_way import HouseWay
from analyzer.games.catch_a_wave.dealer.nodes import gauss_rule
from analyzer.games.catch_a_wave.dealer.trees import Tree, forest_of
from analyzer.support.arrays import Array, Scratch

NEGLIGIBLE = 3e-15  # allowed three times: for long hands, for many runs, and for too few nodes

_low_room, _high_room = Scratch(), Scratch()


class Plan(NamedTuple):
    """How much of the sum over her hands to work out."""

    nodes: Array
    weights: Array
    runs: int  # hands with so many runs a side, or more, are left out


def means(
    house_way: HouseWay,
    hands: Sequence[tuple[int, int, Counts]],
    taken: Array,
    pays: Mapping[int, Array],
) -> Iterator[Array]:
    """For each (player's cards, her card, shoe): the mean pays, as [table, column].

    A column of `taken` counts the cards gone from the shoe, and every column has as many. `pays`
    has some tables for each number of the player's cards, as [table, ending]. The endings are: she
    fails; stands on 2, 3, ... as many cards as the player; stands on more.
    """
    helds, ups, shoes = zip(*hands, strict=True)
    cards = sum(shoes[0]) - int(taken[:, 0].sum())
    fullest = tuple(max(counts) for counts in zip(*shoes, strict=True))
    plan = plan_for(house_way, fullest, max(cards, 1))

    # All that matters of a rank is its count, and whether her first call wins on it. Many of her
    # up cards agree in that on one side, or on both, so each distinct side is worked out once.
    starts = [(shoe, house_way.opens(up)) for shoe, up in zip(shoes, ups, strict=True)]
    (lows, low_of), (highs, high_of) = (
        _distinct((shoe[side], wins[side]) for shoe, wins in starts)
        for side in (house_way.low, house_way.high)
    )
    pairs, pair_of = _distinct(zip(low_of, high_of, strict=True))

    forest, terms = forest_of(house_way, taken), max(max(helds) - 1, 1)
    low = _values(forest.low, lows, plan, plan.weights, _low_room)
    high = _values(forest.high, highs, plan, 1, _high_room)
    low_terms = _coefficients(forest.low, lows, terms, 1.0)
    high_terms = _coefficients(forest.high, highs, terms, 1.0)
    # Only hands no longer than the player's are told apart. One of n outer cards takes n + 1.
    deals = 1 / np.cumprod(cards - np.arange(min(terms, cards), dtype=float))
    sums = np.zeros((len(pairs), len(forest.low_leaf), terms))
    sums[:, :, 0] = -plan.weights.sum()  # the hand with no outer card is counted apart
    for (a, b), into in zip(pairs.tolist(), sums, strict=True):
        leaves = forest.low_leaf, forest.high_leaf
        kernels.pair_sums((low[a], high[b]), (low_terms[a], high_terms[b]), leaves, deals, into)

    band = house_way.middle
    gains = {held: _gains(tables, sums, max(cards, 1)) for held, tables in pays.items()}
    room = np.empty((sum(len(gains[held]) for held in helds), taken.shape[1]))
    for held, pair, (shoe, wins) in zip(helds, pair_of, starts, strict=True):
        middle = sum(shoe[band]), sum(compress(shoe[band], wins[band]))
        columns = forest.pair, forest.middle_gone, forest.winning_gone[wins[band]]
        found, room = room[: len(gains[held])], room[len(gains[held]) :]
        for (fails, for_any, for_first), out in zip(gains[held], found, strict=True):
            kernels.by_column((fails, for_any[pair], for_first), middle, columns, out)
        yield found


def _gains(tables: Array, sums: Array, cards: int) -> list[tuple[float, Array, float]]:
    """For each table: the pay if she fails, and what each middle card adds to it, by pair.

    A card adds once as the end of a hand with outer cards, and again if her first call wins on it.
    """
    found = []
    for fails, *stands in tables.tolist():
        shorter = [pay - stands[-1] for pay in stands[1:-1]]  # than "more", by outer cards
        weights = [stands[-1] - fails, *shorter]
        for_any = np.einsum("spn,n->sp", sums[:, :, : len(weights)], weights)
        found.append((fails, for_any, (stands[0] - fails) / cards))
    return found


def _values(tree: Tree, shoes: Array, plan: Plan, weights: Array | int, room: Scratch) -> Array:
    """Each shoe's side at each branch, as its values at the nodes, times their weights."""
    nodes = len(plan.nodes)
    values = room.take(len(shoes), len(tree.rank), plan.runs * nodes)
    values[:, 0, :nodes], values[:, 0, nodes:] = weights, 0
    factors = np.empty((tree.gone.max() + 1, plan.runs + 1, plan.runs * nodes))
    kernels.sides_at_nodes(tree, shoes, plan.nodes, factors, values)
    return values


def _coefficients(tree: Tree, shoes: Array, terms: int, scale: float) -> Array:
    sides = np.zeros((len(shoes), len(tree.rank), (terms + 1) // 2, terms))
    sides[:, 0, 0, 0] = 1
    kernels.first_coefficients(tree, shoes, scale, np.zeros(sides.shape[2:]), sides)
    return sides


@lru_cache(maxsize=8)  # a shoe's layers all ask the same
def _chains(low: Counts, high: Counts, length: int) -> Array:
    """At [m, n], the ways to draw n outer cards in m runs a side, over (outer cards + 1) ** n."""
    sides, scale = [], 1 / (sum(low) + sum(high) + 1)
    for counts in (low, high):
        branches = np.arange(len(counts) + 1)
        trunk, shoe = Tree(branches - 1, branches - 1, 0 * branches), [counts, [1] * len(counts)]
        sides.append(_coefficients(trunk, np.array([shoe], np.int64), length + 1, scale)[0, -1])
    return np.array([np.convolve(a, b)[: length + 1] for a, b in zip(*sides, strict=True)])


def _survival(low: Counts, high: Counts, length: int, cards: int) -> Array:
    """At [m, n], her chance to draw n outer cards in m runs a side, were her first call sure."""
    each = (sum(low) + sum(high) + 1) / (cards - np.arange(length))
    survival: Array = _chains(low, high, length) * np.cumprod(np.append(1, each))
    return survival


def _distinct(items: Iterable[Hashable]) -> tuple[Array, list[int]]:
    """The distinct items, and the index of every item among them."""
    indexes: dict[Hashable, int] = {}
    index_of = [indexes.setdefault(item, len(indexes)) for item in items]
    return np.array(list(indexes), np.int64), index_of


def plan_for(house_way: HouseWay, fullest: Counts, cards: int) -> Plan:
    """A plan that serves every shoe of `cards` cards that has no more of a rank than `fullest`.

    More cards of a rank, or a freer first call, can only add to her hands. So the hands of the
    fullest shoe, counted length by length, bound those of all the others.
    """
    standing = _most_standing(house_way, fullest, cards)
    with_so_many_runs_or_more = standing.sum(axis=1)[::-1].cumsum()
    runs = max(int((with_so_many_runs_or_more >= NEGLIGIBLE).sum()), 1)
    nodes, weights = _smallest_rule(np.minimum(standing.sum(axis=0), 1), cards)
    return Plan(nodes, weights, runs)


def _most_standing(house_way: HouseWay, fullest: Counts, cards: int) -> Array:
    """At [m, n], a bound on her chance to stand after n outer cards in m runs a side.

    The table ends at a length that she is all but sure not to reach.
    """
    low, high = fullest[house_way.low], fullest[house_way.high]
    longest = min(sum(low) + sum(high), cards - 1)
    length = min(40, longest)
    survival = _survival(low, high, length, cards)
    while length < longest and survival[:, -1].sum() >= NEGLIGIBLE:
        length = min(2 * length, longest)
        survival = _survival(low, high, length, cards)
    middle_next = sum(fullest[house_way.middle]) / (cards - np.arange(length + 1))
    standing: Array = survival * np.minimum(1, middle_next)
    return standing


def _smallest_rule(standing: Array, cards: int) -> tuple[Array, Array]:
    """Nodes and weights that miss next to nothing, if standing[n] bounds her hands of length n."""
    length = len(standing) - 1
    left = cards - np.arange(1, length + 1)
    for size in range(4, length // 2 + 1, 4):
        nodes, weights = gauss_rule(cards, size)
        # The share of the hands of length 1, 2, ... that the rule counts: all, below 2 * size.
        counted = weights @ np.cumprod(np.outer(nodes, left), axis=1) * cards
        if standing[2 * size :] @ (1 - counted[2 * size - 1 :]) < NEGLIGIBLE:
            return nodes, weights
    return gauss_rule(cards, length // 2 + 1)  # which counts every length in full
