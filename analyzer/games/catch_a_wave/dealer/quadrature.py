"""The dealer in floating point: her polynomials at a few nodes, with a bound on what is left out.

She stands on a middle card. Before it she draws outer cards, in runs from the low side and the high
side by turns. Each side has a polynomial that counts its runs, and nodes.py turns their values into
her chance to stand. Those polynomials are built from positive numbers alone, so nothing in them
cancels, however lopsided the shoe.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import compress
from math import perm
from typing import NamedTuple

import numpy as np

from analyzer.cards.shoe import Counts
from analyzer.games.catch_a_wave.dealer import kernels
from analyzer.games.catch_a_wave.dealer.house_way import HouseWay
from analyzer.games.catch_a_wave.dealer.nodes import gauss_rule
from analyzer.games.catch_a_wave.dealer.trees import Tree, forest_of
from analyzer.support.arrays import Array, Scratch, numbered

# This error is allowed three times: for long hands, for many runs, and for too few nodes.
NEGLIGIBLE = 3e-15
# All of a shoe's layers ask for the same answers. So many are kept, which is enough for a shoe on
# each thread.
KEPT = 64

_low_room, _high_room = Scratch(), Scratch()


class SumPlan(NamedTuple):
    """How much of the sum over the dealer's hands to work out."""

    nodes: Array
    weights: Array
    runs: int  # Hands with so many runs a side, or more, are left out.


class Starts(NamedTuple):
    """The dealer's up cards and shoes, as the kernels take them."""

    fullest: Counts
    lows: Array  # the distinct low sides: each rank's count, over whether it is open
    highs: Array
    sides: Array  # the distinct shoes, each as one of `lows` and one of `highs`
    hands: Array  # each one's row of `sides`, up card from 0, middle cards, and winning ones


def means(
    house_way: HouseWay,
    hands: Sequence[tuple[int, int, Counts]],
    taken: Array,
    pays: Mapping[int, Array],
) -> Iterator[Array]:
    """The mean pays as [table, column], for each hand of (player's cards, up card, shoe).

    A column of `taken` counts the cards gone from the shoe, and every column has as many. `pays`
    has some tables for each number of the player's cards, as [table, ending]. The endings are: she
    fails; stands on 2, 3, ... cards; stands on more.
    """
    helds, ups, shoes = zip(*hands, strict=True)
    cards = sum(shoes[0]) - int(taken[:, 0].sum())
    starts = _starts(house_way, ups, shoes)
    plan = plan_for(house_way, starts.fullest, max(cards, 1))
    forest, limit = forest_of(house_way, taken), house_way.most_cards
    # Only her short hands are told apart. One of n outer cards takes n + 1.
    lengths = [n + 1 for n in range(max(1, *(t.shape[1] - 2 for t in pays.values())))]
    if limit:  # Every hand is short, and one more ends on an outer card. None is longer.
        lengths = [*range(1, limit), limit - 1]
        pays = {
            held: tables[:, [*np.minimum(range(limit), tables.shape[1] - 1), 0]]
            for held, tables in pays.items()
        }
    deals, terms = np.array([1 / perm(cards, n) for n in lengths if n <= cards]), len(lengths)
    sums = np.zeros((len(starts.sides), terms, len(forest.low_leaf)))
    sums[:, 0] = -plan.weights.sum()  # The hand with no outer card is counted apart.
    low_terms = _coefficients(forest.low, starts.lows, terms, 1.0)
    high_terms = _coefficients(forest.high, starts.highs, terms, 1.0)
    low = _values(forest.low, starts.lows, plan, plan.weights, _low_room)
    high = _values(forest.high, starts.highs, plan, 1, _high_room)
    leaves = forest.low_leaf, forest.high_leaf
    kernels.pair_sums((low, high), (low_terms, high_terms), starts.sides, leaves, deals, sums)

    found, columns = {}, (forest.pair, forest.middle_gone, forest.winning_gone)
    for held, tables in pays.items():
        own = starts.hands[np.equal(helds, held)]
        room, out = np.empty(sums.shape[2]), np.empty((len(own), len(tables), taken.shape[1]))
        kernels.by_column(own, tables, sums, max(cards, 1), columns, room, out)
        if limit:
            at_limit = sums[own[:, 0], -1][:, None, forest.pair]
            out += (tables[:, -2] - tables[:, 0])[:, None] * at_limit
        found[held] = iter(out)
    return (next(found[held]) for held in helds)


