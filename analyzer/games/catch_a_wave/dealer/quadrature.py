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
from analyzer.games.catch_a_wave.dealer.trees import Leaves, Tree, forest_of
from analyzer.rules.shortcut import Tails
from analyzer.support.arrays import Array, Scratch, numbered

# This error is allowed three times: for long hands, for many runs, and for too few nodes.
NEGLIGIBLE = 3e-15

_factors, _low_room, _high_room = Scratch(), Scratch(), Scratch()


class SumPlan(NamedTuple):
    """How much of the sum over the dealer's hands to work out."""

    nodes: Array
    weights: Array  # [layer, node]
    runs: int  # Hands with so many runs a side, or more, are left out.


class Starts(NamedTuple):
    """The dealer's up cards and shoes, as the kernels take them."""

    fullest: Counts
    lows: Array  # the distinct low sides: each rank's count, over whether it is open
    highs: Array
    sides: Array  # the distinct shoes, each as one of `lows` and one of `highs`
    hands: Array  # each one's row of `sides`, up card from 0, middle cards, and winning ones
    ranks: Array  # the distinct outer ranks, as cards go: each one's count, and whether it is open
    low_rows: Array  # [side, rank, cards gone]: its row of `ranks`
    high_rows: Array


def means(
    house_way: HouseWay, layers: Sequence[Tails], pays: Mapping[int, Array]
) -> Iterator[Array]:
    """The mean pays as [table, column], for each start of one layer after another.

    `pays` has some tables for each number of the player's cards, as [table, ending]. The endings
    are: she fails; stands on 2, 3, ... cards; stands on more.

    The layers have many of the same sides, so those are worked out once, at nodes that serve all.
    """
    hands = [(state.card, shoe) for layer in layers for state, shoe in layer.starts]
    ups, shoes = zip(*dict.fromkeys(hands), strict=True)
    gone = [sum(layer.taken[:, 0].tolist()) for layer in layers]
    starts, sizes = _starts(house_way, ups, shoes, max(gone)), [sum(shoes[0]) - n for n in gone]
    plan = plan_for(house_way, starts.fullest, [max(cards, 1) for cards in sizes])
    forest = forest_of(house_way, (layer.taken for layer in layers))
    helds = [[state.held for state, _ in layer.starts] for layer in layers]
    lengths = [_short_lengths(house_way, [pays[held] for held in set(each)]) for each in helds]

    factors = _factors.take(len(starts.ranks), plan.runs, plan.runs * len(plan.nodes))
    kernels.rank_factors(starts.ranks, plan.nodes, factors)
    values = (
        _values(forest.low, starts.low_rows, factors, _low_room),
        _values(forest.high, starts.high_rows, factors, _high_room),
    )
    terms = (
        _coefficients(forest.low, starts.lows, max(map(len, lengths)), 1.0),
        _coefficients(forest.high, starts.highs, max(map(len, lengths)), 1.0),
    )

    found: list[Array] = []
    rows, weights = starts.hands[numbered(hands)], np.tile(plan.weights, plan.runs)
    for n, (leaves, cards) in enumerate(zip(forest.layers, sizes, strict=True)):
        deals = np.array([1 / perm(cards, length) for length in lengths[n] if length <= cards])
        sums = np.zeros((len(starts.sides), len(lengths[n]), len(leaves.low)))
        sums[:, 0] = -plan.weights[n].sum()  # The hand with no outer card is counted apart.
        kernels.pair_sums(values, terms, starts.sides, leaves[:2], weights[n], deals, sums)
        own, by_held = rows[len(found) : len(found) + len(helds[n])], {}
        for held in set(helds[n]):
            these = own[np.equal(helds[n], held)]
            by_held[held] = iter(_by_column(house_way, these, pays[held], sums, cards, leaves))
        found += [next(by_held[held]) for held in helds[n]]
    return iter(found)


def _short_lengths(house_way: HouseWay, pays: list[Array]) -> list[int]:
    """The cards that the dealer draws, in each of the short hands that some pays tell apart."""
    if limit := house_way.most_cards:  # Every hand is short, and one more ends on an outer card.
        return [*range(1, limit), limit - 1]
    return [n + 1 for n in range(max(1, *(tables.shape[1] - 2 for tables in pays)))]


def _by_column(
    house_way: HouseWay, hands: Array, tables: Array, sums: Array, cards: int, leaves: Leaves
) -> Array:
    """Some hands' mean pays as [hand, table, column], from their layer's `sums`."""
    if limit := house_way.most_cards:  # No hand is longer, so that ending gets the pay of failing.
        tables = tables[:, [*np.minimum(range(limit), tables.shape[1] - 1), 0]]
    room, out = np.empty(sums.shape[2]), np.empty((len(hands), len(tables), len(leaves.pair)))
    kernels.by_column(hands, tables, sums, max(cards, 1), leaves[2:], room, out)
    if limit:
        at_limit = sums[hands[:, 0], -1][:, None, leaves.pair]
        out += (tables[:, -2] - tables[:, 0])[:, None] * at_limit
    return out


def _starts(
    house_way: HouseWay, ups: tuple[int, ...], shoes: tuple[Counts, ...], most_gone: int
) -> Starts:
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
    ranks = _ranks(lows, highs, most_gone)
    return Starts(fullest, lows, highs, sides, np.array(hands, np.int64), *ranks)


