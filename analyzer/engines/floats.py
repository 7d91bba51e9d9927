"""The backward pass in compiled floating point: milliseconds a shoe, and free of the GIL."""

import threading

import numpy as np

from analyzer.engines.assembly import BETTER, ONWARD, SETTLE, STORE, TAIL, ZERO, assemble
from analyzer.engines.backward import TOLERANCE
from analyzer.engines.lattice import BLOCK
from analyzer.engines.sweep import Choices, Place, Sweep
from analyzer.support.arrays import Array
from analyzer.support.jit import jit

_NOTHING = np.empty((0, 1))


class _Scratch(threading.local):
    """Room for two layers' values in each thread. Fresh pages would cost as much as the work."""

    def __init__(self) -> None:
        self.halves = np.empty((2, 1 << 20))

    def take(self, half: int, rows: int, columns: int) -> Array:
        if rows * columns > self.halves.shape[1]:
            return np.empty((rows, columns))
        return self.halves[half, : rows * columns].reshape(rows, columns)


_scratch = _Scratch()


def value(
    sweep: Sweep, pays: Array, tails: dict[Place, Array], choices: Choices, optimise: bool
) -> float:
    """The EV of some pays under `choices`, which `optimise` first sets to best play for them."""
    table = pays.tolist()
    alike = tuple(map(table.index, table))
    tolerance = TOLERANCE * max(map(abs, table)) if optimise else -1.0
    total = 0.0
    for index, part in enumerate(sweep.parts):
        below, counts = _NOTHING, np.array(part.counts, np.int32)
        layers = [assemble(program, alike) for program in part.programs]
        for depth in range(len(layers) - 1, -1, -1):
            program, layer = part.programs[depth], sweep.layers[depth]
            priced = [tails[index, depth, node] for node in program.tails]
            values = _scratch.take(depth % 2, len(program.slots), layer.into.shape[1])
            _run(
                layers[depth].code,
                layers[depth].registers,
                layer.taken,
                layer.into,
                layer.sources,
                counts,
                pays,
                table[layers[depth].base],
                table[layers[depth - 1].base] if depth else 0.0,
                priced[0][None] if len(priced) == 1 else np.array(priced) if priced else _NOTHING,
                below,
                values,
                choices[index][depth],
                tolerance,
            )
            below = values
        total += float(below[0, 0]) * part.ways / part.out_of
    return total


@jit
def _run(
    code: Array,
    registers: int,
    taken: Array,
    into: Array,
    sources: Array,
    counts: Array,
    pays: Array,
    base: float,
    base_above: float,
    tails: Array,
    below: Array,
    values: Array,
    choices: Array,
    tolerance: float,
) -> None:
    """One layer, a block of columns at a time. A negative tolerance follows `choices`."""
    rebase = base - base_above
    rows = np.zeros((registers, BLOCK + 8))  # the padding keeps rows off the same cache sets
    cards = 0
    for rank in range(13):
        cards += counts[rank] - taken[rank, 0]
    share = 1 / max(cards, 1)
    for block in range(sources.shape[1] - 1):
        start = np.uint64(block * BLOCK)
        width = np.uint64(min(BLOCK, taken.shape[1] - block * BLOCK))
        for rank in range(13):
            count = counts[rank]
            for i in range(width):
                rows[rank, i] = np.int32(max(count - taken[rank, start + i], 0)) * share
        for line in range(len(code)):
            kind, out, a, b = code[line, 0], code[line, 1], code[line, 2], code[line, 3]
            rank, target = code[line, 4], code[line, 5]
            if kind == SETTLE:
                pay = pays[target] - base
                if b == ZERO:
                    for i in range(width):
                        rows[out, i] = rows[a, i] + rows[rank, i] * pay
                else:
                    for i in range(width):
                        rows[out, i] = rows[a, i] + rows[b, i] + rows[rank, i] * pay
            elif kind == ONWARD:
                for i in range(width):
                    rows[out, i] = (
                        rows[a, i] + rows[b, i] + rows[rank, i] * below[target, start + i]
                    )
            elif kind == BETTER:
                play = np.int8(rank)
                if tolerance < 0:
                    for i in range(width):
                        x, y = rows[a, i], rows[b, i]
                        rows[out, i] = y if choices[target, start + i] == play else x
                else:
                    keep = np.int8(play > 1)
                    for i in range(width):
                        x, y, earlier = rows[a, i], rows[b, i], choices[target, start + i]
                        better = y > x + tolerance
                        rows[out, i] = y if better else x
                        choices[target, start + i] = play if better else np.int8(earlier * keep)
            elif kind == STORE:
                first, last = sources[rank, block], sources[rank, block + 1]
                for j in range(np.uint64(first), np.uint64(last)):
                    values[target, j] = rows[a, into[rank, j] - start] + rebase
            elif kind == TAIL:
                for i in range(width):
                    rows[out, i] = tails[target, start + i] - base
            else:
                for i in range(width):
                    rows[out, i] = pays[target] - base
