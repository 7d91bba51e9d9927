"""A layer's program as instructions for the compiled float engine."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from analyzer.engines.program import Paid, Pick, Program, Tail, Term
from analyzer.support.arrays import Array

# An instruction is (kind, register written, register, register, rank or play, target).
SETTLE, ONWARD, BETTER, PAID, TAIL, STORE = range(6)
ZERO = 13  # registers 0 to 12 hold each rank's chance


class Assembly(NamedTuple):
    code: Array
    registers: int
    base: int  # the outcome from whose pay the layer's values are measured


@lru_cache(maxsize=1024)
def assemble(program: Program, alike: tuple[int, ...]) -> Assembly:
    """`alike` names, for each outcome, the first one that pays the same.

    Values are measured from the layer's commonest pay, so about half of the terms are zero and are
    left out. Registers are used again, which keeps them in cache.
    """
    pays = Counter(alike[op.target] for op in program.ops if isinstance(op, Term) and op.settles)
    base = max(pays, key=pays.__getitem__, default=0)
    same, inputs = _without_zeros(program, [first == base for first in alike])
    last_read = {other: row for row, others in inputs.items() for other in others}
    stores: dict[int | None, list[tuple[int, int]]] = {}
    for slot, (rank, row) in enumerate(program.slots):
        stores.setdefault(same[row], []).append((rank, slot))
    code = [(STORE, ZERO, ZERO, ZERO, rank, slot) for rank, slot in stores.get(None, ())]
    held: dict[int | None, int] = {None: ZERO}
    free: list[int] = []
    size = ZERO + 1

    def emit(kind: int, a: int = ZERO, b: int = ZERO, rank: int = 0, target: int = 0) -> int:
        nonlocal size
        if not free:
            free.append(size)
            size += 1
        code.append((kind, free.pop(), a, b, rank, target))
        return code[-1][1]

    for row, others in inputs.items():
        read = [held[other] for other in others]
        match program.ops[row]:
            case Term(rank, settles, target):
                a, b = [*read, ZERO, ZERO][:2]
                held[row] = emit(SETTLE if settles else ONWARD, a, b, rank, target)
            case Pick(number=number):
                best = read[0]
                for play, other in list(enumerate(read))[1:] or [(0, best)]:
                    spent, best = best, emit(BETTER, best, other, play, number)
                    free += [spent] * (play > 1)
                held[row] = best
            case Tail(node):
                held[row] = emit(TAIL, target=program.tails.index(node))
            case Paid(outcome):
                held[row] = emit(PAID, target=outcome)
        code += [(STORE, ZERO, held[row], ZERO, rank, slot) for rank, slot in stores.get(row, ())]
        free += [held[n] for n in {*others, row} - {None} if last_read.get(n, row) == row]
    return Assembly(np.array(code, np.uint32), size, base)


def _without_zeros(
    program: Program, is_zero: list[bool]
) -> tuple[list[int | None], dict[int, list[int | None]]]:
    """The row that each row equals, None being zero; and the inputs of the rows that remain."""
    same: list[int | None] = []
    inputs: dict[int, list[int | None]] = {}
    for row, op in enumerate(program.ops):
        read = [same[other] for other in op.options] if isinstance(op, Pick) else []
        if isinstance(op, Term):
            read = [same[other] for other in op.onto if same[other] is not None]
            if op.settles and is_zero[op.target] and len(read) < 2:
                same.append(read[0] if read else None)
                continue
        same.append(row)
        inputs[row] = read
    return same, inputs
