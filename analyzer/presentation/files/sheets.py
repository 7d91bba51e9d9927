"""Rows of cells, to and from CSV and XLSX. Text never becomes a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from functools import cache
from itertools import chain, repeat
from typing import Any, NamedTuple
from zipfile import ZipFile

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_rowcol_to_cell

from analyzer.presentation.files.text import LARGEST_FILE, decode, read_bytes
from analyzer.support import atomic
from analyzer.support.atomic import AnyPath
from analyzer.support.checks import TooLargeError, need
from analyzer.support.wording import in_full

MOST_INFLATION = 100  # a real workbook unpacks to some 5 to 20 times its size
SAMPLE = 20_000  # so many characters show what separates the cells
UTF8_MARK = "\ufeff"  # at the head of a CSV file, this tells Excel how to read signs such as ♠


class Limits(NamedTuple):
    """On a file's bytes; and on a workbook's bytes unpacked, its cells, and a sheet's rows."""

    file: int
    unpacked: int
    cells: int
    rows: int
    remedy: str


CHART_LIMITS = Limits(
    LARGEST_FILE, 50_000_000, 2_000_000, 100_000, "copy the strategy to a workbook of its own"
)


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
    ours = f"\n{csv_text([our_header])}" if our_header else ""
    return [
        _whole(stream) if stream.separator else _unpasted(_whole(stream), our_header)
        for stream in stream_sheets(path, CHART_LIMITS, ours=ours)
    ]


def stream_sheets(path: AnyPath, limits: Limits, header: str = "", ours: str = "") -> list[Stream]:
    """`header` is a pattern for a line that shows a text file's separator better than the rest.

    A file that holds the text `ours` was written here, with commas.
    """
    data = read_bytes(path, limits.file)
    if data.startswith(b"PK\x03\x04"):
        return _Workbook(path, data, limits).streams()
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError(f"{path} is an old or locked Excel file: save it as XLSX or CSV")
    text = decode(data)
    line = header and re.search(header, text[:SAMPLE])
    separator = "," if ours and ours in text else _separator(line[0] if line else text)
    return [_split(str(path), text, separator)]


def _whole(stream: Stream) -> Sheet:
    rows = map(_filled, stream.rows)
    return Sheet(stream.name, {r: row for r, row in enumerate(rows) if row})


def _separator(text: str) -> str:
    from clevercsv import Detector  # slow to import, and most commands only write

    dialect = Detector().detect(text[:SAMPLE].replace("\0", " "), delimiters=list(",;\t|"))
    return (dialect and dialect.delimiter) or ","


def _split(name: str, text: str, separator: str) -> Stream:
    def rows() -> Iterator[list[str]]:
        lines = (line[0] for line in re.finditer(r".*\n|.+", text))
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        cleaned = cache(_unguarded)  # so that a text which repeats is kept once
        try:
            yield from (list(map(cleaned, fields)) for fields in reader)
        except csv.Error as error:
            raise ValueError(f"{name}, line {reader.line_num}: {error}: check its quotes") from None

    return Stream(name, rows(), separator)


def _unpasted(sheet: Sheet, our_header: Sequence[str]) -> Sheet:
    """Text that was pasted into a sheet, a line to a row, is split as a text file is."""
    lines = [sheet.filled(r) for r in sheet.rows]
    if list(our_header) in lines:  # a chart of one cell has one column, whatever its label holds
        return sheet
    text = "\n".join(line[0] for line in lines)
    if any(len(line) > 1 for line in lines) or (separator := _separator(text)) not in text:
        return sheet
    return _whole(_split(sheet.name, text, separator))


class _Area(NamedTuple):
    left: int
    right: int
    bottom: int


class _Workbook:
    """An XLSX file that is being read, within its limits."""

    def __init__(self, path: AnyPath, data: bytes, limits: Limits) -> None:
        self.path, self.data, self.limits, self.cells = path, data, limits, 0

    def streams(self) -> list[Stream]:
        excel = need("openpyxl", "xlsx", "Reading XLSX").reader.excel
        with self._readable():
            self._check_unpacked_size()
            reader = excel.ExcelReader(io.BytesIO(self.data), read_only=True, data_only=True)
            reader.read()
            members = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
            found = []
            for sheet in reader.wb.worksheets:
                xml = reader.archive.read(members[sheet.title])
                self._check_rows(xml)
                rows = self._rows(sheet, _merged_areas(xml))
                found.append(Stream(f"{self.path}, sheet {sheet.title!r}", rows))
            return found

    def _rows(self, sheet: Any, areas: dict[int, list[_Area]]) -> Iterator[Sequence[object]]:
        """Each cell of a merged area gets its value. openpyxl, reading by rows, skips the areas."""
        merging: list[tuple[_Area, object]] = []
        with self._readable():
            sheet.reset_dimensions()  # some writers misstate them
            for r, values in enumerate(chain(sheet.iter_rows(values_only=True), repeat(None))):
                merging = [(area, value) for area, value in merging if r <= area.bottom]
                if values is None and not merging:  # an area may reach below the last row
                    return
                row = list(values or ())
                for area in areas.get(r, ()):
                    if area.left < len(row) and row[area.left] is not None:
                        merging.append((area, row[area.left]))
                for (left, right, _), value in merging:
                    row += [None] * (right + 1 - len(row))
                    row[left : right + 1] = [value] * (right + 1 - left)
                filled = len(row) - row.count(None)
                self.cells += max(1, filled) + len(row) // 256  # empty cells cost a little too
                if self.cells > self.limits.cells:
                    raise self._too_large(f"spans over the limit of {self.limits.cells:,} cells")
                yield row

    def _check_unpacked_size(self) -> None:
        """By the sizes that the zip states, past which it is never read."""
        with ZipFile(io.BytesIO(self.data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size > (limit := min(self.limits.unpacked, MOST_INFLATION * len(self.data))):
            raise self._too_large(f"unpacks to {size:,} bytes, over its limit of {limit:,}")

    def _check_rows(self, xml: bytes) -> None:
        """Rows that end in a value are counted in the XML, which is far quicker than reading it."""
        rows = sum(1 for _ in re.finditer(rb"c></(?:\w+:)?row>", xml))
        if rows > self.limits.rows:
            raise self._too_large(f"has a sheet of {rows:,} rows, which is over the limit")

    def _too_large(self, problem: str) -> TooLargeError:
        return TooLargeError(f"{self.path} {problem}: {self.limits.remedy}")

    @contextmanager
    def _readable(self) -> Iterator[None]:
        try:
            yield
        except TooLargeError:
            raise
        except Exception as error:  # the zip and XML readers beneath it raise a dozen kinds
            problem = f"{self.path} is not a readable workbook ({error}): save it again"
            raise ValueError(problem) from None


def _merged_areas(xml: bytes) -> dict[int, list[_Area]]:
    """By their top rows."""
    from openpyxl.utils import range_boundaries

    areas: dict[int, list[_Area]] = {}
    for area in re.findall(rb"""mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""", xml):
        left, top, right, bottom = (int(edge or 0) - 1 for edge in range_boundaries(area.decode()))
        areas.setdefault(top, []).append(_Area(left, right, bottom))
    return areas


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
