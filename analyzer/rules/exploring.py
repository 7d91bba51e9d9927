"""Finding a game's states, by trying every play and every card from the start."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from functools import partial
from itertools import islice

from analyzer.cards.card import DECK, DECK_INDEX, JOKER, Card, Face, JokerError
from analyzer.cards.kinds import BY_RANK, Kinds
from analyzer.cards.noticing import USES, hides_uses
from analyzer.cards.probe import Probe
from analyzer.cards.ranks import RANKS
from analyzer.cards.stand_ins import Disguise, NextCard
from analyzer.rules.flow import LONGEST_HAND, START, Flow, Node, links
from analyzer.rules.game import Choose, Draw, Game, Settle, State, step_of
from analyzer.rules.identity import identity
from analyzer.rules.parameters.values import members
from analyzer.rules.shortcut import Shortcut
from analyzer.support.checks import TooLargeError, flag
from analyzer.support.work import tracked

MOST_STATES = 500_000
MOST_PLAYS = 100


def check_lookups(game: Game, flow: Flow, suspects: set[int]) -> None:
    """Refuse steps that look a card up by its text, and so would never find it.

    `suspects` has the ids of the states whose steps were seen to use a card in a way that might.
    """
    cards = (*DECK, JOKER) if flow.kinds.allow_jokers else DECK

    def step_and_deal(state: State, disguise: Disguise) -> object:
        if isinstance(step := game.step(disguise(state)), Draw):
            return NextCard(step.after, cards if step.suits else RANKS)
        return step

    states = [node.state for node in flow.nodes]
    probe, states = Probe(), [s for s in states if id(s) in suspects or hides_uses(s)]
    for state in tracked(states, len(states), "states checked", show=True):
        if not isinstance(state, Settle):
            probe.refuse_lookups_by_text(partial(step_and_deal, state), f"state {state!r}")


def _kinds(nodes: list[Node], cards: tuple[Card, ...]) -> Kinds:
    """The kinds that the rules need: two cards are of one kind if no draw leads them apart."""
    draws = {node.after for node in nodes if node.draws}
    by_rank = list(zip(*(after for after in draws if len(after) == len(RANKS)), strict=True))
    by_card = list(zip(*(after for after in draws if len(after) > len(RANKS)), strict=True))
    kinds = Kinds.by(by_card or [()] * len(cards))
    if any(node.shortcut for node in nodes):  # A shortcut is given the count of every rank.
        return kinds.split(BY_RANK)
    return kinds.split(Kinds.by(by_rank[card.rank - 2] for card in DECK)) if by_rank else kinds


def _by_kind(draw: Node, kinds: Kinds) -> Node:
    """A draw that leads on by rank or by card, made to lead on by kind."""
    by_rank = len(draw.after) == len(RANKS)
    indexes = (card.rank - 2 if by_rank else DECK_INDEX[card] for card in kinds.examples)
    return draw._replace(after=tuple(draw.after[index] for index in indexes))


def _in_order_met(
    nodes: list[Node], numbers: dict[Hashable, int], endings: list[Settle]
) -> tuple[list[Node], dict[Hashable, int], list[Settle]]:
    """Renumber nodes and endings, as if each draw had met the joker along with its other cards."""
    walk, new, met = [START], {START: START}, list[Node]()
    new_endings: dict[int, int] = {}
    for number in walk:  # The list grows as it is walked.
        node = nodes[number]
        for onward in links(node, node.after):
            if onward not in new:
                new[onward] = len(walk)
                walk.append(onward)
        if node.ending is not None:
            node = node._replace(ending=new_endings.setdefault(node.ending, len(new_endings)))
        empty = None if node.empty is None else new[node.empty]
        met.append(node._replace(after=tuple(new[n] for n in node.after), empty=empty))
    return met, {key: new[n] for key, n in numbers.items()}, [endings[n] for n in new_endings]


def parts_that_vary(states: Iterable[State]) -> list[str]:
    """Words for the parts of some states that take the most values, for an error about size.

    >>> parts_that_vary([("deal", 1, "a"), ("deal", 2, "b"), ("deal", 3, "b")])
    ['item 1 has 3 values', 'item 2 has 2 values']
    """
    values = defaultdict[str, set[Hashable]](set)
    for state in states:
        names = getattr(state, "_fields", None)
        for key, part in (members(state) or {}).items():
            name = key if isinstance(key, str) else names[key] if names else f"item {key}"
            values[name].add(part if isinstance(part, Hashable) else None)
    widest = sorted(values, key=lambda name: -len(values[name]))[:3]
    return [f"{name} has {len(values[name]):,} values" for name in widest if len(values[name]) > 1]


def _commonest(states: list[State]) -> str:
    """A sentence that names the commonest form of state, and the parts of it that vary most."""
    forms = defaultdict[Hashable, list[State]](list)
    for state in states:
        forms[type(state), len(state) if isinstance(state, tuple) else 0].append(state)
    alike = max(forms.values(), key=len)
    parts = parts_that_vary(alike)
    among = f", and among them {', '.join(parts)}" if parts else ""
    return f"Of those found, {len(alike):,} are like {alike[-1]!r}{among}"


class Explorer:
    """An explorer steps through a game's states, and numbers them as it meets them.

    Its own draws lead on by rank or by card. The flows that it returns lead on by kind.
    """

    def __init__(self, game: Game) -> None:
        self.game, self.cards = game, DECK
        self.nodes: list[Node] = []  # Each state gets its node when it is stepped.
        self.states: list[State] = []
        self.numbers: dict[Hashable, int] = {}
        self.depths: list[int] = []  # the cards dealt on the first way found to each state
        self.endings: dict[Settle, int] = {}
        self.shortcuts: dict[Hashable, Shortcut] = {}
        self.fields: tuple[str, ...] = ()
        self.suited = False
        self.suspects: set[int] = set()  # the ids of the states whose steps added to `USES`
        self._number_all([game.start()], None, depth=0)

    def without_jokers(self) -> Flow:
        """The flow of the game when it is dealt from the 52 cards alone."""
        self._step_the_rest()
        return self._flow(self.nodes, dict(self.numbers), list(self.endings))

    def with_jokers(self) -> Flow:
        """The flow when a joker may come too. Call `without_jokers` first.

        A joker is offered to each draw that was found, and then the new states are stepped.
        """
        self.cards = (*DECK, JOKER)
        for number, node in enumerate(self.nodes):
            if node.draws:
                self.nodes[number] = self._node(number, known=node.after)
        self._step_the_rest()
        return self._flow(*_in_order_met(self.nodes, self.numbers, list(self.endings)))

    def _step_the_rest(self) -> None:
        """Make a node of each state that has none, and of all that those lead to."""
        # The list of states grows as it is walked.
        waiting = islice(enumerate(self.states), len(self.nodes), None)
        for number, _ in tracked(waiting, None, "states of the rules read", show=True):
            self.nodes.append(self._node(number))

    def _flow(self, nodes: list[Node], numbers: dict[Hashable, int], endings: list[Settle]) -> Flow:
        """The flow of these nodes, with their draws leading on by kind."""
        kinds = _kinds(nodes, self.cards)
        if kinds != BY_RANK or self.suited:
            nodes = [_by_kind(node, kinds) if node.draws else node for node in nodes]
        return Flow(list(nodes), numbers, kinds, endings, self.fields)

    def _node(self, number: int, known: tuple[int, ...] = ()) -> Node:
        """Step a state, and make its node. `known` is where a draw's first cards lead."""
        state, depth = self.states[number], self.depths[number]
        try:
            uses = USES.count
            step = step_of(self.game, state)
            if USES.count != uses:
                self.suspects.add(id(state))
            if isinstance(step, Settle):
                return Node(state, ending=self.endings.setdefault(step, len(self.endings)))
            if isinstance(step, Choose):
                return self._choice(state, step, depth)
            if isinstance(step, Draw):
                return self._draw(state, step, depth, known)
        except JokerError as error:
            raise JokerError(f"in state {state!r}, {error}") from None
        raise TypeError(f"state {state!r} gave {step!r}: return a Draw, a Choose or a Settle")

    def _draw(self, state: State, draw: Draw, depth: int, known: tuple[int, ...]) -> Node:
        """Check a Draw, and make its node by offering it every card that is not yet `known`."""
        faces: tuple[Face, ...] = RANKS
        if draw.suits:
            faces, self.suited = self.cards, True
        elif self.cards[-1].is_joker:
            raise JokerError("a joker has no rank, and this Draw without suits=True asks for one")
        if not (
            isinstance(draw.whose, str)
            and isinstance(draw.call, str)
            and (draw.right is None or callable(draw.right))
            and (draw.says is None or callable(draw.says))
            and (draw.discarded is None or callable(draw.discarded))
        ):
            raise TypeError(
                f"state {state!r} has a Draw that the practice table can't read: give text as "
                "whose and call, and functions of the card as right, says and discarded"
            )
        # A draw that allows for an empty shoe may be in a tail, which has no limit on its length.
        if draw.empty is None:
            depth += 1
        uses = USES.count
        onward = list(map(draw.after, faces[len(known) :]))
        if USES.count != uses:
            self.suspects.add(id(state))
        after = known + self._number_all(onward, state, depth)
        empty = None if draw.empty is None else self._number_all([draw.empty], state, depth)[0]
        shortcut = draw.shortcut
        # Draws with equal shortcuts share one, so that one call prices them all.
        if shortcut is not None:
            shortcut = self.shortcuts.setdefault(identity(shortcut), shortcut)
        return Node(
            state,
            after,
            dealer=draw.dealer,
            face_up=None if draw.face_up is None else flag("face_up", draw.face_up),
            dealers_turn=bool(draw.dealers_turn),
            shortcut=shortcut,
            empty=empty,
            whose=draw.whose,
        )

    def _choice(self, state: State, choice: Choose, depth: int) -> Node:
        """Check a Choose, and make its node."""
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
        if choice.stage is not None and not isinstance(choice.stage, Mapping):
            raise TypeError(
                f"state {state!r} has the stage {choice.stage!r}: "
                "give a dict, such as {'Call': '2 of 6'}"
            )
        if isinstance(choice.discards, str):
            raise TypeError(f"state {state!r} needs a tuple: discards=({choice.discards!r},)")
        self.fields = tuple(choice.cell)
        after = self._number_all(choice.plays.values(), state, depth)
        return Node(state, after, plays=tuple(choice.plays), cell=cell)

    def _number_all(self, states: Iterable[State], source: State, depth: int) -> tuple[int, ...]:
        """The numbers of the states that `source` leads to. A new state gets the next number."""
        numbers: list[int] = []
        last: State = None
        for state in states:
            # Several cards in a row often lead to the very same state.
            if numbers and state is last:
                numbers.append(numbers[-1])
                continue
            last = state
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
        """Queue a new state to be stepped, unless it takes the game past a limit."""
        if state is None and self.states:
            raise ValueError(f"state {source!r} leads to None: return a state or a Settle")
        if depth > LONGEST_HAND:
            raise TooLargeError(
                f"the game has no end, or is past the limit of {LONGEST_HAND} cards in a hand; "
                f"the last found is {state!r}. End the hand sooner"
            )
        if len(self.states) == MOST_STATES:
            raise TooLargeError(
                f"the game has no end, or is past the limit of {MOST_STATES:,} states. "
                f"{_commonest(self.states)}. Keep in a state only what the rules will still ask: "
                "a hand's total or class in place of its cards, ranks in place of whole cards, "
                "and cards sorted, not in the order dealt"
            )
        self.states.append(state)
        self.depths.append(depth)
