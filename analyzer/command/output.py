"""An answer, and how it is written as text, Markdown, JSON or CSV."""

import json
from collections.abc import Iterable
from fractions import Fraction
from math import isfinite
from typing import Any

import pandas as pd
from typer import echo

from analyzer import __version__
from analyzer.cards.card import DECK, SUITS
from analyzer.cards.shoe import Shoe
from analyzer.command.options import Style
from analyzer.frames.columns import plain_text
from analyzer.frames.markup import markdown_text
from analyzer.publishing.markdown_and_html import to_markdown
from analyzer.results.bounds import Bound, notes_on
from analyzer.rules.game import Game
from analyzer.rules.parameters.values import as_data
from analyzer.rules.rulebook import Rulebook
from analyzer.support.wording import as_float, in_full

Data = dict[str, Any]


class Answer:
    """What a command prints, built up piece by piece and then printed in one style.

    People get its `passages`, as text or Markdown. Programs get its `data` as JSON, or one table as
    CSV.
    """

    def __init__(self, style: Style, data: Data) -> None:
        self.style, self.data = style, data
        self.in_markdown = style is Style.MARKDOWN
        self.passages: list[str] = []

    def title(self, text: str) -> None:
        self.passages.append(f"## {markdown_text(text)}" if self.in_markdown else text)

    def words(self, *texts: str) -> None:
        """Add a paragraph for each text."""
        self.passages += map(markdown_text, texts) if self.in_markdown else texts

    def table(self, rows: pd.DataFrame, caption: str = "") -> None:
        if self.in_markdown:
            heading, table = f"### {markdown_text(caption)}\n\n", to_markdown(rows)
        else:
            heading, table = f"{caption}\n", plain_text(rows)
        self.passages.append(heading + table if caption else table)

    def bounds(self, rows: pd.DataFrame) -> None:
        """Add the largest error bound of some solves, and say what a column of bounds means."""
        self.data["error_bound"] = rows.attrs["error_bound"]
        if "error_bound" in rows:
            self.words(" ".join(notes_on([Bound(cut=self.data["error_bound"])], "Each EV")))

    def numbered(self, lines: Iterable[str]) -> None:
        self.passages.append("\n".join(f"{n:>3}. {line}" for n, line in enumerate(lines, 1)))

    def print(self, rows: pd.DataFrame, /, **more: Any) -> None:
        """Print the answer: `rows` for CSV, the data and `more` for JSON, or else the passages.

        Users' programs rely on the names of the columns and keys, so those must not change.
        """
        if self.style is Style.JSON:
            echo(json.dumps(_plain(self.data | more), indent=2, default=_other))
        elif self.style is Style.CSV:
            from analyzer.files.csv_files import csv_text, unguarded  # This loads XlsxWriter.

            data = self.data | more
            added = {key: data[key] for key in ("kind", "seed") if key in data and key not in rows}
            rows = rows.assign(**added)
            # A log's text may be guarded already, and is not to gain a second apostrophe.
            lines: list[Any] = [rows.columns, *rows.itertuples(index=False)]
            bare = ([unguarded(c) if isinstance(c, str) else c for c in line] for line in lines)
            echo(csv_text(bare), nl=False)
        else:
            echo("\n\n".join(self.passages))


def exact_text(number: Fraction | float) -> str:
    """A number written in full, or a pointer to the JSON if it is too long for a line."""
    text = in_full(number)
    return text if len(text) < 70 else "see --format json"


def about_game(game: Game, kind: str) -> Data:
    """The keys that every JSON answer starts with. The shoe's are null, as for several shoes."""
    data: Data = {"version": __version__, "game": game.name, "rules": as_data(game)}
    return data | dict.fromkeys(("shoe", "suits", "jokers", "infinite")) | {"kind": kind}


def about(rules: Rulebook, shoe: Shoe, kind: str) -> Data:
    """The keys that a JSON answer starts with when it is about one game on one shoe."""
    data = about_game(rules.game, kind)
    data |= {"shoe": shoe.counts, "jokers": shoe.jokers, "infinite": shoe.is_infinite}
    if rules.flow.kinds.need_suits:
        data["suits"] = {
            suit: [shoe.count(card) for card in DECK if card.suit == suit] for suit in SUITS
        }
    return data


def _other(value: object) -> str | None:
    """The JSON for a value that has no form there: its text, or null for a game.

    Only a game that is no dataclass comes here, and it has no rules to list.
    """
    return None if isinstance(value, Game) else str(value)


def _plain(value: Any) -> Any:
    """A value as plain lists, dicts and floats. NaN and infinity, which JSON lacks, become None."""
    if isinstance(value, pd.DataFrame):
        value = value.to_dict("records")
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, float | Fraction):
        return as_float(value) + 0.0 if isfinite(as_float(value)) else None
    return value
