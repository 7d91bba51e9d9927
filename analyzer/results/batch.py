"""Pricing many shoes in one call, in floating point."""

from collections.abc import Iterable, Mapping
from math import inf
from typing import Any

import pandas as pd

from analyzer.cards.labels import is_table, is_written_card
from analyzer.cards.shoe import Shoe
from analyzer.engines.pricing import Pricer
from analyzer.frames.columns import DECIMAL, frame
from analyzer.results.solving import set_up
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
    for number, row in enumerate(listed("shoes", shoes, "[Shoe.decks(4), Shoe.decks(6)]")):
        try:
            given.append(row if isinstance(row, Shoe) else Shoe(row))
            stocks.append(set_up(rules, given[-1], player).stock)
        except (TypeError, ValueError) as error:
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


def _rows(table: Any) -> list[Any]:
    """The rows of a table of shoes. A table with its cards down the side is refused."""
    if len(table) and all(map(is_written_card, table.index)):
        raise ValueError("this table's rows are cards, but each must be a shoe: give table.T")
    return [row for _, row in table.iterrows()]
