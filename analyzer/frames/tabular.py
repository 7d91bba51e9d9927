"""Rows of text, set as a table for a terminal or for a browser."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from markupsafe import escape


def aligned(rows: Sequence[Sequence[str]], left: Sequence[bool], least: int = 0) -> str:
    """Set rows of text in columns that are two spaces apart.

    Each column is at least `least` wide, and is set to the right unless `left` is true for it.

    >>> print(aligned([["Hi", "0.25"], ["Stay", "-1"]], left=[True, False]))
    Hi    0.25
    Stay    -1
    """
    columns = []
    for column, is_left in zip(zip(*rows, strict=True), left, strict=True):
        width = max(least, *map(len, column))
        columns.append([text.ljust(width) if is_left else text.rjust(width) for text in column])
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))


LEFT, RIGHT = "text-align:left", "text-align:right"


class HtmlCell(NamedTuple):
    """The plain text of one cell of an HTML table, and how it looks."""

    text: str
    style: str = ""  # CSS
    is_heading: bool = False


def html_table(
    header: Sequence[HtmlCell],
    rows: Iterable[Sequence[HtmlCell]],
    caption: HtmlCell | None = None,
    style: str = "",
) -> str:
    """A `<table>`, in which no plain text is taken for markup. The header may be empty."""

    def element(tag: str, cell: HtmlCell) -> str:
        return f'<{tag} style="{cell.style}">{escape(cell.text)}</{tag}>'

    def line(row: Sequence[HtmlCell]) -> str:
        return f"<tr>{''.join(element('th' if c.is_heading else 'td', c) for c in row)}</tr>"

    lines = [f'<table style="{style}">' if style else "<table>"]
    if caption:
        lines.append(element("caption", caption))
    if header:
        lines += ["<thead>", line(header), "</thead>"]
    return "\n".join([*lines, "<tbody>", *map(line, rows), "</tbody>", "</table>"])
