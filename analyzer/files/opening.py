"""Opening a user's file as sheets: telling a workbook from text, and finding its separator."""

import re
from collections.abc import Sequence

from analyzer.files.csv_files import csv_rows, csv_text
from analyzer.files.sheets import Limits, Sheet, Stream, whole_sheet
from analyzer.files.text import LARGEST_FILE, decode, read_bytes
from analyzer.files.xlsx_files import OpenWorkbook
from analyzer.support.atomic import AnyPath

SAMPLE = 20_000  # so many characters show what separates the cells


CHART_LIMITS = Limits(
    LARGEST_FILE, 50_000_000, 2_000_000, 100_000, "copy the strategy to a workbook of its own"
)


def read_sheets(path: AnyPath, our_header: Sequence[str] = ()) -> list[Sheet]:
    """All of a workbook, or a text file as one sheet. A file with `our_header` has commas."""
    ours = f"\n{csv_text([our_header])}" if our_header else ""
    return [
        whole_sheet(stream) if stream.separator else _unpasted(whole_sheet(stream), our_header)
        for stream in stream_sheets(path, CHART_LIMITS, ours=ours)
    ]


def stream_sheets(path: AnyPath, limits: Limits, header: str = "", ours: str = "") -> list[Stream]:
    """`header` is a pattern for a line that shows a text file's separator better than the rest.

    A file that holds the text `ours` was written here, with commas.
    """
    data = read_bytes(path, limits.file)
    if data.startswith(b"PK\x03\x04"):
        return OpenWorkbook(path, data, limits).streams()
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError(f"{path} is an old or locked Excel file: save it as XLSX or CSV")
    text = decode(data)
    line = header and re.search(header, text[:SAMPLE])
    separator = "," if ours and ours in text else _separator(line[0] if line else text)
    return [csv_rows(str(path), text, separator)]


def _separator(text: str) -> str:
    from clevercsv import Detector  # slow to import, and most commands only write

    dialect = Detector().detect(text[:SAMPLE].replace("\0", " "), delimiters=list(",;\t|"))
    return (dialect and dialect.delimiter) or ","


def _unpasted(sheet: Sheet, our_header: Sequence[str]) -> Sheet:
    """Text that was pasted into a sheet, a line to a row, is split as a text file is."""
    lines = [sheet.filled(r) for r in sheet.rows]
    if list(our_header) in lines:  # a chart of one cell has one column, whatever its label holds
        return sheet
    text = "\n".join(line[0] for line in lines)
    if any(len(line) > 1 for line in lines) or (separator := _separator(text)) not in text:
        return sheet
    return whole_sheet(csv_rows(sheet.name, text, separator))
