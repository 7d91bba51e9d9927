"""The two forms of an opened CSV or XLSX sheet: a `Stream` of rows, and a whole `Sheet`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from xlsxwriter.utility import xl_rowcol_to_cell

# A workbook's cell is read as this text if it has a formula that was never worked out.
NO_VALUE = "a formula with no stored value"


class Limits(NamedTuple):
    """The largest file that a reader accepts, and what to tell a user whose workbook is larger."""

    file: int  # bytes in a file
    unpacked: int  # bytes in a workbook, once it is unzipped
    cells: int  # cells in a whole workbook
    rows: int  # rows in one sheet of a workbook
    remedy: str


class Stream(NamedTuple):
    """A sheet that is read once, a row at a time, blank rows included.

    A text file's cells are all text, and a workbook's keep their types.
    """

    name: str  # the file's name, and the sheet's if the file has sheets
    rows: Iterator[Sequence[Any]]
    separator: str = ""  # a text file's separator, or "" for a workbook


@dataclass
class Sheet:
    """A sheet held whole, as the text of each cell that has any.

    `rows[r][c]` is the text in row `r` and column `c`. Both are in order, and numbered from 0.
    """

    name: str
    rows: dict[int, dict[int, str]]
    turned: bool = False  # whether these rows are the file's columns

    def text(self, r: int, c: int) -> str:
        """The text in a cell, which is "" if the cell is empty."""
        return self.rows.get(r, {}).get(c, "")

    def filled(self, r: int) -> list[str]:
        """The different texts in a row. Each is given once, since a merged cell repeats itself."""
        return list(dict.fromkeys(self.rows[r].values()))

    def address(self, r: int, c: int) -> str:
        """A cell's address in the user's file, such as "B3", even if this sheet is turned."""
        return str(xl_rowcol_to_cell(c, r) if self.turned else xl_rowcol_to_cell(r, c))

    def fault(self, r: int, c: int, problem: object) -> ValueError:
        """An error for the caller to raise, which names the file and the cell at fault."""
        return ValueError(f"{self.name}, cell {self.address(r, c)}: {problem}")

    def on_its_side(self) -> "Sheet":
        """The same sheet with its rows and columns exchanged."""
        columns: dict[int, dict[int, str]] = {}
        for r, row in self.rows.items():
            for c, text in row.items():
                columns.setdefault(c, {})[r] = text
        return Sheet(self.name, dict(sorted(columns.items())), not self.turned)


def whole_sheet(stream: Stream) -> Sheet:
    """Read a stream to its end, and keep the text of each cell that is not empty."""
    rows = map(_filled, stream.rows)
    return Sheet(stream.name, {r: row for r, row in enumerate(rows) if row})


def _filled(row: Sequence[object]) -> dict[int, str]:
    return {c: text for c, cell in enumerate(row) if cell is not None and (text := _text(cell))}


def _text(cell: object) -> str:
    """A cell's value as text. A date and time is given as its date alone, such as 2025-02-04."""
    return cell.date().isoformat() if isinstance(cell, datetime) else str(cell).strip()


def bare(text: str) -> str:
    """A cell's text, less what spreadsheets and Markdown add to it.

    That is a leading apostrophe, the marks for a heading, bold or code, and a whole number's ".0".
    """
    text = re.sub(r"^#+ |\*\*(?=.)|(?<=.)\*\*|`", "", text.removeprefix("'"))
    whole, point, zeros = text.replace(",", ".").partition(".")
    return whole if point and whole.isdigit() and zeros in ("0", "00") else text
