"""The math report as one self-contained HTML file."""

from base64 import b64encode
from pathlib import Path

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from analyzer.cards.shoe import Shoe
from analyzer.presentation import formats
from analyzer.presentation.plots import image, plot_edge_by_depth
from analyzer.presentation.report.contents import gather
from analyzer.results.result import WagerResult
from analyzer.results.summary import KINDS
from analyzer.rules.game import Game
from analyzer.strategies.chart import grid_of
from analyzer.studies.counting.study import Study
from analyzer.studies.risk import Risk
from analyzer.support import atomic
from analyzer.support.atomic import AnyPath
from analyzer.support.checks import need
from analyzer.support.wording import percent


def report(
    game: Game,
    shoe: Shoe | None = None,
    *,
    out: AnyPath,
    title: str | None = None,
    hands: int = 10**7,
    seed: int = 1,
    study: Study | None = None,
    exact: bool = True,
) -> Path:
    """Write the math report: rules, returns, volatility, strategy and a simulated confirmation.

    A `study` of the same game and shoe adds a section on counting.

    >>> from analyzer import CardSharks
    >>> "1.7776 %" in report(CardSharks(), out="report.html", hands=10**5).read_text("utf-8")
    True
    """
    atomic.writable(out)
    if study is not None:
        need("matplotlib", "plot", "A report with a counting study")
    contents = gather("report", game, shoe, title, hands, seed, study, exact)
    pages = Environment(
        loader=PackageLoader("analyzer.presentation.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
    )
    pages.filters |= {"percent": percent, "pay": formats.pay, "odds_table": _odds_table}
    pages.globals |= {
        "readable": formats.readable,
        "is_text": formats.is_text,
        "Risk": Risk,
        "grid_of": grid_of,
    }
    plot = study and b64encode(image(plot_edge_by_depth(study), "svg")).decode()
    page = pages.get_template("page.html").render(c=contents, kinds=KINDS, plot=plot)
    return atomic.write(out, page)


def _odds_table(wager: WagerResult) -> pd.DataFrame:
    """The return table, with what each line pays beside the odds against it."""
    table = wager.return_table()
    lines = list(zip(table["pays"], table["probability"], strict=True))[:-1]
    paid = [f"{formats.pay(n)} to 1" if n > 0 else formats.pay(n) for n, _ in lines]
    true = [f"{(1 - chance) / chance:z,.2f} to 1" if chance else "" for _, chance in lines]
    table["pays"] = [*paid, ""]
    table.insert(2, "true_odds", [*true, ""])
    return table
