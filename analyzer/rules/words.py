"""Labels and plays as people write them, in charts and sentences alike: `5-10`, `9+`, `higher`."""

import re
from collections.abc import Collection, Hashable, Mapping, Sequence
from itertools import groupby
from unicodedata import normalize

from analyzer.cards.ranks import Rank
from analyzer.cards.spellings import RANK_NICKNAMES

Label = str | int
"""What a cell has under one field."""

_MORE, _LESS = "more|higher|above|over|up", "less|fewer|lower|below|under"
_UPWARDS = re.compile(rf"(.+?) ?(?:\+|(?:or|and) (?:{_MORE}))|(?:≥|>=) ?(.+)", re.I)
_DOWNWARDS = re.compile(rf"(.+?) (?:or|and) (?:{_LESS})|(?:≤|<=|up to) ?(.+)", re.I)
_BETWEEN = re.compile(r" ?(?:[-\u2010-\u2015\u2212…]|\.\.+) ?| (?:to|through|thru) ", re.I)
_AND = re.compile(rf"(,? (?:or|and) (?!(?:{_MORE}|{_LESS})\b(?! to))|, ?)", re.I)
_EVERY = "*", "any", "all"


def plain(text: object) -> str:
    """Text without case, gaps, hyphens or a full stop, for comparing. Numbers stay apart.

    >>> plain("Call_1."), plain("non-ace"), plain("Call 1-2"), plain("Call 1 2")
    ('call1', 'nonace', 'call1-2', 'call1 2')
    """
    folded = normalize("NFKC", str(text)).rstrip(".").casefold()
    spaced = re.sub(r"[\s_\u200b\ufeff]+", " ", folded)
    joined = re.sub(r"(?<=[^\W\d])-(?=\w)|(?<=\w)-(?=[^\W\d])", "", spaced)
    return re.sub(r"(?<!\d) | (?!\d)", "", joined)


def printed(text: object) -> str:
    """Text as it shows on a page, where all gaps and unseen characters look the same."""
    return " ".join("".join(c if c.isprintable() else " " for c in str(text)).split())


def plays_meant(text: object, plays: Sequence[str], synonyms: Mapping[str, str]) -> list[str]:
    """The plays that some text may name.

    The first of these to match decides: a play as it is printed, a play in any case, a synonym, and
    the start of a play.
    """
    if not isinstance(text, str):
        return []
    typed = plain(text)
    meant = [plain(play) for word, play in synonyms.items() if plain(word) == typed]
    return (
        [play for play in plays if printed(play) == printed(text)]
        or [play for play in plays if plain(play) == typed]
        or [play for play in plays if plain(play) in meant]
        or [play for play in plays if typed and plain(play).startswith(typed)]
    )


def read_play(text: object, legal: Sequence[str], synonyms: Mapping[str, str]) -> str:
    """The one legal play that some text names."""
    if isinstance(text, str) and text in legal:
        return text
    found = plays_meant(text, legal, synonyms)
    if len(found) > 1:
        raise ValueError(f"{text!r} is ambiguous: write {' or '.join(found)} in full")
    if not found:
        raise ValueError(f"{text!r} is not a legal play here: write {' or '.join(legal)}")
    return found[0]


def ranges(chosen: Collection[Label], labels: Sequence[Label]) -> list[str]:
    """Some of the labels, in words. Three or more numbers or ranks in a row are a range.

    >>> ranges({1, 3, 4, 5, 6}, range(1, 8))
    ['1', '3 to 6']
    """
    words = []
    for numbers, group in groupby(labels, lambda each: each in chosen and isinstance(each, int)):
        run = [str(label) for label in group if label in chosen]
        words += [f"{run[0]} to {run[-1]}"] if numbers and len(run) > 2 else run
    return words


