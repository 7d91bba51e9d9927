"""`to_markdown` and `to_html`, which set any table or strategy for a page of the user's own."""

from typing import TYPE_CHECKING

import pandas as pd
from markupsafe import escape

from analyzer.frames.columns import printed
from analyzer.frames.markup import html, markdown, markdown_text, pipe_table

if TYPE_CHECKING:
    from analyzer.publishing.passages import Passage
    from analyzer.strategies.players import Strategy
    from analyzer.studies.counting.system import CountSystem


def to_markdown(table: "pd.DataFrame | Strategy | CountSystem") -> str:
    """Set any of this library's tables or strategies as text for a Markdown page.

    Figures are rounded as the table says, Fractions stay exact, and what is missing is blank.
    An index is shown unless it only numbers the rows. Text is never taken for markup.
    A strategy comes with its notes or sentences, and its like rows are merged.

    >>> from analyzer import CardSharks, compare
    >>> grid = compare(CardSharks(), shoes=[4, 8], workers=1)
    >>> print(to_markdown(grid[["shoe", "house_edge"]]))
    |    Shoe |   House edge |
    |--------:|-------------:|
    | 4 decks |     1.1483 % |
    | 8 decks |     2.0893 % |
    >>> from analyzer import simple_chart
    >>> from analyzer.games import RedDog
    >>> print(to_markdown(simple_chart(RedDog())))
    | The spread   | Play   |
    |:-------------|:-------|
    | 1–6          | Stand  |
    | 7–11         | Raise  |
    """
    if isinstance(table, pd.DataFrame):
        return markdown(table)
    return "\n\n".join(map(_markdown_passage, _passages(table)))


def to_html(table: "pd.DataFrame | Strategy | CountSystem") -> str:
    """Set a table as `to_markdown` does, but as an HTML `<table>` styled only by its alignment.

    A strategy is a `<div>`, which holds its table and its sentences.

    >>> from analyzer import CardSharks, solve
    >>> print(to_html(solve(CardSharks()).return_table()[["pays"]].head(1)))
    <table>
    <thead>
    <tr><th style="text-align:right">Pays</th></tr>
    </thead>
    <tbody>
    <tr><td style="text-align:right">3</td></tr>
    </tbody>
    </table>
    """
    if isinstance(table, pd.DataFrame):
        return html(*printed(table))
    return "\n".join(["<div>", *map(_html_passage, _passages(table)), "</div>"])


def _passages(strategy: object) -> "list[Passage]":
    # The import waits until here, since a DataFrame needs none of what it loads.
    from analyzer.publishing.passages import passages

    return passages(strategy)


def _markdown_passage(passage: "Passage") -> str:
    if isinstance(passage, str):
        return markdown_text(passage)
    if isinstance(passage, list):
        return "\n".join(f"{n}. {markdown_text(line)}" for n, line in enumerate(passage, 1))
    return pipe_table(*passage)


def _html_passage(passage: "Passage") -> str:
    if isinstance(passage, str):
        return f"<p>{escape(passage)}</p>"
    if isinstance(passage, list):
        return "\n".join(["<ol>", *(f"<li>{escape(line)}</li>" for line in passage), "</ol>"])
    return html(*passage)
