"""What a notebook shows for a strategy, and for a table with gaps. All text is escaped here."""

import re
from collections.abc import Iterable
from functools import partial
from html import escape
from typing import Any

from analyzer.frames.grid import Grid


def chart_html(grid: Grid | None, lines: Iterable[str]) -> str:
    """The HTML of a chart, if there is one, with some lines of text under it.

    >>> chart_html(None, ["Hi & Low", "Stay"])
    '<p>Hi &amp; Low<br>Stay</p>'
    """
    return (grid.html() if grid else "") + _paragraph(*lines)


def list_html(opening: str, items: Iterable[str], closing: str = "") -> str:
    """The HTML of a numbered list, with a sentence before it and perhaps one after.

    >>> list_html("In order:", ["Stay on <8."], "That is all.")
    '<p>In order:</p><ol><li>Stay on &lt;8.</li></ol><p>That is all.</p>'
    """
    numbered = "".join(f"<li>{escape(item)}</li>" for item in items)
    return f"{_paragraph(opening)}<ol>{numbered}</ol>{_paragraph(closing) if closing else ''}"


def _paragraph(*lines: str) -> str:
    return f"<p>{'<br>'.join(map(escape, lines))}</p>"


def with_blanks(table: Any) -> Any:
    """Make a table, and whatever is cut or rounded from it, show its gaps as blanks in a notebook.

    The hooks are set on the table itself, as a subclass would not test equal to a plain DataFrame.
    """

    def derive(method: str, *args: Any, **kwargs: Any) -> Any:
        return with_blanks(getattr(type(table), method)(table, *args, **kwargs))

    vars(table).update({m: partial(derive, m) for m in ("_constructor_from_mgr", "round")})
    vars(table)["_repr_html_"] = partial(_html_with_blanks, table)
    return table


def _html_with_blanks(table: Any) -> str | None:
    """The HTML that pandas gives for a table, less each NaN or None that is not text."""
    html: str | None = type(table)._repr_html_(table)
    texts = {cell for cell in table.to_numpy(object).flat if isinstance(cell, str)}
    # An outcome may be named "NaN" or "None". It comes first in its row, so that cell is spared.
    before = r"</td>\s*" if texts & {"NaN", "None"} else ""
    return html and re.sub(rf"({before}<td>)(NaN|None)(?=</td>)", r"\1", html)
