"""Any strategy that a person can keep, as a file that they can read and edit.

Pocket and count strategies are stored as their sentences, so no file holds or names any code.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from analyzer.presentation.files import charts
from analyzer.presentation.files.chart_reading import read_chart
from analyzer.presentation.files.sheets import Rows, bare, csv_text, new_workbook, readings
from analyzer.presentation.files.text import check_format
from analyzer.rules.game import Game
from analyzer.rules.layout import Layout
from analyzer.rules.rulebook import Rulebook
from analyzer.rules.words import plain
from analyzer.strategies.chart import Chart
from analyzer.strategies.count import CountStrategy, Deviation
from analyzer.strategies.count_words import TRUE_COUNT, read_tags_line, read_trigger_line
from analyzer.strategies.pocket import ORDER, PocketStrategy
from analyzer.strategies.sentences import tidy
from analyzer.studies.counting.system import CountSystem
from analyzer.support import atomic
from analyzer.support.atomic import AnyPath
from analyzer.support.checks import brief

FORMAT = 1
_TITLE = re.compile(r"analyzer (pocket|count) strategy format (\d{1,9})", re.I)

Kept = Chart | CountStrategy | PocketStrategy


def save_strategy(strategy: Kept | CountSystem, path: AnyPath) -> Path:
    """Write a chart, a pocket strategy or a count as .csv or .xlsx; or, but for a chart, as .txt.

    >>> from analyzer import published_strategy
    >>> print(*save_strategy(published_strategy(), "count.txt").read_text("utf-8").split("\\n")[:4])
    analyzer count strategy format 1: Card Sharks
    Count +1 for 2 to 7; −1 for 9 to A.
    The true count is the running count for each 52 cards unseen.
    Call Low on 8 at a true count below 0.
    """
    if isinstance(strategy, Chart):
        return charts.write_chart(strategy, path)
    lines, chart = _contents(strategy)
    match Path(path).suffix.lower():
        case ".txt":
            atomic.write(path, strategy_text(strategy))
        case ".csv":  # the mark is what tells Excel that a minus sign is UTF-8
            atomic.write(
                path, "\ufeff" + csv_text([*([line] for line in lines), *_chart_rows(chart)])
            )
        case ".xlsx":
            with new_workbook(path) as book:
                book.add_worksheet("Strategy").write_column(0, 0, lines)
                if chart is not None:
                    charts.write_sheet(book, chart)
        case _:
            raise ValueError(f"this strategy is saved as .txt, .csv or .xlsx: rename {path}")
    return Path(path)


def strategy_text(strategy: Kept | CountSystem) -> str:
    lines, chart = _contents(strategy)
    return "\n".join([*lines, csv_text(_chart_rows(chart))])


def _chart_rows(chart: Chart | None) -> list[list[str | int]]:
    return [] if chart is None else [[], *charts.chart_rows(chart)]


def _contents(strategy: object) -> tuple[list[str], Chart | None]:
    if isinstance(strategy, PocketStrategy):
        title = f"analyzer pocket strategy format {FORMAT}: {strategy.game.name}"
        return [title, ORDER, *(f"{n}. {line}" for n, line in enumerate(strategy.lines, 1))], None
    if isinstance(strategy, CountStrategy | CountSystem):
        chart = (strategy.strategy if isinstance(strategy, CountSystem) else strategy).chart
        charts.check_savable(chart)
        title = f"analyzer count strategy format {FORMAT}: {chart.layout.name}"
        return [title, *strategy.lines], chart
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
    for _, rows in readings(path):
        lines = list(_lines(rows))
        for number, line in enumerate(lines):
            if title := _TITLE.search(line):
                check_format(path, int(title[2]), FORMAT)
                chart = read_chart(path, game) if title[1].lower() == "count" else None
                try:
                    return _read(game, lines[number + 1 :], chart)
                except ValueError as error:
                    raise ValueError(f"{path}: {error}") from None
    return read_chart(path, game)


def _lines(rows: Rows) -> Iterator[str]:
    """Each row as one line, however a spreadsheet has split, merged or padded it."""
    last = ""
    for row in rows:
        line = ", ".join(text for text, _ in groupby(map(bare, row)) if text).strip(';\t| "')
        if line and line != last:
            yield " ".join(line.split())
        last = line


def _read(game: Game, lines: list[str], chart: Chart | None) -> Kept:
    if chart is None:
        own = (line for line in lines if plain(line) != plain(ORDER))
        return PocketStrategy(game, [re.sub(r"^\d+[.),] ", "", line) for line in own])
    return _count(Rulebook(game).layout, lines, chart)


def _count(layout: Layout, lines: list[str], chart: Chart) -> CountStrategy:
    """The tags, then the triggers, down to the betting count or the chart."""
    if not lines or not lines[0].casefold().startswith("count "):
        raise ValueError("the tags must follow the title: write 'Count +1 for 2 to 7; −1 for ...'")
    deviations = []
    for line in lines[1:]:
        if re.match("analyzer chart format|for betting", line, re.I):
            break
        if not tidy(line).casefold().startswith(TRUE_COUNT.casefold()):
            cells, (play, above, below) = read_trigger_line(line, layout)
            deviations += [Deviation(cell, play, above=above, below=below) for cell in cells]
    return CountStrategy(chart, read_tags_line(lines[0]), deviations)


def save_chart(chart: Kept | CountSystem, path: AnyPath) -> Path:
    """Write a chart as CSV or XLSX, by the file's ending. It takes all that `save_strategy` does.

    >>> from analyzer import published_strategy
    >>> save_chart(published_strategy().chart, "mine.csv").read_text().splitlines()[1]
    'decision,2,3,4,5,6,7,8,9,10,J,Q,K,A'
    """
    return save_strategy(chart, path)


def load_chart(path: AnyPath, game: Game) -> Any:
    """Read a game's `Chart` from CSV or XLSX: a grid, or a row for each cell with a `play` column.

    A saved count or pocket strategy comes back whole, as from `load_strategy`.

    >>> from analyzer import CardSharks, published_strategy
    >>> chart = published_strategy().chart
    >>> load_chart(save_chart(chart, "mine.xlsx"), CardSharks()) == chart
    True
    """
    return load_strategy(path, game)
