"""Opening a user's file as sheets: telling a workbook from text, and finding its separator."""

import csv
from collections.abc import Callable, Sequence

from analyzer.files.csv_files import csv_rows, csv_text
from analyzer.files.sheets import Limits, Sheet, Stream, whole_sheet
from analyzer.files.text import LARGEST_FILE, decode, read_bytes
from analyzer.files.xlsx_files import OpenWorkbook
from analyzer.support.atomic import AnyPath

SEPARATORS = ",;\t|"
SAMPLE = 20_000  # The separator is judged from this many characters at the start of a text.
CHART_LIMITS = Limits(
    LARGEST_FILE, 50_000_000, 2_000_000, 100_000, "copy the strategy to a workbook of its own"
)


def read_sheets(path: AnyPath, our_header: Sequence[str] = ()) -> list[Sheet]:
    """Read a strategy's file whole: every sheet of a workbook, or a text file as one sheet.

    `our_header` is the header row of a chart as we save it. A text file that holds that row was
    written here, so its separator is a comma, whatever characters its labels contain.
    """

    def separator_of(text: str) -> str:
        is_ours = our_header and f"\n{csv_text([our_header])}" in text
        return "," if is_ours else _separator(text)

    return [
        whole_sheet(stream) if stream.separator else _unpasted(whole_sheet(stream), our_header)
        for stream in _streams(path, CHART_LIMITS, separator_of)
    ]


def stream_sheets(
    path: AnyPath, limits: Limits, likeness: Callable[[Sequence[str]], int]
) -> list[Stream]:
    """Open a long file, such as a hand log, so that each sheet is read a row at a time.

    `likeness` scores a row as the header. A text file's separator is the one that gives the best
    header, since a title above it may have any punctuation. Its cells keep their guards.
    """

    def separator_of(text: str) -> str:
        lines = text[:SAMPLE].split("\n")
        # Of two lines that score alike, the upper one is the title.
        score, _, _, separator = max(
            (likeness(row), number, mark == ",", mark)
            for mark in SEPARATORS
            for number, line in enumerate(lines)
            for row in csv.reader([line], delimiter=mark, skipinitialspace=True)
        )
        return separator if score else _separator(text)

    return _streams(path, limits, separator_of, keep_guards=True)


def _streams(
    path: AnyPath, limits: Limits, separator_of: Callable[[str], str], keep_guards: bool = False
) -> list[Stream]:
    """A file's sheets. Its first bytes tell a workbook from text, whatever its name ends in."""
    data = read_bytes(path, limits.file)
    if data.startswith(b"PK\x03\x04"):
        return OpenWorkbook(path, data, limits).streams()
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError(f"{path} is an old or locked Excel file: save it as XLSX or CSV")
    text = decode(data)
    return [csv_rows(str(path), text, separator_of(text), keep_guards)]


def _separator(text: str) -> str:
    """The comma, semicolon, tab or bar between a text's cells. It is a comma if none is found."""
    # This library is slow to import, and most commands only write.
    from clevercsv import Detector

    dialect = Detector().detect(text[:SAMPLE].replace("\0", " "), delimiters=list(SEPARATORS))
    return (dialect and dialect.delimiter) or ","


def _unpasted(sheet: Sheet, our_header: Sequence[str]) -> Sheet:
    """Split a workbook's sheet as a text file, if CSV was pasted into it a line to a row."""
    lines = [sheet.filled(r) for r in sheet.rows]
    # A saved chart of one cell has one column, whatever its label holds.
    if list(our_header) in lines:
        return sheet
    text = "\n".join(line[0] for line in lines)
    if any(len(line) > 1 for line in lines) or (separator := _separator(text)) not in text:
        return sheet
    return whole_sheet(csv_rows(sheet.name, text, separator))
