"""A game's states, found once, checked, and numbered for the engines."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from analyzer.cards.ranks import RANKS
from analyzer.cards.shoe import Shoe
from analyzer.rules.game import Choose, Draw, Game, Settle, State, check_game, step_of
from analyzer.rules.pays import Wager
from analyzer.rules.shortcut import Shortcut
from analyzer.support.checks import TooLargeError

MOST_STATES = 50_000
LONGEST_HAND = 120

Cell = tuple[str | int, ...]


class Node(NamedTuple):
    """A numbered state: settled if it has an outcome, a choice if it has plays, else a draw."""

    state: State
    after: tuple[int, ...] = ()  # by rank, or by play
    outcome: int | None = None
    plays: tuple[str, ...] = ()
    cell: Cell = ()
    dealer: bool = False
    shortcut: Shortcut | None = None
    empty: int | None = None


@dataclass(eq=False)
class Flow:
    """Node 0 is the start. Nothing here depends on a shoe or a pay."""

    nodes: list[Node] = field(default_factory=list)
    outcomes: list[str] = field(default_factory=list)
    fields: tuple[str, ...] = ()  # the names of a cell's parts
    cells: dict[Cell, tuple[str, ...]] = field(default_factory=dict)  # legal plays, in chart order
    longest: dict[int, int] = field(default_factory=dict)  # cards to come, short of any tail
    numbers: dict[tuple[type, State], int] = field(default_factory=dict)

    def number(self, state: State) -> int | None:
        # Named tuples of different classes compare equal, so the class is part of the key.
        return self.numbers.get((type(state), state))

    def onward(self, node: int) -> tuple[int, ...]:
        """The next nodes, where a tail with a shortcut counts as an end."""
        return () if self.nodes[node].shortcut else self.nodes[node].after

    def reachable(self, *starts: int, tails: bool = False) -> set[int]:
        found, stack = set(starts), list(starts)
        while stack:
            node = stack.pop()
            fresh = set(self.nodes[node].after if tails else self.onward(node)) - found
            found |= fresh
            stack += fresh
        return found

    def in_tails(self) -> set[int]:
        heads = (number for number in self.longest if self.nodes[number].shortcut)
        return self.reachable(*heads, tails=True)

    def cards_needed(self, boxes: int = 1) -> int:
        """The most cards that a round can use before the dealer's tail."""
        if boxes == 1:
            return self.longest[0]
        own: dict[int, int] = {}
        for number in self.longest:  # later states come first
            node, onward = self.nodes[number], self.onward(number)
            mine = bool(onward) and not node.plays and not node.dealer
            own[number] = mine + max((own[n] for n in onward), default=0)
        return self.longest[0] + (boxes - 1) * own[0]

    def check_shoe(self, shoe: Shoe, boxes: int = 1) -> None:
        if shoe.size < (needed := self.cards_needed(boxes)):
            what = "the longest hand" if boxes == 1 else f"the longest round of {boxes} boxes"
            raise ValueError(
                f"the shoe is too short: {what} needs {needed} cards, and it has {shoe.size}; "
                "add cards or shorten the game"
            )

    def wagers(self, game: Game) -> Mapping[str, Wager]:
        """The game's wagers, once each is seen to pay every outcome."""
        wagers = game.wagers()
        if not (
            isinstance(wagers, Mapping)
            and wagers
            and all(isinstance(wager, Wager) for wager in wagers.values())
        ):
            raise TypeError(f"wagers() must return a dict like {{'main': Wager(...)}}: {wagers!r}")
        if next(iter(wagers.values())).stake != 1:
            raise ValueError("the first wager is the main bet, and the unit: give it a stake of 1")
        for name, wager in wagers.items():
            for outcome in self.outcomes:
                if outcome not in wager.pays:
                    end = self.number(Settle(outcome))
                    source = next(
                        node.state
                        for node in self.nodes
                        if end in (*node.after, node.empty)
                        or (node.outcome == self.outcomes.index(outcome) and end is None)
                    )
                    raise ValueError(
                        f"the outcome {outcome!r}, reached from state {source!r}, has no pay in "
                        f"the {name!r} wager: add it to that wager's pays"
                    )
        return wagers


def flow_of(game: Game) -> Flow:
    """Frozen dataclasses are compiled once. Any other game might have changed since."""
    check_game(game)
    options = vars(type(game)).get("__dataclass_params__")
    try:
        hash(game)
    except TypeError:
        return _compile(game)
    return _remembered(game) if options and options.frozen else _compile(game)


@lru_cache(maxsize=16)
def _remembered(game: Game) -> Flow:
    return _compile(game)


def _compile(game: Game) -> Flow:
    flow = Flow()
    flow.nodes = list(_explore(game, flow))
    _measure(flow)
    _check_tails(flow)
    _lay_out_cells(flow)
    return flow


