"""The ways in which a layer's columns differ on the dealer's two sides.

A side's polynomial is a product over its ranks. So columns that have taken the same 2s and 3s share
the product that far, and a side's columns form a tree, with a level for each rank. With the columns
(0, 1), (0, 2) and (1, 1), the root has two branches, and the first of those has two leaves.
"""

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


class Forest(NamedTuple):
    """A layer's low and high trees, with each column's pair of leaves and its middle cards gone."""

    low: Tree
    high: Tree
    low_leaf: Array  # [pair]: the distinct pairs of leaves
    high_leaf: Array
    pair: Array  # [column]
    middle_gone: Array  # [column]
    winning_gone: Array  # [up card, column]: the middle cards gone that win her first call


class _Packed(bytes):
    """A key that is far quicker to compare than it would be to hash in full."""

    def __hash__(self) -> int:
        return len(self)


def forest_of(house_way: HouseWay, taken: Array) -> Forest:
    """The forest of the columns `taken[rank, column]`. It depends on no shoe, and so is kept."""
    return _forest(house_way, _Packed(taken.astype(np.int8, copy=False).tobytes()))


@lru_cache(maxsize=16)
def _forest(house_way: HouseWay, packed: bytes) -> Forest:
    taken = np.frombuffer(packed, np.int8).reshape(len(RANKS), -1)
    (low, lows), (high, highs) = tree_of(taken[house_way.low]), tree_of(taken[house_way.high])
    keys = lows * (highs.max() + 1) + highs
    _, first, pair = np.unique(keys, return_index=True, return_inverse=True)
    wins = [list(house_way.opens(up)[house_way.middle]) for up in RANKS]
    middle = taken[house_way.middle]
    return Forest(
        low,
        high,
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
