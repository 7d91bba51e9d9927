"""Rows of cells, to and from CSV and XLSX. Text never becomes a formula."""

import csv
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from xlsxwriter import Workbook

from analyzer.presentation.files.text import decode, read_bytes
from analyzer.support import atomic
from analyzer.support.atomic import AnyPath
from analyzer.support.checks import need

Rows = list[list[str]]


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    def guard(cell: object) -> object:
        if isinstance(cell, str) and cell.lstrip()[:1] in ("=", "+", "-", "@") and cell != "-":
            return f"'{cell}"
        return "" if cell != cell else cell  # NaN is an empty cell

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(guard, row) for row in rows)
    return text.getvalue()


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
        yield from _sheets(path, data)
    elif data.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError(f"{path} is an old or locked Excel file: save it as XLSX or CSV")
    else:
        text = decode(data)
        for separator in ",;\t|":
            with suppress(csv.Error):
                rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
                yield "", [list(map(_text, row)) for row in rows]


def _sheets(path: AnyPath, data: bytes) -> list[tuple[str, Rows]]:
    openpyxl = need("openpyxl", "xlsx", "Reading XLSX")
    try:
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        found = []
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some writers misstate them
            rows = sheet.iter_rows(max_row=60_000, values_only=True)
            found.append((f"sheet {sheet.title!r}, ", [list(map(_text, row)) for row in rows]))
        return found
    except Exception as error:  # the zip and XML readers beneath it raise a dozen kinds
        raise ValueError(f"{path} is not a readable workbook ({error}): save it again") from None


def _text(cell: object) -> str:
    text = "" if cell is None else str(cell).strip().removeprefix("'")
    whole, point, zeros = text.replace(",", ".").partition(".")
    return whole if point and whole.isdigit() and zeros in ("0", "00") else text
