"""The backward pass in compiled floating point: milliseconds a shoe, and free of the GIL.

One kernel serves every game. It reads a layer's instructions, and carries out each on a block of
columns at a time, in loops simple enough for the processor's vector units.
"""

from typing import NamedTuple

import numpy as np

from analyzer.engines.lattice.assembly import (
    AFTER_CARD,
    BETTER,
    ENDS,
    FOLLOW,
    GOES_ON,
    LARGER,
    NO_BASE,
    STORE,
    TAIL,
    TAIL_AFTER_CARD,
    THROUGH,
    ZERO,
    assemble,
)
from analyzer.engines.lattice.kept import KeptValues
from analyzer.engines.lattice.layers import BLOCK
from analyzer.engines.lattice.sweep import Place, Playbook, Sweep
from analyzer.engines.lattice.tails import TailValues
from analyzer.engines.tolerance import TOLERANCE, unit_of
from analyzer.support.arrays import Array, Scratch
from analyzer.support.jit import jit

# Small values would lose their digits if they were measured from a pay of more units than this.
LARGEST_BASE = 4
# Folding subtracts a pay, and so has the same danger with pays of more units than this.
LARGEST_FOLDED = 200
PADDING = 8  # Each register has so many spare floats, to keep them off the same cache sets.

_nothing = np.empty((0, 1))
_layers, _registers = (Scratch(), Scratch()), Scratch()


class Columns(NamedTuple):
    """A layer, and the shoe that it is dealt from."""

    counts: Array
    taken: Array
    into: Array
    feeders: Array


class LastLayer(NamedTuple):
    """What a folded program still needs of the last layer: its tails' values, and the ways in."""

    tails: Array
    into: Array


class LayerPays(NamedTuple):
    """The pays, and the bases from which the kernel measures one layer's values."""

    pays: Array  # by ending
    unit: float
    base: float  # from which this layer's values are measured
    base_above: float  # from which the layer above measures its values


def best_play(
    sweep: Sweep, pays: Array, tails: TailValues, layers: int, kept: KeptValues | None
) -> tuple[Playbook, float]:
    """Best play's playbook, for only the first so many layers, and its EV.

    Noting a play takes longer than finding its value, and most choices are in the last layers.
    """
    playbook = sweep.blank_playbook(layers)
    actions = [BETTER if depth < layers else LARGER for depth in range(len(sweep.layers))]
    return playbook, _backward(sweep, pays, tails, playbook, actions, kept)


def mean(sweep: Sweep, pays: Array, tails: TailValues, playbook: Playbook) -> float:
    """The EV of some pays under a given playbook."""
    return _backward(sweep, pays, tails, playbook, [FOLLOW] * len(sweep.layers))


def _backward(
    sweep: Sweep,
    pays: Array,
    tails: TailValues,
    playbook: Playbook,
    at_choices: list[int],
    kept: KeptValues | None = None,
) -> float:
    """Run the kernel over every layer, and give the EV. `at_choices` has each layer's action."""
    unit, firsts = unit_of(pays.tolist()), dict[float, int]()
    alike = tuple(
        firsts.setdefault(pay, ending) if abs(pay) <= LARGEST_BASE * unit else NO_BASE
        for ending, pay in enumerate(pays.tolist())
    )
    total, largest = 0.0, float(np.abs(pays).max())
    for index, part in enumerate(sweep.parts):
        below, counts = _nothing, np.array(part.counts, np.int32)
        programs = part.programs
        folds = len(programs) > 2 and at_choices[len(programs) - 2] == LARGER
        folds = folds and largest <= LARGEST_FOLDED * unit
        code = [
            assemble(programs[depth], None, alike, at_choices[depth])
            for depth in range(len(programs) - (2 if folds else 0))
        ]
        last = LastLayer(_nothing, sweep.layers[0].into)
        if folds:
            code.append(assemble(programs[-2], programs[-1], alike, LARGER))
            priced = [tails[Place(index, len(code), head)] for head in programs[-1].tails]
            last = LastLayer(_stacked(priced), sweep.layers[len(code)].into)
        held = _registers.take(max(each.registers for each in code), BLOCK + PADDING)
        held[ZERO] = 0
        bases = [0.0 if each.base == NO_BASE else float(pays[each.base]) for each in code]
        for depth in reversed(range(len(code))):
            program, layer = programs[depth], sweep.layers[depth]
            entering = _layers[depth % 2].take(len(program.entries), layer.into.shape[1])
            _run(
                code[depth].instructions,
                held,
                Columns(counts, layer.taken, layer.into, layer.feeders),
                LayerPays(pays, unit, bases[depth], bases[depth - 1] if depth else 0.0),
                _stacked([tails[Place(index, depth, head)] for head in program.tails]),
                last,
                below,
                entering,
                playbook[index][depth],
            )
            below = entering
            if kept and depth:
                kept.keep(index, depth, entering, bases[depth - 1])
        total += float(below[0, 0]) * part.ways / part.out_of
    return total


