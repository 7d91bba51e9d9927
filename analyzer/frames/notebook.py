"""What a notebook shows for a strategy, and for a table. All text is escaped here."""

import re
from collections.abc import Iterable
from functools import partial
from html import escape
from typing import Any

from analyzer.frames.columns import declare
from analyzer.frames.grid import Grid

PANDAS_PLACES = 6  # pandas prints so many places, and smaller figures with an exponent.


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
    vars(table)["to_string"] = partial(_text, table)  # This is what `repr` calls.
    return table


def with_places(table: Any, most: int) -> Any:
    """Have a table's figures printed to at most so many places, by us and by pandas."""
    formats = {}
    for name, style in table.attrs.get("formats", {}).items():
        if style.startswith("."):
            room = max(most - 2, 0) if style.endswith("%") else most
            formats[name] = f".{min(int(style[1:-1]), room)}{style[-1]}"
    table.attrs["places"] = dict.fromkeys(formats, min(most, PANDAS_PLACES))
    return with_blanks(declare(table, formats))


def _as_shown(table: Any) -> Any:
    """A table rounded for pandas to print, if its places are limited."""
    return table.round(table.attrs["places"]) if "places" in table.attrs else table


def _text(table: Any, *args: Any, **kwargs: Any) -> Any:
    return type(table).to_string(_as_shown(table), *args, **kwargs)


def _html_with_blanks(table: Any) -> str | None:
    """The HTML that pandas gives for a table, less each NaN or None that is not text."""
    html: str | None = type(table)._repr_html_(_as_shown(table))
    texts = {cell for cell in table.to_numpy(object).flat if isinstance(cell, str)}
    # An outcome may be named "NaN" or "None". It comes first in its row, so that cell is spared.
    before = r"</td>\s*" if texts & {"NaN", "None"} else ""
    return html and re.sub(rf"({before}<td>)(NaN|None)(?=</td>)", r"\1", html)
