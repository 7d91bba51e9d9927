"""The backward pass in compiled floating point: milliseconds a shoe, and free of the GIL.

One kernel serves every game. It reads a layer's instructions, and carries out each on a block of
columns at a time, in loops simple enough for the processor's vector units.
"""

from itertools import pairwise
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
)
from analyzer.engines.lattice.kept import KeptValues
from analyzer.engines.lattice.layers import BLOCK
from analyzer.engines.lattice.stages import stages_of
from analyzer.engines.lattice.sweep import Playbook, Sweep
from analyzer.engines.lattice.tails import TailValues
from analyzer.engines.tolerance import TOLERANCE, unit_of
from analyzer.support.arrays import MOST_KEPT, Array, Scratch
from analyzer.support.jit import jit

# Small values would lose their digits if they were measured from a pay of more units than this.
LARGEST_BASE = 4
# Folding subtracts a pay, and so has the same danger with pays of more units than this.
LARGEST_FOLDED = 200
PADDING = 8  # Each register has so many spare floats, to keep them off the same cache sets.

_nothing = np.empty((0, 1))
_layers, _registers = (Scratch(), Scratch()), Scratch()


class Columns(NamedTuple):
    """A layer, and the shoes that it is dealt from."""

    counts: Array  # [part, kind]
    taken: Array
    into: Array
    feeders: Array
    shares: tuple[float, float]  # 1 over the cards left, and the cards left over one fewer


class LastLayer(NamedTuple):
    """What a folded program still needs of the last layer: its tails' values, and the ways in."""

    tails: Array
    into: Array


class LayerPays(NamedTuple):
    """The pays, and the bases from which the kernel measures one layer's values."""

    pays: Array  # by ending, and last a zero, which is the pay of NO_BASE
    unit: float
    bases: Array  # as in `Stage`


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


def chart_mean(sweep: Sweep, pays: Array, tails: TailValues, plays: bytes) -> float:
    """The EV of some pays for a player who never varies, and whose `plays` are given by node.

    This is best play in a game with no other plays. Its instructions are slow to write, and then
    several times as quick as following a playbook.
    """
    actions = [LARGER] * len(sweep.layers)
    return _backward(sweep, pays, tails, sweep.blank_playbook(0), actions, plays=plays)


def _backward(
    sweep: Sweep,
    pays: Array,
    tails: TailValues,
    playbook: Playbook,
    at_choices: list[int],
    kept: KeptValues | None = None,
    plays: bytes | None = None,
) -> float:
    """Run the kernel over every layer, and give the EV. `at_choices` has each layer's action."""
    listed, layers = pays.tolist(), sweep.layers
    unit, firsts = unit_of(listed), dict[float, int]()
    alike = tuple(
        firsts.setdefault(pay, ending) if abs(pay) <= LARGEST_BASE * unit else NO_BASE
        for ending, pay in enumerate(listed)
    )
    may_fold, pays = max(map(abs, listed)) <= LARGEST_FOLDED * unit, np.array([*listed, 0.0])
    total = 0.0
    for first in range(0, len(sweep.parts), together := _together(sweep)):
        group = slice(first, first + together)
        stages, heads = stages_of(
            sweep.programs[group], alike, tuple(at_choices), may_fold, plays, first
        )
        counts = np.array([part.counts for part in sweep.parts[group]], np.int32)
        held = _registers.take(max(stage.registers for stage in stages), BLOCK + PADDING)
        held[ZERO] = 0
        priced = [_stacked([tails[place] for place in places]) for places in heads]
        below = _nothing
        for depth, stage in reversed(list(enumerate(stages))):
            layer, cards = layers[depth], sweep.parts[first].cards_left(depth)
            shares = 1 / max(cards, 1), cards / max(cards - 1, 1)
            entering = _layers[depth % 2].take(stage.entries[-1], layer.into.shape[1])
            _run(
                stage.instructions,
                stage.starts,
                held,
                Columns(counts, layer.taken, layer.into, layer.feeders, shares),
                LayerPays(pays, unit, stage.bases),
                priced[depth],
                LastLayer(priced[depth + 1], layers[min(depth + 1, sweep.deepest)].into),
                below,
                entering,
                playbook.at(first, depth),
            )
            below = entering
            if kept and depth:
                for part, (start, stop) in enumerate(pairwise(stage.entries)):
                    if start < stop:
                        base = pays[stage.bases[part, 1]]
                        kept.keep(first + part, depth, entering[start:stop], base)
        for value, each in zip(below[:, 0].tolist(), sweep.parts[group], strict=True):
            total += value * each.ways / each.out_of
    return total


def _together(sweep: Sweep) -> int:
    """How many parts to run in one call: as many as have room for their last layers' values."""
    entries = max(len(programs[-1].entries) for programs in sweep.programs)
    return max(MOST_KEPT // (entries * sweep.layers[-1].into.shape[1]), 1)


def _stacked(tails: list[Array]) -> Array:
    """Some tails' values as one array of [tail, column]."""
    if len(tails) < 2:
        return tails[0][None] if tails else _nothing
    # A shortcut often yields the rows of one array, which then need no copy.
    whole, step = tails[0].base, tails[0].nbytes
    is_wide = len(tails[0]) > 4 * BLOCK  # Narrow rows are copied sooner than they are checked.
    if is_wide and isinstance(whole, np.ndarray) and whole.flags.carray and whole.dtype == float:
        start = whole.ctypes.data
        starts = [row.ctypes.data for row in tails if row.strides == (whole.itemsize,)]
        if starts == list(range(start, start + whole.nbytes, step)) and len(starts) == len(tails):
            return whole.reshape(len(tails), -1)
    return np.array(tails)


@jit
def _run(
    instructions: Array,
    starts: Array,
    held: Array,
    columns: Columns,
    prices: LayerPays,
    tails: Array,
    last: LastLayer,
    below: Array,
    entering: Array,
    made: Array,
) -> None:
    """Run one stage: fill in `entering`, its entries' values, from `below`, the next layer's.

    Indexes are unsigned, which spares each of them a test for counting from the end.
    """
    counts, taken, into, feeders, shares = columns
    pays, unit, bases = prices
    one_card, one_fewer = shares
    last_tails, into_last = last
    blocks = feeders.shape[1] - 1
    for turn in range(len(counts) * blocks):
        part, block = turn // blocks, turn % blocks
        base, base_above = pays[bases[part, 0]], pays[bases[part, 1]]
        start = np.uint64(block * BLOCK)
        width = np.uint64(min(BLOCK, taken.shape[1] - block * BLOCK))
        for step in range(starts[part], starts[part + 1]):
            each = instructions[step]
            action, out, first, second = each.action, each.out, each.first, each.second
            which, target = each.which, each.target
            if action == ENDS:
                count, pay = counts[part, which], (pays[target] - base) * one_card
                for i in range(width):
                    left = np.int32(max(np.int32(count - taken[which, start + i]), np.int32(0)))
                    held[out, i] = held[first, i] + held[second, i] + left * pay
            elif action == GOES_ON:
                count = counts[part, which]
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
                count = counts[part, which]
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
