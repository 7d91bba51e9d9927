"""Forgetting what no longer matters: kinds that no later draw tells apart are counted as one.

In Andar Bahar a card is turned up, and cards are dealt until one has its rank. Before that card
there are 13 kinds. After a king, every draw leads the other twelve ranks to the same state. So only
two counts matter, 3 kings and 48 others, and the hand has 49 positions where it had 200 million.

This is done only where no choice lies ahead, since a strategy may watch cards that the rules don't.
"""

from collections.abc import Hashable, Iterable
from functools import cache

import numpy as np

from analyzer.rules.flow import Flow, Node
from analyzer.support.arrays import Array

Merge = tuple[int, ...]
"""A merge has, for each kind, the first kind that is counted as one with it."""


def merges(flow: Flow) -> dict[int, Merge]:
    """The merge at each node that has no choice ahead."""
    everything = (0,) * len(flow.kinds)

    @cache
    def finest(some: frozenset[Merge]) -> Merge:
        """The merge that keeps apart all that any of these does."""
        return _by_label(zip(*some, strict=True))

    def at_draw(node: Node, later: Iterable[Merge]) -> Merge:
        return finest(frozenset({_by_label(node.after), *later}))

    # A tail may cycle, so its draws are gone through until none of them changes.
    tails: dict[int, Merge] = {}
    while True:
        before = dict(tails)
        for number in reversed(flow.tail_draws):
            node = flow.nodes[number]
            tails[number] = at_draw(node, (tails.get(after, everything) for after in node.after))
        if tails == before:
            break

    found: dict[int, Merge | None] = flow.fold(
        end=lambda number: tails.get(number, everything),
        choose=lambda _: None,
        draw=lambda node, later: None if None in later else at_draw(node, filter(None, later)),
    )
    return tails | {number: merge for number, merge in found.items() if merge}


def merged(left: Array, merge: Merge) -> Array:
    """Counts [kind, shoe], with the cards of each kind moved to the first that is one with it."""
    counts = np.zeros_like(left)
    for kind, first in enumerate(merge):
        counts[first] += left[kind]
    return counts


def _by_label(labels: Iterable[Hashable]) -> Merge:
    """The merge that counts as one all the kinds with the same label."""
    firsts: dict[Hashable, int] = {}
    return tuple(firsts.setdefault(label, kind) for kind, label in enumerate(labels))
