"""What the text in a sheet means to a game: labels, a field, a play, a legend or a direction."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from unicodedata import name as unicode_name

from analyzer.files.sheets import bare
from analyzer.rules.flow import Cell
from analyzer.rules.layout import Layout
from analyzer.rules.words import Label, plain, plays_meant, printed

NEVER = "-"  # a cell left without a play on purpose
BY_COUNT = "†"  # the mark after a play that a count can change
PLAY = "Play"  # the heading over a list's plays
TITLE = re.compile(r"analyzer\s+(chart|pocket|count)(?:\s+strategy)?\s+format\s+(\d{1,9})", re.I)
DATE = re.compile(
    r"\d{1,4}([-/.])\d\d?\1\d{1,4}( [\d:]+)?|\d\d?[-/. ]+{m}([-/ ]\d+)?|{m}[-/ ]\d+".replace(
        "{m}", r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
    ),
    re.I,
)
_SIGNS = {sign: unicode_name(sign, "") for sign in map(chr, range(0x2190, 0x2C00))}
_RIGHT, _DOWN = (
    "".join(sign for sign, name in _SIGNS.items() if re.search(rf"\b{way}(WARDS|-POINT)", name))
    for way in ("RIGHT", "DOWN")
)
# This pattern finds a direction. The group that matches is named for the way that the field runs.
WAY = re.compile(
    rf"(?P<across>[{_RIGHT}»]|-+>|>$|\b(?:across|along the top|on top|(?:top|first) row"
    r"|left to right|horizontal(?:ly)?|columns?)\b)"
    rf"|(?P<down>[{_DOWN}\\]|\b(?:down|on the left|(?:left|first) column|top to bottom"
    r"|vertical(?:ly)?|rows?)\b)"
)
# These words may stand around a field's name in a direction, and are passed over.
FILLERS = "runs", "run", "goes", "is", "are", "in", "player", "my", "up"


def runs_across(layout: Layout) -> str:
    """The line over a grid on a page, whose header names only the fields that run down."""
    return f"{printed(layout.captions[-1])} runs across."


class Vocabulary:
    """Reads the text of a file's cells as one game's labels, fields and plays.

    Text exactly as the game writes it always wins over a looser match. A field is given by its
    number in the layout. `labels`, `field` and `plays_meant` are cached, and give an empty list or
    None for text that they can't read.
    """

    def __init__(self, layout: Layout, texts: Iterable[str]) -> None:
        """Gather any legend and directions from `texts`, which are all the cells of a file."""
        self.layout = layout
        self._printed = [{printed(each): each for each in labels} for labels in layout.labels]
        # The look-ups are cached, since a sheet says the same few things many times.
        self.labels, self.field = cache(self._labels), cache(self._field)
        self.plays_meant = cache(self._plays_meant)
        names = sorted([*layout.plays, *layout.synonyms], key=len, reverse=True)
        self.play_name = "|".join(re.escape(printed(name)) for name in names)
        self.legend: dict[str, str] = {}
        # For a field and a way that it is said to run, this has the text that says so.
        self.directions: dict[tuple[int, str], str] = {}
        own = {*map(printed, [*layout.plays, *layout.captions])}.union(*self._printed)
        for text in dict.fromkeys(texts):
            if self.unmarked(text) in own:
                continue
            # Our own line is known whole, since a caption such as "Down card" is no direction.
            if text == runs_across(layout):
                self.directions[len(layout.fields) - 1, "across"] = text
                continue
            self.directions |= dict.fromkeys(self._directions(text), text)
            for sign, play in self.legend_in(text):
                if not self.is_in_full(sign):
                    self.legend[sign.casefold()] = play

    def read_labels(self, field: int, text: str) -> list[Label]:
        """The labels of a field that some text stands for, such as 2, 3 and 4 for "2-4".

        Text that stands for none raises an error that says why.
        """
        axis = self.layout.axes[field]
        if printed(text) in self._printed[field]:
            return [self._printed[field][printed(text)]]
        if DATE.fullmatch(text):
            raise ValueError(
                f"{text!r} is a date, which a spreadsheet may have made of a range: "
                "write the range with 'to', as in 2 to 4"
            )
        text, short = bare(text), self._without_name(field, bare(text))
        with suppress(ValueError):
            return axis.find(text) or [axis.read(short)]
        # If neither form is found, `read` raises an error that says what is wrong.
        return axis.find(short) or [axis.read(text)]

    def unmarked(self, text: str) -> str:
        """A play's text, without the mark which says that a count can change it."""
        return text if text in map(printed, self.layout.plays) else text.removesuffix(BY_COUNT)

    def read_play(self, cell: Cell, text: str) -> str | None:
        """The legal play that some text gives for a cell, or None for the dash of no play."""
        text = self.unmarked(text)
        if text in map(printed, self.layout.cells[cell]):
            return self.layout.read_play(cell, text)
        text = self.legend.get(bare(text).casefold(), bare(text))
        if self._shows_several(text):
            raise ValueError(
                f"{text!r} is more than one play, and a chart has one in each cell: keep one. "
                "best.strategy.chart has the one that is best on average"
            )
        return None if text == NEVER else self.layout.read_play(cell, text)

    def is_play(self, text: str) -> bool:
        """Whether some text belongs among a chart's plays: it is a play, several, or a dash."""
        is_none = self.unmarked(bare(text)) == NEVER
        return is_none or bool(self.plays_meant(text)) or self._shows_several(text)

    def _shows_several(self, text: str) -> bool:
        """Whether some text joins plays as `Hi/Low` does, where best play varies with the hand."""
        several = rf"(?:{self.play_name})(?:/(?:{self.play_name}))+"
        return "/" in text and not self.plays_meant(text) and bool(re.fullmatch(several, text))

    def is_in_full(self, text: str) -> bool:
        """Whether some text is the whole name of a play or a synonym, in any letter case."""
        return bool(re.fullmatch(self.play_name, text, re.I))

    def legend_in(self, text: str, link: str = "=[=>]?") -> list[tuple[str, str]]:
        """Each sign and its play, if the text is nothing but entries like `S = Keep`.

        `link` is a pattern for what may stand between a sign and its play.
        """
        side = rf"({self.play_name}|[^\s=:,;().]{{1,20}})"
        entry = re.compile(rf"{side} ?{link} ?{side}(?:[ ,;.)]+|$)", re.I)
        text = printed(re.sub(r"[][\"“”]|'(?!\w)|(?<!\w)'", "", bare(text)))
        text = re.sub(r"^([-*•] (?!=))?((key|legend)[:,]+ ?)?", "", text, flags=re.I)
        pairs, start = [], 0
        while match := entry.match(text, start):
            sign, name = match.groups() if self.is_in_full(match[2]) else match.groups()[::-1]
            plays = plays_meant(name, self.layout.plays, self.layout.synonyms)
            if not (self.is_in_full(name) and plays):
                return []
            pairs.append((sign, plays[0]))
            start = match.end()
        return pairs if start == len(text) else []

    def _directions(self, text: str) -> Iterator[tuple[int, str]]:
        r"""Yield each field that some text gives a direction, with "across" or "down".

        Examples are `dealer runs across`, `Rows: your card`, `card ↓ dealer →` and `card \ dealer`.
        """
        # Our title is left as it was when a chart is rearranged, so its usual direction is ignored.
        if TITLE.search(text):
            text = text.rpartition("(")[2].removesuffix(f"{self.layout.fields[-1]} runs across)")
        for clause in re.split(r"[,;.]|\band\b", text.casefold()):
            ways = [str(way.lastgroup) for way in WAY.finditer(clause)]
            if "\\" in clause:
                ways.append("across")
            fields = [self._field_in(words) for words in WAY.split(clause)[::3]]
            # Here each field stands after its way, as in "Rows: card", and not before it.
            if fields[0] is None:
                del fields[0]
            for field, way in zip(fields, ways, strict=False):
                if field is not None:
                    yield field, way

    def _field_in(self, text: str) -> int | None:
        """The field that a phrase names. Only a whole name counts: 'her card' may not be 'card'."""
        for phrase in re.split(r"[:()/]| - |\bwith\b", text):
            name = " ".join(word for word in _words(phrase) if word not in FILLERS)
            if (field := self.field(name)) is not None:
                return field
        return None

    def _plays_meant(self, text: str) -> list[str]:
        """The plays that some text may name, once the file's legend has been applied."""
        text = self.unmarked(text)
        text = self.legend.get(bare(text).casefold(), text)
        plays, synonyms = self.layout.plays, self.layout.synonyms
        return plays_meant(text, plays, synonyms) or plays_meant(bare(text), plays, synonyms)

    def _labels(self, field: int, text: str) -> list[Label]:
        """The labels of a field that some text stands for, or an empty list if it has none."""
        with suppress(ValueError):
            return self.read_labels(field, text) if text else []
        return []

    def _field(self, text: str) -> int | None:
        """The field that a heading names, if any. Text with an arrow is a direction instead."""
        for fold in (printed, plain, lambda text: not WAY.search(text) and _words(text)):
            for names in (self.layout.fields, self.layout.captions):
                found = [f for f, name in enumerate(names) if fold(name) == fold(text)]
                if fold(text) and len(found) == 1:
                    return found[0]
        return None

    def _without_name(self, field: int, text: str) -> str:
        """A label without its field's name or phrase: 'Cards held: 2' and 'With 2 cards' give 2."""
        name = self.layout.fields[field]
        said = f"{name} {self.layout.captions[field]} {self.layout.phrases.get(name, '')}"
        word = "|".join(map(re.escape, _words(said))) or "$^"
        word = rf"(?:{word}|the|your)(?:['\u2019]?s)?"
        return re.sub(rf"^(?:{word}\b[\s:=]*)+|(?:\s+{word})*:?$", "", text, flags=re.I)


def _words(text: str) -> list[str]:
    """The words of some text in lower case, less "the", "your", "a" and a possessive's "s"."""
    words = re.findall(r"[^\W_]+", text.casefold())
    return [word for word in words if word not in ("the", "your", "s", "a")]
