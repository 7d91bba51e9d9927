"""A log of hands, as the audit takes it: read, but not yet held to the rules."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

import pandas as pd

from analyzer.cards.card import Face
from analyzer.cards.shoe import Shoe
from analyzer.rules.rulebook import Rulebook

MOST_ROWS = 1_000_000
# A log that we write names its full shoe in one column, and a saved one its format in another.
DEALT_FROM, LOG_FORMAT = "dealt_from", "log_format"
FORMAT = 2  # A log of format 1 has neither column.


class Row(NamedTuple):
    """One row of a log, which is one box played in one round."""

    player: tuple[Face | str, ...]  # the box's cards, and any plays written among them
    dealer: tuple[Face, ...]
    # The plays are kept word by word, as typed. There are none if the log leaves them out.
    plays: tuple[str, ...]
    stakes: tuple[Fraction, ...]  # the money on each of the game's wagers
    net: Fraction | None
    shoe: int  # the number of shuffles since the log began
    round: int  # the round's number in the whole log, from 0
    patron: str = ""  # who played it, as the log names them
    box: str = ""  # the log's own name for the box, such as "4"


class Log(NamedTuple):
    """A log's rows as the audit reads them, and as their author wrote them."""

    table: pd.DataFrame  # a row for each of `rows`, with the columns that the log came with
    rows: Sequence[Row]
    name: str  # what findings call the log, such as "log.csv"
    label: Callable[[int], str]  # a row's number in its file, or its label in a DataFrame
    # These sentences say how the log was read: its file, its columns and its order.
    notes: Sequence[str] = ()
    # This is true only if the log itself shows that no round of any shoe was left out.
    has_every_round: bool = False
    shoe: Shoe | None = None  # the full shoe that the reader settled on

    @property
    def rounds(self) -> int:
        """The number of rounds in the log."""
        return self.rows[-1].round + 1

    def where(self, row: int) -> str:
        """A row's place as its author would find it, such as "log.csv, row 12"."""
        return f"{self.name}, row {self.label(row)}"


def bet_columns(rules: Rulebook) -> list[str]:
    """The heading of each wager's stakes in a log: `bet` first, and then such as `bet_tie`."""
    return ["bet" if wager == rules.main else f"bet_{wager}" for wager in rules.wagers]


def edge_column(bet: str) -> str:
    """The heading of a bet's edge in a table of rounds: `edge_tie` goes with `bet_tie`."""
    return "edge" + bet.removeprefix("bet")
