"""A strategy written as a Python function of the situation."""

import pickle
import random
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from time import thread_time
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from analyzer.cards.kinds import Kinds, as_seen
from analyzer.cards.probe import Probe
from analyzer.cards.shoe import Counts, Shoe
from analyzer.cards.stand_ins import Disguise
from analyzer.engines.player import Hands, Player, VariesError
from analyzer.rules.flow import Cell
from analyzer.rules.layout import Layout
from analyzer.rules.rulebook import Rulebook
from analyzer.rules.snapshot import Snapshot
from analyzer.support.arrays import Array
from analyzer.support.copies import as_it_stands

# This many answers are kept, by which to tell that a function has changed.
MOST_REMEMBERED = 20_000
MOST_AT_ONCE = 50  # At most this many of them come from one batch of hands.
# This many questions are put again, over all the cells, to find a function that plays at random.
# A function that is seen to draw random numbers gets more, since it may stray but seldom.
REPEATS, MORE_REPEATS = 2_000, 100_000
# A function that is slower than this is asked fewer times. It is processor time, so that a busy
# machine asks as often as an idle one.
SECONDS_EACH = 2e-5


class _Cards(NamedTuple):
    """The cards behind a situation. They become shoes only if the function asks."""

    kinds: Kinds
    seen_counts: Counts
    left_counts: Counts
    put_back: bool

    def seen(self) -> Shoe:
        if self.put_back:
            raise ValueError(
                "an infinite shoe puts every card back, so no cards seen are kept: "
                "play by the situation's cell, or use whole decks"
            )
        return self.kinds.shoe(self.seen_counts)

    def left(self) -> Shoe:
        left = self.kinds.shoe(self.left_counts)
        return Shoe.infinite(jokers=left.jokers) if self.put_back else left


class _NoCards:
    """A stand-in for a situation's cards, which notes whether a function looks at them."""

    wanted = False

    def seen(self) -> Shoe:
        self.wanted = True
        raise LookupError("this situation stands for every hand in its cell, and so has no cards")

    left = seen


@dataclass(frozen=True, slots=True)
class Situation:
    """What a strategy function is shown.

    `plays` are the legal ones. The cell's fields are attributes too: `decision` and `card` in Card
    Sharks; `held`, `card` and `dealer` in Catch a Wave. Cards are numbers, the ace being 14.

    >>> from analyzer import CatchAWave, Shoe, evaluate
    >>> def bold(situation):
    ...     if situation.held > 1 or 5 <= situation.card <= 10:
    ...         return "Stay"
    ...     return "Hi" if situation.card < 5 else "Low"
    >>> round(float(evaluate(CatchAWave(), bold, Shoe.decks(1)).ev), 4)
    -0.1553
    """

    plays: tuple[str, ...]
    cell: Mapping[str, str | int]
    _cards: _Cards | _NoCards

    @property
    def seen(self) -> Shoe:
        """The cards seen in this hand: switched ones, the current one and the dealer's too."""
        return self._cards.seen()

    @property
    def left(self) -> Shoe:
        """The cards not yet seen."""
        return self._cards.left()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "cell" or name not in self.cell:
            raise AttributeError(f"a situation has no {name!r}: see its plays, cell, seen and left")
        return self.cell[name]


Function = Callable[[Situation], str | None]


def answers_in(function: Function, layout: Layout) -> set[Cell]:
    """The cells in which a function names a play, or looks at the cards before it answers."""
    cells = set()
    for cell, legal in layout.cells.items():
        cards = _NoCards()
        try:
            answer = function(Situation(legal, _fields(layout, cell), cards))
        except LookupError:
            if not cards.wanted:
                raise
        if cards.wanted or answer is not None:
            cells.add(cell)
    return cells


def _fields(layout: Layout, cell: Cell) -> Mapping[str, str | int]:
    return MappingProxyType(dict(zip(layout.fields, cell, strict=True)))


def _random_state(function: Function) -> object:
    """What changes when a function draws random numbers, from a shared generator or its own."""
    shared = random.getstate(), pickle.dumps(np.random.get_state())
    with suppress(Exception):  # The function may hold something that can't be seen into.
        return shared, Snapshot(function).contents
    return shared


