"""The `pocket` command, which finds the best strategy of a few sentences."""

from pathlib import Path
from typing import Annotated

from typer import Option, echo

import analyzer
from analyzer.command import options as o
from analyzer.command.paths import PICTURES, TEXTS, check_suffix, inputs
from analyzer.command.setting import Question
from analyzer.support import atomic
from analyzer.support.checks import need
from analyzer.support.wording import counted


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
    # The path is checked before the search, which takes a while.
    if out:
        atomic.writable(out, inputs=inputs(asked))
        if check_suffix(out, PICTURES if curve else (*TEXTS, *PICTURES)) in PICTURES:
            need("matplotlib", "plot", "Drawing")
    (_curve if curve else _sentences)(asked, lines, o.exact_unless(floats), out)
    if out:
        # This goes to standard error, so that JSON and CSV stay readable.
        echo(f"Wrote {out}", err=True)


def _sentences(asked: Question, lines: int, exact: bool | None, out: Path | None) -> None:
    """Print the best strategy of at most so many lines, and save or draw it if `out` is given."""
    with o.working("Searching"):
        import pandas as pd

        from analyzer.command.returns import result_data
        from analyzer.strategies.pocket import ORDER

        found = analyzer.pocket_strategy(asked.game, asked.shoe, lines=lines, exact=exact)
    if out and out.suffix.lower() in PICTURES:
        analyzer.strategy_card(asked.game, asked.shoe, out=out, strategy=found)
    elif out:
        analyzer.save_strategy(found, out)
    result = found.result
    answer = asked.answer(result.kind, f", in {counted(len(found.lines), 'line')}")
    if answer.in_markdown:
        answer.passages.append(analyzer.to_markdown(found))
    else:
        answer.words(ORDER)
        answer.numbered(found.lines)
        answer.words(found.headline)
    rows = pd.DataFrame(enumerate(found.lines, 1), columns=["line", "sentence"])
    rows["house_edge"] = float(result.house_edge)
    answer.print(rows, **result_data(result), lines=found.lines)


def _curve(asked: Question, lines: int, exact: bool | None, out: Path | None) -> None:
    """Print the house edge for each number of lines, and plot it if `out` is given."""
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
    answer.bounds(found)
    answer.print(
        found.assign(strategy=sentences.map(" ".join)), curve=found.assign(strategy=sentences)
    )
