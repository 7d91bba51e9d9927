"""The Jinja set-up that the report shares with the audit's page."""

import re

import pandas as pd
from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from analyzer import __version__
from analyzer.frames.columns import printed
from analyzer.frames.markup import html


def templates(*packages: str) -> Environment:
    """A Jinja environment that finds templates in some packages, and then in the report's own.

    It escapes all text, and gives each template `table` and `version`.
    """
    loaders = [PackageLoader(package, ".") for package in (*packages, __package__)]
    pages = Environment(
        loader=ChoiceLoader(loaders),
        autoescape=True,
        undefined=StrictUndefined,
    )
    pages.globals |= {"table": _table, "version": __version__}
    return pages


def _table(table: pd.DataFrame, look: str = "") -> Markup:
    """A DataFrame as an HTML table with true minus signs. `look` adds a class from `page.css`."""

    def typeset(text: str, is_words: bool) -> str:
        return whole_words(text if is_words else re.sub("^-", "\N{MINUS SIGN}", text))

    (header, *rows), left = printed(table)
    content = html([header, *(list(map(typeset, row, left)) for row in rows)], left)
    # On a phone, a return table has each column's heading beside its figure.
    columns = enumerate(header if look == "totalled" else [], 1)
    style = "".join(f"--column-{n}:'{escape(heading)}';" for n, heading in columns)
    return Markup(f'<div class="scroll figures {look}" style="{style}">{content}</div>')


def whole_words(text: str) -> Markup:
    """Escape text for HTML, and keep a line from breaking at the hyphen within a word."""
    safe = str(escape(text))
    return Markup(re.sub(r"\w+(?:-\w+)+", r'<span class="word">\g<0></span>', safe))
