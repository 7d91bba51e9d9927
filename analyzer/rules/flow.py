"""A game's states, numbered and linked: the form in which the engines read its rules."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from graphlib import TopologicalSorter
from operator import or_
from typing import NamedTuple, TypeVar

from analyzer.cards.kinds import Kinds, Stock
from analyzer.cards.shoe import Shoe
from analyzer.rules.game import Settle, State
from analyzer.rules.identity import identity
from analyzer.rules.shortcut import Shortcut
from analyzer.support.arrays import numbered

START = 0
LONGEST_HAND = 120  # cards
MOST_STEPS = 700  # Each card and each choice of a hand takes the recursion one call deeper.

Cell = tuple[str | int, ...]
"""A place in a strategy chart, as a label for each field. Many choices may share one."""

T = TypeVar("T")


def reach(starts: Iterable[int], onward: Callable[[int], Iterable[int]]) -> set[int]:
    """Some nodes, and all that they lead to."""
    found = set(starts)
    stack = list(found)
    while stack:
        for number in onward(stack.pop()):
            if number not in found:
                found.add(number)
                stack.append(number)
    return found


def ends_first(graph: dict[int, tuple[int, ...]]) -> list[int]:
    """The nodes that lead to no cycle, each after all that it leads to.

    The order is the one that graphlib gives, but it is found several times as fast.
    """
    before = defaultdict[int, list[int]](list)
    for number, onward in graph.items():
        before.setdefault(number, [])
        for after in onward:
            before[after].append(number)
    waiting = {number: len(onward) for number, onward in graph.items()}
    order = [number for number in before if not waiting[number]]
    for number in order:  # The list grows as it is walked.
        for earlier in before[number]:
            waiting[earlier] -= 1
            if not waiting[earlier]:
                order.append(earlier)
    return order


class Node(NamedTuple):
    """A numbered state. It settles if it has an ending, chooses if it has plays, and else draws.

    The fields from `dealer` on are those of the `Draw`, with `empty` as the number of a node.
    """

    state: State
    after: tuple[int, ...] = ()  # the next node, by play or by kind of card
    ending: int | None = None
    plays: tuple[str, ...] = ()
    cell: Cell = ()
    dealer: bool = False
    face_up: bool | None = None
    dealers_turn: bool = False
    shortcut: Shortcut | None = None
    empty: int | None = None
    whose: str = ""

    @property
    def draws(self) -> bool:
        return self.ending is None and not self.plays


def links(node: Node, after: tuple[int, ...]) -> tuple[int, ...]:
    """The nodes in `after`, and the node's way on from an empty shoe, if it has one."""
    return after if node.empty is None else (*after, node.empty)


def alike_groups(nodes: list[Node], steps: list[Hashable]) -> list[int]:
    """A group for each node, such that the nodes in one group play on alike.

    `steps` says what happens at each node, and makes the first groups. A group is then split
    wherever its nodes lead to different groups, until none splits. Two calls that each lead to a
    win or a loss start together, for example, and are parted if a king wins only one of them.
    """
    groups, onward = numbered(steps), [links(node, node.after) for node in nodes]
    while True:
        pairs = zip(groups, onward, strict=True)
        finer = numbered((group, *map(groups.__getitem__, after)) for group, after in pairs)
        if finer == groups:
            return groups
        groups = finer


