"""Rules compiled to straight-line programs: one for each layer, run on all its columns at once.

Each operation makes a row, with a value for every column, and names earlier rows by position.
"""

from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from analyzer.rules.flow import Flow


class Paid(NamedTuple):
    """A settlement that takes no card."""

    outcome: int


class Tail(NamedTuple):
    """A tail, priced by its shortcut."""

    node: int


class Term(NamedTuple):
    """The rows `onto`, plus one rank's share of a draw: an outcome, or a slot further on."""

    rank: int
    settles: bool
    target: int
    onto: tuple[int, ...]


class Pick(NamedTuple):
    """A choice between rows. `number` is its row in the layer's table of choices."""

    node: int
    options: tuple[int, ...]
    number: int


Op = Paid | Tail | Term | Pick


@dataclass(eq=False)
class Program:
    ops: list[Op] = field(default_factory=list)
    slots: list[tuple[int, int]] = field(default_factory=list)  # (rank that led here, row)
    picks: dict[int, int] = field(default_factory=dict)  # node to its row of choices
    tails: list[int] = field(default_factory=list)


class Part(NamedTuple):
    """A game that is solved by itself, after its `opening` card, if any, has left the shoe."""

    opening: int | None
    programs: list[Program]


@lru_cache(maxsize=64)
def parts_of(flow: Flow, root: int) -> list[Part]:
    """A first card that the rules never forget splits a game into thirteen much smaller ones."""
    node = flow.nodes[root]
    if flow.onward(root) and not node.plays:
        worlds = [{n for n in flow.reachable(start) if flow.onward(n)} for start in node.after]
        if all(worlds) and sum(map(len, worlds)) == len(set().union(*worlds)):
            return [Part(rank, _programs(flow, start)) for rank, start in enumerate(node.after)]
    return [Part(None, _programs(flow, root))]


def _programs(flow: Flow, root: int) -> list[Program]:
    programs, entries = [], [(0, root)]
    while entries:
        builder = _Builder(flow, [node for _, node in entries])
        builder.program.slots = [(rank, builder.row(node)) for rank, node in entries]
        programs.append(builder.program)
        entries = list(builder.exits)
    return programs


class _Builder:
    """Writes one layer's program.

    Draws mostly agree on where the low ranks lead, or the high ones. So each is summed from both
    ends, and the running sums are shared.
    """

    def __init__(self, flow: Flow, entries: list[int]) -> None:
        self.nodes = flow.nodes
        self.program = Program()
        self.exits: dict[tuple[int, int], int] = {}  # (rank, node) to its slot in the next layer
        self.rows: dict[tuple[type, object], int] = {}
        self.done: dict[int, int] = {}
        draws, seen, stack = set(), set(entries), list(entries)
        while stack:
            number = stack.pop()
            if self.nodes[number].plays:
                stack += set(self.nodes[number].after) - seen
                seen.update(self.nodes[number].after)
            elif flow.onward(number):
                draws.add(self.nodes[number].after)
        self.endings = Counter(after[rank:] for after in draws for rank in range(1, 13))

    def row(self, number: int) -> int:
        if number not in self.done:
            node, program = self.nodes[number], self.program
            if node.outcome is not None:
                row = self._emit(Paid(node.outcome))
            elif node.shortcut:
                program.tails.append(number)
                row = self._emit(Tail(number))
            elif node.plays:
                options = tuple(map(self.row, node.after))
                program.picks[number] = len(program.picks)
                row = self._emit(Pick(number, options, program.picks[number]))
            else:
                row = self._draw(node.after)
            self.done[number] = row
        return self.done[number]

    def _draw(self, after: tuple[int, ...]) -> int:
        split = next((rank for rank in range(1, 13) if self.endings[after[rank:]] > 1), 13)
        ends = self._sum(after, range(split - 1)) + self._sum(after, range(12, split - 1, -1))
        return self._term(split - 1, after[split - 1], ends)

    def _sum(self, after: tuple[int, ...], ranks: range) -> tuple[int, ...]:
        onto: tuple[int, ...] = ()
        for rank in ranks:
            onto = (self._term(rank, after[rank], onto),)
        return onto

    def _term(self, rank: int, node: int, onto: tuple[int, ...]) -> int:
        outcome = self.nodes[node].outcome
        if outcome is not None:
            return self._emit(Term(rank, True, outcome, onto))
        slot = self.exits.setdefault((rank, node), len(self.exits))
        return self._emit(Term(rank, False, slot, onto))

    def _emit(self, op: Op) -> int:
        row = self.rows.setdefault((type(op), op), len(self.rows))
        if row == len(self.program.ops):
            self.program.ops.append(op)
        return row
