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
from analyzer.files.csv_files import csv_text
from analyzer.frames.columns import plain_text
from analyzer.frames.markup import markdown_text
from analyzer.publishing.pages import to_markdown
from analyzer.rules.game import Game
from analyzer.rules.parameters.values import as_data
from analyzer.rules.rulebook import Rulebook
from analyzer.support.wording import as_float, in_full

Data = dict[str, Any]


class Answer:
    """People get its passages, as text or Markdown. Programs get its data, as JSON or CSV."""

    def __init__(self, style: Style, data: Data) -> None:
        self.style, self.data = style, data
        self.in_markdown = style is Style.MARKDOWN
        self.passages: list[str] = []

    def title(self, text: str) -> None:
        self.passages.append(f"## {markdown_text(text)}" if self.in_markdown else text)

    def words(self, *texts: str) -> None:
        self.passages += map(markdown_text, texts) if self.in_markdown else texts

    def table(self, rows: pd.DataFrame, caption: str = "") -> None:
        if self.in_markdown:
            heading, table = f"### {markdown_text(caption)}\n\n", to_markdown(rows)
        else:
            heading, table = f"{caption}\n", plain_text(rows)
        self.passages.append(heading + table if caption else table)

    def numbered(self, lines: Iterable[str]) -> None:
        self.passages.append("\n".join(f"{n:>3}. {line}" for n, line in enumerate(lines, 1)))

    def print(self, rows: pd.DataFrame, /, **more: Any) -> None:
        """CSV has these rows, and JSON these further keys. Their names are promises."""
        if self.style is Style.JSON:
            echo(json.dumps(_plain(self.data | more), indent=2, default=_other))
        elif self.style is Style.CSV:
            data = self.data | more
            added = {key: data[key] for key in ("kind", "seed") if key in data and key not in rows}
            rows = rows.assign(**added)
            echo(csv_text([rows.columns, *rows.itertuples(index=False)]), nl=False)
        else:
            echo("\n\n".join(self.passages))


def exact_text(number: Fraction | float) -> str:
    text = in_full(number)
    return text if len(text) < 70 else "see --format json"


def about_game(game: Game, kind: str) -> Data:
    """The keys that every JSON answer starts with. With several shoes, a shoe's are null."""
    data: Data = {"version": __version__, "game": game.name, "rules": as_data(game)}
    return data | dict.fromkeys(("shoe", "suits", "jokers", "infinite")) | {"kind": kind}


def about(rules: Rulebook, shoe: Shoe, kind: str) -> Data:
    data = about_game(rules.game, kind)
    data |= {"shoe": shoe.counts, "jokers": shoe.jokers, "infinite": shoe.is_infinite}
    if rules.flow.kinds.need_suits:
        data["suits"] = {
            suit: [shoe.count(card) for card in DECK if card.suit == suit] for suit in SUITS
        }
    return data


def _other(value: object) -> str | None:
    """What JSON has no form for. A game that is no dataclass has no rules to list."""
    return None if isinstance(value, Game) else str(value)


def _plain(value: Any) -> Any:
    """JSON has no NaN or infinity."""
    if isinstance(value, pd.DataFrame):
        value = value.to_dict("records")
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, float | Fraction):
        return as_float(value) + 0.0 if isfinite(as_float(value)) else None
    return value
