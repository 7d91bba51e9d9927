"""Tables and text, set as Markdown or HTML. No text is ever taken for markup."""

import re
from collections.abc import Sequence

import pandas as pd

from analyzer.frames.columns import printed
from analyzer.frames.tabular import LEFT, RIGHT, HtmlCell, html_table


def markdown(table: pd.DataFrame, bold: str | None = None) -> str:
    """A table as Markdown, in which the cells that start with the word `bold` stand out."""
    return pipe_table(*printed(table), bold)


def pipe_table(texts: list[list[str]], left: list[bool], bold: str | None = None) -> str:
    """A header and rows, as `printed` gives them, set as a Markdown table."""

    def cell(text: str) -> str:
        return f"**{_escaped(text)}**" if bold and text.startswith(bold) else _escaped(text)

    columns = []
    for column, is_left in zip(zip(*texts, strict=True), left, strict=True):
        header, *cells = map(cell, column)
        width = max([len(header) + 2, *map(len, cells)])
        rule = ":" + "-" * (width + 1) if is_left else "-" * (width + 1) + ":"
        header, *cells = (f" {text:{'<' if is_left else '>'}{width}} " for text in (header, *cells))
        columns.append([header, rule, *cells])
    return "\n".join(f"|{'|'.join(row)}|" for row in zip(*columns, strict=True))


def markdown_text(text: str) -> str:
    """Text as a Markdown paragraph, escaped so that none of it reads as markup, even a list's."""
    return re.sub(r"^(\d*)([-+#=]|[.)](?= ))", r"\1\\\2", _escaped(text))


def _escaped(text: str) -> str:
    return re.sub(r"[][\\|*_`<>&~$]", r"\\\g<0>", " ".join(text.split()))


def html(texts: Sequence[Sequence[str]], left: Sequence[bool]) -> str:
    """A header and rows, as `printed` gives them, set as an HTML table."""
    sides = [LEFT if is_left else RIGHT for is_left in left]
    header = [HtmlCell(text, side, True) for text, side in zip(texts[0], sides, strict=True)]
    return html_table(header, (list(map(HtmlCell, row, sides)) for row in texts[1:]))
