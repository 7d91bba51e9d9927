"""Drawing a chart on one printable page, with any advice that goes with it."""

from math import sqrt

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analyzer.frames.grid import Grid, Panel
from analyzer.publishing.strategy_card.drawing import (
    GREY,
    blank,
    inches,
    tile,
    titled,
    wrapped,
    write,
)
from analyzer.rules.flow import Cell
from analyzer.support.checks import TooLargeError

# These lengths are in inches. The page fits both A4 and US Letter, and is cut short if the chart
# doesn't fill it.
WIDTH, TALLEST, MARGIN, GAP = 8.27, 11.0, 0.55, 0.25
LOWEST_ROW, KEY_ROW, TITLE_ROW = 0.07, 0.26, 0.25


def draw_page(
    title: str, shoe: str, grid: Grid, advice: list[str], notes: list[str], marked: set[Cell]
) -> Figure:
    """Draw a chart's panels under a title, with advice and notes beneath them.

    `advice` is part of the strategy, `notes` are small print, and `marked` cells get a dot. The
    rows shrink to fit the page, and a chart that would be too small to read is refused.
    """
    panels, size = grid.panels(), 9.5 if len(advice) < 8 else 7
    told = [line for text in advice for line in wrapped(text, size, WIDTH - 2 * MARGIN)]
    small = [line for text in notes for line in wrapped(text, 8.5, WIDTH - 2 * MARGIN)]
    # Only a chart of several panels lacks the room to spell its plays out.
    lettered = len(panels) > 1 and not grid.strips
    legend = _legend(grid) if lettered else []
    titles, large = titled(title, 24, 14, WIDTH - 2 * MARGIN)
    top = MARGIN + TITLE_ROW * (len(titles) - 1)
    head = top + (1.05 + legend[-1][2] if legend else 0.6)
    said = len(told) * size / 50 + (0.1 if told else 0)
    foot = said + 0.17 * len(small) + 0.15 + MARGIN

    across = 1 if grid.strips else max(1, int(sqrt(len(panels))))
    bands = [panels[first : first + across] for first in range(0, len(panels), across)]
    width = (WIDTH - 2 * MARGIN - GAP * (across - 1)) / across
    rows = [max(len(panel.rows) for panel in band) for band in bands]
    step = min(0.42, (TALLEST - head - foot - 0.5 * len(bands)) / sum(rows))
    if step < LOWEST_ROW:
        raise TooLargeError(
            f"a chart of {len(grid.rows):,} rows doesn't fit on a page: save it with "
            "save_chart, or draw a pocket strategy"
        )
    height = head + sum(rows) * step + 0.5 * len(bands) + foot
    page = blank(WIDTH, height)

    for number, line in enumerate(titles):
        write(page, MARGIN, MARGIN + 0.15 + number * TITLE_ROW, line, large, weight="bold")
    write(page, MARGIN, top + 0.52, f"Strategy for {shoe}. {grid.key}", 10, color=GREY)
    for play, x, drop in legend:
        y = top + 0.8 + drop
        tile(page, (x, y - 0.04, 0.24, 0.2), grid.colours[play], _short(grid, play), 8.5)
        write(page, x + 0.3, y + 0.06, play, 9.5)
    texts = {play: _short(grid, play) if lettered else play for play in grid.colours}
    y = head
    for band, tallest in zip(bands, rows, strict=True):
        for number, panel in enumerate(band):
            room = MARGIN + number * (width + GAP), y, width, step
            _panel(page, grid, panel, texts, room, marked)
        y += tallest * step + 0.5
    for number, line in enumerate(told):
        write(page, MARGIN, height - foot + 0.22 + number * size / 50, line, size)
    for number, line in enumerate(small):
        write(page, MARGIN, height - foot + said + 0.22 + number * 0.17, line, 8.5, color=GREY)
    return page.figure.figure


def _short(grid: Grid, play: str) -> str:
    """The letters that stand for a play in a small cell.

    They are a phrase's first and last initials, or as few first letters as tell it from the rest.
    """
    if play in grid.toss_ups:
        return "/".join(_short(grid, each) for each in grid.toss_ups[play])
    phrases = {p: (p[0] + p.split()[-1][0]).upper() for p in grid.plays_offered if p.split()[1:]}
    initials = {p: pair for p, pair in phrases.items() if [*phrases.values()].count(pair) == 1}
    if play in initials:
        return initials[play]
    others = [other for other in grid.plays_offered if other != play and other not in initials]
    sizes = (n for n in range(1, len(play)) if not any(o.startswith(play[:n]) for o in others))
    return play[: next(sizes, None)]


def _legend(grid: Grid) -> list[tuple[str, float, float]]:
    """Each play in the legend, with its distance from the left and drop below the first line."""
    entries, x, drop = [], MARGIN, 0.0
    for play in grid.plays_offered:
        if x > MARGIN and x + 0.3 + inches(play, 9.5) > WIDTH - MARGIN:
            x, drop = MARGIN, drop + KEY_ROW
        entries.append((play, x, drop))
        x += 0.55 + 0.08 * len(play)
    return entries


def _panel(
    page: Axes,
    grid: Grid,
    panel: Panel,
    texts: dict[str, str],
    room: tuple[float, float, float, float],
    marked: set[Cell],
) -> None:
    """Draw one panel of a chart, with its heading and labels. `texts` has each play's text."""
    x, y, width, step = room  # a corner, the panel's width, and a row's height
    size = min(10, 45 * step)
    side = min(0.12 + size / 115 * max(len(name) for name, _ in panel.rows), width / 3)
    cell = (width - side) / max(len(each.columns) for each in grid.strips or [panel])
    shown = set(grid.plays.values())
    longest = max((len(texts[play]) for play in grid.plays_offered if play in shown), default=1)
    write(
        page, x + side, y + (0.2 if any(panel.columns) else 0.36), panel.heading, 10, weight="bold"
    )
    for c, column in enumerate(panel.columns):
        middle = x + side + (c + 0.5) * cell
        rise = 0.07 if grid.strips else step / 3
        write(page, middle, y + 0.46 - rise, column, size, ha="center", weight="bold")
    for r, (name, cells) in enumerate(panel.rows):
        top = y + 0.5 + r * step
        write(page, x + side - 0.07, top + step / 2, name, size, ha="right", weight="bold")
        for c, labels in enumerate(cells):
            if play := grid.plays.get(labels):
                area = x + side + c * cell, top, cell, step
                letters = min(9.5, 42 * step, 115 * cell / (max(longest, len(texts[play])) + 0.6))
                tile(page, area, grid.colours[play], texts[play], letters)
                if labels in marked:
                    dot = area[0] + 0.84 * cell, top + 0.24 * step
                    page.plot(*dot, "o", color=grid.colours[play][1], markersize=min(4, 14 * step))
