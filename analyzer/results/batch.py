"""Many shoes in one call, in floating point."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from analyzer.cards.shoe import Counts, Shoe
from analyzer.engines import floats
from analyzer.engines.forward import tabulate
from analyzer.engines.strategy import Strategy
from analyzer.engines.sweep import Choices, Sweep, check_size
from analyzer.rules.flow import flow_of
from analyzer.rules.game import Game
from analyzer.rules.pays import net_pays
from analyzer.strategies.function import Playable, as_strategy
from analyzer.support.checks import listed
from analyzer.support.work import cores, threaded, tracked

if TYPE_CHECKING:
    import pandas as pd


class Pricer:
    """Prices one game's wagers on shoe after shoe."""

    def __init__(self, game: Game) -> None:
        self.flow = flow_of(game)
        self.wagers = self.flow.wagers(game)
        outcomes = self.flow.outcomes
        sides = list(self.wagers.values())[1:]
        self._stakes = np.array([wager.stake for wager in sides], float)
        self._tables = [np.array(net_pays(self.wagers, outcomes), float)]
        self._tables += [np.array([wager.pays[o] for o in outcomes], float) for wager in sides]

    def price(
        self, counts: Counts, strategies: Iterable[Strategy | None]
    ) -> list[tuple[list[float], Sweep, Choices]]:
        """For each strategy, None being best play: each wager's EV, and the plays behind them."""
        sweep = Sweep(self.flow, counts)
        tails = sweep.tail_values(self._tables)
        priced = []
        for strategy in strategies:
            choices = sweep.blank_choices() if strategy is None else tabulate(strategy, sweep)
            total, *sides = (
                floats.value(sweep, table, tails[i], choices, strategy is None and not i)
                for i, table in enumerate(self._tables)
            )
            priced.append(([total - float(self._stakes @ sides), *sides], sweep, choices))
        return priced

    def total(self, evs: Iterable[float]) -> float:
        return sum(float(w.stake) * ev for w, ev in zip(self.wagers.values(), evs, strict=True))


def solve_many(
    game: Game,
    shoes: Iterable[Shoe | Iterable[int]],
    *,
    strategy: Playable | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """A row for each shoe, in floats: `shoe`, `cards`, `ev`, and `ev_<name>` for each wager.

    Each shoe is solved afresh, unless a strategy is given. Rows of 13 counts will do for shoes.

    >>> from analyzer import CardSharks
    >>> solve_many(CardSharks(), [Shoe.decks(4), Shoe.decks(100)]).round(6)
            shoe  cards        ev   ev_main   kind
    0    4 decks    208 -0.011... -0.011...  float
    1  100 decks   5200 -0.029... -0.029...  float
    """
    from analyzer.results.tables import frame

    rows = listed("shoes", shoes, "[Shoe.decks(4), Shoe.decks(6)]")
    given = [row if isinstance(row, Shoe) else Shoe(row) for row in rows]
    player = None if strategy is None else as_strategy(strategy)
    workers = 1 if player and player.runs_python else cores("threads", threads)
    pricer = Pricer(game)
    for number, shoe in enumerate(given):
        try:
            pricer.flow.check_shoe(shoe)
            check_size(pricer.flow, shoe.counts)
        except ValueError as error:
            raise type(error)(f"shoes[{number}]: {error}") from None

    def row(shoe: Shoe) -> tuple[object, ...]:
        ((evs, _, _),) = pricer.price(shoe.counts, [player])
        return str(shoe), shoe.size, pricer.total(evs), *evs, "float"

    priced = map(row, given) if workers == 1 else threaded(row, given, workers)
    table = list(tracked(priced, len(given), "shoes", progress))
    return frame(
        table, "float", ["shoe", "cards", "ev", *(f"ev_{w}" for w in pricer.wagers), "kind"]
    )
