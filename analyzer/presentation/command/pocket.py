"""The command for strategies of a few sentences."""

from pathlib import Path
from typing import Annotated

from typer import Option, echo

import analyzer
from analyzer.presentation.command import options as o
from analyzer.presentation.command.setting import Setting, takes_setting
from analyzer.support import atomic
from analyzer.support.checks import need

PICTURES, TEXTS = (".pdf", ".svg", ".png"), (".txt", ".csv", ".xlsx")


@takes_setting
def pocket(
    setting: Setting,
    lines: Annotated[int, Option(help="The most sentences to learn.")] = 8,
    curve: Annotated[
        bool, Option("--curve", help="Give the edge for every length up to that.")
    ] = False,
    out: Annotated[
        Path | None,
        Option(help="Save it as .txt, .csv or .xlsx; or draw it as .pdf, .svg or .png."),
    ] = None,
    floats: o.Floats = False,
    style: o.Format = o.Style.TEXT,
) -> None:
    """Find the best strategy of a few plain sentences, and price it."""
    rules, shoe = setting.rules_and_shoe()
    if out:
        _check_out(out, PICTURES if curve else (*TEXTS, *PICTURES))
    with o.working("Searching"):
        from analyzer.presentation.command import answers
        from analyzer.presentation.plots import image

        if curve:
            table = analyzer.pocket_curve(rules.game, shoe, lines=lines, exact=not floats)
            answer = answers.curve(rules, shoe, table)
            if out:
                atomic.write(out, image(analyzer.plot_pocket_curve(table), out.suffix[1:].lower()))
        else:
            found = analyzer.pocket_strategy(rules.game, shoe, lines=lines, exact=not floats)
            answer = answers.pocket(found.lines, found.result)
            if out and out.suffix.lower() in PICTURES:
                analyzer.strategy_card(rules.game, shoe, out=out, strategy=found)
            elif out:
                analyzer.save_strategy(found, out)
    echo(answer.written(style))
    if out:
        echo(f"Wrote {out}", err=True)  # so that JSON and CSV stay readable


def _check_out(out: Path, suffixes: tuple[str, ...]) -> None:
    """Before the search, which takes a while."""
    suffix = atomic.writable(out).suffix.lower()
    if suffix not in suffixes:
        raise ValueError(f"this is saved as one of {', '.join(suffixes)}: rename {out}")
    if suffix in PICTURES:
        need("matplotlib", "plot", "Drawing")
