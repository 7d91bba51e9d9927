"""A strategy written as a Python function of the situation."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, ClassVar

import numpy as np

from analyzer.cards.shoe import Counts, Shoe
from analyzer.engines.strategy import Strategy
from analyzer.rules.flow import Flow
from analyzer.rules.words import name_cell, read_play
from analyzer.support.arrays import Array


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
    _seen: Counts
    _left: Counts

    @property
    def seen(self) -> Shoe:
        """The cards of this hand: switched ones, the current one and the dealer's among them."""
        return Shoe(self._seen)

    @property
    def left(self) -> Shoe:
        """The cards not yet seen."""
        return Shoe(self._left)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "cell" or name not in self.cell:
            raise AttributeError(f"a situation has no {name!r}: see its plays, cell, seen and left")
        return self.cell[name]


Playable = Strategy | Callable[[Situation], str]


class Function(Strategy):
    watches_table: ClassVar[bool] = True
    runs_python: ClassVar[bool] = True

    def __init__(self, function: Callable[[Situation], str]) -> None:
        self.function = function

    def _plays(self, flow: Flow, node: int, seen: Array, left: Array) -> Array:
        legal, cell = flow.nodes[node].plays, flow.nodes[node].cell
        fields = MappingProxyType(dict(zip(flow.fields, cell, strict=True)))
        plays = []
        for gone, rest in zip(seen.T.tolist(), left.T.tolist(), strict=True):
            answer = self.function(Situation(legal, fields, tuple(gone), tuple(rest)))
            try:
                plays.append(legal.index(read_play(answer, legal)))
            except ValueError as error:
                where = name_cell(flow, cell)
                raise ValueError(f"the strategy's answer at {where} is illegal: {error}") from None
        return np.array(plays, np.int8)


def as_strategy(strategy: object) -> Strategy:
    if isinstance(strategy, Strategy):
        return strategy
    name, home = getattr(strategy, "__name__", ""), getattr(strategy, "__module__", None) or ""
    if name in ("published_strategy", "simple_chart") and home.startswith("analyzer."):
        raise TypeError(f"{name} makes a strategy when it is called: pass {name}(game)")
    if callable(strategy):
        return Function(strategy)
    raise TypeError(
        "strategy must be a result's .strategy, a Chart, or a function of the situation, "
        f"not a {type(strategy).__name__}"
    )
