"""Plays and chart cells as people write them."""

import re
from collections.abc import Sequence
from unicodedata import normalize

from analyzer.cards.ranks import Rank
from analyzer.rules.flow import Cell, Flow

_SYNONYMS = {"high": "hi", "higher": "hi", "lower": "low", "stand": "stay", "swap": "switch"}


def plain(text: object) -> str:
    """Text without case, spaces, underscores or a full stop, for comparing."""
    text = normalize("NFKC", str(text)).rstrip(".")
    return re.sub(r"[\s_\u200b\ufeff]+|(?<=\w)-(?=\w)", "", text).casefold()


def read_play(text: object, legal: Sequence[str]) -> str:
    """The legal play that some text names: in any case, by a synonym, or by its first letters."""
    if isinstance(text, str) and text in legal:
        return text
    typed = plain(text) if isinstance(text, str) else ""
    found = [play for play in legal if plain(play) in (typed, _SYNONYMS.get(typed))]
    found = found or [play for play in legal if typed and plain(play).startswith(typed)]
    if len(found) > 1:
        raise ValueError(f"{text!r} is ambiguous: write {' or '.join(found)} in full")
    if not found:
        raise ValueError(f"{text!r} is not a legal play here: write {' or '.join(legal)}")
    return found[0]


class CellReader:
    """Reads the parts of a game's cells."""

    def __init__(self, flow: Flow) -> None:
        self.flow = flow
        self.parts = [
            {plain(cell[i]): cell[i] for cell in flow.cells} for i in range(len(flow.fields))
        ]

    def part(self, field: int, text: object) -> str | int:
        known = self.parts[field]
        if plain(text) not in known and any(isinstance(part, Rank) for part in known.values()):
            text = Rank.parse(text)
        if plain(text) not in known:
            raise ValueError(
                f"{text!r} is unknown under {self.flow.fields[field]!r}: "
                f"use one of {', '.join(map(str, known.values()))}"
            )
        return known[plain(text)]

    def cell(self, key: object) -> Cell:
        parts = key if isinstance(key, tuple) else (key,)
        if len(parts) != len(self.parts):
            raise ValueError(f"{key!r} is not a cell: give ({', '.join(self.flow.fields)})")
        cell = tuple(self.part(field, text) for field, text in enumerate(parts))
        if cell not in self.flow.cells:
            raise ValueError(f"the rules never reach {name_cell(self.flow, cell)}: leave it out")
        return cell


def name_cell(flow: Flow, cell: Cell) -> str:
    return "(" + ", ".join(f"{f}: {part}" for f, part in zip(flow.fields, cell, strict=True)) + ")"
