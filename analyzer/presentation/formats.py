"""How figures are printed, the same at the prompt, in Markdown and in the report."""

import re
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from html import escape
from math import isinf
from typing import Any

import pandas as pd

from analyzer.cards.ranks import Rank
from analyzer.results.result import WagerResult
from analyzer.rules.fields import NONE
from analyzer.rules.game import Game
from analyzer.rules.pays import Wager, spell
from analyzer.strategies.chart import Chart
from analyzer.support.checks import instance
from analyzer.support.large import in_full
from analyzer.support.wording import percent


def pay(amount: float | Fraction) -> str:
    if isinstance(amount, Fraction) and amount.denominator > 10**14:  # too long to spell
        amount = float(amount)
    text = spell(amount) if isinstance(amount, Fraction) else f"{amount:z.10g}"
    if isinstance(amount, Fraction) and "/" in text and 100 % amount.denominator == 0:
        text = str(Decimal(amount.numerator) / amount.denominator)  # too large for `spell`
    return text if len(text) <= 14 else f"{float(amount):z.10g}"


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


def rule_text(value: Any) -> str:
    """A rule's value, much as it is typed: 6.2, (1, 3), K or none."""
    if isinstance(value, tuple | list):
        return f"({', '.join(map(rule_text, value))})"
    if isinstance(value, float | Fraction):
        return pay(value)
    return NONE if value is None else str(value)


def _fixed(places: int) -> Callable[[Any], str]:
    return lambda number: f"{Decimal(number):z,.{places}f}"  # a float would round long counts


def _share(places: int) -> Callable[[Any], str]:
    return lambda number: percent(number, places)


_STYLES: dict[str, Callable[[Any], str]] = {
    **dict.fromkeys(("pays", "stake", "below", "above"), pay),
    **dict.fromkeys(("probability", "return", "ev"), _fixed(9)),
    **dict.fromkeys(("1 in N", "desirability_index", "score"), _fixed(2)),
    **dict.fromkeys(("n0", "bankroll"), _fixed(0)),
    **dict.fromkeys(("units_per_100", "gain_standard_error", "perfect"), _fixed(4)),
    **dict.fromkeys(("low", "expected", "high", "changed", "advantage_frequency"), _share(2)),
    **dict.fromkeys(("from", "to", "share", "penetration"), _share(0)),
    "deepest_cut": _share(1),
    "seed": str,
    **dict.fromkeys(("house_edge", "cost"), _share(4)),
    **dict.fromkeys(("hit_frequency", "mean_advantage", "element_of_risk"), _share(4)),
}


def readable(table: pd.DataFrame) -> list[list[str]]:
    """A header and rows of text. Each column's name decides how its numbers are rounded."""
    columns = []
    for name, column in table.items():
        values = column.tolist()
        style = _style(str(name), values, table)
        label = " ".join(map(str, name)) if isinstance(name, tuple) else str(name)
        columns.append([heading(label), *(_cell(value, style) for value in values)])
    return [list(row) for row in zip(*columns, strict=True)]


def _style(name: str, values: list[Any], table: pd.DataFrame) -> Callable[[Any], str]:
    if name in ("standard_error", "gain") and "units_per_100" in table:
        name = "units_per_100"
    if name.startswith("house_edge_"):  # of one wager
        name = "house_edge"
    is_a_play = name in ("low", "high") and "expected" not in table
    if name in _STYLES and not is_a_play:
        return _STYLES[name]
    floats = [value for value in values if isinstance(value, float) and not _is_blank(value)]
    if all(value == round(value) for value in floats):
        return _fixed(0)
    if all(value == round(value, 4) for value in floats):  # typed, as a pay or a bet is
        return pay
    return _fixed(6)


def _cell(value: Any, style: Callable[[Any], str]) -> str:
    if _is_blank(value):
        return ""
    if isinstance(value, Fraction):  # exact, and so not rounded
        return pay(value) if style is pay else in_full(value)
    if isinstance(value, int | float) and not isinstance(value, bool | Rank):
        return style(value)
    return rule_text(value)


def _is_blank(value: Any) -> bool:
    if isinstance(value, float):
        return value != value or isinf(value)
    return value is None or value is pd.NA


