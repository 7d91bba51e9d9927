"""Writing CSV, and splitting it into rows again. Text never becomes a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cache

from analyzer.files.sheets import Stream
from analyzer.support.wording import in_full

UTF8_MARK = "\ufeff"  # at the head of a CSV file, this tells Excel how to read signs such as ♠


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


def csv_rows(name: str, text: str, separator: str) -> Stream:
    def rows() -> Iterator[list[str]]:
        lines = (line[0] for line in re.finditer(r".*\n|.+", text))
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        cleaned = cache(_unguarded)  # so that a text which repeats is kept once
        try:
            yield from (list(map(cleaned, fields)) for fields in reader)
        except csv.Error as error:
            raise ValueError(f"{name}, line {reader.line_num}: {error}: check its quotes") from None

    return Stream(name, rows(), separator)


def _needs_guard(text: str) -> bool:
    """Text that looks guarded already is guarded again, so that it reads back as it was."""
    return text.lstrip("'").lstrip()[:1] in ("=", "+", "-", "@") and text != "-"


def _unguarded(cell: str) -> str:
    text = cell.strip()
    return text[1:] if text.startswith("'") and _needs_guard(text[1:]) else text
