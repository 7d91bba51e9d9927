"""A folder of generated files: CSV tables, and one Markdown page."""

from decimal import Decimal
from math import isfinite
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from analyzer.presentation import formats
from analyzer.presentation.files.sheets import csv_text
from analyzer.results.columns import PERCENT, PLAIN, declare
from analyzer.support import atomic
from analyzer.support.wording import percent

PAGE = "README.md"
MARK = "<!-- Written by `analyzer tables`. Do not edit. -->"

FORMATS = {"house_edge": PERCENT, "cost": PERCENT, "hit_frequency": PERCENT, "seed": PLAIN}
HEADINGS = {"exact_ev": "Exact EV", "simulated_ev": "Simulated EV"}

Files = dict[str, str]


def own_table(rows: Any, names: list[str]) -> pd.DataFrame:
    """A table that these pages put together themselves."""
    return declare(pd.DataFrame(rows, columns=names), FORMATS, HEADINGS)


def table_text(table: pd.DataFrame) -> str:
    """Floats are cut to 10 places, above the last bits in which machines may differ."""

    def cut(cell: object) -> object:
        if not isinstance(cell, float):
            return cell
        return Decimal(f"{cell:z.10f}".rstrip("0").rstrip(".")) if isfinite(cell) else None

    rows = table.astype(object).to_numpy().tolist()
    return csv_text([table.columns, *(map(cut, row) for row in rows)])


def page_text(template: str, **values: object) -> str:
    pages = Environment(
        loader=PackageLoader("analyzer.presentation.published", "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    pages.filters |= {"table": formats.markdown, "percent": percent}
    return f"{MARK}\n{pages.get_template(template).render(values)}"


def prepare(folder: Path, check: bool) -> Path:
    """Refuse, before the work, a folder that is missing for a check or is not ours to write in."""
    page = folder / PAGE
    if check and not folder.is_dir():
        raise ValueError(f"there is no folder {folder} to check: name it with --out")
    if not check:
        if page.exists() and b"`analyzer tables`" not in page.read_bytes()[: len(MARK)]:
            raise ValueError(f"{page} is not a generated page: move it, or choose another --out")
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def write(folder: Path, files: Files) -> None:
    for name, text in files.items():
        atomic.write(folder / name, text)


def stale(folder: Path, files: Files) -> list[str]:
    return [
        name
        for name, text in files.items()
        if not (folder / name).is_file() or (folder / name).read_text("utf-8", "replace") != text
    ]
