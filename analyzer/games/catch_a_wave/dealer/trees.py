"""The ways in which a layer's columns differ on the dealer's two sides.

A side's polynomial is a product over its ranks. So columns that have taken the same 2s and 3s share
the product that far, and a side's columns form a tree, with a level for each rank. With the columns
(0, 1), (0, 2) and (1, 1), the root has two branches, and the first of those has two leaves.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from analyzer.games.catch_a_wave.dealer.house_way import HouseWay
from analyzer.support.arrays import Array


class Tree(NamedTuple):
    """For each branch after the root, rank by rank: where it grows from, and the cards gone."""

    parent: Array
    rank: Array
    gone: Array


class Forest(NamedTuple):
    low: Tree
    high: Tree
    low_leaf: Array  # [pair]: the distinct pairs of leaves
    high_leaf: Array
    pair: Array  # [column]


def forest_of(house_way: HouseWay, taken: Array) -> Forest:
    """No shoe comes into it, so it is kept for the next one."""
    low, high = (
        taken[side].astype(np.int8, copy=False) for side in (house_way.low, house_way.high)
    )
    return _forest(low.tobytes(), high.tobytes(), taken.shape[1])


@lru_cache(maxsize=16)
def _forest(low: bytes, high: bytes, columns: int) -> Forest:
    (low_tree, lows), (high_tree, highs) = (
        tree_of(np.frombuffer(side, np.int8).reshape(len(side) // columns, columns))
        for side in (low, high)
    )
    _, first, pair = np.unique(
        lows * (highs.max() + 1) + highs, return_index=True, return_inverse=True
    )
    return Forest(
        low_tree, high_tree, *(n.astype(np.uint32) for n in (lows[first], highs[first], pair))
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