def _stacked(tails: list[Array]) -> Array:
    """Some tails' values as one array of [tail, column]."""
    if len(tails) == 1:
        return tails[0][None]  # This makes no copy.
    return np.array(tails) if tails else _nothing


@jit
def _run(
    instructions: Array,
    held: Array,
    columns: Columns,
    prices: LayerPays,
    tails: Array,
    last: LastLayer,
    below: Array,
    entering: Array,
    made: Array,
) -> None:
    """Run one layer: fill in `entering`, its entries' values, from `below`, the next layer's.

    Indexes are unsigned, which spares each of them a test for counting from the end.
    """
    counts, taken, into, feeders = columns
    pays, unit, base, base_above = prices
    cards = 0
    for kind in range(len(counts)):
        cards += counts[kind] - taken[kind, 0]
    one_card, one_fewer = 1 / max(cards, 1), cards / max(cards - 1, 1)
    last_tails, into_last = last
    for block in range(feeders.shape[1] - 1):
        start = np.uint64(block * BLOCK)
        width = np.uint64(min(BLOCK, taken.shape[1] - block * BLOCK))
        for each in instructions:
            action, out, first, second = each.action, each.out, each.first, each.second
            which, target = each.which, each.target
            if action == ENDS:
                count, pay = counts[which], (pays[target] - base) * one_card
                for i in range(width):
                    left = np.int32(max(np.int32(count - taken[which, start + i]), np.int32(0)))
                    held[out, i] = held[first, i] + held[second, i] + left * pay
            elif action == GOES_ON:
                count = counts[which]
                for i in range(width):
                    left = np.int32(max(np.int32(count - taken[which, start + i]), np.int32(0)))
                    onward = left * one_card * below[target, start + i]
                    held[out, i] = held[first, i] + held[second, i] + onward
            elif action == LARGER:
                for i in range(width):
                    best, rival = held[first, i], held[second, i]
                    held[out, i] = rival if rival > best else best
            elif action == BETTER:
                play = np.int8(which)
                for i in range(width):
                    best, rival, so_far = held[first, i], held[second, i], made[target, start + i]
                    size = abs(best + base)
                    clearly = rival > best + TOLERANCE * (size if size > unit else unit)
                    held[out, i] = rival if rival > best else best
                    made[target, start + i] = play if clearly else so_far
            elif action == FOLLOW:
                play = np.int8(which)
                for i in range(width):
                    earlier, this = held[first, i], held[second, i]
                    held[out, i] = this if made[target, start + i] == play else earlier
            elif action == STORE:
                rebase = base - base_above
                for j in range(
                    np.uint64(feeders[which, block]), np.uint64(feeders[which, block + 1])
                ):
                    entering[target, j] = held[first, into[which, j] - start] + rebase
            elif action == THROUGH:
                count = counts[which]
                for i in range(width):
                    left = np.int32(max(np.int32(count - taken[which, start + i]), np.int32(0)))
                    onward = left * one_card * held[target, i]
                    held[out, i] = held[first, i] + held[second, i] + onward
            elif action == AFTER_CARD:
                pay = (pays[target] - base) * one_card
                for i in range(width):
                    held[out, i] = (held[first, i] - pay) * one_fewer
            elif action == TAIL_AFTER_CARD:
                for i in range(width):
                    held[out, i] = last_tails[target, into_last[which, start + i]] - base
            elif action == TAIL:
                for i in range(width):
                    held[out, i] = tails[target, start + i] - base
            else:
                for i in range(width):
                    held[out, i] = pays[target] - base
