"""Lines of a strategy as plain sentences, in a game's own words, and back.

A line is one play, and for each field of the cell the labels that it is for. A game's `phrases` say
how each part reads. One that ends in a comma goes before the play:

    {"held": "with {} card(s),", "card": "on {}", "Stay": "stay"}

gives "With 1 or 2 cards, stay on 5 to J."
"""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from analyzer.rules.flow import Cell
from analyzer.rules.layout import Label, Layout
from analyzer.support.wording import either


class Line(NamedTuple):
    play: str
    labels: tuple[frozenset[Label] | None, ...]  # for each field; None is any

    def fits(self, cell: Cell, legal: Collection[str]) -> bool:
        parts = zip(cell, self.labels, strict=True)
        return self.play in legal and all(ours is None or part in ours for part, ours in parts)


def spell_labels(chosen: Collection[Label], labels: Sequence[Label], last: str = "or") -> str:
    """Some of a field's labels. Three or more numbers or ranks in a row are a range.

    >>> spell_labels({1, 3, 4, 5, 6}, range(1, 8))
    '1 or 3 to 6'
    """
    runs: list[list[Label]] = [[]]
    for label in labels:
        if label not in chosen or isinstance(label, str):
            runs.append([])
        if label in chosen:
            runs[-1].append(label)
    words = []
    for run in runs:
        words += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else list(map(str, run))
    return either(words, last)


def read_labels(text: str, layout: Layout, field: int) -> frozenset[Label]:
    labels, label = layout.labels[field], _any_label(layout, field)
    chosen: set[Label] = set()
    for first, last in re.findall(
        rf"(?:^|(?<=[ ,]))({label})(?: to ({label}))?(?=$|[ ,])", text, re.I
    ):
        start, end = (labels.index(layout.read_label(field, end)) for end in (first, last or first))
        if start > end:
            raise ValueError(f"the range {first} to {last} runs backwards: write {last} to {first}")
        chosen.update(labels[start : end + 1])
    return frozenset(chosen)


def clause(line: Line, layout: Layout) -> str:
    """A line in words, without its capital and its full stop."""
    before, after = list[str](), list[str]()
    for field, chosen in enumerate(line.labels):
        if chosen is not None:
            phrase = _field_phrase(layout, field).replace("(s)", "" if chosen == {1} else "s")
            words = phrase.replace("{}", spell_labels(chosen, layout.labels[field]))
            if phrase.endswith(","):
                before.append(words)
            elif after and after[-1].startswith(("when ", "and ")) and words.startswith("when "):
                after.append(words.replace("when ", "and ", 1))
            else:
                after.append(words)
    return " ".join([*before, _play_phrase(layout, line.play), *after])


def sentence(words: str) -> str:
    return f"{words[:1].upper()}{words[1:]}."


def read_clause(text: str, layout: Layout) -> Line:
    """The line that some words spell. Letter case counts only where it tells two plays apart."""
    plays = dict.fromkeys(play for legal in layout.cells.values() for play in legal)
    words = re.sub(r"^(otherwise,?|always) ", "", tidy(text), flags=re.I)
    found = {p: match for p in plays if (match := re.fullmatch(_pattern(layout, p), words, re.I))}
    if len(found) > 1:
        found = {p: match for p, match in found.items() if _play_phrase(layout, p)[1:] in words}
    if len(found) != 1:
        first = next(iter(layout.cells))
        example = Line(layout.cells[first][0], tuple(frozenset({part}) for part in first))
        raise ValueError(
            f"{text!r} is not a line of {layout.name}, or one of its habits: "
            f"write it like {sentence(clause(example, layout))!r}, leaving out any condition"
        )
    ((play, match),) = found.items()
    parts = (match[f"field{field}"] for field in range(len(layout.fields)))
    return Line(play, tuple(read_labels(part, layout, n) if part else None for n, part in enumerate(parts)))


def tidy(text: str) -> str:
    """Without a full stop, and with a word processor's spaces, quotes and minus signs plain."""
    plain = text.translate({0x2019: "'", 0x2212: "-"})
    return " ".join(plain.split()).removesuffix(".")


def _pattern(layout: Layout, play: str) -> str:
    before = after = ""
    for field in range(len(layout.fields)):
        phrase, label = _field_phrase(layout, field), _any_label(layout, field)
        run = f"(?:{label})(?: to (?:{label}))?"
        words = re.escape(tidy(phrase).removesuffix(",")).replace(r"\(s\)", "s?")
        words = re.sub(r"^when\b", "(?:when|and)", words)
        words = words.replace(r"\{\}", f"(?P<field{field}>{run}(?:(?:, ?|,? or ){run})*)")
        if phrase.endswith(","):
            before += f"(?:{words},? )?"
        else:
            after += f"(?: {words})?"
    return before + re.escape(tidy(_play_phrase(layout, play))) + after


def _any_label(layout: Layout, field: int) -> str:
    texts = sorted(map(str, layout.labels[field]), key=len, reverse=True)
    return "|".join(map(re.escape, texts))


def _field_phrase(layout: Layout, field: int) -> str:
    caption = layout.captions[field]
    usual = f"when {caption[:1].lower()}{caption[1:]} is {{}}"
    return layout.phrases.get(layout.fields[field], usual)


def _play_phrase(layout: Layout, play: str) -> str:
    return layout.phrases.get(play, f"choose {play}")
