"""A sheet of cells, as it is held once a CSV or XLSX file has been opened."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from xlsxwriter.utility import xl_rowcol_to_cell


class Limits(NamedTuple):
    """On a file's bytes; and on a workbook's bytes unpacked, its cells, and a sheet's rows."""

    file: int
    unpacked: int
    cells: int
    rows: int
    remedy: str


class Stream(NamedTuple):
    """A sheet that is read once, a row at a time, blank rows too. A workbook's keep their types."""

    name: str  # of the file, and of the sheet if the file has sheets
    rows: Iterator[Sequence[Any]]
    separator: str = ""  # of a text file


@dataclass
class Sheet:
    """The cells that hold text, by row and then by column, in order and numbered from 0."""

    name: str
    rows: dict[int, dict[int, str]]
    turned: bool = False  # whether these rows are the file's columns

    def text(self, r: int, c: int) -> str:
        return self.rows.get(r, {}).get(c, "")

    def filled(self, r: int) -> list[str]:
        """What a row says, each thing once, since a merged cell repeats itself."""
        return list(dict.fromkeys(self.rows[r].values()))

    def address(self, r: int, c: int) -> str:
        return str(xl_rowcol_to_cell(c, r) if self.turned else xl_rowcol_to_cell(r, c))

    def fault(self, r: int, c: int, problem: object) -> ValueError:
        return ValueError(f"{self.name}, cell {self.address(r, c)}: {problem}")

    def on_its_side(self) -> "Sheet":
        columns: dict[int, dict[int, str]] = {}
        for r, row in self.rows.items():
            for c, text in row.items():
                columns.setdefault(c, {})[r] = text
        return Sheet(self.name, dict(sorted(columns.items())), not self.turned)


def whole_sheet(stream: Stream) -> Sheet:
    rows = map(_filled, stream.rows)
    return Sheet(stream.name, {r: row for r, row in enumerate(rows) if row})


def _filled(row: Sequence[object]) -> dict[int, str]:
    return {c: text for c, cell in enumerate(row) if cell is not None and (text := _text(cell))}


def _text(cell: object) -> str:
    return cell.date().isoformat() if isinstance(cell, datetime) else str(cell).strip()


def bare(text: str) -> str:
    """Text without what spreadsheets and Markdown add: an apostrophe, marks, or a number's .0."""
    text = re.sub(r"^#+ |\*\*(?=.)|(?<=.)\*\*|`", "", text.removeprefix("'"))
    whole, point, zeros = text.replace(",", ".").partition(".")
    return whole if point and whole.isdigit() and zeros in ("0", "00") else text
