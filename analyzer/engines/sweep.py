"""A game's programs laid over one shoe's lattice: what every pass works on."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from analyzer.cards.shoe import Counts, less
from analyzer.engines.lattice import BLOCK, lattice, widths
from analyzer.engines.program import Program, parts_of
from analyzer.rules.flow import Flow
from analyzer.rules.shortcut import Shortcut
from analyzer.support.arrays import Array
from analyzer.support.checks import TooLargeError

MOST_POSITIONS = 150_000_000
CHUNK = 16 * BLOCK  # columns that NumPy works on at once, so that the rows stay in cache

Choices = list[list[Array]]
"""[part][layer][pick, column]: the play made, by its place among the legal ones."""

Place = tuple[int, int, int]
"""(part, layer, node)"""


class Branch(NamedTuple):
    """A part of the game with its own shoe."""

    opening: int | None
    programs: list[Program]
    counts: Counts
    ways: int  # of dealing the opening card
    out_of: int


def check_size(flow: Flow, counts: Counts, root: int = 0) -> None:
    """Count positions as states times the multisets of cards that this shoe can really deal."""
    parts = [programs for rank, programs in parts_of(flow, root) if rank is None or counts[rank]]
    sizes = widths(counts, max(map(len, parts)) - 1)
    positions = sum(
        max(len(program.picks), len(program.slots)) * size
        for programs in parts
        for program, size in zip(programs, sizes, strict=False)
    )
    if positions > MOST_POSITIONS:
        raise TooLargeError(
            f"this game and shoe have about {positions / 1e6:,.0f} million positions, and the "
            f"limit is {MOST_POSITIONS / 1e6:,.0f} million: shorten the hand, or use a smaller shoe"
        )


class Sweep:
    def __init__(self, flow: Flow, counts: Counts, root: int = 0) -> None:
        check_size(flow, counts, root)
        self.flow, self.counts, self.root = flow, counts, root
        self.parts = [
            Branch(None, programs, counts, 1, 1)
            if rank is None
            else Branch(rank, programs, less(counts, rank), counts[rank], sum(counts))
            for rank, programs in parts_of(flow, root)
            if rank is None or counts[rank]
        ]
        self.layers = lattice(counts, max(len(part.programs) for part in self.parts) - 1)

    def blank_choices(self) -> Choices:
        shapes = [
            [(len(program.picks), self.layers[n].width) for n, program in enumerate(part.programs)]
            for part in self.parts
        ]
        # One allocation, since each hands the GIL to another thread.
        room = np.zeros(sum(rows * width for part in shapes for rows, width in part), np.int8)
        choices: Choices = [[] for _ in shapes]
        for tables, part in zip(choices, shapes, strict=True):
            for rows, width in part:
                tables.append(room[: rows * width].reshape(rows, width))
                room = room[rows * width :]
        return choices

    def chunks(self, depth: int) -> Iterator[tuple[slice, list[slice]]]:
        """Runs of a layer's columns, each with the columns above that lead to it, by rank."""
        layer = self.layers[depth]
        for start in range(0, layer.width, CHUNK):
            ends = layer.sources[:, start // BLOCK : (start + CHUNK) // BLOCK + 1]
            yield (
                slice(start, min(start + CHUNK, layer.width)),
                list(map(slice, ends[:, 0].tolist(), ends[:, -1].tolist())),
            )

    def left(self, part: Branch, depth: int, columns: slice | Array = slice(None)) -> Array:
        """[rank, column]: the cards left. Negative where the shoe can't deal the column."""
        left: Array = (
            np.array(part.counts, np.int32)[:, None] - self.layers[depth].taken[:, columns]
        )
        return left

    def seen(self, part: Branch, depth: int, columns: slice | Array = slice(None)) -> Array:
        """[rank, column]: the cards that the hand has taken, the opening one among them."""
        taken: Array = self.layers[depth].taken[:, columns]
        if part.opening is not None:
            taken = taken.copy()
            taken[part.opening] += 1
        return taken

    def tails(self, depth: int) -> Iterator[tuple[Place, list[int], Array]]:
        """The layer's tails, each with its outcomes and their chances by column, in floats."""
        nodes = self.flow.nodes
        groups: dict[Shortcut, list[Place]] = defaultdict(list)
        for index, part in enumerate(self.parts):
            for node in part.programs[depth].tails if depth < len(part.programs) else ():
                if shortcut := nodes[node].shortcut:
                    groups[shortcut].append((index, depth, node))
        for shortcut, places in groups.items():
            starts = [(nodes[node].state, self.parts[index].counts) for index, _, node in places]
            answers = shortcut.floats(starts, self.layers[depth].taken)
            for place, (outcomes, chances) in zip(places, answers, strict=True):
                yield place, list(map(self.flow.outcomes.index, outcomes)), chances

    def tail_values(self, pays: Sequence[Array]) -> list[dict[Place, Array]]:
        """Each tail's value by column, for each of some pay tables."""
        values: list[dict[Place, Array]] = [{} for _ in pays]
        for depth in range(len(self.layers)):
            for place, outcomes, chances in self.tails(depth):
                for table, found in zip(pays, values, strict=True):
                    found[place] = np.einsum("o,oc->c", table[outcomes], chances)
        return values

    @property
    def shortcuts(self) -> set[Shortcut]:
        tails = (n for part in self.parts for program in part.programs for n in program.tails)
        return {shortcut for n in tails if (shortcut := self.flow.nodes[n].shortcut)}
