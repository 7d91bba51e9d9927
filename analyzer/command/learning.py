"""The commands for learning a game: a strategy of a few sentences, a count, the practice table."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option, echo

import analyzer
from analyzer.command import options as o
from analyzer.command.setting import Question, Setting
from analyzer.command.strategies import kept_named
from analyzer.command.writing import PICTURES, TEXTS, check_suffix, inputs
from analyzer.support import atomic
from analyzer.support.checks import need, whole
from analyzer.support.wording import counted, percent

if TYPE_CHECKING:
    from analyzer.auditing.dealing import LogBook

KEEP = "A count to keep"
_table, _teaching = partial(o.under, "Table"), partial(o.under, "Teaching")


def pocket(
    asked: Question,
    lines: Annotated[int, Option(help="The most sentences to learn.")] = 8,
    curve: Annotated[
        bool, Option("--curve", help="Give the edge for every length up to that.")
    ] = False,
    out: Annotated[
        Path | None,
        Option(help="Save it as .txt, .csv or .xlsx; or draw it as .pdf, .svg or .png."),
    ] = None,
    floats: o.Floats = False,
) -> None:
    """Find the best strategy of a few plain sentences, and price it."""
    if out:  # it is checked before the search, which takes a while
        atomic.writable(out, inputs=inputs(asked))
        if check_suffix(out, PICTURES if curve else (*TEXTS, *PICTURES)) in PICTURES:
            need("matplotlib", "plot", "Drawing")
    (_curve if curve else _sentences)(asked, lines, not floats, out)
    if out:
        echo(f"Wrote {out}", err=True)  # so that JSON and CSV stay readable


def _sentences(asked: Question, lines: int, exact: bool, out: Path | None) -> None:
    with o.working("Searching"):
        import pandas as pd

        from analyzer.command.returns import result_data
        from analyzer.results.summary import KINDS
        from analyzer.strategies.pocket import ORDER

        found = analyzer.pocket_strategy(asked.game, asked.shoe, lines=lines, exact=exact)
    if out and out.suffix.lower() in PICTURES:
        analyzer.strategy_card(asked.game, asked.shoe, out=out, strategy=found)
    elif out:
        analyzer.save_strategy(found, out)
    result = found.result
    whose = ", for all wagers, per main bet" if len(result.wagers) > 1 else ""
    answer = asked.answer(result.kind, f", in {counted(len(found.lines), 'line')}")
    if answer.in_markdown:
        answer.passages.append(analyzer.to_markdown(found))
    else:
        answer.words(ORDER)
        answer.numbered(found.lines)
        answer.words(f"House edge: {percent(result.house_edge)} ({KINDS[result.kind]}){whose}")
    rows = pd.DataFrame(enumerate(found.lines, 1), columns=["line", "sentence"])
    rows["house_edge"] = float(result.house_edge)
    answer.print(rows, **result_data(result), lines=found.lines)


def _curve(asked: Question, lines: int, exact: bool, out: Path | None) -> None:
    with o.working("Searching"):
        from analyzer.publishing.plots import image
        from analyzer.results.summary import KINDS

        found = analyzer.pocket_curve(asked.game, asked.shoe, lines=lines, exact=exact)
    if out:
        atomic.write(out, image(analyzer.plot_pocket_curve(found), out.suffix[1:].lower()))
    kind, sentences = found.attrs["kind"], found.pop("strategy").map(lambda each: each.lines)
    answer = asked.answer(kind, f": {KINDS[kind]}")
    answer.table(found)
    answer.words("The cost is against best play.")
    answer.print(
        found.assign(strategy=sentences.map(" ".join)), curve=found.assign(strategy=sentences)
    )


def count(
    asked: Question,
    penetration: o.Penetration = 0.75,
    shoes: Annotated[int, Option(help="Shoes to deal.")] = 100,
    seed: o.Seed = None,
    burn: Annotated[int, Option(help="Cards burned unseen after the shuffle.")] = 1,
    players: Annotated[int, Option(help="Hands dealt in each round.")] = 1,
    wager: Annotated[str | None, Option(help="The wager to vary. By default, all.")] = None,
    spread: Annotated[int, Option(help="The big bet, in units.")] = 8,
    results: Annotated[
        Path | None, Option(help="A file to save shoes in, and resume from.")
    ] = None,
    fit: Annotated[
        bool, o.under(KEEP, "Search for a play count and a betting count.", "--fit")
    ] = False,
    one_count: Annotated[
        bool, o.under(KEEP, "Search for one count for both.", "--one-count")
    ] = False,
    tags: Annotated[
        str | None, o.under(KEEP, "Your own count for both: 13 tags, deuces first.", metavar=o.LIST)
    ] = None,
    play_tags: Annotated[
        str | None, o.under(KEEP, "Your own count for play.", metavar=o.LIST)
    ] = None,
    bet_tags: Annotated[
        str | None, o.under(KEEP, "Your own count for betting.", metavar=o.LIST)
    ] = None,
    workers: o.Workers = None,
) -> None:
    """Study what card counting earns, by pricing every round of many shoes."""
    from analyzer.command.output import Answer, about
    from analyzer.studies.counting.database import is_new
    from analyzer.studies.counting.system import given_tags

    if tags is not None:
        if play_tags is not None or bet_tags is not None:
            raise ValueError("--tags serves both play and betting: leave out the other tags")
        play_tags = bet_tags = tags
    typed = [None if text is None else o.list_numbers(text) for text in (play_tags, bet_tags)]
    playing, betting = given_tags(typed[0], typed[1], one_count)  # before any shoe is dealt
    fit = fit or one_count or bool(playing or betting)
    if fit and shoes < 4:
        raise ValueError("a count needs shoes to fit on and others to measure on: deal at least 4")
    if results and is_new(results):  # any other file is refused unless it holds this study
        atomic.writable(results, inputs=inputs(asked), shared=True)
    try:
        study = analyzer.count_study(
            asked.game,
            asked.shoe,
            penetration=penetration,
            shoes=shoes,
            seed=seed,
            burn=burn,
            players=players,
            wager=wager,
            spread=spread,
            path=results,
            workers=workers,
        )
    except KeyboardInterrupt as stopped:
        kept = str(stopped) or f"Finished shoes are in {results}: run this again to go on."
        echo(f"Stopped. {kept if results else 'Use --results to keep finished shoes.'}", err=True)
        raise Exit(130) from None
    answer = Answer(asked.style, about(asked.rules, study.shoe, study.kind))
    names = "penetration", "burn", "players", "wager", "spread", "shoes", "rounds", "seed"
    answer.data |= {
        n: getattr(study, n) for n in (*names, "flat_bet_ev", "flat_bet_standard_error")
    }
    answer.title(study.heading)
    tables = {name: getattr(study, name)() for name in ("headline", "summary", "gains", "by_depth")}
    for table in tables.values():
        answer.table(table)
    if fit:
        system = analyzer.fit_count(
            study, play_tags=playing, bet_tags=betting, one_count=one_count, workers=workers
        )
        keys = "play_tags", "bet_tags", "deviations", "bets", "earnings", "lines"
        answer.data["count"] = {key: getattr(system, key) for key in keys}
        answer.table(system.tags(), KEEP)
        if answer.in_markdown:
            answer.passages.append(analyzer.to_markdown(system))
        else:
            answer.numbered(system.lines)
        answer.table(system.earnings)
    answer.print(tables["summary"], **tables)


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
        if not no_browser:  # on a thread, because some browsers don't return until they are closed
            Thread(target=webbrowser.open, args=[address], daemon=True).start()

    with _logging(table.book, log) if log else nullcontext() as save, suppress(KeyboardInterrupt):
        asyncio.run(serve(Session(table, save), port, announce))
    echo("The table is closed.", err=True)


@contextmanager
def _logging(book: "LogBook", log: Path) -> Iterator[Callable[[], None]]:
    """Gives the function that saves the log. Its name is taken at once, against other tables."""
    from analyzer.files.csv_files import UTF8_MARK, csv_text

    def save() -> None:
        hands = book.table()
        atomic.write(log, UTF8_MARK + csv_text([hands.columns, *hands.itertuples(index=False)]))

    try:
        log.touch(exist_ok=False)
    except FileExistsError:
        raise ValueError(
            f"{log} is there already, and may hold an earlier session: name a new file for --log"
        ) from None
    try:
        yield save
    finally:
        if book.rounds:
            save()  # in case the last round's could not be written
            echo(f"Wrote {counted(book.rounds, 'round')} to {log}", err=True)
        else:
            log.unlink(missing_ok=True)
