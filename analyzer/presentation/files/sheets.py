"""Rows of cells, to and from CSV and XLSX. Text never becomes a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from typing import Any
from zipfile import ZipFile

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_rowcol_to_cell

from analyzer.presentation.files.text import decode, read_bytes
from analyzer.support import atomic
from analyzer.support.atomic import AnyPath
from analyzer.support.checks import TooLargeError, need
from analyzer.support.wording import in_full

LARGEST_UNPACKED = 50_000_000
MOST_INFLATION = 100  # a real workbook unpacks to some 5 to 20 times its size
MOST_CELLS = 2_000_000
SAMPLE = 20_000  # so many characters show what separates the cells


@dataclass
class Sheet:
    """The cells that hold text, by row and then by column, in order and numbered from 0."""

    name: str  # of the file, and of the sheet if the file has sheets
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


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    def guard(cell: object) -> object:
        if isinstance(cell, str) and _needs_guard(cell):
            return f"'{cell}"
        if isinstance(cell, Fraction):
            return in_full(cell)
        return "" if cell != cell else cell  # NaN is an empty cell

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(guard, row) for row in rows)
    return text.getvalue()


def _needs_guard(text: str) -> bool:
    """Text that looks guarded already is guarded again, so that it reads back as it was."""
    return text.lstrip("'").lstrip()[:1] in ("=", "+", "-", "@") and text != "-"


@contextmanager
def new_workbook(path: AnyPath) -> Iterator[Any]:
    """An XlsxWriter workbook, which reaches `path` only once it is complete."""
    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    content = io.BytesIO()
    book = Workbook(content, options)
    yield book
    book.close()
    atomic.write(path, content.getvalue())


def read_sheets(path: AnyPath, our_header: Sequence[str] = ()) -> list[Sheet]:
    """All of a workbook, or a text file as one sheet. A file with `our_header` has commas."""
    data = read_bytes(path)
    if data.startswith(b"PK\x03\x04"):
        return [_unpasted(sheet) for sheet in _workbook(path, data)]
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError(f"{path} is an old or locked Excel file: save it as XLSX or CSV")
    text = decode(data)
    ours = our_header and f"\n{csv_text([our_header])}" in text
    return [_split(str(path), text, "," if ours else _separator(text))]


def _separator(text: str) -> str:
    from clevercsv import Detector  # slow to import, and most commands only write

    dialect = Detector().detect(text[:SAMPLE].replace("\0", " "), delimiters=list(",;\t|"))
    return (dialect and dialect.delimiter) or ","


def _split(name: str, text: str, separator: str) -> Sheet:
    lines = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        rows = (_filled(list(map(_unguarded, line))) for line in lines)
        return Sheet(name, {r: row for r, row in enumerate(rows) if row})
    except csv.Error as error:
        raise ValueError(f"{name}, line {lines.line_num}: {error}: check its quotes") from None


def _unpasted(sheet: Sheet) -> Sheet:
    """Text that was pasted into a sheet, a line to a row, is split as a text file is."""
    lines = [sheet.filled(r) for r in sheet.rows]
    text = "\n".join(line[0] for line in lines)
    if any(len(line) > 1 for line in lines) or (separator := _separator(text)) not in text:
        return sheet
    return _split(sheet.name, text, separator)


def _workbook(path: AnyPath, data: bytes) -> list[Sheet]:
    openpyxl = need("openpyxl", "xlsx", "Reading XLSX")
    try:
        _check_unpacked_size(path, data)
        reader = openpyxl.reader.excel.ExcelReader(io.BytesIO(data), read_only=True, data_only=True)
        reader.read()
        members = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
        found, cells = [], 0
        for sheet in reader.wb.worksheets:
            sheet.reset_dimensions()  # some writers misstate them
            rows = {}
            for r, values in enumerate(sheet.iter_rows(values_only=True)):
                if row := _filled(values):
                    rows[r] = row
                cells += max(1, len(row)) + len(values) // 256  # empty cells cost a little too
                if cells > MOST_CELLS:
                    raise TooLargeError(
                        f"{path} spans more than the limit of {MOST_CELLS:,} cells: "
                        "copy the strategy to a workbook of its own"
                    )
            _fill_merged(rows, reader.archive.read(members[sheet.title]))
            in_order = {r: dict(sorted(rows[r].items())) for r in sorted(rows)}
            found.append(Sheet(f"{path}, sheet {sheet.title!r}", in_order))
        return found
    except TooLargeError:
        raise
    except Exception as error:  # the zip and XML readers beneath it raise a dozen kinds
        raise ValueError(f"{path} is not a readable workbook ({error}): save it again") from None


def _check_unpacked_size(path: AnyPath, data: bytes) -> None:
    """By the sizes that the zip states, past which it is never read."""
    with ZipFile(io.BytesIO(data)) as archive:
        size = sum(member.file_size for member in archive.infolist())
    if size > (limit := min(LARGEST_UNPACKED, MOST_INFLATION * len(data))):
        raise TooLargeError(
            f"{path} unpacks to {size:,} bytes, over its limit of {limit:,}: "
            "copy the strategy to a workbook of its own"
        )


def _fill_merged(rows: dict[int, dict[int, str]], xml: bytes) -> None:
    """Give each cell of a merged area its text. openpyxl, reading row by row, skips the areas."""
    from openpyxl.utils import range_boundaries

    spent = 0
    for area in re.findall(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""", xml):
        left, top, right, bottom = (int(edge or 0) - 1 for edge in range_boundaries(area.decode()))
        if text := rows.get(top, {}).get(left):
            spent += (right - left + 1) * (bottom - top + 1)
            if spent > MOST_CELLS:
                raise TooLargeError(f"a sheet merges over {MOST_CELLS:,} cells: unmerge them")
            for r in range(top, bottom + 1):
                rows.setdefault(r, {}).update(dict.fromkeys(range(left, right + 1), text))


def _filled(row: Sequence[object]) -> dict[int, str]:
    return {c: text for c, cell in enumerate(row) if cell is not None and (text := _text(cell))}


def _text(cell: object) -> str:
    return cell.date().isoformat() if isinstance(cell, datetime) else str(cell).strip()


def _unguarded(cell: str) -> str:
    text = cell.strip()
    return text[1:] if text.startswith("'") and _needs_guard(text[1:]) else text


def bare(text: str) -> str:
    """Text without what spreadsheets and Markdown add: an apostrophe, marks, or a number's .0."""
    text = re.sub(r"^#+ |\*\*(?=.)|(?<=.)\*\*|`", "", text.removeprefix("'"))
    whole, point, zeros = text.replace(",", ".").partition(".")
    return whole if point and whole.isdigit() and zeros in ("0", "00") else text
