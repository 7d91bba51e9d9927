"""An answer, and how it is written as text, Markdown, JSON or CSV."""

import json
from collections.abc import Iterable
from fractions import Fraction
from math import isfinite
from typing import Any, NamedTuple

import pandas as pd

from analyzer import __version__
from analyzer.cards.card import DECK, SUITS
from analyzer.cards.shoe import Shoe
from analyzer.presentation.command.options import Style
from analyzer.presentation.files.sheets import csv_text
from analyzer.presentation.formats import markdown_text, to_markdown
from analyzer.results.columns import plain_text
from analyzer.rules.game import Game
from analyzer.rules.rulebook import Rulebook
from analyzer.rules.values import as_data
from analyzer.support.large import as_float, in_full

Data = dict[str, Any]


class Passage(NamedTuple):
    """A stretch of an answer for people to read, set both ways."""

    text: str
    markdown: str


def words(text: str) -> Passage:
    return Passage(text, markdown_text(text))


def title(text: str) -> Passage:
    return Passage(text, f"## {markdown_text(text)}")


def table(rows: pd.DataFrame, caption: str = "") -> Passage:
    if not caption:
        return Passage(plain_text(rows), to_markdown(rows))
    return Passage(
        f"{caption}\n{plain_text(rows)}", f"### {markdown_text(caption)}\n\n{to_markdown(rows)}"
    )


def numbered(lines: Iterable[str]) -> Passage:
    items = list(enumerate(lines, 1))
    text = "\n".join(f"{number:>3}. {line}" for number, line in items)
    return Passage(text, "\n".join(f"{number}. {markdown_text(line)}" for number, line in items))


def as_at_the_prompt(text: str, passages: Iterable[Passage]) -> Passage:
    """Something that has its own plain text. Markdown shows the passages in its place."""
    return Passage(text, "\n\n".join(each.markdown for each in passages))


class Answer(NamedTuple):
    passages: list[Passage]
    data: Data  # for JSON
    rows: pd.DataFrame  # for CSV

    def written(self, style: Style) -> str:
        if style is Style.JSON:
            return json.dumps(_plain(self.data), indent=2, default=_other)
        if style is Style.CSV:
            added = [key for key in ("kind", "seed") if key in self.data and key not in self.rows]
            rows = self.rows.assign(**{key: self.data[key] for key in added})
            cells = (map(_for_csv, row) for row in rows.itertuples(index=False))
            return csv_text([rows.columns, *cells]).rstrip("\n")
        if style is Style.MARKDOWN:
            return "\n\n".join(each.markdown for each in self.passages)
        return "\n\n".join(each.text for each in self.passages)


class _InFull(Fraction):
    """Still a number, so that its minus sign is not taken for the start of a formula."""

    def __str__(self) -> str:
        return in_full(self)


def _for_csv(value: object) -> object:
    return _InFull(value) if isinstance(value, Fraction) else value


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
            suit: [shoe.count(card, suits=True) for card in DECK if card.suit == suit]
            for suit in SUITS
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
