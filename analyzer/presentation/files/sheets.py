"""Rows of cells, to and from CSV and XLSX. Text never becomes a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import Any
from zipfile import ZipFile

from xlsxwriter import Workbook

from analyzer.presentation.files.text import decode, read_bytes
from analyzer.support import atomic
from analyzer.support.atomic import AnyPath
from analyzer.support.checks import TooLargeError, need

Rows = list[list[str]]

LARGEST_UNPACKED = 50_000_000
MOST_INFLATION = 100  # a real workbook unpacks to some 5 to 20 times its size
MOST_ROWS = 60_000
MOST_CELLS = 2_000_000
FAR = 256  # what lies beyond so many empty columns is a note, and no part of a table


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    def guard(cell: object) -> object:
        if isinstance(cell, str) and _needs_guard(cell):
            return f"'{cell}"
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


def readings(path: AnyPath) -> Iterator[tuple[str, Rows]]:
    """The ways to read a file as rows, each with its name: every sheet, or every separator."""
    data = read_bytes(path)
    if data.startswith(b"PK\x03\x04"):
        for name, rows in _sheets(path, data):
            yield name, rows
            if all(len(set(row) - {""}) <= 1 for row in rows):  # text, pasted a line to a row
                text = "\n".join(max(row, default="") for row in rows)
                yield from ((name, split) for split in _splits(text))
    elif data.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError(f"{path} is an old or locked Excel file: save it as XLSX or CSV")
    else:
        yield from (("", rows) for rows in _splits(decode(data)))


def _splits(text: str) -> Iterator[Rows]:
    for separator in ",;\t|":
        with suppress(csv.Error):
            if separator == "," or separator in text:
                rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
                yield [list(map(_unguarded, row)) for row in rows]


def _sheets(path: AnyPath, data: bytes) -> list[tuple[str, Rows]]:
    openpyxl = need("openpyxl", "xlsx", "Reading XLSX")
    try:
        _check_unpacked_size(path, data)
        reader = openpyxl.reader.excel.ExcelReader(io.BytesIO(data), read_only=True, data_only=True)
        reader.read()
        parts = {sheet.name: part.target for sheet, part in reader.parser.find_sheets()}
        found, cells = [], 0
        for sheet in reader.wb.worksheets:
            sheet.reset_dimensions()  # some writers misstate them
            rows: Rows = []
            for row in sheet.iter_rows(max_row=MOST_ROWS, values_only=True):
                rows.append(list(map(_text, _near(row))))
                cells += 1 + len(rows[-1]) + len(row) // FAR  # skipping costs a little too
                if cells > MOST_CELLS:
                    raise TooLargeError(
                        f"{path} spans more than the limit of {MOST_CELLS:,} cells: "
                        "copy the strategy to a workbook of its own"
                    )
            while rows and not rows[-1]:
                rows.pop()
            _fill_merged(rows, reader.archive.read(parts[sheet.title]))
            found.append((f"sheet {sheet.title!r}, ", rows))
        return found
    except TooLargeError:
        raise
    except Exception as error:  # the zip and XML readers beneath it raise a dozen kinds
        raise ValueError(f"{path} is not a readable workbook ({error}): save it again") from None


def _check_unpacked_size(path: AnyPath, data: bytes) -> None:
    """By the sizes that the zip states, past which it is never read."""
    with ZipFile(io.BytesIO(data)) as archive:
        size = sum(part.file_size for part in archive.infolist())
    if size > (limit := min(LARGEST_UNPACKED, MOST_INFLATION * len(data))):
        raise TooLargeError(
            f"{path} unpacks to {size:,} bytes, over its limit of {limit:,}: "
            "copy the strategy to a workbook of its own"
        )


def _near(row: Sequence[object]) -> Sequence[object]:
    """A row up to its last cell that is not far from the rest."""
    end = 0
    while filled := [c for c, cell in enumerate(row[end : end + FAR], end) if cell is not None]:
        end = filled[-1] + 1
    return row[:end]


def _fill_merged(rows: Rows, xml: bytes) -> None:
    """Give each cell of a merged area its text. openpyxl, reading row by row, skips the areas."""
    from openpyxl.utils import range_boundaries

    spent = 0
    for area in re.findall(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""", xml):
        left, top, right, bottom = (int(edge or 0) for edge in range_boundaries(area.decode()))
        if top <= len(rows) and (text := "".join(rows[top - 1][left - 1 : left])):
            right, bottom = min(right, left + FAR), min(bottom, top + FAR)
            rows += [[] for _ in range(bottom - len(rows))]
            for row in rows[top - 1 : bottom]:
                row += [""] * (right - len(row))
                row[left - 1 : right] = [text] * (right - left + 1)
                spent += right
            if spent > MOST_CELLS:
                raise TooLargeError(f"a sheet merges over {MOST_CELLS:,} cells: unmerge them")


def _text(cell: object) -> str:
    if isinstance(cell, datetime):
        return cell.date().isoformat()
    return "" if cell is None else str(cell).strip()


def _unguarded(cell: str) -> str:
    text = cell.strip()
    return text[1:] if text.startswith("'") and _needs_guard(text[1:]) else text


def bare(text: str) -> str:
    """Text without what spreadsheets and Markdown add: an apostrophe, stars, or a number's .0."""
    text = re.sub(r"^\*\*(.+)\*\*$", r"\1", text.removeprefix("'"))
    whole, point, zeros = text.replace(",", ".").partition(".")
    return whole if point and whole.isdigit() and zeros in ("0", "00") else text
