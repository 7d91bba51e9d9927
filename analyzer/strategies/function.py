"""A strategy written as a Python function of the situation."""

from collections.abc import Callable, Iterable, Mapping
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


def answers_in(function: Callable[[Situation], str | None], layout: Layout) -> set[Cell]:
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
    """Asks once for each cell. Only where the function looks at the cards is it asked for each
    hand."""

    watches_table = True

    def __init__(self, function: Callable[[Situation], str | None], rules: Rulebook) -> None:
        self.function, self.nodes, self.layout = function, rules.flow.nodes, rules.layout
        self.fixed: dict[Cell, int] = {}
        for cell in rules.flow.cells:
            cards = _NoCards()
            with suppress(Exception):  # raised again if a real hand comes to this cell
                (self.fixed[cell],) = self._ask(cell, [cards])
            if cards.wanted:
                self.fixed.pop(cell, None)
                self.sees = self.sees or as_seen(rules.flow.kinds)
        self.runs_python = len(self.fixed) < len(rules.flow.cells)

    def fixed_play(self, node: int) -> int | None:
        return self.fixed.get(self.nodes[node].cell)

    def plays(self, node: int, hands: Hands) -> Array:
        kinds, cell = self.sees or hands.kinds, self.nodes[node].cell
        seen, left = (kinds.regroup(n, hands.kinds).T.tolist() for n in (hands.seen, hands.left))
        cards = (
            _Cards(kinds, tuple(gone), tuple(rest), hands.stock.put_back)
            for gone, rest in zip(seen, left, strict=True)
        )
        return np.array(self._ask(cell, cards), np.int8)

    def _ask(self, cell: Cell, hands: Iterable[_Cards | _NoCards]) -> list[int]:
        legal, fields, plays = self.layout.cells[cell], _fields(self.layout, cell), []
        for cards in hands:
            answer = self.function(Situation(legal, fields, cards))
            try:
                plays.append(legal.index(self.layout.read_play(cell, answer)))
            except ValueError as error:
                where = self.layout.name_cell(cell)
                raise ValueError(f"the strategy's answer at {where} is illegal: {error}") from None
        return plays
