"""The strategy that `--strategy` names."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, cast

from typer import echo

import analyzer
from analyzer.command.options import STRATEGIES

if TYPE_CHECKING:
    from analyzer import Chart, Game, Shoe
    from analyzer.files.strategies import Kept
    from analyzer.strategies.players import Strategy


def strategy_named(name: str, game: Game, shoe: Shoe, exact: bool = False) -> Strategy:
    """The strategy that `--strategy` names. For best play, the game is solved."""
    kept = kept_named(name, game, shoe)
    return analyzer.solve(game, shoe, exact=exact).strategy if kept is None else kept


def kept_named(name: str | None, game: Game, shoe: Shoe) -> Kept | None:
    """The strategy that `--strategy` names, or None for best play or for no name.

    Given None, a card, a report or the practice table uses its own default.
    """
    if name is None or name == "best":
        return None
    if name == "simple":
        return analyzer.simple_chart(game, shoe)
    if name == "published":
        from analyzer.publishing.tables.published_strategies import strategy_published_for

        return cast("Kept", strategy_published_for(game))
    if name.partition(":")[0] == "pocket":
        lines = "8" if name == "pocket" else name.removeprefix("pocket:")
        if not lines.isdecimal():
            raise ValueError(f"pocket takes a number of lines, as in pocket:8, not {name!r}")
        return analyzer.pocket_strategy(game, shoe, lines=int(lines), exact=False)
    if not Path(name).suffix and not Path(name).exists():
        raise ValueError(f"there is no strategy {name!r}: use {STRATEGIES}")
    return strategy_in(Path(name), game)


def strategy_in(path: Path, game: Game) -> Kept:
    """Load a strategy's file. If a chart is not laid out as we save it, say how it was read."""
    from analyzer.files.strategies import read_strategy

    strategy, readings = read_strategy(path, game)
    for how in readings:
        echo(f"Read {how}.", err=True)
    return strategy


def chart_named(name: str, game: Game, shoe: Shoe) -> Chart:
    """The strategy that `--strategy` names, as a chart. It must make just one play in each cell."""
    strategy = strategy_named(name, game, shoe)
    if isinstance(strategy, analyzer.Chart):
        return strategy
    table = analyzer.evaluate(game, strategy, shoe, exact=False).strategy_table()
    if (table["changed"] > 0).any():
        raise ValueError(
            f"the strategy {name!r} heeds the other cards seen, so it is no chart: "
            "give a chart, or price this one with analyzer evaluate"
        )
    rows = table.loc[table["play"].notna(), :"play"].to_numpy().tolist()
    return analyzer.Chart(game, {tuple(cell): play for *cell, play in rows})
