"""The `report`, `card` and `tables` commands, which write files for others to read."""

from pathlib import Path
from typing import Annotated

from typer import Exit, Option, echo

import analyzer
from analyzer.command import options as o
from analyzer.command.paths import PICTURES, TEXTS, check_suffix, inputs
from analyzer.command.setting import Setting
from analyzer.command.strategies import kept_named, strategy_in
from analyzer.support.atomic import writable

# These bytes tell a report or a card of ours from somebody's own file of the same name.
REPORT_MARK, CARD_MARK = b"<p>With hilo-analyzer ", b"/Creator (hilo-analyzer)"


def report(
    setting: Setting,
    out: Annotated[
        Path | None, Option(help="An .html page, or an .xlsx workbook.", show_default="report.html")
    ] = None,
    strategy: Annotated[
        str | None, Option(help=f"A strategy to report on too: {o.STRATEGIES}.")
    ] = None,
    title: o.Title = None,
    hands: Annotated[int, Option(help="Hands in the simulated confirmation.")] = 10**7,
    seed: Annotated[int, Option(help="Fixes the simulated cards.")] = 1,
    count_shoes: Annotated[int, Option(help="Add a counting study of this many shoes.")] = 0,
    penetration: o.Penetration = 0.75,
    floats: o.Floats = False,
) -> None:
    """Write the math report, or its workbook."""
    game, shoe = setting.game, setting.shoe
    read = inputs(setting, strategy)
    out = writable(out or "report.html", inputs=read, unnamed=out is None, mark=REPORT_MARK)
    suffix = out.suffix.lower()
    if suffix not in (".html", ".htm", ".xlsx"):
        raise ValueError(f"a report is saved as .html or .xlsx: rename {out}")
    with o.working("Preparing the strategy"):
        player = kept_named(strategy, game, shoe)
    study = None
    if count_shoes:
        study = analyzer.count_study(
            game, shoe, penetration=penetration, shoes=count_shoes, seed=seed
        )
    with o.working("Writing the report"):
        write = analyzer.workbook if suffix == ".xlsx" else analyzer.report
        write(
            game,
            shoe,
            out=out,
            strategy=player,
            title=title,
            hands=hands,
            seed=seed,
            study=study,
            exact=o.exact_unless(floats),
        )
    echo(f"Wrote {out}")


def card(
    setting: Setting,
    out: Annotated[
        Path | None,
        Option(
            help="A .pdf, .svg or .png to print, or a .csv, .xlsx or .txt to edit.",
            show_default="card.pdf",
        ),
    ] = None,
    strategy: Annotated[
        str | None, Option(help=f"{o.STRATEGIES}. By default, the simple chart.")
    ] = None,
    chart: Annotated[Path | None, Option(help="A chart's file, in place of --strategy.")] = None,
    title: o.Title = None,
) -> None:
    """Write the strategy card."""
    game, shoe = setting.game, setting.shoe
    if strategy is not None and chart is not None:
        raise ValueError("give --strategy or --chart, not both")
    read = inputs(setting, strategy, chart)
    out = writable(out or "card.pdf", inputs=read, unnamed=out is None, mark=CARD_MARK)
    to_edit = check_suffix(out, (*PICTURES, *TEXTS)) in TEXTS
    with o.working("Drawing the card"):
        own = strategy_in(chart, game) if chart else kept_named(strategy, game, shoe)
        if to_edit:
            analyzer.save_strategy(analyzer.simple_chart(game, shoe) if own is None else own, out)
        else:
            analyzer.strategy_card(game, shoe, out=out, strategy=own, title=title)
    echo(f"Wrote {out}")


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
    from analyzer.publishing.tables import folder, index, verdict

    target = folder.prepare(out, "counting" if counting else "", check)
    if counting:
        files = verdict.files(target, workers)
    else:
        with o.working("Solving every table"):
            files = index.files(target)
    if not check:
        try:
            folder.write(target, files)
        except KeyboardInterrupt:
            state = "as they were" if folder.stale(target, files) else "all up to date"
            echo(f"Stopped. The files in {target} are {state}.", err=True)
            raise Exit(130) from None
        echo(f"Wrote {len(files)} files to {target}")
    elif stale := folder.stale(target, files):
        echo(f"Stale in {target}: {', '.join(stale)}. Run this again without --check.", err=True)
        raise Exit(1)
    else:
        echo(f"All {len(files)} files in {target} are up to date")
