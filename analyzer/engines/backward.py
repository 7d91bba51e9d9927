"""The backward pass in NumPy: values flow from the last card to the first, in any arithmetic."""

from collections.abc import Callable, Sequence
from math import perm
from typing import Any, Protocol

import numpy as np

from analyzer.engines.program import Paid, Pick, Tail, Term
from analyzer.engines.sweep import Place, Sweep
from analyzer.support.arrays import Array

TOLERANCE = 1e-13  # of the largest pay: in floats, plays closer than this count as equal

Decide = Callable[[int, int, Pick, slice, list[Array]], Array]
"""(part, layer, choice, columns, each play's values) to the values of the choice."""


class Arithmetic(Protocol):
    def dtype(self, cards: int, draws: int) -> Any: ...

    def shares(self, left: Array, cards: int) -> Array: ...

    def pays(self, cards: int, draws: int) -> Sequence[Any]: ...

    def tail(self, place: Place) -> Array: ...


class Integers:
    """Values times falling(cards left, draws to come), which makes whole pays whole values."""

    def __init__(self, pays: Sequence[int]) -> None:
        self.table = pays

    def dtype(self, cards: int, draws: int) -> Any:
        # Overflow is silent, so the width comes from a bound: no mean exceeds the largest pay.
        bound = max(*map(abs, self.table), 1) * max(perm(cards, draws), cards)
        return np.int32 if bound < 2**31 else np.int64 if bound < 2**63 else object

    def shares(self, left: Array, cards: int) -> Array:
        return left

    def pays(self, cards: int, draws: int) -> list[int]:
        scale = perm(cards, draws)
        return [pay * scale for pay in self.table]

    def tail(self, place: Place) -> Array:
        raise TypeError("a tail's value is not a small integer")


class Floats:
    def __init__(self, sweep: Sweep, pays: Array) -> None:
        self.table = pays.tolist()
        (self.tails,) = sweep.tail_values([pays])

    def dtype(self, cards: int, draws: int) -> Any:
        return np.float64

    def shares(self, left: Array, cards: int) -> Array:
        return left / max(cards, 1)

    def pays(self, cards: int, draws: int) -> Sequence[float]:
        return list(self.table)

    def tail(self, place: Place) -> Array:
        return self.tails[place]


def backward(sweep: Sweep, arithmetic: Arithmetic, decide: Decide) -> None:
    """Put every choice to `decide`, later ones first."""
    for index, part in enumerate(sweep.parts):
        below = np.empty((0, 0))
        last = len(part.programs) - 1
        longest = sweep.flow.longest[sweep.root] - (part.opening is not None)
        for depth in range(last, -1, -1):
            program, layer = part.programs[depth], sweep.layers[depth]
            cards, draws = sum(part.counts) - depth, longest - depth
            dtype = arithmetic.dtype(cards, draws)
            now = arithmetic.pays(cards, draws)
            later = arithmetic.pays(cards - 1, draws - 1) if draws else ()
            values = np.empty((len(program.slots), layer.into.shape[1]), dtype)
            for columns, sources in sweep.chunks(depth):
                left = sweep.left(part, depth, columns).clip(min=0)
                shares = arithmetic.shares(left, cards).astype(dtype, copy=False)
                onward = below[:, columns].astype(dtype, copy=False)
                rows: list[Array] = []
                for op in program.ops:
                    match op:
                        case Term(rank, settles, target, onto):
                            row = shares[rank] * (later[target] if settles else onward[target])
                            for other in onto:
                                row += rows[other]
                        case Pick(options=options):
                            row = decide(index, depth, op, columns, [rows[n] for n in options])
                        case Tail(node):
                            row = arithmetic.tail((index, depth, node))[columns]
                        case Paid(outcome):
                            row = np.full(left.shape[1], now[outcome], dtype)
                    rows.append(row)
                reached = [layer.into[rank, sources[rank]] - columns.start for rank in range(13)]
                for slot, (rank, number) in enumerate(program.slots):
                    values[slot, sources[rank]] = rows[number].take(reached[rank])
            below = values
