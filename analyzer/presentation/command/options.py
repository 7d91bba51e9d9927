"""The options that commands share, and the objects that they stand for."""

from __future__ import annotations

import re
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import analyzer

if TYPE_CHECKING:
    from analyzer import Game, Shoe
    from analyzer.strategies.players import Strategy


class Style(StrEnum):
    TEXT = "text"
    JSON = "json"
    CSV = "csv"


class Which(StrEnum):
    RETURNS = "returns"
    STRATEGY = "strategy"


_GAME = "Game and shoe"
GameName = Annotated[
    str, Argument(metavar="GAME", help="card-sharks, catch-a-wave, or a TOML file.")
]
Decks = Annotated[
    int | None,
    Option(help="Whole decks. By default, the game's usual number.", rich_help_panel=_GAME),
]
Counts = Annotated[
    str | None, Option(help="Any shoe, as 13 counts, deuces first.", rich_help_panel=_GAME)
]
Without = Annotated[
    list[str] | None,
    Option(help="Cards gone from the shoe, such as K,8,8.", rich_help_panel=_GAME),
]
Changes = Annotated[
    list[str] | None,
    Option("--set", help="Change a rule: wave_pays=6.2, or pays=1,4.", rich_help_panel=_GAME),
]
Floats = Annotated[bool, Option("--float", help="Use floating point: faster, and for any size.")]
Format = Annotated[Style, Option("--format", help="How to print the answer.")]
Table = Annotated[Which, Option(help="The table to print.")]
Player = Annotated[str, Option(help="best, simple, published, or a chart's CSV or XLSX file.")]
Seed = Annotated[int | None, Option(help="Fixes the cards. By default one is drawn, and printed.")]
Title = Annotated[str | None, Option(help="A title in place of the game's name.")]
Penetration = Annotated[float, Option(help="The share of the shoe in front of the cut card.")]
Workers = Annotated[int | None, Option(help="Processes. By default, one for each core.")]


def setting(
    name: str,
    changes: list[str] | None,
    decks: int | None,
    counts: str | None,
    without: list[str] | None = None,
) -> tuple[Game, Shoe]:
    from analyzer.games import SHIPPED
    from analyzer.presentation.command.changes import change
    from analyzer.presentation.files.rules import game_named
    from analyzer.rules.fields import vary

    if kind := game_named(name):
        game = kind()
    elif Path(name).suffix or Path(name).exists():
        game = analyzer.load_rules(name)
    else:
        raise ValueError(f"there is no game {name!r}: use {', '.join(SHIPPED)}, or a TOML file")
    game = vary(game, [change(game, text) for text in changes or ()])
    gone = " ".join(without or ())
    if counts is None:
        return game, analyzer.Shoe.decks(game.decks if decks is None else decks).without(gone)
    if decks is not None:
        raise ValueError("give --decks or --counts, not both")
    words = re.findall(r"[^\s,;\[\]()]+", counts)
    numbers: list[Any] = [int(word) if re.fullmatch(r"-?\d+", word) else word for word in words]
    return game, analyzer.Shoe(numbers).without(gone)


def strategy_named(name: str, game: Game, shoe: Shoe, exact: bool = False) -> Strategy:
    if name == "best":
        return analyzer.solve(game, shoe, exact=exact).strategy
    if name == "simple":
        return analyzer.simple_chart(game, shoe)
    if name == "published":
        from analyzer.presentation.published.strategies import strategy_published_for

        return strategy_published_for(game)
    if not Path(name).suffix and not Path(name).exists():
        raise ValueError(f"there is no strategy {name!r}: use best, simple, published, or a file")
    return analyzer.load_chart(name, game)