@lru_cache(maxsize=KEPT)
def _starts(house_way: HouseWay, ups: tuple[int, ...], shoes: tuple[Counts, ...]) -> Starts:
    """Some up cards and their shoes, with each different side listed once.

    All that matters of a rank is its count, and whether the dealer's first call wins on it. Many up
    cards agree in that on one side, or on both.
    """
    starts, band = list(zip(shoes, map(house_way.opens, ups), strict=True)), house_way.middle
    (lows, low_of), (highs, high_of) = (
        _distinct((shoe[side], wins[side]) for shoe, wins in starts)
        for side in (house_way.low, house_way.high)
    )
    sides, rows = _distinct(zip(low_of, high_of, strict=True))
    hands = [
        (row, up - 2, sum(shoe[band]), sum(compress(shoe[band], wins[band])))
        for row, up, (shoe, wins) in zip(rows, ups, starts, strict=True)
    ]
    fullest = tuple(map(max, zip(*shoes, strict=True)))
    return Starts(fullest, lows, highs, sides, np.array(hands, np.int64))


def _values(tree: Tree, shoes: Array, plan: SumPlan, weights: Array | int, room: Scratch) -> Array:
    """Each shoe's side at each branch, as its values at the nodes, times their weights."""
    nodes = len(plan.nodes)
    values = room.take(len(shoes), len(tree.rank), plan.runs * nodes)
    values[:, 0, :nodes], values[:, 0, nodes:] = weights, 0
    factors = np.empty((tree.gone.max() + 1, plan.runs + 1, plan.runs * nodes))
    kernels.sides_at_nodes(tree, shoes, plan.nodes, factors, values)
    return values


def _coefficients(tree: Tree, shoes: Array, terms: int, scale: float) -> Array:
    """Each shoe's side at each branch, as its first coefficients, times `scale` for each card."""
    sides = np.zeros((len(shoes), len(tree.rank), (terms + 1) // 2, terms))
    sides[:, 0, 0, 0] = 1
    kernels.first_coefficients(tree, shoes, scale, np.zeros(sides.shape[2:]), sides)
    return sides


@lru_cache(maxsize=KEPT)
def _chains(low: Counts, high: Counts, length: int) -> Array:
    """At [m, n], the ways to draw n outer cards in m runs a side, over (outer cards + 1) ** n."""
    sides, scale = [], 1 / (sum(low) + sum(high) + 1)
    for counts in (low, high):
        branches = np.arange(len(counts) + 1)
        trunk, shoe = Tree(branches - 1, branches - 1, 0 * branches), [counts, [1] * len(counts)]
        sides.append(_coefficients(trunk, np.array([shoe], np.int64), length + 1, scale)[0, -1])
    return np.array([np.convolve(a, b)[: length + 1] for a, b in zip(*sides, strict=True)])


def _survival(low: Counts, high: Counts, length: int, cards: int) -> Array:
    """At [m, n], the dealer's chance to draw n outer cards in m runs a side.

    Her first call is taken to be sure.
    """
    each = (sum(low) + sum(high) + 1) / (cards - np.arange(length))
    survival: Array = _chains(low, high, length) * np.cumprod(np.append(1, each))
    return survival


def _distinct(items: Iterable[Hashable]) -> tuple[Array, list[int]]:
    """The distinct items, and the index of every item among them."""
    listed = list(items)
    return np.array(list(dict.fromkeys(listed)), np.int64), numbered(listed)


def plan_for(house_way: HouseWay, fullest: Counts, cards: int) -> SumPlan:
    """A plan that serves every shoe of `cards` cards that has no more of a rank than `fullest`.

    More cards of a rank, or a freer first call, can only add to her hands. So the hands of the
    fullest shoe, counted length by length, bound those of all the others.
    """
    standing = _most_standing(house_way, fullest, cards)
    with_so_many_runs_or_more = standing.sum(axis=1)[::-1].cumsum()
    runs = max(int((with_so_many_runs_or_more >= NEGLIGIBLE).sum()), 1)
    nodes, weights = _smallest_rule(np.minimum(standing.sum(axis=0), 1), cards)
    return SumPlan(nodes, weights, runs)


def _most_standing(house_way: HouseWay, fullest: Counts, cards: int) -> Array:
    """At [m, n], a bound on the dealer's chance to stand after n outer cards in m runs a side.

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
    for size in range(4, length // 2 + 1, 4):
        if standing @ _missed(cards, size, length) < NEGLIGIBLE:
            return gauss_rule(cards, size)
    return gauss_rule(cards, length // 2 + 1)  # This rule counts every length in full.


@lru_cache(maxsize=4096)
def _missed(cards: int, size: int, length: int) -> Array:
    """The share of the hands of each length that a rule leaves out: none, below 2 * size."""
    nodes, weights = gauss_rule(cards, size)
    counted = weights @ np.cumprod(np.outer(nodes, cards - np.arange(1, length + 1)), axis=1)
    return np.append(np.zeros(2 * size), 1 - counted[2 * size - 1 :] * cards)
