"""Saving and loading a chart, a pocket strategy or a count, as a file that a person can edit.

Pocket and count strategies are stored as their sentences, so no file holds or names any code.
`charts/` reads a file's chart, and `sentences/` reads the rest.
"""

from contextlib import suppress
from pathlib import Path
from typing import Any

from analyzer.files.charts.markdown import markdown_sheet
from analyzer.files.charts.reading import read_chart
from analyzer.files.charts.tables import saved_header
from analyzer.files.charts.words import TITLE
from analyzer.files.charts.writing import (
    FORMAT,
    chart_rows,
    check_cells,
    check_savable,
    write_sheet,
)
from analyzer.files.csv_files import UTF8_MARK, csv_text
from analyzer.files.opening import read_sheets
from analyzer.files.sentences.count import check_marks, with_count
from analyzer.files.sentences.pocket import opens_pocket, read_pocket
from analyzer.files.sentences.rows import text_rows
from analyzer.files.text import check_format
from analyzer.files.xlsx_files import new_workbook
from analyzer.rules.game import Game
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.chart import Chart
from analyzer.strategies.count import CountStrategy
from analyzer.strategies.pocket import ORDER, PocketStrategy
from analyzer.studies.counting.system import CountSystem
from analyzer.support import atomic
from analyzer.support.atomic import AnyPath
from analyzer.support.checks import brief

# These are the strategies that a file can keep.
Kept = Chart | CountStrategy | PocketStrategy


def save_strategy(strategy: Kept | CountSystem, path: AnyPath) -> Path:
    """Write a strategy as .csv or .xlsx. A pocket strategy or a count may also be a .txt file.

    >>> from analyzer import published_strategy
    >>> print(*save_strategy(published_strategy(), "count.txt").read_text("utf-8").split("\\n")[:4])
    analyzer count strategy format 1: Card Sharks
    Count +1 for 2 to 7; −1 for 9 to A.
    The true count is the running count for each 52 cards unseen.
    Call Low on 8 at a true count below 0.
    """
    lines, chart = _contents(strategy)
    if isinstance(strategy, Chart) and _came_from_count(strategy, Path(path)):
        raise ValueError(
            f"{path} holds the count that this chart is part of, so it is left as it is: "
            "save a CountStrategy there, or name another file"
        )
    match Path(path).suffix.lower():
        case ".txt" if lines:
            atomic.write(path, strategy_text(strategy))
        case ".csv":
            above = csv_text([line] for line in lines) + "\n" if lines else ""
            text = above + csv_text([] if chart is None else chart_rows(chart))
            atomic.write(path, UTF8_MARK + text if lines or not text.isascii() else text)
        case ".xlsx":
            with new_workbook(path) as book:
                if lines:
                    book.add_worksheet("Strategy").write_column(0, 0, lines)
                if chart is not None:
                    write_sheet(book, chart)
        case _:
            what = "this strategy is saved as .txt," if lines else "a chart is saved as"
            raise ValueError(f"{what} .csv or .xlsx: rename {path}")
    return Path(path)


def _came_from_count(chart: Chart, file: Path) -> bool:
    """Whether a chart was loaded from this file as part of a count, which the file still holds."""
    # The file may have gone or changed since the chart was loaded.
    with suppress(OSError, ValueError):
        if chart.path and file.samefile(chart.path):
            return isinstance(load_strategy(file, chart.game), CountStrategy)
    return False


def strategy_text(strategy: Kept | CountSystem) -> str:
    """A strategy as plain text: its title and sentences, and then any chart as CSV."""
    lines, chart = _contents(strategy)
    return "\n".join([*lines, "" if chart is None else csv_text([[], *chart_rows(chart)])])


def _contents(strategy: object) -> tuple[list[str], Chart | None]:
    """The sentences of a strategy's file, and the chart that follows them if there is one."""
    if isinstance(strategy, Chart):
        check_savable(strategy)
        return [], strategy
    if isinstance(strategy, PocketStrategy):
        title = f"analyzer pocket strategy format {FORMAT}: {strategy.game.name}"
        return [title, ORDER, *(f"{n}. {line}" for n, line in enumerate(strategy.lines, 1))], None
    if isinstance(strategy, CountStrategy | CountSystem):
        chart = (strategy.strategy if isinstance(strategy, CountSystem) else strategy).chart
        check_savable(chart)
        title = f"analyzer count strategy format {FORMAT}: {chart.layout.name}"
        betting = strategy.betting if isinstance(strategy, CountStrategy) else ()
        return [title, *strategy.lines, *betting], chart
    raise TypeError(
        "only a chart, a pocket strategy or a count can be saved, such as simple_chart(game) or "
        f"best.strategy.chart, not {brief(strategy)}"
    )


def load_strategy(path: AnyPath, game: Game) -> Kept:
    """Read whichever strategy a file holds. Sentences are looked up in the game's words and habits.

    >>> from analyzer import CardSharks, published_strategy
    >>> load_strategy(save_strategy(published_strategy(), "count.xlsx"), CardSharks()).tags
    (1, 1, 1, 1, 1, 1, 0, -1, -1, -1, -1, -1, -1)
    """
    return read_strategy(path, game)[0]


def read_strategy(path: AnyPath, game: Game) -> tuple[Kept, list[str]]:
    """Read a file's strategy, and say how its charts were understood.

    The list has a line for each chart that is not laid out as we save or print one, or has a
    legend.
    """
    rules = Rulebook(game)
    check_cells(rules.layout)
    page = markdown_sheet(path)
    sheets = [page] if page else read_sheets(path, saved_header(rules.layout))
    lines = [row.line or row.note for sheet in sheets for row in text_rows(sheet, rules)]
    for title in filter(None, map(TITLE.search, lines)):
        check_format(path, int(title[2]), FORMAT)
    found = None if any(map(opens_pocket, lines)) else read_chart(sheets, rules.layout)
    try:
        if found is None:
            pocket = read_pocket(rules, sheets)
            pocket.path = Path(path).resolve()
            return pocket, []
        chart = Chart.of(game, rules.layout, found.plays)
        chart.path = Path(path).resolve()
        strategy = with_count(rules, chart, found)
        check_marks(found, strategy)
        return strategy, found.how
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def save_chart(chart: Kept | CountSystem, path: AnyPath) -> Path:
    """Write a chart as CSV or XLSX, by the file's ending. It takes all that `save_strategy` does.

    >>> from analyzer import published_strategy
    >>> save_chart(published_strategy().chart, "mine.csv").read_text().splitlines()[1]
    'decision,2,3,4,5,6,7,8,9,10,J,Q,K,A'
    """
    return save_strategy(chart, path)


def load_chart(path: AnyPath, game: Game) -> Any:
    """Read a game's `Chart` from CSV, XLSX or Markdown: a grid, or a list with a `play` column.

    A saved count or pocket strategy comes back whole, as from `load_strategy`.

    >>> from analyzer import CardSharks, published_strategy
    >>> chart = published_strategy().chart
    >>> load_chart(save_chart(chart, "mine.xlsx"), CardSharks()) == chart
    True
    """
    return load_strategy(path, game)
