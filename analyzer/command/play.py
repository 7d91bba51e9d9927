"""The `play` command, which opens the practice table in a browser."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import cache, partial
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Annotated

from typer import Option, echo

from analyzer.command import options as o
from analyzer.command.paths import check_suffix, inputs
from analyzer.command.setting import Setting
from analyzer.command.strategies import kept_named
from analyzer.support import atomic
from analyzer.support.checks import need, whole
from analyzer.support.wording import counted, either

if TYPE_CHECKING:
    from analyzer.practice.table import Table

_table, _teaching = partial(o.under, "Table"), partial(o.under, "Teaching")


def play(
    setting: Setting,
    bankroll: Annotated[int, _table("The play money to start with.")] = 1000,
    chips: Annotated[str, _table("The chips in the tray.", metavar=o.LIST)] = "1,5,25,100",
    minimum: Annotated[int, _table("The least bet on a spot.")] = 1,
    maximum: Annotated[int, _table("The largest bet on a spot.")] = 500,
    seed: o.Seed = None,
    penetration: Annotated[
        float | None,
        _teaching("Deal this share of the shoe, then shuffle. By default, shuffle every hand."),
    ] = None,
    count: Annotated[
        str | None,
        _teaching("A count for the table to keep: 13 tags, deuces first.", metavar=o.LIST),
    ] = None,
    strategy: Annotated[str, _teaching(f"What the coach follows: {o.STRATEGIES}.")] = "best",
    log: Annotated[
        Path | None, Option(help="A new .csv file to keep the hands in, for audit.")
    ] = None,
    port: Annotated[int, Option(help="The port to listen on. With 0, any free one.")] = 0,
    no_browser: Annotated[
        bool, Option("--no-browser", help="Print the address, and don't open it.")
    ] = False,
) -> None:
    """Play at the practice table in your browser, with play money and a coach."""
    need("aiohttp", "play", "The table in a browser")
    game, shoe = setting.game, setting.shoe
    whole("--port", port, 0, 65535)
    if log:
        check_suffix(log, (".csv",))
        atomic.writable(log, inputs=inputs(setting, strategy))
        if _is_taken(log):
            raise ValueError(
                f"{log} is there already, and may hold an earlier session: "
                "name a new file for --log"
            )
    with o.working("Setting up the table"):
        import asyncio
        import webbrowser

        from analyzer.practice.server import serve
        from analyzer.practice.session import Session
        from analyzer.practice.table import Table
        from analyzer.results.simulation import seed_for
        from analyzer.rules.heading import heading

        table = Table(
            game,
            shoe,
            bankroll=bankroll,
            chips=o.list_numbers(chips),
            minimum=minimum,
            maximum=maximum,
            seed=seed_for(seed),
            penetration=penetration,
            count=None if count is None else o.list_numbers(count),
            strategy=kept_named(strategy, game, shoe),
        )

    def announce(address: str) -> None:
        echo(f"{heading(game)}, {shoe}, seed {table.seed}. Ctrl-C closes the table.", err=True)
        echo(address)
        # The browser is opened on a thread, because some don't return until they are closed.
        if not no_browser:
            Thread(target=webbrowser.open, args=[address], daemon=True).start()

    with _logging(table, log) if log else nullcontext() as save, suppress(KeyboardInterrupt):
        asyncio.run(serve(Session(table, save), port, announce))
    echo("The table is closed.", err=True)


def _is_taken(log: Path) -> bool:
    return log.exists() and log.stat().st_size > 0


@contextmanager
def _logging(table: "Table", log: Path) -> Iterator[Callable[[], None]]:
    """Yield the function that saves the session's log, and save it once more on leaving.

    No file is made until there is a hand to put in it.
    """
    from analyzer.auditing.log import FORMAT, LOG_FORMAT
    from analyzer.files.csv_files import UTF8_MARK, csv_text

    @cache
    def path() -> Path:
        """The log's name, with a number added if another table has taken it in the meantime."""
        free, number = log, 1
        while _is_taken(free):
            number += 1
            free = log.with_stem(f"{log.stem}-{number}")
        return free

    def save() -> None:
        hands = table.book.table().assign(**{LOG_FORMAT: FORMAT})
        atomic.write(path(), UTF8_MARK + csv_text([hands.columns, *hands.itertuples(index=False)]))

    try:
        yield save
    finally:
        unfinished = [f"box {number}" for number in table.close()]
        if table.book.rounds:
            save()
            echo(f"Wrote {counted(table.book.rounds, 'round')} to {path()}", err=True)
        else:
            echo("No hand was finished, so no log was made.", err=True)
        if unfinished:
            where = f" on {either(unfinished, 'and')}" if table.game.boxes > 1 else ""
            echo(f"The unfinished play{where} is not logged, nor any side bet on it.", err=True)
