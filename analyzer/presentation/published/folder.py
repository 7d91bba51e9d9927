"""A folder of generated files: CSV tables, strategies and Markdown pages."""

from decimal import Decimal
from math import isfinite
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from analyzer.presentation import formats
from analyzer.presentation.files.sheets import csv_text
from analyzer.presentation.files.strategies import strategy_text
from analyzer.results.columns import DECIMAL, PERCENT, PLAIN, declare
from analyzer.results.result import WagerResult
from analyzer.strategies.pocket import ORDER, PocketStrategy
from analyzer.support import atomic
from analyzer.support.wording import percent

PAGE = "README.md"
MARK = "<!-- Written by `analyzer tables`. Do not edit. -->"

# Of the columns that these pages put together themselves.
FORMATS = {"house_edge": PERCENT, "cost": PERCENT, "hit_frequency": PERCENT, "seed": PLAIN}
FORMATS |= {"non_ace": DECIMAL, "ace": DECIMAL}
HEADINGS = {"exact_ev": "Exact EV", "simulated_ev": "Simulated EV", "non_ace": "Non-ace"}


def own_table(rows: Any, names: list[str]) -> pd.DataFrame:
    return declare(pd.DataFrame(rows, columns=names), FORMATS, HEADINGS)


class Files(dict[str, str]):
    """Each file's text, by its name. What is filed is handed back, for a page to show."""

    def table(self, name: str, table: pd.DataFrame) -> pd.DataFrame:
        rows = table.astype(object).to_numpy().tolist()
        self[f"{name}.csv"] = csv_text([table.columns, *(map(_cut, row) for row in rows)])
        return table

    def returns(self, name: str, wager: WagerResult) -> pd.DataFrame:
        table, exact = wager.return_table(), wager.return_table(exact=True)
        self.table(f"{name}-returns", table.assign(exact_probability=exact["probability"]))
        return table

    def pocket(self, name: str, strategy: PocketStrategy) -> PocketStrategy:
        self[f"{name}.txt"] = strategy_text(strategy)
        return strategy

    def page(self, name: str, template: str, **values: object) -> None:
        pages = Environment(
            loader=PackageLoader("analyzer.presentation.published", "."),
            undefined=StrictUndefined,
            trim_blocks=True,
            keep_trailing_newline=True,
        )
        pages.filters |= {"table": formats.markdown, "percent": percent}
        text = pages.get_template(f"{template}.md.jinja").render(values, order=ORDER)
        self[name] = f"{MARK}\n{text}"


def _cut(cell: object) -> object:
    """Floats are cut to 10 places, above the last bits in which machines may differ."""
    if not isinstance(cell, float):
        return cell
    return Decimal(f"{cell:z.10f}".rstrip("0").rstrip(".")) if isfinite(cell) else None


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