@dataclass(eq=False)
class Flow:
    """A game's compiled rules, as numbered nodes. They depend on no shoe and no wager.

    An *ending* is one way to settle: an outcome, with its stake and any pay that the rules work
    out. A *tail* is a run of draws with no choice and no limit, or one that has a shortcut. It
    starts at a *head*. The rest of the game never cycles, and takes a head as an end.
    """

    nodes: list[Node]
    numbers: dict[Hashable, int]
    kinds: Kinds
    endings: list[Settle]
    fields: tuple[str, ...]  # the names of a cell's labels
    heads: frozenset[int] = frozenset()
    cells: dict[Cell, tuple[str, ...]] = field(default_factory=dict)  # legal plays, in chart order
    labels: list[list[str | int]] = field(default_factory=list)  # each field's, in chart order
    no_jokers: str = ""  # why the rules can't take a joker, if they can't
    _splits: dict[Kinds, Flow] = field(default_factory=dict, init=False)

    def number(self, state: State) -> int | None:
        """The number of a state's node, or None if the rules never came to that state."""
        return self.numbers.get(identity(state))

    def node_of(self, state: State) -> int:
        """The number of a state that play has led to."""
        number = self.number(state)
        if number is None:
            raise ValueError(
                f"the game gave state {state!r}, which it did not when its rules were read: "
                "its steps must depend on their state and the game's fields alone"
            )
        return number

    def ending_of(self, state: State) -> int:
        """The ending of a state in which a hand was settled."""
        return self.nodes[self.node_of(state)].ending or 0

    @cached_property
    def has_dealer(self) -> bool:
        """Whether any card is dealt to a dealer."""
        return any(node.dealer for node in self.nodes)

    def onward(self, number: int) -> tuple[int, ...]:
        """The next nodes, where a head counts as an end."""
        return () if number in self.heads else self.nodes[number].after

    @cached_property
    def order(self) -> list[int]:
        """The nodes short of the tails, each after all that it leads to.

        If they have a cycle, `CycleError` is raised.
        """
        graph = {number: self.onward(number) for number in sorted(self.reachable([START]))}
        if len(order := ends_first(graph)) < len(graph):
            TopologicalSorter(graph).prepare()  # which names the cycle
        return order

    def fold(
        self,
        end: Callable[[int], T],
        choose: Callable[[list[T]], T],
        draw: Callable[[Node, list[T]], T],
    ) -> dict[int, T]:
        """A value for each node, carried back from the ends of the hand to its start.

        `end` values an ending or a head, given its node's number. `choose` has the value after
        each play, and `draw` the value after each kind of card. `longest` is an example.
        """
        values: dict[int, T] = {}
        for number in self.order:
            node, later = self.nodes[number], [values[after] for after in self.onward(number)]
            if not later:
                values[number] = end(number)
            elif node.plays:
                values[number] = choose(later)
            else:
                values[number] = draw(node, later)
        return values

    @cached_property
    def longest(self) -> dict[int, int]:
        """The most cards to come after each node, short of any tail."""
        return self.fold(end=lambda _: 0, choose=max, draw=lambda _, later: 1 + max(later))

    @cached_property
    def meets_tail(self) -> dict[int, bool]:
        """Whether a hand can come to a tail from each node."""
        return self.fold(end=self.heads.__contains__, choose=any, draw=lambda _, later: any(later))

    @cached_property
    def meets_choice(self) -> dict[int, bool]:
        """Whether a hand is at a choice, or can come to one, from each node."""
        return self.fold(lambda _: False, lambda _: True, lambda _, later: any(later))

    @cached_property
    def with_tails(self) -> Flow:
        """The same nodes, in which every run of draws with no choice ahead is taken for a tail.

        So a dealer with a card limit can be priced as one with none is. A last card is no run.
        """
        runs = {
            number
            for number in self.order
            if not self.meets_choice[number]
            and self.nodes[number].draws
            and (self.longest[number] > 1 or self.meets_tail[number] or self.nodes[number].empty)
        }
        starts = runs & reach([START], lambda n: () if n in runs else self.nodes[n].after)
        return self if starts == self.heads else replace(self, heads=frozenset(starts))

    @cached_property
    def may_run_out(self) -> bool:
        """Whether every draw of `with_tails`' tails says how an empty shoe ends the hand."""
        if all(node.empty is None for node in self.nodes):
            return False
        ends = (self.nodes[number].empty for number in self.with_tails.tail_draws)
        return all(end is not None and self.nodes[end].ending is not None for end in ends)

    def reachable(self, starts: Iterable[int], through_tails: bool = False) -> set[int]:
        """Some nodes, and all that they lead to. By default the search stops at heads."""
        return reach(starts, (lambda n: self.nodes[n].after) if through_tails else self.onward)

    def through_choices(self, starts: Iterable[int]) -> set[int]:
        """Some nodes, and all that they lead to without a card."""
        return reach(starts, lambda n: self.nodes[n].after if self.nodes[n].plays else ())

    @cached_property
    def tail_draws(self) -> list[int]:
        """Every draw in a tail."""
        found = self.reachable(self.heads, through_tails=True)
        return sorted(number for number in found if self.nodes[number].draws)

    @cached_property
    def tail_endings(self) -> dict[str, int]:
        """The endings of tails by their outcomes, which is how a shortcut names them."""
        draws = [self.nodes[number] for number in self.tail_draws]
        onward = {after for node in draws for after in (*node.after, node.empty)}
        endings = {self.nodes[number].ending for number in onward if number is not None}
        return {self.endings[ending].outcome: ending for ending in endings if ending is not None}

    @cached_property
    def choices(self) -> list[int]:
        """The numbers of the nodes at which the player chooses."""
        return [number for number, node in enumerate(self.nodes) if node.plays]

    @cached_property
    def cells_met_twice(self) -> set[Cell]:
        """The cells that one hand might come to more than once."""
        bits = {cell: 1 << index for index, cell in enumerate(self.cells)}
        ahead: dict[int, int] = {}  # a bit for each cell that a hand can meet from this node on
        twice = set()
        for number in self.order:
            ahead[number] = reduce(or_, (ahead[after] for after in self.onward(number)), 0)
            if (node := self.nodes[number]).plays:
                if ahead[number] & bits[node.cell]:
                    twice.add(node.cell)
                ahead[number] |= bits[node.cell]
        return twice

    def split(self, kinds: Kinds | None) -> Flow:
        """The same flow dealt by finer kinds, for a strategy that sees more than the rules do."""
        if kinds is None or kinds == self.kinds:
            return self
        finer = self.kinds.split(kinds)
        if finer == self.kinds:
            return self
        if finer not in self._splits:
            if len(self._splits) > 4:
                self._splits.clear()
            own = [self.kinds.of(card) or 0 for card in finer.examples]
            nodes = [
                node._replace(after=tuple(node.after[kind] for kind in own)) if node.draws else node
                for node in self.nodes
            ]
            self._splits[finer] = replace(self, nodes=nodes, kinds=finer)
        return self._splits[finer]

    def cards_needed(self, boxes: int = 1) -> int:
        """The most cards that a round can use, short of any tail."""
        if boxes == 1:
            return self.longest[START]
        # The dealer's cards are shared, so each further box needs only its own.
        own: dict[int, int] = self.fold(
            end=lambda _: 0,
            choose=max,
            draw=lambda node, later: max(later) + (0 if node.dealer else 1),
        )
        return self.longest[START] + (boxes - 1) * own[START]

    def stock(self, shoe: Shoe) -> Stock:
        """A shoe by this game's kinds, unless it holds cards that the rules can't take."""
        if shoe.jokers and not self.kinds.allow_jokers:
            raise ValueError(
                f"the shoe has a joker, and the rules don't say what one does: {self.no_jokers}. "
                "Take the jokers out, or give the rules a case for card.is_joker"
            )
        return self.kinds.stock(shoe)

    def check_shoe(self, shoe: Shoe, boxes: int = 1) -> None:
        """Refuse a shoe that the rules can't take, or that is too short for the longest round."""
        self.stock(shoe)
        needed = (self.with_tails if self.may_run_out else self).cards_needed(boxes)
        if not shoe.is_infinite and shoe.size < needed:
            what = "the longest hand" if boxes == 1 else f"the longest round of {boxes} boxes"
            raise ValueError(
                f"the shoe is too short: {what} needs {needed} cards, and it has {shoe.size}; "
                "add cards or shorten the game"
            )
