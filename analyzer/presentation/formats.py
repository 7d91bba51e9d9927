"""How figures are printed, the same at the prompt, in Markdown and in the report."""

import re
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from math import isinf
from typing import Any

import pandas as pd

from analyzer.rules.pays import Wager, spell
from analyzer.support.wording import percent


def pay(amount: float | Fraction) -> str:
    text = spell(amount) if isinstance(amount, Fraction) else f"{amount:z.10g}"
    return text if len(text) <= 14 else f"{float(amount):z.10g}"


def winning_lines(wager: Wager) -> list[list[str]]:
    """Each line that wins, with its odds."""
    wins = {wager.lines[outcome]: amount for outcome, amount in wager.pays.items() if amount > 0}
    return [[line, f"{pay(amount)} to 1"] for line, amount in wins.items()]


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
    **dict.fromkeys(("house_edge", "cost"), _share(4)),
    **dict.fromkeys(("hit_frequency", "mean_advantage"), _share(4)),
}


def readable(table: pd.DataFrame) -> list[list[str]]:
    """A header and rows of text. Each column's name decides how its numbers are rounded."""

    def text(column: str, value: Any) -> str:
        if isinstance(value, str | bool):
            return str(value)
        if value is None or value != value or isinf(value):
            return ""
        if column in ("standard_error", "gain") and "units_per_100" in table:
            column = "units_per_100"
        if column.startswith("house_edge_"):  # of one wager
            column = "house_edge"
        return _STYLES.get(column, _fixed(0 if isinstance(value, int) else 6))(value)

    names = list(map(str, table.columns))
    rows = [list(map(text, names, row)) for row in table.astype(object).to_numpy().tolist()]
    return [[heading(name) for name in names], *rows]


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


def plain_text(table: pd.DataFrame) -> str:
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
        escaped = re.sub(r"[][\\|*_`<>&~$]", r"\\\g<0>", " ".join(text.split()))
        return f"**{escaped}**" if bold and text.startswith(bold) else escaped

    header, *rows = ([cell(text) for text in row] for row in readable(table))
    sides = ["left" if left else "right" for left in is_text(table)]
    return tabulate(rows, header, "pipe", disable_numparse=True, colalign=sides if rows else None)
