"""What the text in one cell of a sheet means to a game: labels, a field or a play."""

import re
from contextlib import suppress
from functools import cache

from analyzer.presentation.files.sheets import bare
from analyzer.rules.flow import Cell
from analyzer.rules.layout import Label, Layout
from analyzer.rules.ranges import read_range
from analyzer.rules.words import plain, printed

NEVER = "-"  # a cell left without a play on purpose
DATE = re.compile(
    r"\d{1,4}([-/.])\d\d?\1\d{1,4}( [\d:]+)?|\d\d?[-/. ]+{m}([-/ ]\d+)?|{m}[-/ ]\d+".replace(
        "{m}", r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
    ),
    re.I,
)


class Vocabulary:
    """Text exactly as the game writes it always wins over a looser reading."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.plays = list(dict.fromkeys(play for legal in layout.cells.values() for play in legal))
        self._exact = [set(labels) for labels in layout.labels]
        self._printed = [{printed(each): each for each in labels} for labels in layout.labels]
        # A sheet says the same few things many times.
        self.labels, self.field = cache(self._labels), cache(self._field)
        self.plays_meant = cache(self._plays_meant)

    def read_labels(self, field: int, text: str) -> list[Label]:
        """The labels that a label or a range stands for."""
        if text in self._exact[field]:
            return [text]
        if printed(text) in self._printed[field]:
            return [self._printed[field][printed(text)]]
        for spelling in (text, bare(text), self._without_name(field, bare(text))):
            if self.layout.is_label(field, spelling):
                return [self.layout.read_label(field, spelling)]
        if DATE.fullmatch(text):
            raise ValueError(
                f"{text!r} is a date, which a spreadsheet may have made of a range: "
                "write the range with 'to', as in 2 to 4"
            )
        if found := read_range(self.layout, field, self._without_name(field, bare(text))):
            return found
        return [self.layout.read_label(field, bare(text))]  # which says what is wrong

    def read_play(self, cell: Cell, text: str) -> str | None:
        legal = self.layout.cells[cell]
        if text in legal:
            return text
        if same := [play for play in legal if printed(play) == printed(text)]:
            return same[0]
        return None if bare(text) == NEVER else self.layout.read_play(cell, bare(text))

    def is_play(self, text: str) -> bool:
        return bare(text) == NEVER or bool(self.plays_meant(text))

    def _plays_meant(self, text: str) -> set[str]:
        """Every play that the text could stand for, in one cell or another."""
        typed = plain(bare(text))
        meant = [plain(play) for word, play in self.layout.synonyms.items() if plain(word) == typed]
        return {
            play
            for play in self.plays
            if printed(play) == printed(text)
            or plain(play) in meant
            or (typed and plain(play).startswith(typed))
        }

    def _labels(self, field: int, text: str) -> list[Label]:
        with suppress(ValueError):
            return self.read_labels(field, text) if text else []
        return []

    def _field(self, text: str) -> int | None:
        r"""The field that a heading names. `card \ dealer` names what is beneath it first."""
        for fold in (printed, plain, lambda text: _words(text.partition("\\")[0])):
            for names in (self.layout.fields, self.layout.captions):
                found = [f for f, name in enumerate(names) if fold(name) == fold(text)]
                if fold(text) and len(found) == 1:
                    return found[0]
        return None

    def _without_name(self, field: int, text: str) -> str:
        """'Cards held: 2' and 'With 2 cards' are both 2."""
        name = self.layout.fields[field]
        said = f"{name} {self.layout.captions[field]} {self.layout.phrases.get(name, '')}"
        word = "|".join(map(re.escape, _words(said))) or "$^"
        word = rf"(?:{word}|the|your)(?:['\u2019]?s)?"
        return re.sub(rf"^(?:{word}\b[\s:=]*)+|(?:\s+{word})*:?$", "", text, flags=re.I)


def _words(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+", text.casefold())
    return [word for word in words if word not in ("the", "your", "s", "a")]
