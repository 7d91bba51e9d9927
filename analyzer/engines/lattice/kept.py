"""The values of best play's first layers, kept so that each play's can be looked up.

A play is one card from the next layer. So its value is a sum over the kinds, each term a pay or a
value that the backward pass has already found. That spares an audit a solve for every play.
"""

import numpy as np

from analyzer.cards.kinds import Stock
from analyzer.engines.lattice.layers import find_columns
from analyzer.engines.lattice.sweep import Place, Sweep
from analyzer.engines.lattice.tails import TailValues
from analyzer.support.arrays import Array

# A layer with more values than this is not kept. Its choices are quick to solve by themselves.
MOST_KEPT = 100_000


class KeptValues:
    """The values of a backward pass's first layers, from which each play's value is summed."""

    def __init__(self, sweep: Sweep, pays: Array, tails: TailValues) -> None:
        self._sweep, self._pays, self._tails = sweep, pays.tolist(), tails
        self._entering: dict[tuple[int, int], Array] = {}  # by part and depth

    def keep(self, part: int, depth: int, entering: Array, base: float) -> None:
        """Keep a layer's values, given as [entry, column above] and measured from `base`."""
        if entering.size <= MOST_KEPT:
            self._entering[part, depth] = entering + base

    def plays(self, choice: int, left: Stock) -> list[float] | None:
        """Each play's value at a choice, or None if the next layer was not kept."""
        for index, part in enumerate(self._sweep.parts):
            depth = part.cards_left(0) - sum(left.counts)
            if (index, depth + 1) in self._entering and choice in part.programs[depth].choices:
                taken = np.subtract(part.counts, left.counts)[:, None]
                (column,) = find_columns(self._sweep.layers, taken)
                onward = self._sweep.flow.nodes[choice].after
                return [self._value(Place(index, depth, node), column, left) for node in onward]
        return None

    def _value(self, place: Place, column: int, left: Stock) -> float:
        """Best play's value at a node in one column, found from the next layer's values."""
        nodes, (part, depth, number) = self._sweep.flow.nodes, place
        if (ending := nodes[number].ending) is not None:
            return float(self._pays[ending])
        if place in self._tails:
            return float(self._tails[place][column])
        if nodes[number].plays:
            onward = (Place(part, depth, after) for after in nodes[number].after)
            return max(self._value(each, column, left) for each in onward)
        exits, total = self._sweep.parts[part].programs[depth].exits, 0.0
        below = self._entering[part, depth + 1][:, column]
        for kind, (count, after) in enumerate(zip(left.counts, nodes[number].after, strict=True)):
            ending = nodes[after].ending
            total += count * (below[exits[kind, after]] if ending is None else self._pays[ending])
        return float(total / sum(left.counts))
