"""The strategy card: one printable page."""

from __future__ import annotations

from math import ceil, sqrt
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING, Any

from analyzer.cards.shoe import Shoe
from analyzer.presentation.formats import winning_lines
from analyzer.presentation.plots import INK, image, new_figure
from analyzer.results.simple_chart import simple_chart
from analyzer.results.solving import evaluate, solve
from analyzer.rules.compiling import flow_of
from analyzer.rules.flow import Cell
from analyzer.rules.game import Game, shoe_for
from analyzer.rules.layout import Layout
from analyzer.strategies.chart import Chart
from analyzer.strategies.grid import Grid
from analyzer.support import atomic
from analyzer.support.atomic import AnyPath
from analyzer.support.checks import instance
from analyzer.support.wording import percent

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# In inches. The page fits both A4 and US Letter, and is cut short if the chart doesn't fill it.
WIDTH, TALLEST, MARGIN, GAP = 8.27, 11.0, 0.55, 0.25
GREY = "#5a6069"


def strategy_card(
    game: Game,
    shoe: Shoe | None = None,
    *,
    out: AnyPath,
    chart: Chart | None = None,
    title: str | None = None,
) -> Path:
    """Draw a chart, by default the simple one, as PDF, SVG or PNG, by the file's ending.

    >>> from analyzer import CardSharks
    >>> strategy_card(CardSharks(), out="card.pdf").name
    'card.pdf'
    """
    kind = atomic.writable(out).suffix.lower().lstrip(".")
    if kind not in ("pdf", "svg", "png"):
        raise ValueError(f"a card is saved as .pdf, .svg or .png: rename {out}")
    figure = new_figure("A strategy card", (WIDTH, TALLEST))
    shoe, flow = shoe_for(game, shoe), flow_of(game)
    if not flow.cells:
        raise ValueError(f"{game.name} gives the player no choice, so it has no strategy card")
    chart = simple_chart(game, shoe) if chart is None else chart
    instance("chart", chart, Chart, "simple_chart(game)")
    grid, notes = Grid(Layout(game, flow), dict(chart)), _notes(game, shoe, chart)
    panels = grid.panels()
    head = MARGIN + (1.05 if len(panels) > 1 else 0.6)
    foot = 0.17 * (notes.count("\n") + 1) + 0.15 + MARGIN

    across = max(1, int(sqrt(len(panels))))
    down = ceil(len(panels) / across)
    width = (WIDTH - 2 * MARGIN - GAP * (across - 1)) / across
    rows = max(map(len, panels.values()))
    step = min(0.42, ((TALLEST - head - foot) / down - 0.5) / rows)
    height = head + down * (rows * step + 0.5) + foot
    figure.set_size_inches(WIDTH, height)
    page = figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(height, 0))
    page.set_axis_off()

    name = title or game.name
    _write(page, MARGIN, MARGIN + 0.15, name, min(24, 680 / len(name)), weight="bold")
    _write(page, MARGIN, MARGIN + 0.52, f"Strategy for {shoe}. {grid.key}", 10, color=GREY)
    if len(panels) > 1:  # a lone panel has room to spell its plays out
        _legend(page, grid, MARGIN + 0.8)
    for number, (heading, members) in enumerate(panels.items()):
        x = MARGIN + number % across * (width + GAP)
        y = head + number // across * (rows * step + 0.5)
        _panel(page, grid, heading, members, (x, y), width, step)
    _write(page, MARGIN, height - foot + 0.15, notes, 8.5, color=GREY, va="top", linespacing=1.5)
    return atomic.write(out, image(figure, kind))


def _notes(game: Game, shoe: Shoe, chart: Chart) -> str:
    kept, best = evaluate(game, chart, shoe, exact=False), solve(game, shoe, exact=False)
    main = next(iter(game.wagers().values()))
    entries = (f"{line}: {odds}." for line, odds in winning_lines(main))
    wins = "   ".join(entry.replace(" ", "\N{NO-BREAK SPACE}") for entry in entries)
    edges = (
        f"House edge {percent(kept.house_edge)} by this card, and {percent(best.house_edge)} "
        "by best play, which also heeds the other cards of the hand."
    )
    return f"{fill(edges, 118)}\n{fill(wins, 118)}"


def _write(page: Axes, x: float, y: float, text: object, size: float, **style: Any) -> None:
    style = {"color": INK, "va": "center_baseline"} | style
    page.text(x, y, str(text), size=size, parse_math=False, **style)


def _tile(
    page: Axes, box: tuple[float, ...], colours: tuple[str, str], text: str, size: float
) -> None:
    from matplotlib.patches import Rectangle

    x, y, width, height = box
    page.add_patch(Rectangle((x, y), width, height, fc=colours[0], ec="white", lw=0.8))
    _write(page, x + width / 2, y + height / 2, text, size, color=colours[1], ha="center")


def _short(grid: Grid, play: str) -> str:
    """As few first letters as tell a play from the rest."""
    others = [other for other in grid.colours if other != play]
    sizes = (n for n in range(1, len(play)) if not any(o.startswith(play[:n]) for o in others))
    return play[: next(sizes, None)]


def _legend(page: Axes, grid: Grid, y: float) -> None:
    x = MARGIN
    for play, colours in grid.colours.items():
        _tile(page, (x, y - 0.04, 0.24, 0.2), colours, _short(grid, play), 8.5)
        _write(page, x + 0.3, y + 0.06, play, 9.5)
        x += 0.55 + 0.08 * len(play)


def _panel(
    page: Axes,
    grid: Grid,
    heading: str,
    rows: list[Cell],
    corner: tuple[float, float],
    width: float,
    step: float,
) -> None:
    x, y = corner
    names = ["".join(map(str, row[-1:])) for row in rows]
    size = min(10, 45 * step)
    side = min(0.12 + size / 115 * max(map(len, names)), width / 3)
    cell = (width - side) / len(grid.columns)
    texts = {play: _short(grid, play) if heading else play for play in grid.colours}
    letters = min(9.5, 42 * step, 115 * cell / (max(map(len, texts.values())) + 0.6))
    _write(page, x + side, y + 0.2, heading, 10, weight="bold")
    for c, column in enumerate(grid.columns):
        _write(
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
        _write(page, x + side - 0.07, top + step / 2, name, size, ha="right", weight="bold")
        for c, play in enumerate(grid.row(row)):
            if play:
                box = x + side + c * cell, top, cell, step
                _tile(page, box, grid.colours[play], texts[play], letters)
