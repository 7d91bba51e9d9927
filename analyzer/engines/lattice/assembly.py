"""A layer's program as instructions for the compiled float kernel.

The kernel works on *registers*, each holding a value for every column of a block. Register 0 is
always zero. Two things make the instructions quicker than the program as it stands.

**Zeros are left out.** Values are measured from the layer's commonest pay, its *base*. If that is
the loss of 1, a loss counts as 0 and an even-money win as 2, and all the losing terms vanish:

    0  Term(kind 0, ends in Lose)
    1  Term(kind 1, ends in Lose, plus 0)
    2  Term(kind 2, ends in Win, plus 1)     becomes     register 1 = chance of kind 2 × 2

**Registers are used again** once nothing more will read them, which keeps them all in cache.
"""

from collections import Counter, defaultdict
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from analyzer.engines.lattice.folding import (
    AfterCard,
    Folded,
    TailAfterCard,
    Through,
    fold,
    unfolded,
)
from analyzer.engines.lattice.program import Choice, Program, Settled, Tail, Term
from analyzer.support.arrays import Array

ZERO = 0  # This register always holds zero.
NO_BASE = -1

# These are the actions. Each is noted with what it puts in the register `out`.
ENDS = 0  # first + second + the chance of kind `which` × the pay of ending `target`
GOES_ON = 1  # first + second + the chance of kind `which` × the next layer's entry `target`
LARGER = 2  # the larger of first and second
BETTER = 3  # the same; and if second is clearly larger, play `which` is noted at choice `target`
FOLLOW = 4  # second if play `which` is the one noted at choice `target`, and otherwise first
TAIL = 5  # the value of the program's tail `target`
SETTLED = 6  # the pay of ending `target`
STORE = 7  # nothing: `first` is handed up as entry `target`, which a card of kind `which` leads to
# These actions come only in a folded program.
THROUGH = 8  # first + second + the chance of kind `which` × the register `target`
AFTER_CARD = 9  # first, a draw, with one card fewer of those that bring ending `target`
TAIL_AFTER_CARD = 10  # the value of tail `target` of the last layer, after a card of kind `which`
ACTIONS = 11


class Instruction(NamedTuple):
    """One step of the kernel. Its `action` says what the other fields mean."""

    action: int
    out: int
    first: int
    second: int
    which: int
    target: int


class Assembly(NamedTuple):
    """One layer's instructions, with the number of registers that they need."""

    instructions: Array  # a row for each, with the fields of `Instruction`
    registers: int
    base: int  # the ending from whose pay the values are measured, or NO_BASE


@lru_cache(maxsize=1024)
def assemble(
    own: Program, last: Program | None, alike: tuple[int, ...], at_choices: int
) -> Assembly:
    """Turn a layer's `own` program into instructions for the kernel.

    For each ending, `alike` has the first ending that pays the same, or NO_BASE if that pay is too
    large to measure from.

    `at_choices` is BETTER, to find best play; LARGER, for only its value; or FOLLOW, to price
    a playbook as it stands. The `last` layer's program, if given, is folded in.
    """
    program = unfolded(own) if last is None else fold(own, last)
    terms = [op for op in program.operations if isinstance(op, Term) and op.ends]
    bases = Counter(alike[term.target] for term in terms if alike[term.target] != NO_BASE)
    base = max(bases, key=bases.__getitem__, default=NO_BASE)
    zero_endings = {ending for ending, first in enumerate(alike) if first == base != NO_BASE}
    writer = _InstructionWriter(program, at_choices, *_without_zeros(program, zero_endings))
    return Assembly(np.array(writer.instructions, np.uint32), writer.registers, base)


Holder = int | None
"""A value's holder is the operation that computes it, or None if the value is zero."""