def _ranks(lows: Array, highs: Array, most_gone: int) -> tuple[Array, Array, Array]:
    """The last three fields of `Starts`. Ranks that come to the same count share their factors."""
    sides = [side.transpose(0, 2, 1) for side in (lows, highs)]
    whole, which = _distinct(tuple(rank) for side in sides for rank in side.reshape(-1, 2).tolist())
    found: dict[tuple[int, int], int] = {}
    rows, listed = [], whole.tolist()
    for gone in range(most_gone + 1):
        rows.append([found.setdefault((max(n - gone, 0), wins), len(found)) for n, wins in listed])
    each, split = np.array(rows, np.int64).T[which], lows.size // 2
    low_rows = each[:split].reshape(*sides[0].shape[:2], most_gone + 1)
    high_rows = each[split:].reshape(*sides[1].shape[:2], most_gone + 1)
    ranks = np.array(list(found), np.int64).reshape(-1, 2)
    return ranks, np.ascontiguousarray(low_rows), np.ascontiguousarray(high_rows)


def _values(tree: Tree, rows: Array, factors: Array, room: Scratch) -> Array:
    """Each shoe's side at each branch, as its values at the nodes."""
    _, runs, size = factors.shape
    values = room.take(len(rows), len(tree.rank), size)
    values[:, 0, : size // runs], values[:, 0, size // runs :] = 1, 0
    kernels.sides_at_nodes(tree, rows, factors, values)
    return values


def _coefficients(tree: Tree, shoes: Array, terms: int, scale: float) -> Array:
    """Each shoe's side at each branch, as its first coefficients, times `scale` for each card."""
    sides = np.zeros((len(shoes), (terms + 1) // 2, terms, len(tree.rank)))
    kernels.first_coefficients(tree, shoes, scale, np.zeros(sides.shape[1:3]), sides)
    return sides


def _chains(low: Counts, high: Counts, length: int) -> Array:
    """At [m, n], the ways to draw n outer cards in m or more runs a side, over a scale ** n.

    The scale is one more than the number of outer cards. The dealer's first call is taken as sure.
    """
    sides, scale = [], 1 / (sum(low) + sum(high) + 1)
    for counts in (low, high):
        branches = np.arange(len(counts) + 1)
        trunk, shoe = Tree(branches - 1, branches - 1, 0 * branches), [counts, [1] * len(counts)]
        terms = _coefficients(trunk, np.array([shoe], np.int64), length + 1, scale)
        sides.append(terms[0, :, :, -1].copy())
    chains = np.zeros_like(sides[0])
    kernels.chains_of_runs(sides[0], sides[1], chains)
    return chains


def _distinct(items: Iterable[Hashable]) -> tuple[Array, list[int]]:
    """The distinct items, and the index of every item among them."""
    listed = list(items)
    return np.array(list(dict.fromkeys(listed)), np.int64), numbered(listed)


def plan_for(house_way: HouseWay, fullest: Counts, sizes: list[int]) -> SumPlan:
    """A plan that serves every shoe of these sizes that has no more of a rank than `fullest`.

    More cards of a rank, or a freer first call, can only add to her hands. So the hands of the
    fullest shoe, counted length by length, bound those of all the others.
    """
    low, high = fullest[house_way.low], fullest[house_way.high]
    outer, cards = sum(low) + sum(high), max(sizes)
    longest, length = min(outer, cards - 1), 40
    while True:  # This finds a length that she is all but sure not to reach.
        length = min(length, longest)
        chains, left = _chains(low, high, length), np.add.outer(sizes, 1.0 - np.arange(length + 2))
        left[left < 1] = np.inf  # A hand that would run out of cards has no chance.
        each = (outer + 1) / left[:, :-1]
        each[:, 0] = 1
        deals = each.cumprod(axis=1)  # These turn the chains of each length into chances.
        if length == longest or chains[0, -1] * deals[:, -1].max() < NEGLIGIBLE:
            break
        length *= 2
    deals *= np.minimum(sum(fullest[house_way.middle]) / left[:, 1:], 1)  # She then stands.
    runs = max(int(np.count_nonzero((chains @ deals.T).max(axis=1) >= NEGLIGIBLE)), 1)

    # To the largest shoe's rule, a hand from a shoe with d cards fewer is d cards longer.
    fewer = [cards - size for size in sizes]
    standing = np.zeros((len(sizes), length + max(fewer) + 1))
    for row, d, chances in zip(standing, fewer, np.minimum(chains[0] * deals, 1), strict=True):
        row[d : d + length + 1] = chances
    nodes, weights = _smallest_rule(standing[:, :cards], cards)
    shifts = np.outer(cards + 1 - np.arange(max(fewer) + 1), nodes)
    shifts[0] = weights
    return SumPlan(nodes, shifts.cumprod(axis=0)[fewer], runs)


def _smallest_rule(standing: Array, cards: int) -> tuple[Array, Array]:
    """Nodes and weights that miss next to nothing, if each row bounds her hands by their length."""
    length = standing.shape[1] - 1
    for size in range(4, length // 2 + 1, 4):
        if standing.dot(_missed(cards, size, length)).max() < NEGLIGIBLE:
            return gauss_rule(cards, size)
    return gauss_rule(cards, length // 2 + 1)  # This rule counts every length in full.


@lru_cache(maxsize=4096)
def _missed(cards: int, size: int, length: int) -> Array:
    """The share of the hands of each length that a rule leaves out: none, below 2 * size."""
    nodes, weights = gauss_rule(cards, size)
    counted = weights @ np.cumprod(np.outer(nodes, cards - np.arange(1, length + 1)), axis=1)
    return np.append(np.zeros(2 * size), 1 - counted[2 * size - 1 :] * cards)
