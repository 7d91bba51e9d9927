"""How a result shows itself, at a prompt and in a notebook."""

from collections.abc import Mapping
from html import escape

from analyzer.results.figures import Figures
from analyzer.support.wording import percent

KINDS = {"exact": "exact", "float": "floating point", "simulated": "simulated"}


def rows(columns: Mapping[str, Figures]) -> list[list[str]]:
    """A header, then a row for each figure."""
    every = columns.values()
    return [
        ["", *columns],
        ["EV", *(f"{float(figures.ev):z.9f}" for figures in every)],
        ["House edge", *(percent(figures.house_edge) for figures in every)],
        ["Return to player", *(percent(figures.return_to_player) for figures in every)],
        ["Hit frequency", *(percent(figures.hit_frequency) for figures in every)],
        ["Standard deviation", *(f"{figures.standard_deviation:.4f}" for figures in every)],
    ]


def text(heading: str, columns: Mapping[str, Figures]) -> str:
    shown = rows(columns)[len(columns) == 1 :]
    lines = (f"  {name:<18}" + "".join(f"{cell:>15}" for cell in cells) for name, *cells in shown)
    return "\n".join([heading, *lines])


def html(heading: str, columns: Mapping[str, Figures]) -> str:
    lines = (
        f'<tr><th style="text-align:left">{escape(name)}</th>'
        + "".join(f'<td style="text-align:right">{escape(cell)}</td>' for cell in cells)
        + "</tr>"
        for name, *cells in rows(columns)[len(columns) == 1 :]
    )
    return f"<p><strong>{escape(heading)}</strong></p><table>{''.join(lines)}</table>"
