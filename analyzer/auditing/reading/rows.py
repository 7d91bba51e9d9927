"""Reading a log's rows. A log is read whole, or refused."""

import os
import re
from collections.abc import Callable, Container, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

from analyzer.auditing.log import Log, Row
from analyzer.auditing.reading.cells import (
    amount_in,
    cards_in,
    hand_in,
    is_blank,
    is_nothing,
    label_in,
    money_in,
    plays_in,
)
from analyzer.auditing.reading.columns import bet_columns, find_columns
from analyzer.auditing.reading.table import Cells, cards_among, cells_of_file, cells_of_frame
from analyzer.cards.card import Face
from analyzer.rules.rulebook import Rulebook
from analyzer.support.atomic import AnyPath
from analyzer.support.checks import brief

T = TypeVar("T")


def read_log(log: pd.DataFrame | AnyPath, rules: Rulebook) -> Log:
    """Read a log from a DataFrame, or from a CSV or XLSX file.

    Anything ambiguous is refused, with its row and the cause.
    """
    if not isinstance(log, pd.DataFrame | str | os.PathLike):
        raise TypeError(f"log must be a DataFrame, or a CSV or XLSX file's path, not {brief(log)}")
    cells = cells_of_frame(log) if isinstance(log, pd.DataFrame) else cells_of_file(log)
    reader = _ColumnReader(cells, rules)
    players, dealers = reader.hands()
    plays: list[tuple[str, ...]] = reader.column("plays", plays_in, ())
    money = reader.money()
    # Rows with the same stakes share one tuple. It is found by identity, as Fractions hash slowly.
    shared: dict[tuple[int, ...], tuple[Fraction, ...]] = {}
    stakes = (
        shared.setdefault(tuple(map(id, each)), each)
        for each in zip(*(money[name] for name in bet_columns(rules)), strict=True)
    )
    rows = list(map(Row, players, dealers, plays, stakes, money["net"], *reader.shoes_and_rounds()))
    table = reader.frame_table(log) if isinstance(log, pd.DataFrame) else reader.file_table(money)
    # The log keeps only these two, so that the cells themselves can be freed.
    place, numbers = cells.place, cells.numbers
    # Findings are handed over, so they name the file and not its folder.
    folder = "" if isinstance(log, pd.DataFrame) else str(log).removesuffix(Path(log).name)
    return Log(table, rows, lambda row: place(numbers[row]).removeprefix(folder))


