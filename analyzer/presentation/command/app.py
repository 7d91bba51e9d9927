"""The commands. The library loads only when one runs, so that --help is instant."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer, echo

import analyzer
from analyzer.presentation.command import options as o

app = Typer(
    help="Exact best play and returns for higher-or-lower casino card games.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@contextmanager
def _working(task: str) -> Iterator[None]:
    """A spinner and a clock on a terminal's standard error, for work that has no steps to count."""
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

    console = Console(stderr=True)
    columns = SpinnerColumn(), "{task.description}", TimeElapsedColumn()
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        bar.add_task(task)
        yield


def _version(asked: bool) -> None:
    if asked:
        echo(f"analyzer {analyzer.__version__}")
        raise Exit


@app.callback()
def _options(
    version: Annotated[
        bool, Option("--version", callback=_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass


@app.command()
def solve(
    game: o.GameName,
    decks: o.Decks = None,
    counts: o.Counts = None,
    without: o.Without = None,
    changes: o.Changes = None,
    floats: o.Floats = False,
    table: o.Table = o.Which.RETURNS,
    style: o.Format = o.Style.TEXT,
) -> None:
    """Find best play, and what it returns."""
    rules, shoe = o.setting(game, changes, decks, counts, without)
    with _working("Solving"):
        from analyzer.presentation.command import output

        answer = output.result(analyzer.solve(rules, shoe, exact=not floats), style, table)
    echo(answer)


@app.command()
def evaluate(
    game: o.GameName,
    strategy: o.Player = "simple",
    decks: o.Decks = None,
    counts: o.Counts = None,
    without: o.Without = None,
    changes: o.Changes = None,
    floats: o.Floats = False,
    table: o.Table = o.Which.RETURNS,
    style: o.Format = o.Style.TEXT,
) -> None:
    """Price a strategy, such as a chart of your own."""
    rules, shoe = o.setting(game, changes, decks, counts, without)
    with _working("Evaluating"):
        from analyzer.presentation.command import output

        player = o.strategy_named(strategy, rules, shoe, exact=not floats)
        answer = output.result(
            analyzer.evaluate(rules, player, shoe, exact=not floats), style, table
        )
    echo(answer)


@app.command()
def advise(
    game: o.GameName,
    hand: Annotated[list[str], Argument(help="The cards so far, such as: 7 switch K 3 8")],
    dealer: Annotated[str, Option(help="The dealer's card.")] = "",
    seen: Annotated[list[str] | None, Option(help="Other cards seen, such as K,2,2.")] = None,
    decks: o.Decks = None,
    counts: o.Counts = None,
    changes: o.Changes = None,
    floats: o.Floats = False,
    style: o.Format = o.Style.TEXT,
) -> None:
    """Give the value of every legal play at a point of a hand."""
    rules, shoe = o.setting(game, changes, decks, counts)
    with _working("Solving"):
        from analyzer.presentation.command import output

        cards, others = " ".join(hand), " ".join(seen or ())
        advice = analyzer.advise(rules, cards, shoe, dealer=dealer, seen=others, exact=not floats)
    asked = {"hand": cards, "dealer": dealer, "seen": others}
    echo(output.advice(rules, shoe, asked, advice, style))


@app.command()
def simulate(
    game: o.GameName,
    strategy: o.Player = "best",
    hands: Annotated[int, Option(help="Hands to deal, or rounds with --bets.")] = 10**6,
    seed: o.Seed = None,
    bets: Annotated[str | None, Option(help="A bet for each box, such as 1,2,5.")] = None,
    threads: Annotated[int | None, Option(help="By default, one for each core.")] = None,
    decks: o.Decks = None,
    counts: o.Counts = None,
    without: o.Without = None,
    changes: o.Changes = None,
    style: o.Format = o.Style.TEXT,
) -> None:
    """Deal real cards."""
    rules, shoe = o.setting(game, changes, decks, counts, without)
    with _working("Preparing the strategy"):
        from analyzer.presentation.command import output

        player = o.strategy_named(strategy, rules, shoe)
    if bets is None:
        run = analyzer.simulate(rules, player, shoe, hands=hands, seed=seed, threads=threads)
        echo(output.result(run, style))
    else:
        amounts = bets.replace(",", " ").split()
        table = analyzer.simulate_boxes(
            rules, player, shoe, bets=amounts, rounds=hands, seed=seed, threads=threads
        )
        echo(output.boxes(rules, shoe, table, style))


@app.command()
def check(
    game: o.GameName,
    hands: Annotated[int, Option(help="Hands for the simulator to deal.")] = 10**6,
    seed: Annotated[int, Option(help="Fixes the small shoes and the simulated cards.")] = 1,
    decks: o.Decks = None,
    counts: o.Counts = None,
    without: o.Without = None,
    changes: o.Changes = None,
    style: o.Format = o.Style.TEXT,
) -> None:
    """Hold the engines to each other on a game, and fail if any check does."""
    rules, shoe = o.setting(game, changes, decks, counts, without)
    with _working("Checking"):
        from analyzer.presentation.command import output

        found = analyzer.check(rules, shoe, hands=hands, seed=seed)
    echo(output.checks(rules, shoe, found, style))
    if not found["holds"].all():
        raise Exit(1)


@app.command()
def count(
    game: o.GameName,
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
    fit: Annotated[bool, Option("--fit", help="Also search for a count to keep.")] = False,
    workers: o.Workers = None,
    decks: o.Decks = None,
    counts: o.Counts = None,
    changes: o.Changes = None,
    style: o.Format = o.Style.TEXT,
) -> None:
    """Study what card counting earns, by pricing every round of many shoes."""
    rules, shoe = o.setting(game, changes, decks, counts)
    from analyzer.presentation.command import output

    if fit and shoes < 4:
        raise ValueError("--fit needs shoes to fit on and others to measure on: deal at least 4")
    try:
        study = analyzer.count_study(
            rules,
            shoe,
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
    except KeyboardInterrupt:
        kept = f"Finished shoes are in {results}: run this again to go on."
        echo(f"Stopped. {kept if results else 'Use --results to keep finished shoes.'}", err=True)
        raise Exit(130) from None
    echo(output.study(study, analyzer.fit_count(study, workers=workers) if fit else None, style))


@app.command()
def report(
    game: o.GameName,
    out: Annotated[Path, Option(help="An .html page, or an .xlsx workbook.")] = Path("report.html"),
    title: o.Title = None,
    hands: Annotated[int, Option(help="Hands in the simulated confirmation.")] = 10**7,
    seed: Annotated[int, Option(help="Fixes the simulated cards.")] = 1,
    count_shoes: Annotated[int, Option(help="Add a counting study of this many shoes.")] = 0,
    penetration: o.Penetration = 0.75,
    decks: o.Decks = None,
    counts: o.Counts = None,
    without: o.Without = None,
    changes: o.Changes = None,
    floats: o.Floats = False,
) -> None:
    """Write the math report, or its workbook."""
    from analyzer.support.atomic import writable

    rules, shoe = o.setting(game, changes, decks, counts, without)
    kind = writable(out).suffix.lower()
    if kind not in (".html", ".htm", ".xlsx"):
        raise ValueError(f"a report is saved as .html or .xlsx: rename {out}")
    study = None
    if count_shoes:
        study = analyzer.count_study(
            rules, shoe, penetration=penetration, shoes=count_shoes, seed=seed
        )
    with _working("Writing the report"):
        write = analyzer.workbook if kind == ".xlsx" else analyzer.report
        write(
            rules, shoe, out=out, title=title, hands=hands, seed=seed, study=study, exact=not floats
        )
    echo(f"Wrote {out}")


@app.command()
def card(
    game: o.GameName,
    out: Annotated[
        Path, Option(help="A .pdf, .svg or .png to print, or a .csv or .xlsx to edit.")
    ] = Path("card.pdf"),
    chart: Annotated[Path | None, Option(help="A chart of your own, not the simple one.")] = None,
    title: o.Title = None,
    decks: o.Decks = None,
    counts: o.Counts = None,
    without: o.Without = None,
    changes: o.Changes = None,
) -> None:
    """Write the strategy card."""
    rules, shoe = o.setting(game, changes, decks, counts, without)
    with _working("Drawing the card"):
        own = None if chart is None else analyzer.load_chart(chart, rules)
        if out.suffix.lower() in (".csv", ".xlsx"):
            analyzer.save_chart(analyzer.simple_chart(rules, shoe) if own is None else own, out)
        else:
            analyzer.strategy_card(rules, shoe, out=out, chart=own, title=title)
    echo(f"Wrote {out}")


@app.command()
def tables(
    out: Annotated[Path, Option(help="The folder of tables.")] = Path("tables"),
    check: Annotated[
        bool, Option("--check", help="Write nothing; fail if a file is stale.")
    ] = False,
    counting: Annotated[
        bool, Option("--counting", help="The counting verdict instead, which takes about an hour.")
    ] = False,
    workers: o.Workers = None,
) -> None:
    """Regenerate the published tables."""
    from analyzer.presentation.published import folder, returns, verdict

    target = folder.prepare(out / "counting" if counting else out, check)
    if counting:
        files = verdict.files(target, workers)
    else:
        with _working("Solving every table"):
            files = returns.files()
    if not check:
        folder.write(target, files)
        echo(f"Wrote {len(files)} files to {target}")
    elif stale := folder.stale(target, files):
        echo(f"Stale in {target}: {', '.join(stale)}. Run this again without --check.", err=True)
        raise Exit(1)
    else:
        echo(f"All {len(files)} files in {target} are up to date")
