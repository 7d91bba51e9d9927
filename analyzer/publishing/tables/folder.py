"""Gathering the published tables, strategies and pages, and writing or checking their folder."""

from collections.abc import Iterable
from decimal import Decimal
from math import isfinite
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from analyzer.files.charts.writing import chart_rows
from analyzer.files.csv_files import csv_text
from analyzer.files.rules import rules_text
from analyzer.files.strategies import strategy_text
from analyzer.frames.columns import BOUND, DECIMAL, PERCENT, PLAIN, declare
from analyzer.frames.markup import markdown
from analyzer.publishing.figures import opening_grid
from analyzer.publishing.markdown_and_html import to_markdown
from analyzer.results.result import WagerResult
from analyzer.rules.game import Game
from analyzer.strategies.chart import Chart
from analyzer.strategies.pocket import ORDER, PocketStrategy
from analyzer.support import atomic
from analyzer.support.wording import either, percent

PAGE = "README.md"
# This file lists every name that is written, so that no file is refused after the work is done.
NAMES = Path(__file__).with_name("names.txt")
MARK = "<!-- Written by `analyzer tables`. Do not edit. -->"

# These are the formats and headings of the columns that the pages put together themselves.
FORMATS = {"house_edge": PERCENT, "cost": PERCENT, "hit_frequency": PERCENT, "seed": PLAIN}
FORMATS |= {"non_ace": DECIMAL, "ace": DECIMAL, "least": ".4f", "most": ".4f"}
FORMATS |= {"gain_to_the_house": PERCENT, "error_bound": BOUND}
HEADINGS = {"exact_ev": "Exact EV", "simulated_ev": "Simulated EV", "non_ace": "Non-ace"}


def own_table(rows: Any, names: list[str]) -> pd.DataFrame:
    """Make a DataFrame of some rows, with the formats and headings that these pages use."""
    return declare(pd.DataFrame(rows, columns=names), FORMATS, HEADINGS)


class Files(dict[str, str]):
    """The text of each file to be written, by the file's name.

    Each method adds one file. Most hand back what they were given, for a page to show.
    """

    def table(self, name: str, table: pd.DataFrame) -> pd.DataFrame:
        rows = table.astype(object).to_numpy().tolist()
        self[f"{name}.csv"] = csv_text([table.columns, *(map(_cut, row) for row in rows)])
        return table

    def returns(self, name: str, wager: WagerResult) -> pd.DataFrame:
        """Add a wager's whole return table with its exact chances, and hand it back in floats."""
        table, exact = wager.return_table(grouped=False), wager.return_table(exact=True)
        self.table(f"{name}-returns", table.assign(exact_probability=exact["probability"]))
        return table

    def chart(self, name: str, chart: Chart) -> Chart:
        self[f"{name}-chart.csv"] = csv_text(chart_rows(chart))
        return chart

    def rules(self, name: str, game: Game) -> None:
        self[f"{name}.toml"] = rules_text(game)

    def pocket(self, name: str, strategy: PocketStrategy) -> PocketStrategy:
        self[f"{name}.txt"] = strategy_text(strategy)
        return strategy

    def page(self, name: str, template: str, **values: object) -> None:
        """Add a Markdown page, made by filling a `.md.jinja` template with `values`."""
        pages = Environment(
            loader=PackageLoader("analyzer.publishing.tables", "."),
            undefined=StrictUndefined,
            trim_blocks=True,
            keep_trailing_newline=True,
        )
        pages.filters |= {"markdown": to_markdown, "table": markdown}
        pages.filters |= {"percent": percent, "points": _points, "listed": _listed}
        pages.filters["opening_grid"] = opening_grid
        text = pages.get_template(f"{template}.md.jinja").render(values, order=ORDER)
        self[name] = f"{MARK}\n{text}"


def _points(difference: float, places: int = 2) -> str:
    """The difference between two edges, as text in percentage points."""
    return f"{100 * float(difference):.{places}f}"


def _listed(items: Iterable[object], last: str = "and") -> str:
    """Join some items as a sentence does, such as "4, 6 and 8"."""
    return either(list(map(str, items)), last)


def _cut(cell: object) -> object:
    """Round a float to 10 places, above the last bits in which machines may differ.

    A float that is not finite becomes a blank, and any other value is left as it is.
    """
    if not isinstance(cell, float):
        return cell
    return Decimal(f"{cell:z.10f}".rstrip("0").rstrip(".")) if isfinite(cell) else None


def prepare(root: Path, within: str, check: bool) -> Path:
    """Return the folder `within` the root, which is made unless this is only a check.

    A folder that is missing for a check, or is not ours to write in, is refused before the work.
    """
    folder = root / within
    if check and not folder.is_dir():
        raise ValueError(f"there is no folder {folder} to check: name it with --out")
    if not check:
        folder.mkdir(parents=True, exist_ok=True)
        paths = (root / name for name in NAMES.read_text("utf-8").split())
        _claim(folder, [path.name for path in paths if path.parent == folder])
    return folder


def write(folder: Path, files: Files) -> None:
    """Write all the files to a folder, so that an interrupt leaves them all old or all new."""
    _claim(folder, files)
    atomic.write_all({folder / name: text for name, text in files.items()})


def _claim(folder: Path, names: Iterable[str]) -> None:
    """Refuse to replace files with these names, unless the folder's README has our mark."""
    page = folder / PAGE
    is_ours = page.is_file() and b"`analyzer tables`" in page.read_bytes()[: len(MARK)]
    for name in names:
        atomic.writable(folder / name, unnamed=not is_ours)


def stale(folder: Path, files: Files) -> list[str]:
    """The names of the files that are missing from a folder, or whose text there differs."""
    return [
        name
        for name, text in files.items()
        if not (folder / name).is_file() or (folder / name).read_text("utf-8", "replace") != text
    ]
