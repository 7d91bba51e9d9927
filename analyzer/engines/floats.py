"""The backward pass in compiled floating point: milliseconds a shoe, and free of the GIL."""

from functools import lru_cache

import numpy as np

from analyzer.engines.backward import TOLERANCE
from analyzer.engines.lattice import BLOCK
from analyzer.engines.program import Op, Paid, Pick, Program, Tail, Term
from analyzer.engines.sweep import Choices, Place, Sweep
from analyzer.support.arrays import Array
from analyzer.support.jit import jit

# An instruction is (kind, register written, register, register, rank or play, target).
SETTLE, ONWARD, BETTER, PAID, TAIL, STORE = range(6)
ZERO = 13  # registers 0 to 12 hold each rank's chance

_NOTHING = np.empty((0, 1))


def value(
    sweep: Sweep, pays: Array, tails: dict[Place, Array], choices: Choices, optimise: bool
) -> float:
    """The EV of some pays under `choices`, which `optimise` first sets to best play for them."""
    tolerance = TOLERANCE * float(np.abs(pays).max()) if optimise else -1.0
    total = 0.0
    for index, part in enumerate(sweep.parts):
        below, counts = _NOTHING, np.array(part.counts, np.int32)
        for depth in range(len(part.programs) - 1, -1, -1):
            program, layer = part.programs[depth], sweep.layers[depth]
            priced = [tails[index, depth, node] for node in program.tails]
            below = _run(
                *_assemble(program),
                len(program.slots),
                layer.taken,
                layer.into,
                layer.sources,
                counts,
                pays,
                priced[0][None] if len(priced) == 1 else np.array(priced) if priced else _NOTHING,
                below,
                choices[index][depth],
                tolerance,
            )
        total += float(below[0, 0]) * part.ways / part.out_of
    return total


@lru_cache(maxsize=1024)
def _assemble(program: Program) -> tuple[Array, int]:
    """Instructions, and how many registers they use. Reusing registers keeps them in cache."""
    last_read = {row: n for n, op in enumerate(program.ops) for row in _inputs(op)}
    stores: dict[int, list[tuple[int, int]]] = {}
    for slot, (rank, row) in enumerate(program.slots):
        stores.setdefault(row, []).append((rank, slot))
    code: list[tuple[int, ...]] = []
    held: dict[int, int] = {}
    free: list[int] = []
    size = ZERO + 1

    def emit(kind: int, a: int = ZERO, b: int = ZERO, rank: int = 0, target: int = 0) -> int:
        nonlocal size
        if not free:
            free.append(size)
            size += 1
        code.append((kind, free.pop(), a, b, rank, target))
        return code[-1][1]

    for row, op in enumerate(program.ops):
        inputs = [held[other] for other in _inputs(op)]
        match op:
            case Term(rank, settles, target):
                a, b = [*inputs, ZERO, ZERO][:2]
                held[row] = emit(SETTLE if settles else ONWARD, a, b, rank, target)
            case Pick(number=number):
                best = inputs[0]
                for play, other in list(enumerate(inputs))[1:] or [(0, best)]:
                    spent, best = best, emit(BETTER, best, other, play, number)
                    free += [spent] * (play > 1)
                held[row] = best
            case Tail(node):
                held[row] = emit(TAIL, target=program.tails.index(node))
            case Paid(outcome):
                held[row] = emit(PAID, target=outcome)
        code += [(STORE, ZERO, held[row], ZERO, rank, slot) for rank, slot in stores.get(row, ())]
        free += [held[n] for n in {*_inputs(op), row} if last_read.get(n, row) == row]
    return np.array(code, np.uint32), size


def _inputs(op: Op) -> tuple[int, ...]:
    return op.onto if isinstance(op, Term) else op.options if isinstance(op, Pick) else ()


@jit
def _run(
    code: Array,
    registers: int,
    slots: int,
    taken: Array,
    into: Array,
    sources: Array,
    counts: Array,
    pays: Array,
    tails: Array,
    below: Array,
    choices: Array,
    tolerance: float,
) -> Array:
    """One layer, a block of columns at a time. A negative tolerance follows `choices`."""
    values = np.empty((slots, into.shape[1]))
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
                pay = pays[target]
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
                    values[target, j] = rows[a, into[rank, j] - start]
            elif kind == TAIL:
                for i in range(width):
                    rows[out, i] = tails[target, start + i]
            else:
                for i in range(width):
                    rows[out, i] = pays[target]
    return values
