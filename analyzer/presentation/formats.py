"""Set for people to read: pays as odds, money, and any table or strategy as Markdown or HTML."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

import pandas as pd
from markupsafe import escape

from analyzer.results.columns import pay, printed
from analyzer.results.result import WagerResult
from analyzer.rules.pays import Wager
from analyzer.support.tabular import LEFT, RIGHT, HtmlCell, html_table

if TYPE_CHECKING:
    from analyzer.presentation.passages import Passage
    from analyzer.strategies.players import Strategy
    from analyzer.studies.counting.system import CountSystem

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
    return _pipe_table(*printed(table), bold)


def _pipe_table(texts: list[list[str]], left: list[bool], bold: str | None = None) -> str:
    from tabulate import tabulate  # slow to import, and the command seldom needs it

    def cell(text: str) -> str:
        return f"**{_escaped(text)}**" if bold and text.startswith(bold) else _escaped(text)

    header, *rows = ([cell(text) for text in row] for row in texts)
    sides = ["left" if is_left else "right" for is_left in left]
    return tabulate(rows, header, "pipe", disable_numparse=True, colalign=sides if rows else None)


def markdown_text(text: str) -> str:
    """A paragraph, in which nothing is taken for markup, nor its start for a list or a heading."""
    return re.sub(r"^(\d*)([-+#=]|[.)](?= ))", r"\1\\\2", _escaped(text))


def _escaped(text: str) -> str:
    return re.sub(r"[][\\|*_`<>&~$]", r"\\\g<0>", " ".join(text.split()))


def to_markdown(table: "pd.DataFrame | Strategy | CountSystem") -> str:
    """Any of this library's tables or strategies, set for a Markdown page.

    Figures are rounded as the table says, Fractions stay exact, and what is missing is blank.
    An index is shown unless it only numbers the rows. Text is never taken for markup.
    A strategy comes with its notes or sentences, and its like rows are merged.

    >>> from analyzer import CardSharks, compare
    >>> grid = compare(CardSharks(), shoes=[4, 8], workers=1)
    >>> print(to_markdown(grid[["shoe", "house_edge"]]))
    |    Shoe |   House edge |
    |--------:|-------------:|
    | 4 decks |     1.1483 % |
    | 8 decks |     2.0893 % |
    >>> from analyzer import simple_chart
    >>> from analyzer.games import RedDog
    >>> print(to_markdown(simple_chart(RedDog())))
    | The spread   | Play   |
    |:-------------|:-------|
    | 1–6          | Stand  |
    | 7–11         | Raise  |
    """
    if isinstance(table, pd.DataFrame):
        return markdown(table)
    return "\n\n".join(map(_markdown_passage, _passages(table)))


def to_html(table: "pd.DataFrame | Strategy | CountSystem") -> str:
    """The same as `to_markdown`, as a `<table>` whose only styling is each column's alignment.

    A strategy is a `<div>`, which holds its table and its sentences.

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
    if isinstance(table, pd.DataFrame):
        return html(*printed(table))
    return "\n".join(["<div>", *map(_html_passage, _passages(table)), "</div>"])


def html(texts: Sequence[Sequence[str]], left: Sequence[bool]) -> str:
    """A header and rows, as `printed` gives them."""
    sides = [LEFT if is_left else RIGHT for is_left in left]
    header = [HtmlCell(text, side, True) for text, side in zip(texts[0], sides, strict=True)]
    return html_table(header, (list(map(HtmlCell, row, sides)) for row in texts[1:]))


def _passages(strategy: object) -> "list[Passage]":
    from analyzer.presentation.passages import passages  # a table needs none of what this loads

    return passages(strategy)


def _markdown_passage(passage: "Passage") -> str:
    if isinstance(passage, str):
        return markdown_text(passage)
    if isinstance(passage, list):
        return "\n".join(f"{n}. {markdown_text(line)}" for n, line in enumerate(passage, 1))
    return _pipe_table(*passage)


def _html_passage(passage: "Passage") -> str:
    if isinstance(passage, str):
        return f"<p>{escape(passage)}</p>"
    if isinstance(passage, list):
        return "\n".join(["<ol>", *(f"<li>{escape(line)}</li>" for line in passage), "</ol>"])
    return html(*passage)