class _ColumnReader:
    """Reads a log one column at a time, and each distinct cell of a column once."""

    def __init__(self, cells: Cells, rules: Rulebook) -> None:
        self.cells, self.rules, self.length = cells, rules, len(cells.numbers)
        self.found = find_columns(cells, rules)

    def fault(self, row: int, name: str, problem: object) -> ValueError:
        """The error that refuses a cell, naming its row and its column."""
        return ValueError(f"{self.cells.place(self.cells.numbers[row])}, {name}: {problem}")

    def column(self, name: str, read: Callable[[Any], T], left_out: T) -> list[T]:
        """Each cell of a column as `read` gives it, or `left_out` if the log lacks the column."""
        if name not in self.found:
            return [left_out] * self.length
        # The cache tells types apart, since Rank.JACK == 11.
        remembered = lru_cache(maxsize=None, typed=True)(read)
        values: list[T] = []
        try:
            for cell in self.cells.columns[self.found[name]]:
                is_list = cell.__hash__ is None or isinstance(cell, tuple)
                values.append(read(cell) if is_list else remembered(cell))
        except (ValueError, TypeError) as error:
            raise self.fault(len(values), name, error) from None
        return values

    def hands(self) -> tuple[list[tuple[Face | str, ...]], list[tuple[Face, ...]]]:
        """The player's cards in each row, with any plays among them, and the dealer's cards."""
        nodes = self.rules.flow.nodes
        is_dealt = any(node.draws and not node.dealer for node in nodes)
        starts = {
            play[:2].casefold() for node in nodes for play in node.plays if play[:2].isalpha()
        }
        players = partial(_some_cards, short_plays={*filter(cards_among, starts)})
        return (
            self.column("player", players if is_dealt else hand_in, ()),
            self.column("dealer", cards_in if is_dealt else _dealers_cards, ()),
        )

    def money(self) -> dict[str, list[Any]]:
        """Each row's stake on each wager, and its net, by the column's name.

        All the amounts are surveyed first, since one cell may show which decimal mark the rest use.
        """
        main, *sides = bet_columns(self.rules)
        marks, currencies = set(), []

        def survey(cell: object) -> None:
            if not is_nothing(cell) and (amount := amount_in(cell)):
                marks.add(amount.decimal_mark)
                if amount.currency and amount.currency not in currencies:
                    currencies.append(amount.currency)
                if len(currencies) > 1:
                    raise ValueError(f"the log has {' and '.join(currencies)}: use one currency")

        for name in (main, *sides, "net"):
            self.column(name, survey, None)
        marks.discard("")
        read = partial(money_in, decimal_marks=marks)

        def bet(cell: object) -> Fraction:
            if (stake := read(cell)) is None:
                raise ValueError("it is blank: give the stake, or 0 if there was none")
            if stake < 0:
                raise ValueError(f"a stake can't be negative, as {cell} is: a loss goes under net")
            return stake

        def side_bet(cell: object) -> Fraction:
            return Fraction(0) if is_nothing(cell) else bet(cell)

        return {
            main: self.column(main, bet, Fraction(1)),
            **{name: self.column(name, side_bet, Fraction(0)) for name in sides},
            "net": self.column("net", read, None),
        }

    def shoes_and_rounds(self) -> tuple[list[int], list[int]]:
        """The shoe of each row and the round of each row, both numbered from 0."""
        shuffles, deals = self._changes("shoe"), self._changes("round")
        if deals is None:
            deals = [True] * (self.length - 1)
        if shuffles is None:
            shuffles = deals
        for row in self.cells.after_headers:
            if 0 < row < self.length and not shuffles[row - 1]:
                raise self.fault(
                    row,
                    "shoe" if "shoe" in self.found else "round",
                    "the header is repeated between two rows with one label, which may be two "
                    "logs: delete that header, and change the label if the cards were shuffled",
                )
        rounds = accumulate(map(max, shuffles, deals), initial=0)
        return list(accumulate(shuffles, initial=0)), list(rounds)

    def _changes(self, name: str) -> list[bool] | None:
        """Whether each row after the first has a new label, or None if the column has no labels."""
        labels = self.column(name, label_in, "")
        if not any(labels):
            return None
        if not all(labels):
            problem = f"it is blank, though other rows have a label: give each row its {name}"
            raise self.fault(labels.index(""), name, problem)
        return [one != other for one, other in pairwise(labels)]

    def _headings(self) -> list[Any]:
        """The log's headings, with the audit's own name for each column that it reads."""
        clean = {c: name for name, c in self.found.items()}
        return [clean.get(c, heading) for c, heading in enumerate(self.cells.header)]

    def frame_table(self, log: pd.DataFrame) -> pd.DataFrame:
        """The rows of a DataFrame that hold hands, under the audit's headings."""
        table = log.iloc[[number - 1 for number in self.cells.numbers]]
        return table.set_axis(self._headings()[: log.shape[1]], axis="columns")

    def file_table(self, money: dict[str, list[Any]]) -> pd.DataFrame:
        """A file's rows as a DataFrame, with amounts as floats and each column's name unique."""
        table: dict[str, Sequence[Any]] = {}
        for c, (heading, column) in enumerate(
            zip(self._headings(), self.cells.columns, strict=True)
        ):
            name = "" if heading is None else str(heading)
            if name in money:
                table[name] = [float("nan" if each is None else each) for each in money[name]]
            elif name in ("player", "dealer", "plays"):
                table[name] = ["" if cell is None else str(cell) for cell in column]
            elif name or not all(map(is_blank, column)):
                name = name if name and name not in table else f"{name or 'column'} {c + 1}"
                table[name] = _whole_numbers(column)
        return pd.DataFrame(table)


def _some_cards(cell: object, short_plays: Container[str] = ()) -> tuple[Face | str, ...]:
    """The cards and plays in a cell, which is refused unless it has at least one card."""
    hand = hand_in(cell, short_plays)
    if all(isinstance(word, str) for word in hand):
        holds = f"{brief(cell)} holds no card" if hand else "there are no cards"
        raise ValueError(
            f"{holds}: write them as in J 9 10, or delete the row if it is a total or a note"
        )
    return hand


def _dealers_cards(cell: object) -> tuple[Face, ...]:
    """The dealer's cards in a game that deals the player none, so that her cell can't be empty."""
    _some_cards(cell)
    return cards_in(cell)


def _whole_numbers(column: Sequence[Any]) -> Sequence[Any]:
    """A column as integers if all its cells are plain whole numbers, which 007 is not."""
    plain = re.compile(r"0|-?[1-9][0-9]{0,14}")
    are_whole = all(isinstance(cell, str) and plain.fullmatch(cell) for cell in column)
    return list(map(int, column)) if are_whole else column
