"""Writing a chart as a spreadsheet that a person can edit."""

from collections.abc import Iterable
from typing import Any

from analyzer.files.charts.words import NEVER
from analyzer.rules.layout import Layout
from analyzer.rules.words import Label, printed
from analyzer.strategies.chart import Chart

# This is the version of the file format for charts, pocket strategies and counts alike.
FORMAT = 1


def chart_rows(chart: Chart) -> list[list[str | int]]:
    """The rows of a chart's file: a title, a header, and then each row's labels and plays."""
    grid = chart.grid
    title = f"analyzer chart format {FORMAT}: {chart.game.name} ({grid.across} runs across)"
    rows: list[list[str | int]] = [[title], [*grid.down, *grid.columns]]
    rows += [[*row, *(play or NEVER for play in grid.row(row))] for row in grid.rows]
    return [list(map(_written, row)) for row in rows]


def write_sheet(book: Any, chart: Chart) -> None:
    """Add a chart to an XlsxWriter workbook, as a sheet named "Chart" with its plays coloured."""
    grid, sheet = chart.grid, book.add_worksheet("Chart")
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
    # The colours are conditional formats, so that a cell's colour follows an edit.
    for play, (fill, ink) in grid.colours.items():
        style = book.add_format({"bg_color": fill, "font_color": ink})
        quoted = '"' + printed(play).replace('"', '""') + '"'
        rule = {"type": "cell", "criteria": "==", "value": quoted, "format": style}
        sheet.conditional_format(*plays, rule)


def check_cells(layout: Layout) -> None:
    """Refuse a game that has no choices, and so no chart to save or load."""
    if not layout.cells:
        raise ValueError(f"{layout.name} has no choices, and so no chart: solve it as it is")


def check_savable(chart: Chart) -> None:
    """Refuse a chart whose labels or plays could not be told apart once printed in a file."""
    layout = chart.layout
    check_cells(layout)
    for field, labels in zip(layout.fields, layout.labels, strict=True):
        _check_apart(f"under {field!r}, the label", labels)
    for cell, legal in layout.cells.items():
        _check_apart("the play", legal if cell in chart else (*legal, NEVER))


def _check_apart(what: str, names: Iterable[Label]) -> None:
    """Refuse names that print as nothing, or print alike. The error calls them `what`."""
    seen: dict[str, Label] = {}
    for name in names:
        text = printed(name)
        if not text:
            raise ValueError(f"{what} {name!r} prints as nothing in a file: rename it")
        if text in seen:
            raise ValueError(f"{what}s {seen[text]!r} and {name!r} print alike: rename one")
        seen[text] = name


def _written(label: Label) -> str | int:
    """A label as it is written in a cell. A number stays one if a spreadsheet keeps its digits."""
    return label if type(label) is int and abs(label) < 10**15 else printed(label)
