"""A chart on one printable page, with any advice that goes with it."""

from __future__ import annotations

from math import ceil, sqrt
from typing import TYPE_CHECKING

from analyzer.presentation.cards.drawing import GREY, blank, tile, wrapped, write
from analyzer.rules.flow import Cell
from analyzer.strategies.grid import Grid
from analyzer.support.checks import TooLargeError

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# In inches. The page fits both A4 and US Letter, and is cut short if the chart doesn't fill it.
WIDTH, TALLEST, MARGIN, GAP = 8.27, 11.0, 0.55, 0.25
LOWEST_ROW = 0.07


def draw_page(
    figure: Figure,
    title: str,
    shoe: str,
    grid: Grid,
    advice: list[str],
    notes: list[str],
    marked: set[Cell],
) -> None:
    """`advice` is part of the strategy, `notes` are small print, and `marked` cells get a dot."""
    panels, size = grid.panels(), 9.5 if len(advice) < 8 else 7
    told = [line for text in advice for line in wrapped(text, size, WIDTH - 2 * MARGIN)]
    small = [line for text in notes for line in wrapped(text, 8.5, WIDTH - 2 * MARGIN)]
    head = MARGIN + (1.05 if len(panels) > 1 else 0.6)
    said = len(told) * size / 50 + (0.1 if told else 0)
    foot = said + 0.17 * len(small) + 0.15 + MARGIN

    across = max(1, int(sqrt(len(panels))))
    down = ceil(len(panels) / across)
    width = (WIDTH - 2 * MARGIN - GAP * (across - 1)) / across
    rows = max(map(len, panels.values()))
    step = min(0.42, ((TALLEST - head - foot) / down - 0.5) / rows)
    if step < LOWEST_ROW:
        raise TooLargeError(
            f"a chart of {len(grid.rows):,} rows doesn't fit on a page: save it with "
            "save_chart, or draw a pocket strategy"
        )
    height = head + down * (rows * step + 0.5) + foot
    page = blank(figure, WIDTH, height)

    write(page, MARGIN, MARGIN + 0.15, title, min(24, 680 / len(title)), weight="bold")
    write(page, MARGIN, MARGIN + 0.52, f"Strategy for {shoe}. {grid.key}", 10, color=GREY)
    if len(panels) > 1:  # a lone panel has room to spell its plays out
        _legend(page, grid, MARGIN + 0.8)
    for number, (heading, members) in enumerate(panels.items()):
        x = MARGIN + number % across * (width + GAP)
        y = head + number // across * (rows * step + 0.5)
        _panel(page, grid, heading, members, (x, y, width, step), marked)
    for number, line in enumerate(told):
        write(page, MARGIN, height - foot + 0.22 + number * size / 50, line, size)
    for number, line in enumerate(small):
        write(page, MARGIN, height - foot + said + 0.22 + number * 0.17, line, 8.5, color=GREY)


def _short(grid: Grid, play: str) -> str:
    """As few first letters as tell a play from the rest."""
    if play in grid.toss_ups:
        return "/".join(_short(grid, each) for each in grid.toss_ups[play])
    others = [other for other in grid.plays_offered if other != play]
    sizes = (n for n in range(1, len(play)) if not any(o.startswith(play[:n]) for o in others))
    return play[: next(sizes, None)]


def _legend(page: Axes, grid: Grid, y: float) -> None:
    x = MARGIN
    for play in grid.plays_offered:
        tile(page, (x, y - 0.04, 0.24, 0.2), grid.colours[play], _short(grid, play), 8.5)
        write(page, x + 0.3, y + 0.06, play, 9.5)
        x += 0.55 + 0.08 * len(play)


def _panel(
    page: Axes,
    grid: Grid,
    heading: str,
    rows: list[Cell],
    room: tuple[float, float, float, float],
    marked: set[Cell],
) -> None:
    x, y, width, step = room  # a corner, the panel's width, and a row's height
    names = ["".join(map(str, row[-1:])) for row in rows]
    size = min(10, 45 * step)
    side = min(0.12 + size / 115 * max(map(len, names)), width / 3)
    cell = (width - side) / len(grid.columns)
    texts = {play: _short(grid, play) if heading else play for play in grid.colours}
    longest = max(len(texts[play]) for play in grid.plays_offered)
    write(page, x + side, y + 0.2, heading, 10, weight="bold")
    for c, column in enumerate(grid.columns):
        write(
            page,
            x + side + (c + 0.5) * cell,
            y + 0.46 - step / 3,
            column,
            size,
            ha="center",
            weight="bold",
        )
    for r, (row, name) in enumerate(zip(rows, names, strict=True)):
        top = y + 0.5 + r * step
        write(page, x + side - 0.07, top + step / 2, name, size, ha="right", weight="bold")
        for c, play in enumerate(grid.row(row)):
            if play:
                box = x + side + c * cell, top, cell, step
                letters = min(9.5, 42 * step, 115 * cell / (max(longest, len(texts[play])) + 0.6))
                tile(page, box, grid.colours[play], texts[play], letters)
                if (*row, grid.columns[c]) in marked:
                    dot = box[0] + 0.84 * cell, top + 0.24 * step
                    page.plot(*dot, "o", color=grid.colours[play][1], markersize=min(4, 14 * step))
