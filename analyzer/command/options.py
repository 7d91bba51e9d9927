"""The options that several commands share, the reading of typed lists, and the spinner."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import Annotated, Any

from typer import Option


class Style(StrEnum):
    """The formats that `--format` can ask for."""

    TEXT = "text"
    MARKDOWN = "markdown"
    JSON = "json"
    CSV = "csv"


class ResultTable(StrEnum):
    """The tables of a result that `--table` can ask for."""

    RETURNS = "returns"
    STRATEGY = "strategy"
    PLAY_VALUES = "play-values"
    OPENING_VALUES = "opening-values"


# This metavar marks an option whose value is a list, so that no loose word may follow it.
LIST = "LIST"
Floats = Annotated[bool, Option("--float", help="Use floating point: faster, and for any size.")]
Table = Annotated[ResultTable, Option(help="The table to print.")]
STRATEGIES = "best, simple, published, pocket, pocket:LINES, or a saved strategy's file"
Player = Annotated[str, Option(help=f"{STRATEGIES}.")]
Seed = Annotated[int | None, Option(help="Fixes the cards. By default one is drawn, and printed.")]
Title = Annotated[str | None, Option(help="A title in place of the game's name.")]
Penetration = Annotated[float, Option(help="The share of the shoe in front of the cut card.")]
Workers = Annotated[int | None, Option(help="Processes. By default, one for each core.")]


def exact_unless(floats: bool) -> bool | None:
    """The `exact` of a call that by default uses floats only where the game needs them."""
    return False if floats else None


def under(panel: str, words: str, *names: str, metavar: str | None = None) -> Any:
    """An option that --help lists under a heading."""
    return Option(*names, help=words, metavar=metavar, rich_help_panel=panel)


def list_items(text: str) -> list[str]:
    """The items of a typed list, such as 1,2,5 or [1 2 5]."""
    items = re.findall(r"[^\s,;\[\]()]+", text)
    for item in items[1:]:
        check_item(item, text)
    return items


def check_item(item: str, text: str) -> None:
    """Refuse an item such as 000, which is the end of a number that a comma has cut in two."""
    if re.match(r"0\d", item):
        raise ValueError(
            f"{item} in {text} looks like part of a number, but commas separate a list's items: "
            "write 1000 for 1,000, and 6.05 for 6,05"
        )


def list_numbers(text: str) -> list[Any]:
    """The numbers of a typed list, such as 1,0.5,-1.

    Any other word stays text, for the library to refuse.
    """
    from analyzer.strategies.count_words import read_number

    return [item if (number := read_number(item)) is None else number for item in list_items(text)]


@contextmanager
def working(task: str) -> Iterator[None]:
    """Show a spinner and a clock on standard error during a task, if that is a terminal."""
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

    console = Console(stderr=True)
    columns = SpinnerColumn(), "{task.description}", TimeElapsedColumn()
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        bar.add_task(task)
        yield