def _explore(game: Game, flow: Flow) -> Iterator[Node]:
    states: list[State] = []
    state: State = None

    def number(found: State) -> int:
        try:
            known = flow.numbers.setdefault((type(found), found), len(states))
        except TypeError:
            raise TypeError(
                f"state {found!r} is not hashable: use a tuple, a NamedTuple or a frozen dataclass"
            ) from None
        if known == len(states):
            if found is None and states:
                raise ValueError(f"state {state!r} leads to None: return a state or a Settle")
            if known == MOST_STATES:
                raise TooLargeError(
                    f"the game has no end, or more than the limit of {MOST_STATES:,} states; the "
                    f"last found is {found!r}. Keep in a state only what the rules need"
                )
            states.append(found)
        return known

    number(game.start())
    for state in states:  # grows as it is read
        step = step_of(game, state)
        if isinstance(step, Settle):
            if step.outcome not in flow.outcomes:
                flow.outcomes.append(step.outcome)
            yield Node(state, outcome=flow.outcomes.index(step.outcome))
        elif isinstance(step, Draw):
            after = tuple(number(step.after(rank)) for rank in RANKS)
            empty = None if step.empty is None else number(step.empty)
            yield Node(state, after, dealer=step.dealer, shortcut=step.shortcut, empty=empty)
        elif isinstance(step, Choose):
            _check_choice(state, step, flow.fields)
            flow.fields = tuple(step.cell)
            after = tuple(map(number, step.plays.values()))
            yield Node(state, after, plays=tuple(step.plays), cell=tuple(step.cell.values()))
        else:
            raise TypeError(f"state {state!r} gave {step!r}: return a Draw, a Choose or a Settle")


def _check_choice(state: State, step: Choose, fields: tuple[str, ...]) -> None:
    if not step.plays:
        raise ValueError(f"state {state!r} has no legal play: offer one, or settle the hand")
    if len(step.plays) > 100:
        raise TooLargeError(f"state {state!r} has more than the limit of 100 plays")
    parts = step.cell.values() if isinstance(step.cell, Mapping) else ()
    if not parts or not all(isinstance(part, str | int) for part in parts):
        raise ValueError(
            f"state {state!r} has the cell {step.cell!r}: give a dict of at least one field, each "
            "holding text, a whole number or a card, such as {'card': card}"
        )
    if fields and tuple(step.cell) != fields:
        raise ValueError(
            f"state {state!r} has a cell with the fields {tuple(step.cell)}: every cell needs "
            f"the same fields, in the same order (the first had {fields})"
        )


def _measure(flow: Flow) -> None:
    graph = {node: flow.onward(node) for node in sorted(flow.reachable(0))}
    try:
        order = list(TopologicalSorter(graph).static_order())
    except CycleError as error:
        raise ValueError(
            f"the game has no end: state {flow.nodes[error.args[1][0]].state!r} can lead back to "
            "itself. Count the rounds in the state, or give the tail a shortcut"
        ) from None
    for node in order:
        draws = bool(graph[node]) and not flow.nodes[node].plays
        flow.longest[node] = draws + max((flow.longest[n] for n in graph[node]), default=0)
    if flow.longest[0] > LONGEST_HAND:
        raise TooLargeError(
            f"the longest hand has {flow.longest[0]} cards, and the limit is {LONGEST_HAND}"
        )


def _check_tails(flow: Flow) -> None:
    for number in flow.in_tails():
        node = flow.nodes[number]
        if node.plays:
            raise ValueError(f"state {node.state!r} is a choice after a shortcut: remove one")
        if node.after and (node.empty is None or flow.nodes[node.empty].outcome is None):
            raise ValueError(
                f"state {node.state!r} draws after a shortcut, where the shoe may run out: "
                "give its Draw empty=Settle(...)"
            )


def _lay_out_cells(flow: Flow) -> None:
    """Numbers and ranks go in their own order, and labels in the order of play."""
    choices = [number for number in reversed(flow.longest) if flow.nodes[number].plays]
    cells: dict[Cell, tuple[str, ...]] = {}
    for node in (flow.nodes[number] for number in choices):
        if cells.setdefault(node.cell, node.plays) != node.plays:
            raise ValueError(
                f"state {node.state!r} offers {node.plays}, but another state in its cell offers "
                f"{cells[node.cell]}: give them different cells"
            )
    labels = {label: i for i, label in enumerate(dict.fromkeys(v for c in cells for v in c))}

    def place(cell: Cell) -> list[int]:
        return [part if isinstance(part, int) else labels[part] for part in cell]

    flow.cells = {cell: cells[cell] for cell in sorted(cells, key=place)}
