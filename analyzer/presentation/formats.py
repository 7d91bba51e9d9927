"""Tables set for people to read: pays as odds, money, and any table as Markdown or HTML."""

import re
from collections.abc import Sequence
from fractions import Fraction

import pandas as pd

from analyzer.results.columns import pay, printed
from analyzer.results.result import WagerResult
from analyzer.rules.pays import Wager
from analyzer.strategies.chart import Chart
from analyzer.support.checks import instance
from analyzer.support.tabular import LEFT, RIGHT, HtmlCell, html_table

WIDEST_GRID = 14  # the ranks and a joker


def odds(amount: float | Fraction) -> str:
    """A win as it is printed on the felt. A push or a loss stays a number.

    >>> odds(2), odds(6.2), odds(0.5), odds(19 / 3), odds(0.17), odds(-0.5)
    ('2 to 1', '6.2 to 1', '1 to 2', '19 to 3', '0.17 to 1', '-0.5')
    """
    if amount <= 0:
        return pay(amount)
    ratio = Fraction(amount).limit_denominator(20)
    if float(ratio) == float(amount) and (ratio < 1 or "/" in pay(ratio)):
        return f"{ratio.numerator} to {ratio.denominator}"
    return f"{pay(amount)} to 1"


def money(amount: Fraction | float, signed: bool = False) -> str:
    """To the cent, which a whole amount leaves off. `signed` puts a plus before a gain.

    >>> money(31980), money(Fraction(-5, 2)), money(7, signed=True), money(-0.001, signed=True)
    ('31,980', '−2.50', '+7', '0')
    """
    text = f"{float(amount):z,.2f}".removesuffix(".00").replace("-", "−")
    return f"+{text}" if signed and round(float(amount), 2) > 0 else text


def printed_returns(wager: WagerResult, as_odds: bool = False) -> pd.DataFrame:
    """A return table for people to read. Beside a stake, a pay is always given as odds."""
    table = wager.return_table(grouped=True)
    if as_odds or "stake" in table:
        table["pays"] = [*map(odds, table["pays"].iloc[:-1]), ""]
    return table


def winning_lines(wager: Wager) -> list[list[str]]:
    """Each line that wins, with its odds."""
    wins = {wager.lines[outcome]: amount for outcome, amount in wager.pays.items() if amount > 0}
    return [[line, odds(amount)] for line, amount in wins.items()]


def opening_grid(openings: pd.DataFrame, style: str) -> pd.DataFrame | None:
    """Openings of two cards, if they fit a grid: each EV as text, with the first card down."""
    cards = list(openings.columns.drop(["probability", "ev"]))
    if len(cards) != 2 or openings[cards].nunique().max() > WIDEST_GRID:
        return None
    down, across = cards
    texts = openings.assign(ev=[format(ev, style) for ev in openings["ev"]])
    return texts.pivot(index=down, columns=across, values="ev")


def markdown(table: pd.DataFrame, bold: str | None = None) -> str:
    """Cells that start with the word `bold` stand out. No text is taken for markup."""
    from tabulate import tabulate  # slow to import, and the command seldom needs it

    def cell(text: str) -> str:
        return f"**{_escaped(text)}**" if bold and text.startswith(bold) else _escaped(text)

    texts, left = printed(table)
    header, *rows = ([cell(text) for text in row] for row in texts)
    sides = ["left" if is_left else "right" for is_left in left]
    return tabulate(rows, header, "pipe", disable_numparse=True, colalign=sides if rows else None)


def markdown_text(text: str) -> str:
    """A paragraph, in which nothing is taken for markup, nor its start for a list or a heading."""
    return re.sub(r"^(\d*)([-+#=]|[.)](?= ))", r"\1\\\2", _escaped(text))


def _escaped(text: str) -> str:
    return re.sub(r"[][\\|*_`<>&~$]", r"\\\g<0>", " ".join(text.split()))


def to_markdown(table: pd.DataFrame | Chart) -> str:
    """Any of this library's tables, or a chart, set for a Markdown page.

    Figures are rounded as the table says, Fractions stay exact, and what is missing is blank.
    An index is shown unless it only numbers the rows. Text is never taken for markup.

    >>> from analyzer import CardSharks, compare
    >>> grid = compare(CardSharks(), shoes=[4, 8], workers=1)
    >>> print(to_markdown(grid[["shoe", "house_edge"]]))
    |    Shoe |   House edge |
    |--------:|-------------:|
    | 4 decks |     1.1483 % |
    | 8 decks |     2.0893 % |
    """
    return markdown(_as_table(table))


def to_html(table: pd.DataFrame | Chart) -> str:
    """The same as `to_markdown`, as a `<table>` whose only styling is each column's alignment.

    >>> from analyzer import CardSharks, solve
    >>> print(to_html(solve(CardSharks()).return_table()[["pays"]].head(1)))
    <table>
    <thead>
    <tr><th style="text-align:right">Pays</th></tr>
    </thead>
    <tbody>
    <tr><td style="text-align:right">3</td></tr>
    </tbody>
    </table>
    """
    return html(*printed(_as_table(table)))


def html(texts: Sequence[Sequence[str]], left: Sequence[bool]) -> str:
    """A header and rows, as `printed` gives them."""
    sides = [LEFT if is_left else RIGHT for is_left in left]
    header = [HtmlCell(text, side, True) for text, side in zip(texts[0], sides, strict=True)]
    return html_table(header, (list(map(HtmlCell, row, sides)) for row in texts[1:]))


def _as_table(table: pd.DataFrame | Chart) -> pd.DataFrame:
    if isinstance(table, Chart):
        return table.table()
    return instance("table", table, pd.DataFrame, "solve(game).return_table()")
