"""The rules, compiled to a program for each layer.

A program is a list of operations. Each has a value for every column of the layer, and refers to
earlier operations by their index in the list. A draw is a sum, with one term for each kind. With
three kinds, "Hi on the middle one" is

    0  Term(kind 0, ends in Lose)
    1  Term(kind 1, ends in Lose, plus 0)
    2  Term(kind 2, goes on by entry 0 of the next layer, plus 1)

"Hi on the highest kind" also loses on kinds 0 and 1, so it adds just one term to operation 1.
Sharing such sums is most of the saving.
"""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

from analyzer.rules.flow import Flow


class Settled(NamedTuple):
    """The pay of an ending that takes no further card."""

    ending: int


class Tail(NamedTuple):
    """The value of a tail, as its shortcut prices it."""

    node: int


class Term(NamedTuple):
    """One kind's chance times the value of what follows it, plus up to two earlier operations."""

    kind: int
    ends: bool
    target: int  # the ending if the hand ends, and otherwise the entry into the next layer
    plus: tuple[int, ...]


class Choice(NamedTuple):
    """The value of the play that is made."""

    node: int
    plays: tuple[int, ...]  # the operation that values each play
    number: int  # among the program's choices


Operation = Settled | Tail | Term | Choice


class Entry(NamedTuple):
    """A way into a layer: the kind of the card just dealt, and the operation that values it."""

    kind: int  # of the card that led here
    operation: int  # the one that values the node to which the card led


@dataclass(eq=False)
class Program:
    """One layer's rules, as a list of operations and the entries that lead to them."""

    operations: list[Operation] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    choices: dict[int, int] = field(default_factory=dict)  # each choice's number, by its node
    tails: list[int] = field(default_factory=list)
    # `exits` numbers the next layer's entries, by kind and node.
    exits: dict[tuple[int, int], int] = field(default_factory=dict)


Parts = dict[int | None, list[Program]]

MOST_ROOTS = 1024
# A flow's programs are kept for each root, and are dropped with the flow.
_written: WeakKeyDictionary[Flow, dict[int, Parts]] = WeakKeyDictionary()


def programs_of(flow: Flow, root: int) -> Parts:
    """Each part's programs for a hand that starts at `root`, written when first wanted."""
    known = _written.setdefault(flow, {})
    if (parts := known.get(root)) is None:
        if len(known) >= MOST_ROOTS:
            known.clear()
        parts = known[root] = _parts(flow, root)
    return parts


def _parts(flow: Flow, root: int) -> Parts:
    """Each part's programs, by the kind of its opening card. A game of one part has no such card.

    If the rules never forget the first card, such as the dealer's, then no state is shared between
    two such cards, and each opens a much smaller game of its own.
    """
    node = flow.nodes[root]
    if node.draws and flow.onward(root):
        parts = [{n for n in flow.reachable([start]) if flow.onward(n)} for start in node.after]
        if all(parts) and sum(map(len, parts)) == len(set().union(*parts)):
            return {kind: _programs(flow, start) for kind, start in enumerate(node.after)}
    return {None: _programs(flow, root)}


def _programs(flow: Flow, root: int) -> list[Program]:
    """A program for each layer of one part, which starts at the node `root`."""
    programs, arriving = [], [(0, root)]
    while arriving:
        writer = _ProgramWriter(flow, {node for _, node in arriving})
        writer.program.entries = [Entry(kind, writer.value_of(node)) for kind, node in arriving]
        programs.append(writer.program)
        arriving = list(writer.program.exits)
    return programs


class _ProgramWriter:
    """A writer of one layer's program. It writes no operation twice, and so sums get shared."""

    def __init__(self, flow: Flow, arriving: set[int]) -> None:
        self.flow, self.program = flow, Program()
        self._indexes: dict[tuple[type, Operation], int] = {}
        self._valued: dict[int, int] = {}
        nodes = flow.through_choices(arriving) - flow.heads
        draws = {flow.nodes[number].after for number in nodes if flow.nodes[number].draws}
        self._high_ends = Counter(after[kind:] for after in draws for kind in range(1, len(after)))

    def value_of(self, number: int) -> int:
        """The operation that values a node, written along with all that it needs."""
        if number not in self._valued:
            node = self.flow.nodes[number]
            if node.ending is not None:
                index = self._write(Settled(node.ending))
            elif number in self.flow.heads:
                self.program.tails.append(number)
                index = self._write(Tail(number))
            elif node.plays:
                plays = tuple(map(self.value_of, node.after))
                self.program.choices[number] = len(self.program.choices)
                index = self._write(Choice(number, plays, self.program.choices[number]))
            else:
                index = self._draw(node.after)
            self._valued[number] = index
        return self._valued[number]

    def _draw(self, after: tuple[int, ...]) -> int:
        """Sum from both ends towards one kind, the pivot, whose own term joins the two sums.

        "Hi on an 8" loses on 2 to 7 as "Hi on a 9" does, and goes on from 9 to A as "Hi on a 7"
        does. So its pivot is the 8, and both of its sums are shared.
        """
        pivot = self._pivot(after)
        from_below = self._sum(after, range(pivot))
        from_above = self._sum(after, range(len(after) - 1, pivot, -1))
        return self._term(pivot, after[pivot], from_below + from_above)

    def _pivot(self, after: tuple[int, ...]) -> int:
        """The lowest kind above which some other draw of the layer leads the same way."""
        for kind in range(len(after) - 1):
            if self._high_ends[after[kind + 1 :]] > 1:
                return kind
        return len(after) - 1

    def _sum(self, after: tuple[int, ...], kinds: range) -> tuple[int, ...]:
        """The operation that ends a running sum over some kinds. With no kinds there is none."""
        so_far: tuple[int, ...] = ()
        for kind in kinds:
            so_far = (self._term(kind, after[kind], so_far),)
        return so_far

    def _term(self, kind: int, node: int, plus: tuple[int, ...]) -> int:
        ending = self.flow.nodes[node].ending
        if ending is not None:
            return self._write(Term(kind, True, ending, plus))
        entry = self.program.exits.setdefault((kind, node), len(self.program.exits))
        return self._write(Term(kind, False, entry, plus))

    def _write(self, operation: Operation) -> int:
        """Add an operation unless it is already there, and give its index."""
        index = self._indexes.setdefault((type(operation), operation), len(self._indexes))
        if index == len(self.program.operations):
            self.program.operations.append(operation)
        return index
