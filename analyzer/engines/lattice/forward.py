"""The forward pass: in how many orders the cards of each set lead to each node and ending.

Two aces and a king can come in three orders of kinds: AAK, AKA and KAA. Whatever the shoe, all
three are equally likely. So this pass only counts such orders, which are small whole numbers, and
`chances.py` brings in the shoe's large weights once, at the end.

Each layer's program is run in reverse. An operation passes the orders that reach it back to those
that it was made from, and a choice passes them only to the play that is made.
"""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from math import factorial
from typing import Any

import numpy as np

from analyzer.engines.lattice.backward import integers_up_to
from analyzer.engines.lattice.program import Choice, Settled, Tail, Term
from analyzer.engines.lattice.sweep import Chunk, Playbook, Sweep
from analyzer.engines.player import Player
from analyzer.support.arrays import Array


class Goal(Enum):
    """What the orders are counted for."""

    ENDINGS = auto()
    LAST_CARDS = auto()  # endings by the card that brings them, which serves for any shoe
    CHOICES = auto()
    EVERY_PLAY = auto()  # choices, as if every legal play were made


@dataclass
class Orders:
    """The orders that reach each ending and node, by column, in one layer of one part."""

    part: int
    depth: int
    settled: dict[int, Array]  # by ending, with no further card
    drawn: dict[int, Array]  # by ending, times the number of cards left that bring it
    nodes: dict[int, Array]  # at each tail; and at each choice, if that is the goal
    by_last_card: dict[tuple[int, int], Array]  # by ending and kind, if that is the goal


def forward(
    sweep: Sweep, playbook: Playbook, goal: Goal, ask: Player | None = None
) -> Iterator[Orders]:
    """Follow `playbook`, first filling it in from `ask`, if given, wherever a hand arrives."""
    for index, part in enumerate(sweep.parts):
        entering = np.ones((1, 1), np.int32)
        for depth in range(len(part.programs)):
            layer = _LayerPass(sweep, index, depth, playbook.at(index, depth), goal, ask)
            for chunk in sweep.chunks(part, depth):
                layer.run(chunk, entering)
            entering = layer.leaving
            yield layer.found


class _LayerPass:
    """The forward pass over one layer. It fills in `found`, and `leaving` for the next layer."""

    def __init__(
        self, sweep: Sweep, index: int, depth: int, made: Array, goal: Goal, ask: Player | None
    ) -> None:
        self.sweep, self.part, self.depth = sweep, sweep.parts[index], depth
        self.made, self.goal, self.ask = made, goal, ask
        programs, width = self.part.programs, sweep.layers[depth].width
        kinds = np.count_nonzero(self.part.counts)
        most_orders = min(factorial(depth), int(kinds) ** depth)
        dtype = integers_up_to(most_orders * max(sum(self.part.counts), 1))
        if goal is Goal.EVERY_PLAY:
            # An order counts once for every way to play it, which might overflow.
            dtype = np.float64
        self.dtype = dtype
        exits = len(programs[depth + 1].entries) if depth + 1 < len(programs) else 0
        self.leaving = np.zeros((exits, width), dtype)  # [entry into the next layer, column]
        counts = (defaultdict[Any, Array](lambda: np.zeros(width, dtype)) for _ in range(4))
        self.found = Orders(index, depth, *counts)

    def run(self, chunk: Chunk, entering: Array) -> None:
        """Pass the orders that enter a chunk of columns through the layer's program, in reverse."""
        columns, operations = chunk.columns, self.part.programs[self.depth].operations
        left = self.sweep.left(self.part, self.depth, columns).astype(self.dtype)
        waiting = self._enter(chunk, entering)
        for index in reversed(range(len(operations))):
            if index not in waiting:
                continue
            orders = waiting.pop(index)
            match operation := operations[index]:
                case Term(kind, ends, target, plus):
                    for earlier in plus:
                        _add(waiting, earlier, orders)
                    if not ends:
                        self.leaving[target, columns] += orders * (left[kind] > 0)
                    elif self.goal is Goal.ENDINGS:
                        self.found.drawn[target][columns] += orders * left[kind]
                    elif self.goal is Goal.LAST_CARDS:
                        self.found.by_last_card[target, kind][columns] += orders
                case Choice():
                    for earlier, share in self._share(operation, columns, orders):
                        _add(waiting, earlier, share)
                case Tail(node):
                    self.found.nodes[node][columns] = orders
                case Settled(ending):
                    self.found.settled[ending][columns] = orders

    def _enter(self, chunk: Chunk, entering: Array) -> dict[int, Array]:
        """The orders that reach each operation straight from the layer above."""
        (columns, feeders), into = chunk, self.sweep.layers[self.depth].into
        waiting: dict[int, Array] = {}
        for entry, (kind, operation) in enumerate(self.part.programs[self.depth].entries):
            arriving = entering[entry, feeders[kind]]
            live = np.flatnonzero(arriving)
            if len(live):
                orders = np.zeros(columns.stop - columns.start, self.dtype)
                orders[into[kind, feeders[kind]][live] - columns.start] = arriving[live]
                _add(waiting, operation, orders)
        return waiting

    def _share(self, choice: Choice, columns: slice, orders: Array) -> list[tuple[int, Array]]:
        """A choice's orders, shared out among the operations of its plays."""
        if self.goal in (Goal.CHOICES, Goal.EVERY_PLAY):
            self.found.nodes[choice.node][columns] = orders
        if self.ask is not None and self.ask.fixed_play(choice.node) is None and orders.any():
            live = np.flatnonzero(orders) + columns.start
            hands = self.sweep.hands(self.part, self.depth, live)
            self.made[choice.number, live] = self.ask.plays(choice.node, hands)
        if self.goal is Goal.EVERY_PLAY:
            return [(earlier, orders) for earlier in choice.plays]
        made = self.made[choice.number, columns]
        if made.min() == made.max():  # Every column makes one play, as under a chart.
            return [(choice.plays[made[0]], orders)]
        return [(earlier, orders * (made == play)) for play, earlier in enumerate(choice.plays)]


def _add(waiting: dict[int, Array], index: int, orders: Array) -> None:
    waiting[index] = waiting[index] + orders if index in waiting else orders


def prepare(sweep: Sweep, player: Player) -> tuple[Playbook, Player | None]:
    """A playbook of the plays that a player gives at once, and the player too if some remain."""
    playbook, complete = sweep.blank_playbook(), True
    for index, part in enumerate(sweep.parts):
        for depth, program in enumerate(part.programs):
            hands, table = None, playbook.at(index, depth)
            for node, number in program.choices.items():
                if (play := player.fixed_play(node)) is not None:
                    table[number] = play
                elif player.answers_anywhere:
                    hands = hands or sweep.hands(part, depth)
                    table[number] = player.plays(node, hands)
                else:
                    complete = False
    return playbook, None if complete else player


def ask_everywhere(sweep: Sweep, playbook: Playbook, ask: Player | None) -> None:
    """Fill in the playbook wherever the player's own play leads."""
    if ask is not None:
        deque(forward(sweep, playbook, Goal.CHOICES, ask), maxlen=0)
