"""Many shoes in one call, in floating point."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from math import inf
from typing import TYPE_CHECKING, Any

from analyzer.cards.labels import is_table, is_written_card
from analyzer.cards.shoe import Shoe
from analyzer.engines.pricing import Pricer
from analyzer.results.columns import DECIMAL
from analyzer.results.solving import set_up
from analyzer.rules.game import Game
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.players import Strategy, player_for
from analyzer.support.checks import listed
from analyzer.support.work import cores, tracked

if TYPE_CHECKING:
    import pandas as pd


def solve_many(
    game: Game,
    shoes: Iterable[Shoe | Iterable[int] | Mapping[Any, int]] | pd.DataFrame,
    *,
    strategy: Strategy | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """A row for each shoe, in floats: `shoe`, `cards`, `ev`, and `ev_<name>` for each wager.

    Each shoe is solved afresh, unless a strategy is given. Whatever `Shoe` takes will do for a
    shoe, and so will each row of a DataFrame that has a column for each rank or card.

    >>> from analyzer import CardSharks
    >>> solve_many(CardSharks(), [Shoe.decks(4), Shoe.decks(100)]).round(6)
            shoe  cards        ev   ev_main   kind
    0    4 decks    208 -0.011... -0.011...  float
    1  100 decks   5200 -0.029... -0.029...  float
    """
    from analyzer.results.tables import frame

    given = _read_shoes(shoes)
    rules = Rulebook(game)
    player = None if strategy is None else player_for(strategy, rules)
    pricer, stocks = Pricer(rules, [player]), []
    for number, shoe in enumerate(given):
        try:
            stocks.append(set_up(rules, shoe, player).stock)
        except ValueError as error:
            raise type(error)(f"shoes[{number}]: {error}") from None

    prices = tracked(
        pricer.prices(stocks, cores("threads", threads)), len(given), "shoes", progress
    )
    table = []
    for shoe, price in zip(given, prices, strict=True):
        (evs,) = price.evs.tolist()
        total = sum(float(w.stake) * ev for w, ev in zip(rules.wagers.values(), evs, strict=True))
        table.append((str(shoe), inf if shoe.is_infinite else shoe.size, total, *evs, "float"))
    evs = ["ev", *(f"ev_{name}" for name in rules.wagers)]
    formats = dict.fromkeys(evs, ".6f") | {"ev": DECIMAL}
    headings = {name: "EV" + name[2:].replace("_", " ") for name in evs}
    return frame(
        table, "float", ["shoe", "cards", *evs, "kind"], formats=formats, headings=headings
    )


def _read_shoes(shoes: Any) -> list[Shoe]:
    if is_table(shoes):
        if len(shoes) and all(map(is_written_card, shoes.index)):
            raise ValueError("this table's rows are cards, but each must be a shoe: give table.T")
        shoes = [row for _, row in shoes.iterrows()]
    given = []
    for number, row in enumerate(listed("shoes", shoes, "[Shoe.decks(4), Shoe.decks(6)]")):
        try:
            given.append(row if isinstance(row, Shoe) else Shoe(row))
        except (TypeError, ValueError) as error:
            raise type(error)(f"shoes[{number}]: {error}") from None
    return given
