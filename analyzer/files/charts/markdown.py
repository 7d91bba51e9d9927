"""A Markdown page as a sheet: a table's row is split into cells, and any other line is one cell."""

import re
from pathlib import Path

from analyzer.files.sheets import Sheet
from analyzer.files.text import decode, read_bytes
from analyzer.support.atomic import AnyPath

# This pattern finds the line under a table's header, such as |:--|---|.
_UNDER_HEADER = re.compile(r"^[ |:]*-[- :]*\|[-|: ]*\r?$", re.M)
_CELL = re.compile(r"((?:\\.|[^|])*)\|")
# In Markdown, only punctuation can be escaped.
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")


def markdown_sheet(path: AnyPath) -> Sheet | None:
    """Read a Markdown file as a sheet, or return None if the file is not Markdown.

    A file is Markdown if it is named so, or is a .txt file that holds a Markdown table.
    """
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
        # Only the first line of dashes is a rule. Further down, "-" is a cell's text.
        if not in_table and _UNDER_HEADER.match(line):
            in_table = True
        elif row:
            rows[r] = row
        in_table &= "|" in line
    return Sheet(str(path), rows)
