"""The cells of a game's chart, and how they are named and read."""

import re
from collections.abc import Hashable
from contextlib import suppress
from functools import cached_property

from analyzer.cards.ranks import Rank
from analyzer.rules.flow import Cell, Flow
from analyzer.rules.game import Game
from analyzer.rules.words import plain, read_play

Label = str | int
"""One part of a cell."""


class Layout:
    """All that a chart needs to know of its game."""

    def __init__(self, game: Game, flow: Flow) -> None:
        self.name, self.fields, self.cells = game.name, flow.fields, flow.cells
        self.labels = flow.labels
        self.captions = [game.captions.get(field, field.capitalize()) for field in flow.fields]
        self.synonyms, self.colours = dict(game.play_synonyms), dict(game.play_colours)
        self.phrases = dict(game.pocket_phrases)

    def name_cell(self, cell: Cell) -> str:
        return name_cell(self.fields, cell)

    def read_play(self, cell: Cell, text: object) -> str:
        return read_play(text, self.cells[cell], self.synonyms)

    def read_cell(self, key: object) -> Cell:
        parts = key if isinstance(key, tuple) else (key,)
        if len(parts) != len(self.fields):
            raise ValueError(f"{key!r} is not a cell: give ({', '.join(self.fields)})")
        cell = tuple(self.read_label(field, text) for field, text in enumerate(parts))
        if cell not in self.cells:
            raise ValueError(f"the rules never reach {self.name_cell(cell)}: leave it out")
        return cell

    def read_label(self, field: int, text: object) -> Label:
        """The label that some text names. One exactly as the game writes it always wins."""
        exact, folded = self._spellings[field]
        if isinstance(text, Hashable) and text in exact:
            return exact[text]
        found = folded.get(plain(text), [])
        if not found and any(isinstance(label, Rank) for label in self.labels[field]):
            found = self._rank(field, text)
        if len(found) > 1:
            raise ValueError(
                f"{text!r} is ambiguous under {self.fields[field]!r}: "
                f"write {' or '.join(map(repr, found))} exactly"
            )
        if not found:
            raise ValueError(
                f"{text!r} is unknown under {self.fields[field]!r}: "
                f"use one of {', '.join(map(str, self.labels[field]))}"
            )
        return found[0]

    def is_label(self, field: int, text: object) -> bool:
        with suppress(ValueError):
            self.read_label(field, text)
            return True
        return False

    def _rank(self, field: int, text: object) -> list[Label]:
        if isinstance(text, str):  # "Aces", "Sixes"
            text = re.sub(r"(?<=six)es$|(?<=[a-z]{3})s$", "", text, flags=re.I)
        rank = Rank.parse(text)
        return [label for label in self.labels[field] if label is rank]

    @cached_property
    def _spellings(self) -> list[tuple[dict[object, Label], dict[str, list[Label]]]]:
        """For each field: its labels by themselves or as they print, and by their plain text."""
        spellings = []
        for labels in self.labels:
            exact: dict[object, Label] = {str(label): label for label in labels}
            exact |= {label: label for label in labels}
            folded: dict[str, list[Label]] = {}
            for label in labels:
                folded.setdefault(plain(label), []).append(label)
            spellings.append((exact, folded))
        return spellings


def name_cell(fields: tuple[str, ...], cell: Cell) -> str:
    return "(" + ", ".join(f"{f}: {part}" for f, part in zip(fields, cell, strict=True)) + ")"
