"""Writing CSV, and splitting it into rows again.

A spreadsheet would run text such as `=1+1` as a formula. So such text is *guarded*: it is written
with an apostrophe in front, which is taken off again when a strategy is read. A log keeps it,
since its text is handed back in a table that may be saved by other means.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cache

from analyzer.files.sheets import Stream
from analyzer.support.wording import in_full

# At the head of a CSV file, this mark tells Excel how to read signs such as ♠.
UTF8_MARK = "\ufeff"


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Write rows as CSV text, with each Fraction in full and any text like a formula guarded."""

    def guard(cell: object) -> object:
        if isinstance(cell, str) and _needs_guard(cell):
            return f"'{cell}"
        if isinstance(cell, Fraction):
            return in_full(cell)
        # Only NaN differs from itself, and it is written as an empty cell.
        return "" if cell != cell else cell

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(guard, row) for row in rows)
    return text.getvalue()


def csv_rows(name: str, text: str, separator: str, keep_guards: bool = False) -> Stream:
    """Split CSV text into rows as they are asked for. Errors call the file by `name`."""

    def rows() -> Iterator[list[str]]:
        lines = (line[0] for line in re.finditer(r".*\n|.+", text))
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        # The cache keeps one copy of a text that many cells repeat.
        cleaned = cache(lambda cell: cell.strip() if keep_guards else unguarded(cell.strip()))
        try:
            yield from (list(map(cleaned, fields)) for fields in reader)
        except csv.Error as error:
            raise ValueError(f"{name}, line {reader.line_num}: {error}: check its quotes") from None

    return Stream(name, rows(), separator)


def _needs_guard(text: str) -> bool:
    """Whether a spreadsheet could take some text for a formula.

    Text that looks guarded already is guarded again, so that it reads back as it was.
    """
    return text.lstrip("'").lstrip()[:1] in ("=", "+", "-", "@") and text != "-"


def unguarded(text: str) -> str:
    """A cell's text, without the apostrophe that guarded it."""
    return text[1:] if text.startswith("'") and _needs_guard(text[1:]) else text
