"""A few headline figures with their notes, set for a prompt or for a notebook."""

from html import escape
from textwrap import indent
from typing import NamedTuple

from analyzer.frames.tabular import LEFT, RIGHT, HtmlCell, aligned, html_table

MOST_ACROSS = 3  # At most this many wagers stand side by side. More take a row each.


class Summary(NamedTuple):
    """Rows of text, each a name and its figures, and the notes that go under them."""

    rows: list[list[str]]
    notes: list[str]


def text(heading: str, summary: Summary) -> str:
    """A summary as aligned text, indented under its heading."""
    figures = len(summary.rows[0]) - 1
    # Narrow summaries share a column width, so that one result lines up with the next.
    least = 13 if figures <= MOST_ACROSS + 1 else 0
    table = aligned(summary.rows, [True, *[False] * figures], least)
    return heading + "\n" + indent("\n".join([table, *summary.notes]), "  ")


def html(heading: str, summary: Summary) -> str:
    """A summary as an HTML table, between its heading and its notes."""
    rows = (
        [HtmlCell(name, LEFT, is_heading=True), *(HtmlCell(figure, RIGHT) for figure in figures)]
        for name, *figures in summary.rows
    )
    notes = f"<p>{escape(' '.join(summary.notes))}</p>" if summary.notes else ""
    return f"<p><strong>{escape(heading)}</strong></p>{html_table([], rows)}{notes}"
