"""A sheet's rows as lines of text: a strategy's sentences, and the notes beside them."""

import re
from itertools import groupby, pairwise
from typing import NamedTuple

from analyzer.files.charts.words import TITLE
from analyzer.files.sheets import Sheet, bare
from analyzer.rules.rulebook import Rulebook


class TextRow(NamedTuple):
    """One row of a sheet, as a line of text and the note that stands beside it."""

    r: int  # the row's number, from 0
    line: str  # the sentence without its number, however a spreadsheet has split or merged it
    note: str  # what stands in the cells after the line's full stop


def text_rows(sheet: Sheet, rules: Rulebook) -> list[TextRow]:
    """Join the cells of each row into a line and a note. A row that repeats the last is dropped.

    A spreadsheet splits a sentence at its commas, so only a full stop shows where it ends. The
    cells `3. Call Hi on 2`, `3 or 5.` and `easy` give the line "Call Hi on 2, 3 or 5." and the note
    "easy". A row that starts in a column of such notes is all note.
    """
    labels = (f"{label}," for axis in rules.layout.labels for label in axis)
    # The full stop within a label or a habit, as in "Jr.,", ends no sentence.
    own = [text for text in (*labels, *rules.game.pocket_habits()) if ".," in text]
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
    """Split a line after each full stop that is followed by a space, or by a comma and a space."""
    return re.split(r"(?<=\.),? ", line)


def is_titled(line: str, what: str) -> bool:
    """Whether a line has our title for `what` a file holds: "chart", "pocket" or "count"."""
    return (title := TITLE.search(line)) is not None and title[1].lower() == what