def _without_zeros(
    program: Folded, zero_endings: set[int]
) -> tuple[list[Holder], dict[int, list[Holder]]]:
    """Each operation's holder; and the operations that remain, with the holders that they read."""
    holders: list[Holder] = []
    reads: dict[int, list[Holder]] = {}
    for index, operation in enumerate(program.operations):
        read: list[Holder] = []
        if isinstance(operation, Choice):
            read = [holders[play] for play in operation.plays]
            if len(read) == 1:
                holders.append(read[0])  # There is nothing to choose.
                continue
        elif isinstance(operation, AfterCard):
            read = [holders[operation.operation]]
        elif isinstance(operation, Through):
            read = [holders[earlier] for earlier in (operation.operation, *operation.plus)]
        elif isinstance(operation, Term):
            read = [holders[earlier] for earlier in operation.plus if holders[earlier] is not None]
            if operation.ends and operation.target in zero_endings and len(read) < 2:
                holders.append(read[0] if read else None)  # The term adds nothing to what it reads.
                continue
        holders.append(index)
        reads[index] = read
    wanted = {holders[operation] for _, operation in program.entries}
    for index in reversed(reads):
        if index in wanted:
            wanted.update(reads[index])
    return holders, {index: read for index, read in reads.items() if index in wanted}


class _InstructionWriter:
    """A writer of one layer's instructions, which finds a register for each."""

    def __init__(
        self,
        program: Folded,
        at_choices: int,
        holders: list[Holder],
        reads: dict[int, list[Holder]],
    ) -> None:
        self.program, self.at_choices = program, at_choices
        self.instructions: list[Instruction] = []
        self.registers = ZERO + 1
        self._free: list[int] = []
        self._entries: dict[Holder, list[int]] = defaultdict(list)
        for entry, (_, operation) in enumerate(program.entries):
            self._entries[holders[operation]].append(entry)

        last_reader = {holder: index for index, read in reads.items() for holder in read}
        register: dict[Holder, int] = {None: ZERO}
        self._store(None, ZERO)
        for index, read in reads.items():
            register[index] = self._compute(index, [register[holder] for holder in read])
            self._store(index, register[index])
            for holder in {*read, index} - {None}:
                if last_reader.get(holder, index) == index:
                    self._free.append(register[holder])

    def _compute(self, index: int, read: list[int]) -> int:
        """Write one operation, which reads the registers `read`, and give its own register."""
        match self.program.operations[index]:
            case Term(kind, ends, target):
                first, second, *_ = *read, ZERO, ZERO
                return self._write(ENDS if ends else GOES_ON, first, second, kind, target)
            case Choice(number=number):
                return self._choose(number, read)
            case Tail(node):
                return self._write(TAIL, ZERO, ZERO, 0, self.program.tails.index(node))
            case Settled(ending):
                return self._write(SETTLED, ZERO, ZERO, 0, ending)
            case Through(kind):
                onward, first, second, *_ = *read, ZERO, ZERO
                return self._write(THROUGH, first, second, kind, onward)
            case AfterCard(ending=ending):
                return self._write(AFTER_CARD, read[0], ZERO, 0, ending)
            case TailAfterCard(kind, node):
                return self._write(
                    TAIL_AFTER_CARD, ZERO, ZERO, kind, self.program.last_tails.index(node)
                )

    def _choose(self, choice: int, plays: list[int]) -> int:
        """Each play in turn challenges the best so far."""
        best = self._write(self.at_choices, plays[0], plays[1], 1, choice)
        for play in range(2, len(plays)):
            so_far, best = best, self._write(self.at_choices, best, plays[play], play, choice)
            self._free.append(so_far)
        return best

    def _write(self, action: int, first: int, second: int, which: int, target: int) -> int:
        if self._free:
            out = self._free.pop()
        else:
            out, self.registers = self.registers, self.registers + 1
        self.instructions.append(Instruction(action, out, first, second, which, target))
        return out

    def _store(self, holder: Holder, register: int) -> None:
        """Hand a value up to the layer above, for each entry that leads to it."""
        for entry in self._entries[holder]:
            kind = self.program.entries[entry].kind
            self.instructions.append(Instruction(STORE, ZERO, register, ZERO, kind, entry))
