"""A tail's draws with every card put back, solved for many shoes at once.

Let Q hold the chances of going on from one draw to another. An amount x that is collected along
the way obeys x = b + Q x, where b is what each draw adds by itself. If b is the mean pay of the
cards that end the hand, x is the tail's value. If b is 1, x is the mean number of draws.

`infinite.py` solves the same equations exactly, for one shoe.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from analyzer.rules.flow import Node, reach
from analyzer.support.arrays import Array

Row = dict[int, Array]
"""The chance, in each shoe, of going on to each of some nodes."""


class PutBack:
    """The equations of some draws, in the shoes `left[kind, shoe]`, ready to be solved.

    `draws` must hold all the draws that they lead to. The work is least if each stands after those
    that it leads to, as far as cycles allow. Every draw must be able to end: see `can_end`.
    """

    def __init__(
        self, nodes: Sequence[Node], draws: Sequence[int], kinds: Sequence[int], left: Array
    ) -> None:
        self._cards, shares = left.sum(axis=0), left / left.sum(axis=0)
        self._ends: dict[int, Row] = {}  # by draw, and then by ending
        self._earlier: dict[int, Row] = {}
        self._later: dict[int, Row] = {}
        self._leaves: dict[int, Array] = {}  # the chance of not coming back to the same draw
        for draw in draws:
            row: Row = defaultdict(lambda: np.zeros(left.shape[1]))
            ends: Row = defaultdict(lambda: np.zeros(left.shape[1]))
            for kind, share in zip(kinds, shares, strict=True):
                after = nodes[draw].after[kind]
                if (ending := nodes[after].ending) is None:
                    row[after] += share
                else:
                    ends[ending] += share
            self._ends[draw] = ends
            self._eliminate(draw, row)

    def _eliminate(self, draw: int, row: Row) -> None:
        """One step of Gaussian elimination, which leaves a draw in terms of later ones alone."""
        self._earlier[draw] = {}
        for earlier, onward in self._later.items():
            if earlier in row:
                self._earlier[draw][earlier] = chance = row.pop(earlier)
                for after, share in onward.items():
                    row[after] += chance * share
        self._leaves[draw] = leaves = 1 - row.pop(draw, np.zeros(1))
        self._later[draw] = {after: chance / leaves for after, chance in row.items()}

    def _solve(self, adds: Mapping[int, Array | float]) -> Row:
        """The x of each draw, given its b."""
        found: Row = {}
        for draw, earlier in self._earlier.items():
            total = adds[draw] + sum(chance * found[n] for n, chance in earlier.items())
            found[draw] = total / self._leaves[draw]
        for draw, later in reversed(self._later.items()):
            found[draw] = found[draw] + sum(chance * found[n] for n, chance in later.items())
        return found

    def values(self, pays: Array) -> Row:
        """Each draw's mean pay."""
        ends = self._ends.items()
        return self._solve({n: sum(pays[e] * p for e, p in row.items()) for n, row in ends})

    def chances(self, weights: Row) -> dict[int, float]:
        """The chance of each ending, given the chance of coming to some draws in each shoe."""
        chances = {}
        for ending in sorted({ending for row in self._ends.values() for ending in row}):
            ends = self._solve({n: row.get(ending, 0.0) for n, row in self._ends.items()})
            chances[ending] = float(sum((ends[n] * each).sum() for n, each in weights.items()))
        return chances

    def repeats(self) -> Row:
        """From each draw, a bound on the chance that some physical card comes twice.

        Each draw to come makes a pair with every later one. So the mean number of pairs is what
        is collected if each draw adds the mean number of draws after it.
        """
        draws = self._solve(dict.fromkeys(self._ends, 1.0))
        pairs = self._solve({draw: mean - 1 for draw, mean in draws.items()})
        return {draw: np.minimum(mean / self._cards, 1) for draw, mean in pairs.items()}


def can_end(
    nodes: Sequence[Node], draws: Sequence[int], kinds: Sequence[int], left: Array
) -> Array:
    """For each shoe, whether all these draws are sure to end when its cards are put back.

    They are not if the shoe is empty, or has only cards that keep some draw going round.
    """

    def ends_with(held: Array) -> bool:
        before = defaultdict[int, list[int]](list)
        for draw in draws:
            for kind in np.array(kinds)[held]:
                before[nodes[draw].after[kind]].append(draw)
        endings = [number for number in before if nodes[number].ending is not None]
        return reach(endings, before.__getitem__).issuperset(draws)

    sure = np.full(left.shape[1], ends_with(np.ones(len(kinds), bool)))
    if len(short := np.flatnonzero((left == 0).any(axis=0))):
        patterns, index = np.unique(left[:, short] > 0, axis=1, return_inverse=True)
        sure[short] = np.array(list(map(ends_with, patterns.T)))[index.ravel()]
    return sure
