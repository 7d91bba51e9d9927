"""Folding the last layer's program into the one above, where only values are wanted.

The last layer is the widest, and its draws all end the hand. Such a draw is a sum of each kind's
cards left, times its pay. So its value after one more card follows from the same sum before that
card. With cards left of 2, 3 and 5, which pay -1, -1 and 1, the sum is 0 and so is the value. Deal
one of the third kind, and the sum is 0 - 1, over 9 cards. The layer above can thus value its own
exits, and the last layer need not be run at all.
"""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple, cast

from analyzer.engines.lattice.program import Choice, Entry, Program, Settled, Tail, Term


class AfterCard(NamedTuple):
    """The value of a draw, or the best of some, once a card to this ending is gone."""

    operation: int
    ending: int


class TailAfterCard(NamedTuple):
    """A tail of the last layer, in the column that a card leads to."""

    kind: int
    node: int


class Through(NamedTuple):
    """A term whose kind leads on to an operation of this same program."""

    kind: int
    operation: int
    plus: tuple[int, ...]


Item = Settled | Tail | Term | Choice | AfterCard | TailAfterCard | Through


class Folded(NamedTuple):
    """A layer's program, with what it needs of the last layer's written into it."""

    operations: tuple[Item, ...]
    entries: tuple[Entry, ...]
    tails: tuple[int, ...]
    last_tails: tuple[int, ...]


def unfolded(program: Program) -> Folded:
    """A program as it stands, in the form of a folded one."""
    return Folded(tuple(program.operations), tuple(program.entries), tuple(program.tails), ())


def fold(above: Program, last: Program) -> Folded:
    """The program of the layer `above`, with that of the `last` layer folded in."""
    folder = _Folder(above, last)
    entries = tuple(Entry(kind, folder.own(operation)) for kind, operation in above.entries)
    return Folded(tuple(folder.items), entries, tuple(above.tails), tuple(last.tails))


class _Folder:
    """A writer of a folded program.

    It copies each operation just before it is first needed, so that few are held at once.
    """

    def __init__(self, above: Program, last: Program) -> None:
        self.above, self.last = above, last
        self.items: list[Item] = []
        self._indexes: dict[tuple[type, Item], int] = {}
        self.own, self._sum = lru_cache(None)(self._own), lru_cache(None)(self._last_sum)

    def _own(self, index: int) -> int:
        """Copy an operation of the layer above, and give its index in the folded program."""
        match operation := self.above.operations[index]:
            case Term(kind, ends, target, plus):
                plus = tuple(map(self.own, plus))
                if ends:
                    return self._write(Term(kind, ends, target, plus))
                return self._write(Through(kind, self._exit(*self.last.entries[target]), plus))
            case Choice(node, plays, number):
                return self._write(Choice(node, tuple(map(self.own, plays)), number))
        return self._write(operation)

    def _exit(self, kind: int, index: int) -> int:
        """The value of an operation of the last layer, after a card of some kind."""
        match operation := self.last.operations[index]:
            case Term():
                return self._best_exit(kind, 0, (index,))
            case Tail(node):
                return self._write(TailAfterCard(kind, node))
            case Choice(node, plays):
                return self._best_exit(kind, node, plays)
        return self._write(operation)

    def _best_exit(self, kind: int, node: int, plays: tuple[int, ...]) -> int:
        """The best of some plays of the last layer, after a card of some kind.

        The card takes its own pay out of each draw's sum. Say that it loses under both Hi and Low,
        whose sums are 4 and 1. They become 5 and 2: Hi is still ahead. So draws are grouped by the
        ending that this kind brings them, and only each group's best has the card taken out.
        """
        draws: dict[int, list[int]] = defaultdict(list)
        values = []
        for play in plays:
            if isinstance(self.last.operations[play], Term):
                draws[self._ending(play, kind)].append(self._sum(play))
            else:
                values.append(self._exit(kind, play))
        for ending, sums in draws.items():
            values.append(self._write(AfterCard(self._largest(node, sums), ending)))
        return self._largest(node, values)

    def _largest(self, node: int, values: list[int]) -> int:
        return values[0] if len(values) == 1 else self._write(Choice(node, tuple(values), 0))

    def _last_sum(self, index: int) -> int:
        """Copy a draw of the last layer, to be summed over the cards left in the layer above."""
        kind, _, ending, plus = self._term(index)
        return self._write(Term(kind, True, ending, tuple(map(self._sum, plus))))

    def _ending(self, index: int, kind: int) -> int:
        """The ending that a kind brings in a draw of the last layer, given the draw's last term."""
        terms = [self._term(index)]
        while terms[-1].kind != kind:
            earlier = terms.pop().plus
            terms += map(self._term, earlier)
        return terms[-1].target

    def _term(self, index: int) -> Term:
        return cast(Term, self.last.operations[index])

    def _write(self, item: Item) -> int:
        """Add an operation unless it is already there, and give its index."""
        index = self._indexes.setdefault((type(item), item), len(self.items))
        if index == len(self.items):
            self.items.append(item)
        return index
