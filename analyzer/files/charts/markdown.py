"""A Markdown page as a sheet: a table's row is split into cells, and any other line is one cell."""

import re
from pathlib import Path

from analyzer.files.sheets import Sheet
from analyzer.files.text import decode, read_bytes
from analyzer.support.atomic import AnyPath

_UNDER_HEADER = re.compile(r"^[ |:]*-[- :]*\|[-|: ]*\r?$", re.M)  # as in |:--|---|
_CELL = re.compile(r"((?:\\.|[^|])*)\|")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")  # only punctuation can be escaped


def markdown_sheet(path: AnyPath) -> Sheet | None:
    """None, unless the file is named as Markdown, or is a .txt that holds such a table."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".md", ".markdown", ".txt"):
        return None
    text = decode(read_bytes(path))
    if suffix == ".txt" and not _UNDER_HEADER.search(text):
        return None
    rows, in_table = {}, False
    for r, line in enumerate(text.splitlines()):
        cells = (_ESCAPE.sub(r"\1", cell).strip() for cell in _CELL.findall(f"{line} |"))
        row = {c: cell for c, cell in enumerate(cells) if cell}
        if not in_table and _UNDER_HEADER.match(line):  # further down, "-" is a cell's text
            in_table = True
        elif row:
            rows[r] = row
        in_table &= "|" in line
    return Sheet(str(path), rows)
