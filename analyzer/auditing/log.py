"""A log of hands, as the audit takes it: read, but not yet held to the rules."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

import pandas as pd

from analyzer.cards.card import Face

MOST_ROWS = 1_000_000


class Row(NamedTuple):
    """One box played."""

    player: tuple[Face | str, ...]  # its cards, and the words of any plays written among them
    dealer: tuple[Face, ...]
    plays: tuple[str, ...]  # word by word, as typed. Empty if they are left out.
    stakes: tuple[Fraction, ...]  # for each of the game's wagers
    net: Fraction | None
    shoe: int  # from 0, and one more after each shuffle
    round: int  # from 0, through the whole log


class Log(NamedTuple):
    table: pd.DataFrame  # a row for each of `rows`, with the columns that the log came with
    rows: Sequence[Row]
    where: Callable[[int], str]  # a row's place as its author would find it: "log.csv, row 12"


def bet_column(wager: str, is_main: bool) -> str:
    return "bet" if is_main else f"bet_{wager}"


def edge_column(bet: str) -> str:
    """Beside a bet's column, in a table of rounds."""
    return "edge" + bet.removeprefix("bet")
