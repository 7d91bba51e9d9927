"""A strategy written as a Python function of the situation."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from analyzer.cards.kinds import Kinds, as_seen
from analyzer.cards.shoe import Counts, Shoe
from analyzer.engines.player import Hands, Player
from analyzer.rules.flow import Cell
from analyzer.rules.layout import Layout
from analyzer.rules.rulebook import Rulebook
from analyzer.support.arrays import Array
from analyzer.support.copies import as_it_stands

MOST_REMEMBERED = 20_000  # answers, by which to tell that a function has changed
MOST_AT_ONCE = 50  # of those, from one batch of hands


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
    """Stands in for the cards, to learn whether a function looks at them."""

    wanted = False

    def seen(self) -> Shoe:
        self.wanted = True
        raise LookupError("this situation stands for every hand in its cell, and so has no cards")

    left = seen


@dataclass(frozen=True, slots=True)
class Situation:
    """What a strategy function is shown. The same situation must always get the same play.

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
        """The cards of this hand: switched ones, the current one and the dealer's among them."""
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
    """The cells in which a function names a play, or looks at the cards in order to."""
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


class FunctionPlayer(Player):
    """Asks once for each cell, or for each hand where the function looks at the cards.

    A result's tables need the hands that follow other plays too, and ask for them only when they
    are wanted. By then a variable that the function reads may have moved on. So `freeze` keeps a
    copy of the function, which must repeat some remembered answers before it is believed.
    """

    watches_table = True

    def __init__(self, function: Function, rules: Rulebook) -> None:
        self.function, self.nodes, self.layout = function, rules.flow.nodes, rules.layout
        self.fixed: dict[Cell, int] = {}
        for cell in rules.flow.cells:
            cards = _NoCards()
            with suppress(Exception):  # raised again if a real hand comes to this cell
                (self.fixed[cell],) = self._ask(function, cell, [cards])
            if cards.wanted:
                self.fixed.pop(cell, None)
                self.sees = self.sees or as_seen(rules.flow.kinds)
        self.runs_python = len(self.fixed) < len(rules.flow.cells)
        self._remembered: list[tuple[Cell, _Cards, int]] = []
        self._untested: list[Function] = []  # once frozen: what may stand for it, best first

    def fixed_play(self, node: int) -> int | None:
        return self.fixed.get(self.nodes[node].cell)

    def plays(self, node: int, hands: Hands) -> Array:
        if self._untested:
            self.function, self._untested = self._unchanged(), []
        kinds, cell = self.sees or hands.kinds, self.nodes[node].cell
        seen, left = (kinds.regroup(n, hands.kinds).T.tolist() for n in (hands.seen, hands.left))
        cards = [
            _Cards(kinds, tuple(gone), tuple(rest), hands.stock.put_back)
            for gone, rest in zip(seen, left, strict=True)
        ]
        plays = self._ask(self.function, cell, cards)
        if len(self._remembered) < MOST_REMEMBERED:
            sample = range(0, len(cards), 1 + len(cards) // MOST_AT_ONCE)
            self._remembered += [(cell, cards[hand], plays[hand]) for hand in sample]
        return np.array(plays, np.int8)

    def freeze(self) -> None:
        if self.runs_python and not self._untested:
            self._untested = [as_it_stands(self.function), self.function]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_untested": self._untested[-1:]}  # pickle can't name the copy

    def _unchanged(self) -> Function:
        for function in self._untested:
            with suppress(Exception):  # an error is a changed answer too
                if all(self._ask(function, c, [cards]) == [p] for c, cards, p in self._remembered):
                    return function
        raise ValueError(
            "the strategy function no longer plays as it did when this result was made, so the "
            "table would not be this result's: evaluate or simulate it again"
        )

    def _ask(self, function: Function, cell: Cell, hands: Sequence[_Cards | _NoCards]) -> list[int]:
        legal, fields, plays = self.layout.cells[cell], _fields(self.layout, cell), []
        for cards in hands:
            answer = function(Situation(legal, fields, cards))
            try:
                plays.append(legal.index(self.layout.read_play(cell, answer)))
            except ValueError as error:
                where = self.layout.name_cell(cell)
                raise ValueError(f"the strategy's answer at {where} is illegal: {error}") from None
        return plays
