"""Finding a game's states, by trying every play and every card from the start."""

from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from functools import partial

from analyzer.cards.card import DECK, DECK_INDEX, JOKER, Card, Face, JokerError
from analyzer.cards.kinds import BY_RANK, Kinds
from analyzer.cards.probe import Disguise, refuse_lookups_by_text
from analyzer.cards.ranks import RANKS
from analyzer.rules.flow import LONGEST_HAND, Flow, Node
from analyzer.rules.game import Choose, Draw, Game, Settle, State, step_of
from analyzer.rules.identity import identity
from analyzer.rules.shortcut import Shortcut
from analyzer.support.checks import TooLargeError

MOST_STATES = 500_000
MOST_PLAYS = 100


def explore(game: Game, jokers: bool) -> Flow:
    """The game's nodes and kinds. With `jokers`, one is offered to every draw."""
    explorer = _Explorer(game, (*DECK, JOKER) if jokers else DECK)
    nodes = [explorer.node(number) for number, _ in enumerate(explorer.states)]  # which grows
    kinds = _kinds(nodes, explorer.cards)
    if kinds != BY_RANK or explorer.suited:
        nodes = [_by_kind(node, kinds) if node.draws else node for node in nodes]
    return Flow(nodes, explorer.numbers, kinds, list(explorer.endings), explorer.fields)


def check_lookups(game: Game, flow: Flow) -> None:
    """Refuse steps that look a card up by its text, and so would never find it."""
    cards = (*DECK, JOKER) if flow.kinds.allow_jokers else DECK

    def step_and_deal(state: State, disguise: Disguise) -> object:
        if not isinstance(step := game.step(disguise(state)), Draw):
            return step
        onward = []
        for face in cards if step.suits else RANKS:
            with suppress(Exception):  # a stand-in misses a dict that is rightly keyed
                onward.append(step.after(disguise(face)))
        return onward

    for node in flow.nodes:
        if not isinstance(node.state, Settle):
            refuse_lookups_by_text(partial(step_and_deal, node.state), f"state {node.state!r}")


def _kinds(nodes: list[Node], cards: tuple[Card, ...]) -> Kinds:
    """Two cards are of one kind if every draw leads both to the same node."""
    draws = {node.after for node in nodes if node.draws}
    by_rank = list(zip(*(after for after in draws if len(after) == len(RANKS)), strict=True))
    by_card = list(zip(*(after for after in draws if len(after) > len(RANKS)), strict=True))
    kinds = Kinds.by(by_card or [()] * len(cards))
    if any(node.shortcut for node in nodes):  # a shortcut is given the count of every rank
        return kinds.split(BY_RANK)
    return kinds.split(Kinds.by(by_rank[card.rank - 2] for card in DECK)) if by_rank else kinds


def _by_kind(draw: Node, kinds: Kinds) -> Node:
    by_rank = len(draw.after) == len(RANKS)
    indexes = (card.rank - 2 if by_rank else DECK_INDEX[card] for card in kinds.examples)
    return draw._replace(after=tuple(draw.after[index] for index in indexes))


class _Explorer:
    """Numbers states as it meets them. Its draws lead on by rank or by card, not yet by kind."""

    def __init__(self, game: Game, cards: tuple[Card, ...]) -> None:
        self.game, self.cards = game, cards
        self.states: list[State] = []
        self.numbers: dict[Hashable, int] = {}
        self.depths: list[int] = []  # the cards dealt on the first way found to each state
        self.endings: dict[Settle, int] = {}
        self.shortcuts: dict[Hashable, Shortcut] = {}
        self.fields: tuple[str, ...] = ()
        self.suited = False
        self._number_all([game.start()], None, depth=0)

    def node(self, number: int) -> Node:
        state, depth = self.states[number], self.depths[number]
        try:
            step = step_of(self.game, state)
            if isinstance(step, Settle):
                return Node(state, ending=self.endings.setdefault(step, len(self.endings)))
            if isinstance(step, Choose):
                return self._choice(state, step, depth)
            if isinstance(step, Draw):
                return self._draw(state, step, depth)
        except JokerError as error:
            raise JokerError(f"in state {state!r}, {error}") from None
        raise TypeError(f"state {state!r} gave {step!r}: return a Draw, a Choose or a Settle")

    def _draw(self, state: State, draw: Draw, depth: int) -> Node:
        faces: tuple[Face, ...] = RANKS
        if draw.suits:
            faces, self.suited = self.cards, True
        elif self.cards[-1].is_joker:
            raise JokerError("a joker has no rank, and this Draw without suits=True asks for one")
        if draw.empty is None:  # a tail may be of any length
            depth += 1
        after = self._number_all(map(draw.after, faces), state, depth)
        empty = None if draw.empty is None else self._number_all([draw.empty], state, depth)[0]
        shortcut = draw.shortcut
        if shortcut is not None:  # draws with the same shortcut share one, and so one call
            shortcut = self.shortcuts.setdefault(identity(shortcut), shortcut)
        return Node(
            state,
            after,
            dealer=draw.dealer,
            dealers_turn=bool(draw.dealers_turn),
            shortcut=shortcut,
            empty=empty,
        )

    def _choice(self, state: State, choice: Choose, depth: int) -> Node:
        if not choice.plays:
            raise ValueError(f"state {state!r} has no legal play: offer one, or settle the hand")
        if len(choice.plays) > MOST_PLAYS:
            raise TooLargeError(f"state {state!r} has more than the limit of {MOST_PLAYS} plays")
        cell = tuple(choice.cell.values()) if isinstance(choice.cell, Mapping) else ()
        if not cell or not all(isinstance(part, str | int) for part in cell):
            raise ValueError(
                f"state {state!r} has the cell {choice.cell!r}: give a dict of at least one field, "
                "each holding text, a whole number or a rank, such as {'card': rank}"
            )
        if self.fields and tuple(choice.cell) != self.fields:
            raise ValueError(
                f"state {state!r} has a cell with the fields {tuple(choice.cell)}: every cell "
                f"needs the same fields, in the same order (the first had {self.fields})"
            )
        self.fields = tuple(choice.cell)
        after = self._number_all(choice.plays.values(), state, depth)
        return Node(state, after, plays=tuple(choice.plays), cell=cell)

    def _number_all(self, states: Iterable[State], source: State, depth: int) -> tuple[int, ...]:
        numbers = []
        for state in states:
            try:
                number = self.numbers.setdefault(identity(state), len(self.states))
            except TypeError:
                raise TypeError(
                    f"state {state!r} is not hashable: "
                    "use a tuple, a NamedTuple or a frozen dataclass"
                ) from None
            if number == len(self.states):
                self._add(state, source, depth)
            numbers.append(number)
        return tuple(numbers)

    def _add(self, state: State, source: State, depth: int) -> None:
        if state is None and self.states:
            raise ValueError(f"state {source!r} leads to None: return a state or a Settle")
        if len(self.states) == MOST_STATES or depth > LONGEST_HAND:
            raise TooLargeError(
                f"the game has no end, or is past the limit of {MOST_STATES:,} states or "
                f"{LONGEST_HAND} cards in a hand; the last found is {state!r}. "
                "Keep in a state only what the rules need"
            )
        self.states.append(state)
        self.depths.append(depth)