class FunctionPlayer(Player):
    """Answers an engine by calling a user's function.

    The player keeps one answer for each cell, or asks for each hand where the function looks at the
    cards.

    Each cell is first *examined*: for a card looked up by its text, and for answers that vary.

    A result's tables need the hands that follow other plays too, and ask for them only when they
    are wanted. By then a variable that the function reads may have moved on. So `freeze` keeps a
    copy of the function, which must repeat some remembered answers before it is believed.
    """

    watches_table = True

    def __init__(self, function: Function, rules: Rulebook) -> None:
        self.function, self.nodes, self.layout = function, rules.flow.nodes, rules.layout
        self.fixed: dict[Cell, int] = {}
        self._examined: set[Cell] = set()
        self._varies_at: Cell | None = None
        self._remembered: list[tuple[Cell, _Cards, int]] = []
        # After `freeze`, these are the functions that may stand for the user's, best first.
        self._untested: list[Function] = []
        before, looks = _random_state(function), False
        for cell in rules.flow.cells:
            cards = _NoCards()
            with suppress(Exception):  # An error is raised again if a real hand comes to this cell.
                (self.fixed[cell],) = self._ask(function, cell, [cards])
            if cards.wanted:
                self.fixed.pop(cell, None)
                looks = True
        self._repeats = REPEATS if _random_state(function) == before else MORE_REPEATS
        for cell, play in self.fixed.items():
            self._examine(cell, _NoCards(), play)
        if self._varies_at:
            self.fixed, looks = {}, True
        self.sees = as_seen(rules.flow.kinds) if looks else None
        self.runs_python = len(self.fixed) < len(rules.flow.cells)

    def fixed_play(self, node: int) -> int | None:
        return self.fixed.get(self.nodes[node].cell)

    def plays(self, node: int, hands: Hands) -> Array:
        if self._untested and not self._varies_at:
            self.function, self._untested = self._unchanged(), []
        known = len(self._remembered)
        plays = self._answers(self.nodes[node].cell, hands)
        for asked in self._remembered[known:]:
            self._ask_again(*asked)
        if self._varies_at:
            raise VariesError(
                f"the strategy's answers to one situation differ, at "
                f"{self.layout.name_cell(self._varies_at)}. A function that plays at random can "
                "only be dealt to: use simulate, or make it answer alike"
            )
        return np.array(plays, np.int8)

    def answer(self, node: int, hand: Hands) -> int:
        play = self.fixed_play(node)
        return self._answers(self.nodes[node].cell, hand)[0] if play is None else play

    def freeze(self) -> None:
        if self.runs_python and not self._untested:
            self._untested = [as_it_stands(self.function), self.function]

    def __getstate__(self) -> dict[str, Any]:
        # The copy of the function is left out, since pickle can't name it.
        return vars(self) | {"_untested": self._untested[-1:]}

    def _unchanged(self) -> Function:
        """The frozen copy, or else the user's function, if it repeats all remembered answers."""
        for function in self._untested:
            with suppress(Exception):  # An error is a changed answer too.
                if all(self._ask(function, c, [cards]) == [p] for c, cards, p in self._remembered):
                    return function
        raise ValueError(
            "the strategy function no longer plays as it did when this result was made, so the "
            "table would not be this result's: evaluate or simulate it again"
        )

    def _answers(self, cell: Cell, hands: Hands) -> list[int]:
        """The function's play for each hand at a cell. A sample of them is remembered."""
        kinds = self.sees or hands.kinds
        seen, left = (kinds.regroup(n, hands.kinds).T.tolist() for n in (hands.seen, hands.left))
        cards = [
            _Cards(kinds, tuple(gone), tuple(rest), hands.stock.put_back)
            for gone, rest in zip(seen, left, strict=True)
        ]
        plays = self._ask(self.function, cell, cards)
        if cell not in self._examined:
            self._examine(cell, cards[0], plays[0])
        if len(self._remembered) < MOST_REMEMBERED:
            sample = range(0, len(cards), 1 + len(cards) // MOST_AT_ONCE)
            self._remembered += [(cell, cards[hand], plays[hand]) for hand in sample]
        return plays

    def _examine(self, cell: Cell, cards: _Cards | _NoCards, play: int) -> None:
        """Refuse a card looked up by its text, and repeat a question to see if answers vary."""

        def ask(disguise: Disguise) -> object:
            legal = self.layout.cells[cell]
            return self.function(Situation(legal, _fields(self.layout, disguise(cell)), cards))

        Probe().refuse_lookups_by_text(ask, "the strategy")
        self._examined.add(cell)
        share = self._repeats // len(self.layout.cells)
        end = thread_time() + share * SECONDS_EACH
        for _ in range(1 + share):
            self._ask_again(cell, cards, play)
            if self._varies_at or thread_time() > end:
                break

    def _ask_again(self, cell: Cell, cards: _Cards | _NoCards, play: int) -> None:
        """Repeat a question, and note the cell if the answer is no longer `play`."""
        # This error comes from a function that looks at the cards only now and then.
        with suppress(LookupError):
            if self._ask(self.function, cell, [cards]) == [play]:
                return
        self._varies_at = cell

    def _ask(self, function: Function, cell: Cell, hands: Sequence[_Cards | _NoCards]) -> list[int]:
        """Call a function for each hand, and give each answer's index among the legal plays."""
        legal, fields, plays = self.layout.cells[cell], _fields(self.layout, cell), []
        for cards in hands:
            answer = function(Situation(legal, fields, cards))
            try:
                plays.append(legal.index(self.layout.read_play(cell, answer)))
            except ValueError as error:
                where = self.layout.name_cell(cell)
                raise ValueError(f"the strategy's answer at {where} is illegal: {error}") from None
        return plays
