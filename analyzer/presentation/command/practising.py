"""The command that opens the practice table."""

from contextlib import suppress
from threading import Thread
from typing import Annotated, Any

from typer import Option, echo

from analyzer.presentation.command import options as o
from analyzer.presentation.command.setting import Setting, takes_setting
from analyzer.presentation.command.strategies import kept_named
from analyzer.support.checks import need, whole


def _table(words: str) -> Any:
    return Option(help=words, rich_help_panel="Table")


def _teaching(words: str) -> Any:
    return Option(help=words, rich_help_panel="Teaching")


@takes_setting
def play(
    setting: Setting,
    bankroll: Annotated[int, _table("The play money to start with.")] = 1000,
    chips: Annotated[str, _table("The chips in the tray.")] = "1,5,25,100",
    minimum: Annotated[int, _table("The least bet on a spot.")] = 1,
    maximum: Annotated[int, _table("The largest bet on a spot.")] = 500,
    seed: o.Seed = None,
    penetration: Annotated[
        float | None,
        _teaching("Deal this share of the shoe, then shuffle. By default, shuffle every hand."),
    ] = None,
    count: Annotated[
        str | None, _teaching("A count for the table to keep: 13 tags, deuces first.")
    ] = None,
    strategy: Annotated[str, _teaching(f"What the coach follows: {o.STRATEGIES}.")] = "best",
    port: Annotated[int, Option(help="The port to listen on. With 0, any free one.")] = 0,
    no_browser: Annotated[
        bool, Option("--no-browser", help="Print the address, and don't open it.")
    ] = False,
) -> None:
    """Play at the practice table in your browser, with play money and a coach."""
    need("aiohttp", "play", "The table in a browser")
    game, shoe = setting.game_and_shoe()
    whole("--port", port, 0, 65535)
    with o.working("Setting up the table"):
        import asyncio
        import webbrowser

        from analyzer.presentation.practice.server import serve
        from analyzer.presentation.practice.session import Session
        from analyzer.presentation.practice.table import Table
        from analyzer.results.simulation import seed_for

        table = Table(
            game,
            shoe,
            bankroll=bankroll,
            chips=o.whole_numbers(chips),
            minimum=minimum,
            maximum=maximum,
            seed=seed_for(seed),
            penetration=penetration,
            count=None if count is None else o.whole_numbers(count),
            strategy=kept_named(strategy, game, shoe),
        )

    def announce(address: str) -> None:
        echo(f"{game.name}, {shoe}, seed {table.seed}. Ctrl-C closes the table.", err=True)
        echo(address)
        if not no_browser:  # on a thread, because some browsers don't return until they are closed
            Thread(target=webbrowser.open, args=[address], daemon=True).start()

    with suppress(KeyboardInterrupt):
        asyncio.run(serve(Session(table), port, announce))
    echo("The table is closed.", err=True)
