"""A strategy as a page gives it: a chart with its like rows merged, and sentences beside it."""

import re
from collections.abc import Collection, Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from analyzer.files.charts.words import BY_COUNT, NEVER, PLAY, Vocabulary, runs_across
from analyzer.files.charts.writing import check_savable
from analyzer.frames.grid import Grid
from analyzer.rules.flow import Cell
from analyzer.rules.layout import Layout
from analyzer.rules.words import Label, printed
from analyzer.strategies.chart import Chart
from analyzer.strategies.count import CountStrategy
from analyzer.strategies.pocket import ORDER, PocketStrategy
from analyzer.strategies.solved import Solved
from analyzer.strategies.worth import NO_CHOICE
from analyzer.studies.counting.system import CountSystem
from analyzer.studies.pocket.finding import FoundStrategy
from analyzer.support.checks import brief


class Rows(NamedTuple):
    """A table of text, ready to be set as Markdown or HTML."""

    texts: list[list[str]]  # the rows of text, with the header first
    left: list[bool]  # for each column, whether it is set to the left


Passage = str | list[str] | Rows
"""A passage is a paragraph, some numbered lines, or a table."""


def passages(strategy: object) -> list[Passage]:
    """The paragraphs, numbered lines and tables that show a strategy, in order."""
    match strategy:
        case Chart() if not strategy.layout.cells:
            return [NO_CHOICE]
        case Chart():
            return [*_chart(strategy, strategy.grid), *strategy.footnotes]
        case Solved():
            chart = _chart(strategy.chart, strategy.grid) if strategy.needs_chart else []
            return [*chart, *strategy.footnotes]
        case CountStrategy():
            return _count(strategy, [*strategy.lines, *strategy.betting])
        case CountSystem():
            return _count(strategy.strategy, strategy.lines)
        case FoundStrategy():
            return [strategy.headline, ORDER, strategy.lines]
        case PocketStrategy():
            return [ORDER, strategy.lines]
    if callable(strategy):
        raise TypeError(
            "a function has no chart or sentences to print: give a strategy that has, such as "
            "simple_chart(game), Chart(game, plays) or PocketStrategy(game, lines)"
        )
    raise TypeError(
        "give a table or a strategy, such as solve(game).return_table() or solve(game).strategy, "
        f"not {brief(strategy)}"
    )


def _count(count: CountStrategy, lines: list[str]) -> list[Passage]:
    """A count's chart and then its `lines`, with a mark on each play that the count can change."""
    chart = count.chart
    marked = {deviation.cell for deviation in count.deviations}
    if not marked or any(BY_COUNT in play for play in chart.layout.plays):
        return [*_chart(chart, chart.grid), *lines]
    return [*_chart(chart, chart.grid, marked), f"{BY_COUNT} The count can change this.", *lines]


def _chart(chart: Chart, grid: Grid, marked: Collection[Cell] = ()) -> list[Passage]:
    """A chart as a grid; or as a list of cells, where a grid would be one row or mostly empty."""
    check_savable(chart)
    layout = chart.layout

    def text(cell: Cell) -> str:
        if cell not in layout.cells:
            return ""
        return grid.plays.get(cell, NEVER) + BY_COUNT * (cell in marked)

    if grid.strips or not grid.down:
        return [_rows(layout, [*layout.captions, PLAY], {c: [text(c)] for c in layout.cells})]
    header = [*layout.captions[:-1], *map(str, grid.columns)]
    plays = {row: [text((*row, column)) for column in grid.columns] for row in grid.rows}
    return [runs_across(layout), _rows(layout, header, plays)]


def _rows(layout: Layout, header: list[str], plays: dict[Cell, list[str]]) -> Rows:
    """A table of a header and some rows of plays, with like rows merged."""
    rows = [header, *_merged(layout, plays)]
    return Rows([list(map(printed, row)) for row in rows], [True] * len(header))


def _merged(layout: Layout, plays: dict[Cell, list[str]]) -> Iterator[list[str]]:
    """Yield a chart's rows, with neighbours merged if they play alike and differ in one label.

    For example, rows for a 2, a 3 and a 4 with the same plays become one row, "2–4". The label
    merged is the last one that varies. In Ride the Bus that is the span, though a card labelled
    "any" follows it.
    """
    words = Vocabulary(layout, ())
    for _, group in groupby(plays, lambda row: (row[:-2], plays[row])):
        rows = list(group)
        field = len(rows[0]) - 1
        if field and len({row[-1] for row in rows}) == 1:
            field -= 1
        for _, neighbours in groupby(rows, itemgetter(slice(field))):
            first, *others = neighbours
            labels = [row[field] for row in (first, *others)]
            for name in _ranges(labels, field, words):
                yield [*map(str, (*first[:field], name, *first[field + 1 :])), *plays[first]]


def _ranges(labels: list[Label], field: int, words: Vocabulary) -> Iterator[str]:
    """Name some labels by as few ranges as will do. Each reads back as just its own labels."""
    while labels:
        taken, name = 1, str(labels[0])
        for n, last in enumerate(labels[1:], 2):
            if (run := _range(labels[0], last)) and words.labels(field, run) == labels[:n]:
                taken, name = n, run
        yield name
        labels = labels[taken:]


def _range(first: Label, last: Label) -> str | None:
    """The name of a range, such as "2–4" or "Call 1–3"; or None for words not numbered alike."""
    if isinstance(first, int) and isinstance(last, int):
        return f"{first}–{last}"
    numbered = re.fullmatch(r"(\D+)\d+–\1(\d+)", f"{first}–{last}")
    return f"{first}–{numbered[2]}" if numbered else None
