"""How a strategy's lines are written as plain sentences in a game's own words, and read back.

A line is one play, and for each field of the cell the labels that it is for. A game's `phrases` say
how each of them reads. A phrase that ends in a comma goes before the play. For example,

    {"held": "with {} card(s),", "card": "on {}", "Stay": "stay"}

gives "With 1 or 2 cards, stay on 5 to J."
"""

import re
from collections.abc import Collection, Iterator
from itertools import product
from typing import NamedTuple

from analyzer.rules.flow import Cell
from analyzer.rules.layout import Layout
from analyzer.rules.words import Label, ranges
from analyzer.support.wording import either


class StrategyLine(NamedTuple):
    """One line of a strategy: a play, and the labels of each field that it is for."""

    play: str
    labels: tuple[frozenset[Label] | None, ...]  # Each field has a set, or None for any label.

    def fits(self, cell: Cell, legal: Collection[str]) -> bool:
        """Whether the line is for this cell, and its play is legal there."""
        pairs = zip(cell, self.labels, strict=True)
        return self.play in legal and all(ours is None or label in ours for label, ours in pairs)

    def cells(self, layout: Layout) -> list[Cell]:
        return [cell for cell, legal in layout.cells.items() if self.fits(cell, legal)]


def clause(line: StrategyLine, layout: Layout) -> str:
    """A line in words, without its capital and its full stop."""
    before, after = list[str](), list[str]()
    for field, chosen in enumerate(line.labels):
        if chosen is not None:
            phrase = _field_phrase(layout, field).replace("(s)", "" if chosen == {1} else "s")
            words = phrase.replace("{}", either(ranges(chosen, layout.labels[field])))
            if phrase.endswith(","):
                before.append(words)
            elif after and after[-1].startswith(("when ", "and ")) and words.startswith("when "):
                after.append(words.replace("when ", "and ", 1))
            else:
                after.append(words)
    return " ".join([*before, _play_phrase(layout, line.play), *after])


def sentence(words: str) -> str:
    """Some words with a capital and a full stop."""
    return f"{words[:1].upper()}{words[1:]}."


def read_clause(text: str, layout: Layout) -> StrategyLine:
    """The line that some words spell. If they spell none, the error gives an example."""
    if (line := find_clause(text, layout)) is None:
        first = next(iter(layout.cells))
        example = StrategyLine(layout.cells[first][0], tuple(frozenset({label}) for label in first))
        raise ValueError(
            f"{text!r} is not a line of {layout.name}, or one of its habits: "
            f"write it like {sentence(clause(example, layout))!r}, leaving out any condition"
        )
    return line


def find_clause(text: str, layout: Layout) -> StrategyLine | None:
    """The line that some words spell, or None. Case counts only where it tells two plays apart."""
    words = re.sub(r"^(otherwise,?|always) ", "", tidy(text), flags=re.I)
    found = [line for play in layout.plays if (line := next(_readings(words, play, layout), None))]
    if len(found) > 1:
        found = [line for line in found if _play_phrase(layout, line.play)[1:] in words]
    return found[0] if len(found) == 1 else None


def tidy(text: str) -> str:
    """Text without its full stop, and with a word processor's spaces, quotes and minus plain."""
    plain = text.translate({0x2019: "'", 0x2212: "-"})
    return " ".join(plain.split()).removesuffix(".")


def _readings(words: str, play: str, layout: Layout) -> Iterator[StrategyLine]:
    """The lines for a play that the words spell, with a condition on each field or without."""
    verb = re.escape(tidy(_play_phrase(layout, play)))
    # A play may go by any of its spellings, as in "call Hi" or "call higher".
    names = "|".join(map(re.escape, [play, *layout.spellings[play]]))
    verb = re.sub(rf"\b{re.escape(re.escape(play))}\b", lambda _: f"(?:{names})", verb, flags=re.I)
    if not re.search(verb, words, re.I):
        return
    for conditions in product((True, False), repeat=len(layout.fields)):
        fields = [field for field, stated in enumerate(conditions) if stated]
        if match := re.fullmatch(_pattern(verb, fields, layout), words, re.I):
            found = {f: frozenset(layout.axes[f].find(match[f"field{f}"])) for f in fields}
            if all(found.values()):
                yield StrategyLine(play, tuple(map(found.get, range(len(layout.fields)))))


def _pattern(verb: str, fields: list[int], layout: Layout) -> str:
    """A regular expression for a line with a condition on each of these fields, and no other."""
    before = after = ""
    for field in fields:
        phrase = _field_phrase(layout, field)
        words = re.escape(tidy(phrase).removesuffix(",")).replace(r"\(s\)", "s?")
        words = re.sub(r"^when\b", "(?:when|and)", words)
        words = words.replace(r"\{\}", f"(?P<field{field}>.+?)")
        if phrase.endswith(","):
            before += f"{words},? "
        else:
            after += f" {words}"
    return before + verb + after


def _field_phrase(layout: Layout, field: int) -> str:
    caption = layout.captions[field]
    usual = f"when {caption[:1].lower()}{caption[1:]} is {{}}"
    return layout.phrases.get(layout.fields[field], usual)


def _play_phrase(layout: Layout, play: str) -> str:
    return layout.phrases.get(play, f"choose {play}")
