"""The backward pass: values flow from the last layer to the first, and decide the plays.

The pass runs each layer's program. A term needs the value of an entry into the next layer, which is
why the deepest layer goes first. What is done at a choice is up to the caller, and so is the
arithmetic: whole numbers, or floats.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import lcm, perm
from typing import Any, Protocol

import numpy as np

from analyzer.engines.lattice.program import Choice, Settled, Tail, Term
from analyzer.engines.lattice.sweep import Place, Playbook, Sweep
from analyzer.engines.lattice.tails import TailValues
from analyzer.support.arrays import Array

Decide = Callable[[Place, Choice, slice, list[Array]], Array]
"""A function that values a choice in some columns, given each play's values in them.

The next chunk overwrites those arrays, so it must copy whatever it keeps.
"""


class Arithmetic(Protocol):
    """How values are held, with so many `cards` left and at most so many `draws` to come.

    `chances` gives each kind's weight in a draw, `pays` each ending's value, and `tail` a tail's
    value in some columns.
    """

    shape: tuple[int, ...]  # of one column's value

    def dtype(self, cards: int, draws: int) -> Any: ...

    def chances(self, left: Array, cards: int) -> Array: ...

    def pays(self, cards: int, draws: int, dtype: Any) -> Any: ...

    def tail(self, place: Place, columns: slice, cards: int, draws: int) -> Array: ...


class Integers:
    """An exact arithmetic: each value is multiplied by the ordered deals of the draws to come.

    With 3 cards left and one draw to come, a value of 1/3 is held as 1. A chance is then just the
    count of cards, since its denominator is the step from one layer's scale to the next one's.
    """

    shape: tuple[int, ...] = ()

    def __init__(self, pays: Sequence[Fraction]) -> None:
        denominator = lcm(*(pay.denominator for pay in pays))
        self.whole_pays = [int(pay * denominator) for pay in pays]

    def dtype(self, cards: int, draws: int) -> Any:
        # Overflow is silent, so the width comes from a bound: no mean exceeds the largest pay.
        return integers_up_to(max(*map(abs, self.whole_pays), 1) * max(perm(cards, draws), cards))

    def chances(self, left: Array, cards: int) -> Array:
        return left

    def pays(self, cards: int, draws: int, dtype: Any) -> list[int]:
        scale = perm(cards, draws)
        return [pay * scale for pay in self.whole_pays]

    def tail(self, place: Place, columns: slice, cards: int, draws: int) -> Array:
        raise TypeError("a tail has no last draw, and so no such scale")


def integers_up_to(bound: int) -> Any:
    """The narrowest type that holds whole numbers up to a bound: 32 bits, 64, or Python's own."""
    return np.int32 if bound < 2**31 else np.int64 if bound < 2**63 else object


class Floats:
    """The arithmetic of plain floats, in which the tails have been priced beforehand."""

    shape: tuple[int, ...] = ()

    def __init__(self, pays: Array, tails: TailValues) -> None:
        self.float_pays: list[float] = pays.tolist()
        self.tails = tails

    def dtype(self, cards: int, draws: int) -> Any:
        return np.float64

    def chances(self, left: Array, cards: int) -> Array:
        return left / max(cards, 1)

    def pays(self, cards: int, draws: int, dtype: Any) -> list[float]:
        return self.float_pays

    def tail(self, place: Place, columns: slice, cards: int, draws: int) -> Array:
        return self.tails[place][columns]


def backward(sweep: Sweep, arithmetic: Arithmetic, decide: Decide) -> None:
    """Put every choice to `decide`, later ones first."""
    for part in range(len(sweep.parts)):
        backward_part(sweep, part, arithmetic, decide, earliest=0)


def backward_part(
    sweep: Sweep, part: int, arithmetic: Arithmetic, decide: Decide, earliest: int
) -> None:
    """Run the backward pass over one part, from its last layer up to the depth `earliest`."""
    below = np.empty((0, 0))
    for depth in reversed(range(earliest, len(sweep.parts[part].programs))):
        below = _layer(sweep, part, depth, below, arithmetic, decide)


def follow(made: Array, values: list[Array]) -> Array:
    """In each column, the value of the play that is made there."""
    if len(made) and made.min() == made.max():  # Every column makes one play, as under a chart.
        return values[int(made[0])]
    followed = values[0]
    for play in range(1, len(values)):
        followed = np.where(made == play, values[play], followed)
    return followed


def _layer(
    sweep: Sweep, index: int, depth: int, below: Array, arithmetic: Arithmetic, decide: Decide
) -> Array:
    """The value of entering a layer, as [entry, column above]. `below` is that of the next."""
    part, layer = sweep.parts[index], sweep.layers[depth]
    program, cards = part.programs[depth], part.cards_left(depth)
    draws = sweep.draws_to_come(part, depth)
    dtype = arithmetic.dtype(cards, draws)
    pays_now = arithmetic.pays(cards, draws, dtype)
    pays_after = arithmetic.pays(cards - 1, draws - 1, dtype) if draws else ()
    entering = np.empty((len(program.entries), *arithmetic.shape, layer.into.shape[1]), dtype)
    # All the chunks use one array for their terms, since new memory costs as much as the work does.
    chunks = list(sweep.chunks(part, depth))
    widest = max((columns.stop - columns.start for columns, _ in chunks), default=0)
    rooms = np.empty((len(program.operations), *arithmetic.shape, widest), dtype)

    for columns, feeders in chunks:
        left = np.maximum(sweep.left(part, depth, columns), 0)
        chances = arithmetic.chances(left, cards).astype(dtype, copy=False)
        onward = below[..., columns].astype(dtype, copy=False)
        values: list[Array] = []
        for operation, room in zip(program.operations, rooms[..., : left.shape[1]], strict=True):
            match operation:
                case Term(kind, ends, target, plus):
                    after = pays_after[target] if ends else onward[target]
                    value = np.multiply(chances[kind], after, out=room)
                    for earlier in plus:
                        value += values[earlier]
                case Choice(node, plays):
                    options = [values[play] for play in plays]
                    value = decide(Place(index, depth, node), operation, columns, options)
                case Tail(node):
                    value = arithmetic.tail(Place(index, depth, node), columns, cards, draws)
                case Settled(ending):
                    value = np.full_like(room, pays_now[ending])
            values.append(value)
        reached = [into[run] - columns.start for into, run in zip(layer.into, feeders, strict=True)]
        for entry, (kind, operation_) in enumerate(program.entries):
            entering[entry, ..., feeders[kind]] = values[operation_].take(reached[kind], axis=-1)
    return entering


def best_in_integers(sweep: Sweep, pays: Sequence[Fraction]) -> Playbook:
    """Exactly best play, for a game with no tail. Of equal plays the first is made."""
    playbook = sweep.blank_playbook()

    def first_best(place: Place, choice: Choice, columns: slice, values: list[Array]) -> Array:
        best, made = values[0], playbook.at(place.part, place.depth)[choice.number, columns]
        for play in range(1, len(values)):
            np.maximum(made, (values[play] > best) * np.int8(play), out=made)
            best = np.maximum(best, values[play])
        return best

    if sweep.flow.choices:
        backward(sweep, Integers(pays), first_best)
    return playbook
