"""A few headline figures with their notes, set for a prompt or for a notebook."""

from html import escape
from textwrap import indent
from typing import NamedTuple

from analyzer.frames.tabular import LEFT, RIGHT, HtmlCell, aligned, html_table

MOST_ACROSS = 3  # wagers side by side. More than that take a row each.


class Summary(NamedTuple):
    rows: list[list[str]]
    notes: list[str]


def text(heading: str, summary: Summary) -> str:
    figures = len(summary.rows[0]) - 1
    least = 13 if figures <= MOST_ACROSS + 1 else 0  # so that one result lines up with the next
    table = aligned(summary.rows, [True, *[False] * figures], least)
    return heading + "\n" + indent("\n".join([table, *summary.notes]), "  ")


def html(heading: str, summary: Summary) -> str:
    rows = (
        [HtmlCell(name, LEFT, is_heading=True), *(HtmlCell(figure, RIGHT) for figure in figures)]
        for name, *figures in summary.rows
    )
    notes = f"<p>{escape(' '.join(summary.notes))}</p>" if summary.notes else ""
    return f"<p><strong>{escape(heading)}</strong></p>{html_table([], rows)}{notes}"
