"""The math report as one self-contained HTML file."""

import re
from base64 import b64encode
from functools import partial
from math import inf
from pathlib import Path

import pandas as pd

from analyzer.cards.shoe import Shoe
from analyzer.files.strategies import Kept
from analyzer.frames.amounts import odds, rounded
from analyzer.frames.columns import declare, pay
from analyzer.publishing import protection
from analyzer.publishing.destination import check_out
from analyzer.publishing.figures import WIDEST_GRID, opening_grid, pays_as_odds
from analyzer.publishing.plots import image, plot_edge_by_depth
from analyzer.publishing.report.contents import Contents
from analyzer.publishing.report.templates import templates, whole_words
from analyzer.results.bounds import Bound
from analyzer.results.result import WagerResult
from analyzer.results.summary import KINDS, bet_title, wager_words
from analyzer.rules.game import Game, shoe_for
from analyzer.studies.counting.study import Study
from analyzer.studies.risk import Risk
from analyzer.support import atomic
from analyzer.support.atomic import AnyPath
from analyzer.support.checks import need
from analyzer.support.wording import in_full

MOST_LINES = 30  # At most this many opening values are given as a list.
_WHOSE = {
    "card": "the player's card",
    "card_1": "the player's first card",
    "card_2": "the second",
    "dealer": "the dealer's card",
    "dealer_1": "the dealer's first card",
    "dealer_2": "the second",
}


def report(
    game: Game,
    shoe: Shoe | None = None,
    *,
    out: AnyPath,
    title: str | None = None,
    hands: int = 10**7,
    seed: int = 1,
    study: Study | None = None,
    exact: bool | None = None,
    strategy: Kept | None = None,
) -> Path:
    """Write the math report: rules, returns, liability, volatility, strategy and a simulation.

    A `study` of the same game and shoe adds a section on counting, and a `strategy` (a pocket
    strategy, a count or a chart) is shown and priced beside the simple chart. By default the
    figures are exact, unless the game's draws are too long for that: then the report says so.

    >>> from analyzer.games import RedDog
    >>> "2.7509 %" in report(RedDog(), out="report.html", hands=10**5).read_text("utf-8")
    True
    """
    check_out(out, game, study, strategy)
    if study is not None:
        need("matplotlib", "plot", "A report with a counting study")
    contents = Contents(game, shoe_for(game, shoe), title, hands, seed, study, exact, strategy)
    pages = templates()
    pages.filters |= {
        "percent": contents.bound.percent,
        "pay": pay,
        "odds_table": partial(_odds_table, contents.bound),
        "counting_table": _counting_table,
    }
    pages.filters |= {"whole_words": whole_words, "odds": odds, "in_full": in_full}
    pages.filters["bet_title"] = partial(bet_title, contents.rules)
    pages.filters["wager_words"] = partial(wager_words, contents.rules)
    pages.filters |= {"with_commas": _with_commas, "decimal": contents.bound.decimal}
    pages.globals |= {"Risk": Risk, "kinds": KINDS, "protection": protection}
    plot = study and b64encode(image(plot_edge_by_depth(study), "svg")).decode()
    page = pages.get_template("page.html").render(
        c=contents, plot=plot, openings=_openings(contents), liability=_liability(contents)
    )
    return atomic.write(out, page)


def _with_commas(text: str) -> str:
    """Put thousands separators in the whole number that starts some text, such as odds."""
    return re.sub(r"^\d+", lambda whole: f"{int(whole[0]):,}", text)


def _liability(contents: Contents) -> pd.DataFrame:
    """The liability table for the page, which leaves out the boxes if the game has only one."""
    table = contents.liability
    table["wager"] = table["wager"].str.capitalize()
    # A large liability is given a format that has thousands separators.
    if table["liability"].max() >= 1000:
        declare(table, dict.fromkeys(("per_box", "liability"), ".2f"))
    several_boxes = table["boxes"].max() > 1
    return table if several_boxes else table[["wager", "liability"]]


def _counting_table(study: Study) -> pd.DataFrame:
    """A study's summary with each row's name in one column, which stays in view as it scrolls."""
    table = study.summary()
    table["play"] = table["play"] + ", " + table.pop("betting")
    return declare(table, headings={"play": "Play and betting"})


def _openings(contents: Contents) -> tuple[str, pd.DataFrame] | None:
    """A key to the opening values and their table, or None if they fit no list or two-card grid."""
    table = contents.openings(WIDEST_GRID**2)
    if table is None:
        return None
    if len(table) <= MOST_LINES:
        return "", table
    grid = opening_grid(table, f"z.{contents.bound.places(3)}f")
    if grid is None:
        return None
    down, across = _WHOSE[str(grid.index.name)], _WHOSE[str(grid.columns.name)]
    return f"{down.capitalize()} runs down, and {across} across.", grid.rename_axis("")


def _odds_table(bound: Bound, wager: WagerResult) -> pd.DataFrame:
    """A wager's return table, with what each line pays beside the true odds against it."""
    table = bound.limit(wager.return_table(grouped=True))
    # An outcome whose pay the rules work out has a line for each, which its name must tell apart.
    repeated = table.duplicated(
        [name for name in ("outcome", "stake") if name in table], keep=False
    )
    returns = (1 + table["pays"][repeated]).map(rounded)
    table.loc[repeated, "outcome"] = [
        f"{name}, returning {amount} for 1"
        for name, amount in zip(table["outcome"][repeated], returns, strict=True)
    ]
    table["pays"] = pays_as_odds(table)
    chances = table["probability"].iloc[:-1]
    against = [(1 - chance) / chance if chance else inf for chance in chances]
    true = [f"{rounded(odds, 2)} to 1" if odds < inf else "" for odds in against]
    table.insert(3 if "stake" in table else 2, "true_odds", [*true, ""])
    return table
