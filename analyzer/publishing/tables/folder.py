"""A folder of generated files: CSV tables, strategies and Markdown pages."""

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
from analyzer.frames.columns import DECIMAL, PERCENT, PLAIN, declare
from analyzer.frames.markup import markdown
from analyzer.publishing.figures import opening_grid
from analyzer.publishing.pages import to_markdown
from analyzer.results.result import WagerResult
from analyzer.rules.game import Game
from analyzer.strategies.chart import Chart
from analyzer.strategies.pocket import ORDER, PocketStrategy
from analyzer.support import atomic
from analyzer.support.wording import either, percent

PAGE = "README.md"
# Every file is listed, so that none is refused after the work.
NAMES = Path(__file__).with_name("names.txt")
MARK = "<!-- Written by `analyzer tables`. Do not edit. -->"

# Of the columns that these pages put together themselves.
FORMATS = {"house_edge": PERCENT, "cost": PERCENT, "hit_frequency": PERCENT, "seed": PLAIN}
FORMATS |= {"non_ace": DECIMAL, "ace": DECIMAL, "least": ".4f", "most": ".4f"}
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
    """The difference between two edges."""
    return f"{100 * float(difference):.{places}f}"


def _listed(items: Iterable[object], last: str = "and") -> str:
    return either(list(map(str, items)), last)


def _cut(cell: object) -> object:
    """Floats are cut to 10 places, above the last bits in which machines may differ."""
    if not isinstance(cell, float):
        return cell
    return Decimal(f"{cell:z.10f}".rstrip("0").rstrip(".")) if isfinite(cell) else None


def prepare(root: Path, within: str, check: bool) -> Path:
    """Refuse, before the work, a folder that is missing for a check or is not ours to write in."""
    folder = root / within
    if check and not folder.is_dir():
        raise ValueError(f"there is no folder {folder} to check: name it with --out")
    if not check:
        folder.mkdir(parents=True, exist_ok=True)
        paths = (root / name for name in NAMES.read_text("utf-8").split())
        _claim(folder, [path.name for path in paths if path.parent == folder])
    return folder


def write(folder: Path, files: Files) -> None:
    _claim(folder, files)
    atomic.write_all({folder / name: text for name, text in files.items()})


def _claim(folder: Path, names: Iterable[str]) -> None:
    """Files with our names are ours in a folder whose first page has our mark, and nowhere else."""
    page = folder / PAGE
    is_ours = page.is_file() and b"`analyzer tables`" in page.read_bytes()[: len(MARK)]
    for name in names:
        atomic.writable(folder / name, unnamed=not is_ours)


def stale(folder: Path, files: Files) -> list[str]:
    return [
        name
        for name, text in files.items()
        if not (folder / name).is_file() or (folder / name).read_text("utf-8", "replace") != text
    ]