class Axis:
    """The labels of one field of a chart, in order, and the reading of text that names them.

    Text that is a label exactly as the game writes it always means that label.

    >>> Axis("card", list(Rank)).find("2-4, T or kings+")
    [<Rank.TWO: 2>, <Rank.THREE: 3>, <Rank.FOUR: 4>, <Rank.TEN: 10>, <Rank.KING: 13>, ...]
    """

    def __init__(self, field: str, labels: Sequence[Label]) -> None:
        self.field, self.labels = field, list(labels)
        self._exact: dict[object, Label] = {str(label): label for label in labels}
        self._exact |= {label: label for label in labels}
        self._loose: dict[str, list[Label]] = {}
        for label in labels:
            self._loose.setdefault(plain(label), []).append(label)
        self._ranks = [label for label in labels if isinstance(label, Rank)]
        for rank in self._ranks:
            for name in (rank.name, f"{rank.name}s", f"{rank}s", *RANK_NICKNAMES.get(rank, ())):
                self._loose.setdefault(plain(name), [rank])
        self._longest_range = 2 * max(len(str(label)) for label in labels) + 40

    def read(self, text: object) -> Label:
        """The one label that some text names. A card stands for its rank."""
        label = self._named(text)
        if label is None and self._ranks and (rank := Rank.parse(text)) in self._ranks:
            label = rank
        if label is None:
            raise ValueError(
                f"{text!r} is unknown under {self.field!r}: "
                f"use one of {', '.join(map(str, self.labels))}"
            )
        return label

    def find(self, text: str) -> list[Label]:
        """The labels that some text names, as a label, a range or a list of those.

        Any other text gives an empty list.
        """
        if whole := self._range(text):
            return whole
        found, item = [], ""
        pieces = _AND.split(text)
        for piece, joint in zip(pieces[::2], [*pieces[1::2], ""], strict=True):
            labels = self._range(item + piece)
            found += labels
            # A label may have a comma of its own, so a piece that names nothing is joined to the
            # next.
            item = "" if labels else item + piece + joint
        return found if labels else []

    def _named(self, text: object) -> Label | None:
        """The label that some text names, exactly or loosely, or None if it names none."""
        if isinstance(text, Hashable) and text in self._exact:
            return self._exact[text]
        found = self._loose.get(plain(text), [])
        if len(found) > 1:
            raise ValueError(
                f"{text!r} is ambiguous under {self.field!r}: "
                f"write {' or '.join(map(repr, found))} exactly"
            )
        return found[0] if found else None

    def _range(self, text: str) -> list[Label]:
        """The labels of one item in a list, such as "8", "any", "9+", "5 or less" or "5-10"."""
        if len(text) > self._longest_range:
            return []
        if (label := self._named(text)) is not None:
            return [label]
        if text.casefold() in _EVERY:
            return self.labels
        text = " ".join(text.split())
        for pattern in (_UPWARDS, _DOWNWARDS):
            match = pattern.fullmatch(text)
            if match and (end := self._named(match[1] or match[2])) is not None:
                at = self.labels.index(end)
                return _like(
                    end, self.labels[at:] if pattern is _UPWARDS else self.labels[: at + 1]
                )
        return self._between(text)

    def _between(self, text: str) -> list[Label]:
        """The labels of a range with two ends, such as "5-10" or "Call 1 to 3"."""
        readings = set()
        for gap in _BETWEEN.finditer(text):  # A label may have a hyphen of its own.
            left, right = text[: gap.start()], text[gap.end() :]
            first, last = self._named(left), self._named(right)
            # In "Call 1-3", the 3 is short for "Call 3".
            if isinstance(first, str) and _series(first) and right.isdigit():
                last = self._named(first.rstrip("0123456789") + right) or last
            if first is not None and last is not None:
                readings.add((first, last))
        if not readings:
            return []
        if len(readings) > 1:
            raise ValueError(f"{text!r} can be read as more than one range: write it with 'to'")
        ((first, last),) = readings
        between = self.labels[self.labels.index(first) : self.labels.index(last) + 1]
        if not between:
            raise ValueError(
                f"the range {text!r} runs backwards, in a chart that goes from {self.labels[0]} to "
                f"{self.labels[-1]}: write {last} to {first}, or list them"
            )
        return _like(first, between) if _series(first) == _series(last) else between


def _like(end: Label, labels: list[Label]) -> list[Label]:
    """Those of the labels that are in the same series as the end of a range.

    So 'Call 1 to 6' passes over 'Switch 2', and '9+' stops short of 'any'.
    """
    return [label for label in labels if _series(label) == _series(end)]


def _series(label: Label) -> str | None:
    """The series that a label is in, which is what it says before its number.

    Numbers and ranks are the series "", and words with no number are the series None.
    """
    if not isinstance(label, str):
        return ""
    numbered = re.fullmatch(r"(.*?)\d+", label)
    return plain(numbered[1]) if numbered else None
