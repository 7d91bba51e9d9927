"""A sheet's rows as lines of text: a strategy's sentences, and the notes beside them."""

import re
from itertools import groupby, pairwise
from typing import NamedTuple

from analyzer.files.charts.words import TITLE
from analyzer.files.sheets import Sheet, bare
from analyzer.rules.rulebook import Rulebook


class TextRow(NamedTuple):
    r: int
    line: str  # without its number, however a spreadsheet has split or merged it
    note: str  # what stands in the cells after the line's full stop


def text_rows(sheet: Sheet, rules: Rulebook) -> list[TextRow]:
    """A spreadsheet splits a sentence at its commas, so only a full stop shows where it ends."""
    labels = (f"{label}," for axis in rules.layout.labels for label in axis)
    own = [text for text in (*labels, *rules.game.pocket_habits()) if ".," in text]  # "Jr.,"
    stop = re.compile("|".join([*map(re.escape, own), r'\.("? ?[,;|][ ,;|"]*)']), re.I)
    note_columns = {
        c
        for row in sheet.rows.values()
        for (_, before), (c, text) in pairwise(row.items())
        if re.search(r"[^\W\d]", before) and before.endswith(".") and text != before
    }
    rows = []
    for r, row in sheet.rows.items():
        line = ", ".join(text for text, _ in groupby(map(bare, row.values())))
        line = re.sub(r"^(\d+[.),]+|[-*•]) ", "", " ".join(line.strip(';| "').split()))
        end = next((match for match in stop.finditer(line) if match[1]), None)
        if TITLE.search(line):
            rows.append(TextRow(r, line, ""))
        elif min(row) in note_columns:
            rows.append(TextRow(r, "", line))
        elif end:
            rows.append(TextRow(r, line[: end.start(1)], line[end.end(1) :]))
        else:
            rows.append(TextRow(r, line, ""))
    return [next(alike) for _, alike in groupby(rows, lambda row: (row.line, row.note))]


def sentences_in(line: str) -> list[str]:
    return re.split(r"(?<=\.),? ", line)


def is_titled(line: str, what: str) -> bool:
    return (title := TITLE.search(line)) is not None and title[1].lower() == what
