"""Several parts' instructions, joined so that one call of the float kernel runs a whole layer.

Threads must take turns at the Python between calls. So the calls are few, and all that depends on
no shoe is worked out here, once.

The parts' entries, tails and choices are stacked, part after part. If each part has 13 choices in a
layer, the second part's first choice is row 13.
"""

from dataclasses import replace
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from analyzer.engines.lattice import assembly
from analyzer.engines.lattice.assembly import LARGER, NO_BASE, Assembly, Instruction, assemble
from analyzer.engines.lattice.program import Choice, Program
from analyzer.engines.lattice.sweep import Place
from analyzer.support.arrays import Array

_RECORD = np.dtype([(name, np.uint32) for name in Instruction._fields])
_ACTION, _TARGET = map(Instruction._fields.index, ("action", "target"))


class Stage(NamedTuple):
    """One layer of some parts, as the kernel takes it."""

    instructions: Array  # a record for each, with the fields of `Instruction`
    starts: Array  # each part's first instruction, and then the number of them
    registers: int
    bases: Array  # [part]: the ending that is this layer's base, and then the layer above's
    entries: list[int]  # each part's first row of entries, and then the number of rows


class Stages(NamedTuple):
    """All that the kernel runs for some parts."""

    layers: list[Stage]
    tails: list[list[Place]]  # [depth][row]


@lru_cache(maxsize=128)
def stages_of(
    parts: tuple[tuple[Program, ...], ...],
    alike: tuple[int, ...],
    at_choices: tuple[int, ...],
    may_fold: bool,
    plays: bytes | None,
    first: int,
) -> Stages:
    """The stages of some parts. `alike` and each layer's `at_choices` are as for `assemble`.

    If `plays` is given, each choice is left with only the play that it has for that node.
    `first` is the first part's index in its sweep.
    """
    if plays:
        parts = tuple(tuple(_narrowed(program, plays) for program in part) for part in parts)
    code = [_assembled(part, alike, at_choices, may_fold) for part in parts]
    # A part has an empty program in each layer that it never reaches.
    depths, empty = range(max(map(len, parts)) + 1), Program()
    programs = [[part[depth] if depth < len(part) else empty for part in parts] for depth in depths]
    tails = [
        [Place(n, depth, head) for n, program in enumerate(layer, first) for head in program.tails]
        for depth, layer in enumerate(programs)
    ]
    return Stages([_joined(code, programs, n) for n in range(max(map(len, code)))], tails)


@lru_cache(maxsize=1024)
def _narrowed(program: Program, plays: bytes) -> Program:
    """A program in which each choice has only one play. `plays` has its index, by node."""
    operations = [
        each._replace(plays=(each.plays[plays[each.node]],)) if isinstance(each, Choice) else each
        for each in program.operations
    ]
    return replace(program, operations=operations)


def _assembled(
    part: tuple[Program, ...], alike: tuple[int, ...], at_choices: tuple[int, ...], may_fold: bool
) -> list[Assembly]:
    """One part's instructions by layer. The last is folded in if only its values are wanted."""
    folds = may_fold and len(part) > 2 and at_choices[len(part) - 2] == LARGER
    plain = part[:-2] if folds else part
    code = [assemble(own, None, alike, at_choices[depth]) for depth, own in enumerate(plain)]
    return [*code, assemble(part[-2], part[-1], alike, LARGER)] if folds else code


def _joined(code: list[list[Assembly]], programs: list[list[Program]], depth: int) -> Stage:
    """One layer's stage, from `code[part][depth]` and `programs[depth][part]`."""
    entries, exits = (
        _first_rows(
            [len(p.entries) * (n < len(own)) for p, own in zip(programs[n], code, strict=True)]
        )
        for n in (depth, depth + 1)
    )
    tails, last_tails = (
        _first_rows([len(program.tails) for program in programs[n]]) for n in (depth, depth + 1)
    )
    choices = _first_rows([len(program.choices) for program in programs[depth]])
    shifts = np.zeros((assembly.ACTIONS, len(code) + 1), np.uint32)
    shifts[assembly.STORE], shifts[assembly.GOES_ON] = entries, exits
    shifts[assembly.TAIL], shifts[assembly.TAIL_AFTER_CARD] = tails, last_tails
    shifts[assembly.BETTER] = shifts[assembly.FOLLOW] = choices

    running = [own[depth] for own in code if depth < len(own)]
    sizes = [len(own[depth].instructions) if depth < len(own) else 0 for own in code]
    rows = np.concatenate([each.instructions for each in running])
    rows[:, _TARGET] += shifts[rows[:, _ACTION], np.arange(len(code)).repeat(sizes)]
    bases = [
        [own[n].base if 0 <= n < len(own) else NO_BASE for n in (depth, depth - 1)] for own in code
    ]
    return Stage(
        rows.view(_RECORD).ravel(),
        np.array(_first_rows(sizes)),
        max(each.registers for each in running),
        np.array(bases),
        entries,
    )


def _first_rows(counts: list[int]) -> list[int]:
    """Each part's first row, given how many it has, and then the number of rows in all."""
    return [0, *accumulate(counts)]
