"""A game's programs laid over one shoe's layers: what every pass works on."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import accumulate, zip_longest
from operator import mul
from typing import NamedTuple

import numpy as np

from analyzer.cards.kinds import Stock
from analyzer.cards.shoe import Counts, less
from analyzer.engines.lattice.layers import BLOCK, Layer, layers_for
from analyzer.engines.lattice.program import Program, programs_of
from analyzer.engines.player import Hands
from analyzer.rules.flow import LONGEST_HAND, START, Flow
from analyzer.support.arrays import Array
from analyzer.support.checks import TooLargeError

MOST_POSITIONS = 150_000_000
MOST_BLOCKS = 16  # NumPy works on so many blocks at once, so that their values stay in cache.
MOST_VALUES = 20_000_000  # A long program takes fewer blocks, to hold no more values than this.


class Playbook:
    """Each play made, by its index at the choice. `widths` has each layer's number of columns."""

    def __init__(self, parts: tuple[tuple[Program, ...], ...], widths: list[int]) -> None:
        self._rows = _choice_rows(parts)
        # Each layer has a table of [choice, column], with one part's choices after another's.
        self.layers = [
            np.zeros((rows[-1], width), np.int8)
            for rows, width in zip(self._rows, widths, strict=True)
        ]

    def at(self, part: int, depth: int) -> Array:
        """One layer's plays as [choice, column], starting from one part's first choice."""
        return self.layers[depth][self._rows[depth][part] :]


class Place(NamedTuple):
    """A node in one layer of one part."""

    part: int
    depth: int
    node: int


class Part(NamedTuple):
    """A piece of the game, with the shoe that its opening card leaves."""

    opening: int | None
    programs: list[Program]
    counts: Counts
    ways: int  # the ways to deal the opening card
    out_of: int

    def cards_left(self, depth: int) -> int:
        return sum(self.counts) - depth


class Chunk(NamedTuple):
    """A run of a layer's columns, and for each kind the run of columns above that lead into it."""

    columns: slice
    feeders: list[slice]


class Sweep:
    """A game's parts and their programs, with one shoe's layers. It refuses too large a game."""

    def __init__(self, flow: Flow, stock: Stock, root: int = START) -> None:
        self.flow, self.stock, self.root = flow, stock, root
        self.parts: list[Part] = []
        counts = stock.counts
        for kind, programs in programs_of(flow, root).items():
            if kind is None:
                self.parts.append(Part(None, programs, counts, 1, 1))
            elif counts[kind]:
                self.parts.append(
                    Part(kind, programs, less(counts, kind), counts[kind], sum(counts))
                )
        self.deepest = max(len(part.programs) for part in self.parts) - 1
        self.programs = tuple(tuple(part.programs) for part in self.parts)
        self._check_size()

    @cached_property
    def layers(self) -> list[Layer]:
        return layers_for(self.stock, self.deepest)

    def _check_size(self) -> None:
        """Count positions as states times the sets of cards that this shoe can really deal."""
        positions = sum(map(mul, _states(self.programs), self.stock.sets(self.deepest)))
        if positions > MOST_POSITIONS:
            raise TooLargeError(
                f"this game and shoe have about {positions / 1e6:,.0f} million positions, and the "
                f"limit is {MOST_POSITIONS / 1e6:,.0f} million: shorten the hand, or use a smaller "
                "shoe"
            )

    def draws_to_come(self, part: Part, depth: int) -> int:
        """The most cards that any hand can still take from a layer, short of a tail."""
        return self.flow.longest[self.root] - (sum(self.stock.counts) - part.cards_left(depth))

    def blank_playbook(self, layers: int = LONGEST_HAND + 1) -> Playbook:
        """A playbook of zeros, with room for the plays of the first so many layers."""
        return Playbook(
            self.programs, [layer.width * (n < layers) for n, layer in enumerate(self.layers)]
        )

    def chunks(self, part: Part, depth: int) -> Iterator[Chunk]:
        """Cut a layer's columns into chunks that are small enough to work on at once."""
        layer, operations = self.layers[depth], len(part.programs[depth].operations)
        blocks = max(1, min(MOST_BLOCKS, MOST_VALUES // (operations * BLOCK)))
        for first in range(0, layer.feeders.shape[1] - 1, blocks):
            columns = slice(first * BLOCK, min((first + blocks) * BLOCK, layer.width))
            ends = layer.feeders[:, first : first + blocks + 1]
            yield Chunk(columns, list(map(slice, ends[:, 0].tolist(), ends[:, -1].tolist())))

    def left(self, part: Part, depth: int, columns: slice | Array) -> Array:
        """The cards left as [kind, column]. A count is negative if the shoe can't deal the set."""
        taken = self.layers[depth].taken[:, columns]
        left: Array = np.array(part.counts, np.int32)[:, None] - taken
        return left

    def hands(self, part: Part, depth: int, columns: slice | Array = slice(None)) -> Hands:
        """Some columns as a player sees them, the opening card among their cards."""
        seen = self.layers[depth].taken[:, columns]
        if part.opening is not None:
            seen = seen.copy()
            seen[part.opening] += 1
        return Hands(self.flow.kinds, self.stock, seen)


@lru_cache(maxsize=128)
def _states(parts: tuple[tuple[Program, ...], ...]) -> list[int]:
    """How many states some parts have between them, in each layer."""
    counts = ([max(len(each.choices), len(each.entries)) for each in part] for part in parts)
    return list(map(sum, zip_longest(*counts, fillvalue=0)))


@lru_cache(maxsize=128)
def _choice_rows(parts: tuple[tuple[Program, ...], ...]) -> list[list[int]]:
    """In each layer, each part's first row of a playbook, and then the number of them."""
    counts = ([len(program.choices) for program in part] for part in parts)
    return [[0, *accumulate(layer)] for layer in zip_longest(*counts, fillvalue=0)]
