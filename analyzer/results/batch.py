"""Pricing many shoes in one call, in floating point."""

from collections.abc import Iterable, Mapping
from math import inf
from typing import Any

import pandas as pd

from analyzer.cards.labels import is_table, is_written_card
from analyzer.cards.shoe import Shoe
from analyzer.engines.pricing import Pricer
from analyzer.frames.columns import DECIMAL, frame
from analyzer.results.bounds import Bound, rounding_error, with_bounds
from analyzer.results.solving import set_up, threads_for
from analyzer.rules.game import Game
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.players import Strategy, player_for
from analyzer.support.checks import listed
from analyzer.support.progress import heeds_progress
from analyzer.support.work import cores, tracked


@heeds_progress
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
    `attrs["error_bound"]` holds for every EV. If long draws were cut short, each row has its own.

    >>> from analyzer import CardSharks
    >>> solve_many(CardSharks(), [Shoe.decks(4), Shoe.decks(100)]).round(6)
            shoe  cards        ev   ev_main   kind
    0    4 decks    208 -0.011... -0.011...  float
    1  100 decks   5200 -0.029... -0.029...  float
    """
    if is_table(shoes):
        shoes = _rows(shoes)
    rules = Rulebook(game)
    player = None if strategy is None else player_for(strategy, rules)
    pricer, given, stocks = Pricer(rules, [player]), [], []
    count = cores("threads", threads)
    rows = listed("shoes", shoes, "[Shoe.decks(4), Shoe.decks(6)]")
    for number, row in enumerate(tracked(rows, len(rows), "shoes checked", progress)):
        try:
            given.append(row if isinstance(row, Shoe) else Shoe(row))
            engine = set_up(rules, given[-1], player)
            stocks.append(engine.stock)
        except (TypeError, ValueError) as error:
            raise type(error)(f"shoes[{number}]: {error}") from None
        count = threads or threads_for(engine, count)

    prices = tracked(pricer.prices(stocks, count), len(given), "shoes", progress)
    rounding = max(rounding_error(rules.flow, pays) for pays in (rules.pays, *rules.nets.values()))
    table, bounds = [], []
    for shoe, price in zip(given, prices, strict=True):
        bounds.append(Bound(rounding, price.cut_error))
        (evs,) = price.evs.tolist()
        total = sum(float(w.stake) * ev for w, ev in zip(rules.wagers.values(), evs, strict=True))
        table.append((str(shoe), inf if shoe.is_infinite else shoe.size, total, *evs, "float"))
    evs = ["ev", *(f"ev_{name}" for name in rules.wagers)]
    formats = dict.fromkeys(evs, ".6f") | {"ev": DECIMAL}
    headings = {name: "EV" + name[2:].replace("_", " ") for name in evs}
    names = ["shoe", "cards", *evs, "kind"]
    return with_bounds(frame(table, "float", names, formats=formats, headings=headings), bounds)


def _rows(table: Any) -> list[Any]:
    """The rows of a table of shoes. A table with its cards down the side is refused."""
    if len(table) and all(map(is_written_card, table.index)):
        raise ValueError("this table's rows are cards, but each must be a shoe: give table.T")
    return [row for _, row in table.iterrows()]