def heading(column: str) -> str:
    words = [word.upper() if word in ("ev", "n0", "score") else word for word in column.split("_")]
    text = " ".join(words)
    return text[:1].upper() + text[1:]


def is_text(table: pd.DataFrame) -> list[bool]:
    """Which columns hold words, and so are set to the left."""
    return [
        any(isinstance(value, str) and value[:2].isalpha() for value in column)
        for _, column in table.items()
    ]


def for_readers(table: pd.DataFrame | Chart) -> pd.DataFrame:
    """A table with its index as columns, unless that numbers the rows, and without Python's own."""
    if isinstance(table, Chart):
        table = table.table()
    instance("table", table, pd.DataFrame, "solve(game).return_table()")
    unread = [f"{name}_exact" for name in table]  # long fractions, beside their own decimals
    if "game" in table and all(isinstance(game, Game) for game in table["game"]):
        labels = table.loc[:, :"shoe"] if "shoe" in table else table[[]]
        if len(labels.columns) and not labels.map(str).duplicated().any():
            unread.append("game")  # the other columns tell the variants apart
    table = table.loc[:, [name not in unread for name in table]]
    for level in reversed(range(table.index.nlevels)):
        index = table.index.get_level_values(level)
        if index.name is not None or index.dtype.kind not in "iu":
            table.insert(0, index.name or "", index, allow_duplicates=True)
    return table.reset_index(drop=True)


def plain_text(table: pd.DataFrame) -> str:
    table = for_readers(table)
    rows = readable(table)
    widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
    pads = [str.ljust if left else str.rjust for left in is_text(table)]
    lines = (
        "  ".join(pad(cell, width) for cell, width, pad in zip(row, widths, pads, strict=True))
        for row in rows
    )
    return "\n".join(line.rstrip() for line in lines)


def markdown(table: pd.DataFrame, bold: str | None = None) -> str:
    """Cells that start with the word `bold` stand out. No text is taken for markup."""
    from tabulate import tabulate  # slow to import, and the command seldom needs it

    def cell(text: str) -> str:
        return f"**{_escaped(text)}**" if bold and text.startswith(bold) else _escaped(text)

    header, *rows = ([cell(text) for text in row] for row in readable(table))
    sides = ["left" if left else "right" for left in is_text(table)]
    return tabulate(rows, header, "pipe", disable_numparse=True, colalign=sides if rows else None)


def markdown_text(text: str) -> str:
    """A paragraph, in which nothing is taken for markup, nor its start for a list or a heading."""
    return re.sub(r"^(\d*)([-+#=]|[.)](?= ))", r"\1\\\2", _escaped(text))


def _escaped(text: str) -> str:
    return re.sub(r"[][\\|*_`<>&~$]", r"\\\g<0>", " ".join(text.split()))


def to_markdown(table: pd.DataFrame | Chart) -> str:
    """Any of this library's tables, or a chart, set for a Markdown page.

    Figures are rounded to suit their column, Fractions stay exact, and what is missing is blank.
    An index is shown unless it only numbers the rows. Text is never taken for markup.

    >>> from analyzer import CardSharks, compare
    >>> grid = compare(CardSharks(), shoes=[4, 8], workers=1)
    >>> print(to_markdown(grid[["shoe", "house_edge"]]))
    |    Shoe |   House edge |
    |--------:|-------------:|
    | 4 decks |     1.1483 % |
    | 8 decks |     2.0893 % |
    """
    return markdown(for_readers(table))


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
    table = for_readers(table)
    header, *rows = readable(table)
    sides = ["left" if left else "right" for left in is_text(table)]

    def line(tag: str, row: list[str]) -> str:
        cells = (
            f'<{tag} style="text-align:{side}">{escape(text)}</{tag}>'
            for text, side in zip(row, sides, strict=True)
        )
        return f"<tr>{''.join(cells)}</tr>"

    head = ["<thead>", line("th", header), "</thead>"]
    body = ["<tbody>", *(line("td", row) for row in rows), "</tbody>"]
    return "\n".join(["<table>", *head, *body, "</table>"])
