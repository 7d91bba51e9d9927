"""Charts as spreadsheets that a person can edit."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from xlsxwriter.utility import xl_rowcol_to_cell

from analyzer.presentation.files.sheets import Rows, csv_text, new_workbook, readings
from analyzer.presentation.files.text import check_format
from analyzer.rules.compiling import flow_of
from analyzer.rules.flow import Cell
from analyzer.rules.game import Game
from analyzer.rules.layout import Layout
from analyzer.rules.words import plain
from analyzer.strategies.chart import Chart, chart_with, grid_of, layout_of
from analyzer.strategies.grid import label
from analyzer.support import atomic
from analyzer.support.atomic import AnyPath

FORMAT = 1
NEVER = "-"  # a cell left without a play on purpose

T = TypeVar("T")


def chart_rows(chart: Chart) -> list[list[str | int]]:
    grid = grid_of(chart)
    title = f"analyzer chart format {FORMAT}: {chart.game.name} ({grid.across} runs across)"
    rows: list[list[str | int]] = [[title], [*grid.down, *map(label, grid.columns)]]
    return rows + [[*map(label, row), *(p or NEVER for p in grid.row(row))] for row in grid.rows]


def write_sheet(book: Any, chart: Chart) -> None:
    grid, sheet = grid_of(chart), book.add_worksheet("Chart")
    heading = book.add_format({"bold": True})
    centred = book.add_format({"bold": True, "align": "center"})
    (title,), *rows = chart_rows(chart)
    sheet.write_string(0, 0, title, heading)
    for r, row in enumerate(rows, 1):
        for c, cell in enumerate(row):
            write = sheet.write_string if isinstance(cell, str) else sheet.write_number
            write(r, c, cell, centred if r == 1 or c < len(grid.down) else None)
    plays = 2, len(grid.down), len(rows), len(rows[0]) - 1
    width = max(10, *(len(play) + 1 for play in grid.plays_offered))
    sheet.set_column(0, plays[3], width, book.add_format({"align": "center"}))
    sheet.freeze_panes(*plays[:2])
    for play, (fill, ink) in grid.colours.items():  # so that the colour follows an edit
        style = book.add_format({"bg_color": fill, "font_color": ink})
        quoted = '"' + play.replace('"', '""') + '"'
        rule = {"type": "cell", "criteria": "==", "value": quoted, "format": style}
        sheet.conditional_format(*plays, rule)


def write_chart(chart: Chart, path: AnyPath) -> Path:
    _check_cells(layout_of(chart))
    match Path(path).suffix.lower():
        case ".csv":
            atomic.write(path, csv_text(chart_rows(chart)))
        case ".xlsx":
            with new_workbook(path) as book:
                write_sheet(book, chart)
        case _:
            raise ValueError(f"a chart is saved as .csv or .xlsx: rename {path}")
    return Path(path)


def read_chart(path: AnyPath, game: Game) -> Chart:
    layout = Layout(game, flow_of(game))
    _check_cells(layout)
    found = []
    for sheet, rows in readings(path):
        for row in rows[:20]:
            if mark := re.search(r"analyzer\s+chart\s+format\s+(\d{1,9})", " ".join(row), re.I):
                check_format(path, int(mark[1]), FORMAT)
        reader = _Reader(layout, rows, f"{path}, {sheet}")
        if reader.header is not None:
            found.append((sheet, reader.plays(reader.header)))
    if not found:
        raise ValueError(
            f"{path} has no header row for a {game.name} chart: it needs a row with "
            f"{', '.join(layout.fields[:-1])}, then each {''.join(layout.fields[-1:])}"
        )
    if other := next((sheet for sheet, plays in found if plays != found[0][1]), None):
        raise ValueError(f"{path}: {found[0][0]}and {other}hold different charts: keep one")
    return chart_with(game, layout, found[0][1])


def _check_cells(layout: Layout) -> None:
    if not layout.cells:
        raise ValueError(f"{layout.name} has no choices, and so no chart: solve it as it is")


class _Reader:
    def __init__(self, layout: Layout, rows: Rows, source: str) -> None:
        self.layout, self.rows, self.source = layout, rows, source
        self.labels = [set(map(plain, labels)) for labels in layout.labels]
        self.fields = [plain(field) for field in layout.fields]
        plays = {play for legal in layout.cells.values() for play in legal}
        self.words = set(map(plain, plays)).union(*self.labels)
        self.header = next((r for r, row in enumerate(rows) if self._is_header(row)), None)

    def _is_header(self, row: list[str]) -> bool:
        names = set(map(plain, row)) - {""}
        across = names & {"play", *self.labels[-1]}
        return bool(across) and names >= set(self.fields[:-1])

    def _is_note(self, row: list[str]) -> bool:
        """A blank row, or a lone remark that is no label or play."""
        first, *rest = [plain(text) for text in row if text] or [""]
        return not rest and first not in self.words

    def plays(self, header: int) -> dict[Cell, str]:
        given: dict[Cell, tuple[str, str]] = {}
        for cell, r, c in self._entries(header):
            text, where = self._text(r, c), xl_rowcol_to_cell(r, c)
            if cell not in self.layout.cells and text in ("", NEVER):
                continue
            self._read(self.layout.read_cell, cell, r, c)
            legal = self.layout.cells[cell]
            if not text:
                raise ValueError(
                    f"{self.source}cell {where} is empty: give the play for "
                    f"{self.layout.name_cell(cell)}, {' or '.join(legal)}; or {NEVER} for none"
                )
            play = (
                text
                if text == NEVER
                else self._read(partial(self.layout.read_play, cell), text, r, c)
            )
            earlier, there = given.setdefault(cell, (play, where))
            if earlier != play:
                raise ValueError(
                    f"{self.source}cells {there} and {where} give {earlier} and {play} for "
                    f"{self.layout.name_cell(cell)}: keep one"
                )
        if missing := [cell for cell in self.layout.cells if cell not in given]:
            raise ValueError(
                f"{self.source}the play for {self.layout.name_cell(missing[0])} is missing"
                + f", and {len(missing) - 1} more" * (len(missing) > 1)
                + ": add its row or column"
            )
        return {cell: play for cell, (play, _) in given.items() if play != NEVER}

    def _entries(self, header: int) -> Iterator[tuple[Cell, int, int]]:
        """Each cell of the chart, with the row and column of its play."""
        names = list(map(plain, self.rows[header]))
        listed = "play" in names and self.fields[-1] in names
        keys = [names.index(field) for field in self.fields[: None if listed else -1]]
        columns: dict[int, Cell] = {names.index("play"): ()} if listed else {}
        for c, name in enumerate(names):
            if name and c not in keys and not listed:
                columns[c] = (self._part(len(keys), header, c),)
        parts: dict[int, str | int] = {}
        for r in range(header + 1, len(self.rows)):
            if self._is_note(self.rows[r]) or list(map(plain, self.rows[r])) == names:
                continue
            for field, c in enumerate(keys):
                # An outer label is often written once, over a block of rows.
                if self._text(r, c) or field not in parts or field == len(keys) - 1:
                    parts[field] = self._part(field, r, c)
            for c, text in enumerate(self.rows[r]):
                if text and not listed and not self._text(header, c):
                    where = xl_rowcol_to_cell(r, c)
                    raise ValueError(
                        f"{self.source}cell {where} has {text!r} under no heading: "
                        "remove it, and check that its row has not slipped sideways"
                    )
            for c, last in columns.items():
                yield (*parts.values(), *last), r, c

    def _text(self, r: int, c: int) -> str:
        return self.rows[r][c] if c < len(self.rows[r]) else ""

    def _part(self, field: int, r: int, c: int) -> str | int:
        return self._read(lambda text: self.layout.read_label(field, text), self._text(r, c), r, c)

    def _read(self, read: Callable[[Any], T], value: object, r: int, c: int) -> T:
        try:
            return read(value)
        except ValueError as error:
            raise ValueError(f"{self.source}cell {xl_rowcol_to_cell(r, c)}: {error}") from None
