"""The ways in which some layers' columns differ on the dealer's two sides.

A side's polynomial is a product over its ranks. So columns that have taken the same 2s and 3s share
the product that far, and a side's columns form a tree, with a level for each rank. With the columns
(0, 1), (0, 2) and (1, 1), the root has two branches, and the first of those has two leaves.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from analyzer.cards.ranks import RANKS
from analyzer.games.catch_a_wave.dealer.house_way import HouseWay
from analyzer.support.arrays import Array


class Tree(NamedTuple):
    """One side's columns as a tree. Each branch has its parent, its rank, and the cards gone."""

    parent: Array
    rank: Array
    gone: Array


class Leaves(NamedTuple):
    """One layer's columns, each as its pair of leaves and its middle cards gone."""

    low: Array  # [pair]: the distinct pairs of leaves
    high: Array
    pair: Array  # [column]
    middle_gone: Array  # [column]
    winning_gone: Array  # [up card, column]: the middle cards gone that win her first call


class Forest(NamedTuple):
    """The low and high trees that some layers share, and each layer's leaves."""

    low: Tree
    high: Tree
    layers: list[Leaves]


class _Layer:
    """A layer's `taken[rank, column]` as a key, which is found without hashing every column."""

    def __init__(self, taken: Array) -> None:
        self.taken = taken.copy() if taken.flags.writeable else taken

    def __hash__(self) -> int:
        return self.taken.size

    def __eq__(self, other: object) -> bool:
        theirs = getattr(other, "taken", ())
        return self.taken is theirs or np.array_equal(self.taken, theirs)


def forest_of(house_way: HouseWay, layers: Iterable[Array]) -> Forest:
    """The forest of some layers' `taken[rank, column]`. It depends on no shoe, and so is kept."""
    return _forest(house_way, *map(_Layer, layers))


@lru_cache(maxsize=16)
def _forest(house_way: HouseWay, *keys: _Layer) -> Forest:
    layers = [key.taken for key in keys]
    taken = np.hstack(layers)
    (low, lows), (high, highs) = tree_of(taken[house_way.low]), tree_of(taken[house_way.high])
    ends = np.cumsum([layer.shape[1] for layer in layers])
    each = zip(layers, np.split(lows, ends), np.split(highs, ends), strict=False)
    return Forest(low, high, [_leaves(house_way, *layer) for layer in each])


def _leaves(house_way: HouseWay, taken: Array, lows: Array, highs: Array) -> Leaves:
    keys = lows * (highs.max() + 1) + highs
    _, first, pair = np.unique(keys, return_index=True, return_inverse=True)
    wins = [list(house_way.opens(up)[house_way.middle]) for up in RANKS]
    middle = taken[house_way.middle]
    return Leaves(
        lows[first].astype(np.uint32),
        highs[first].astype(np.uint32),
        pair.astype(np.uint32),
        middle.sum(axis=0, dtype=np.int8),
        np.array([middle[ranks].sum(axis=0, dtype=np.int8) for ranks in wins]),
    )


def tree_of(taken: Array) -> tuple[Tree, Array]:
    """The tree of one side's `taken[rank, column]`, and each column's leaf."""
    parents, ranks, gones = [0], [0], [0]
    leaves = np.zeros(taken.shape[1], np.int64)
    for rank, gone in enumerate(taken):
        _, first, branch = np.unique(leaves * 128 + gone, return_index=True, return_inverse=True)
        grown_from, leaves = leaves[first], len(parents) + branch
        parents += grown_from.tolist()
        ranks += [rank] * len(first)
        gones += gone[first].tolist()
    return Tree(np.array(parents), np.array(ranks), np.array(gones)), leaves
