"""Reading a log's rows. A log is read whole, or refused."""

import os
import re
from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd

from analyzer.auditing.log import FORMAT, LOG_FORMAT, Log, Row
from analyzer.auditing.reading.cells import is_blank
from analyzer.auditing.reading.columns import SPREAD
from analyzer.auditing.reading.full_shoe import full_shoe
from analyzer.auditing.reading.headings import meanings_in
from analyzer.auditing.reading.notes import column_notes
from analyzer.auditing.reading.order import Order
from analyzer.auditing.reading.reader import ColumnReader
from analyzer.auditing.reading.rounds import check_together, gather, has_every_round
from analyzer.auditing.reading.table import cells_of_file, cells_of_frame
from analyzer.cards.shoe import Shoe
from analyzer.files.text import check_format
from analyzer.rules.rulebook import Rulebook
from analyzer.support.atomic import AnyPath
from analyzer.support.checks import brief
from analyzer.support.wording import counted


def read_log(
    log: pd.DataFrame | AnyPath,
    rules: Rulebook,
    columns: Mapping[Any, str | None] | None = None,
    shoe: Shoe | None = None,
) -> Log:
    """Read a log from a DataFrame, or from a CSV or XLSX file.

    `columns` and `shoe` are the user's. Anything ambiguous is refused, with its row and the cause.
    """
    if not isinstance(log, pd.DataFrame | str | os.PathLike):
        raise TypeError(f"log must be a DataFrame, or a CSV or XLSX file's path, not {brief(log)}")
    meanings = meanings_in(columns)
    cells = (
        cells_of_frame(log, meanings)
        if isinstance(log, pd.DataFrame)
        else cells_of_file(log, meanings)
    )
    reader = ColumnReader(cells, rules)
    for version in {*reader.labels(LOG_FORMAT)} - {""}:
        check_format(cells.name, int(version) if version.isdecimal() else version, FORMAT)
    shoe, shoe_note = full_shoe(reader, shoe)
    players, dealers = reader.hands()
    plays, money = reader.plays(), reader.money()
    stakes, patrons, boxes = reader.stakes(money), reader.labels("patron"), reader.labels("box")
    written = gather(reader, dealers)
    if not shoe.is_infinite:
        check_together(reader, written, players, dealers)
    order = Order(reader, written, shoe.is_infinite)
    rounds = [(s, each.rows) for s, in_shoe in enumerate(order.shoes) for each in in_shoe]
    places = [*chain.from_iterable(rows for _, rows in rounds)]
    rows = [
        Row(
            players[n], dealers[n], plays[n], stakes[n], money["net"][n], s, r, patrons[n], boxes[n]
        )
        for r, (s, in_round) in enumerate(rounds)
        for n in in_round
    ]
    table = (
        _frame_table(reader, log) if isinstance(log, pd.DataFrame) else _file_table(reader, money)
    )
    table = table.iloc[places].copy()
    for name in SPREAD:
        if len(reader.found.get(name, ())) > 1:
            table[name] = [" ".join(map(str, getattr(row, name))) for row in rows]
    # The log keeps only these two, so that the cells themselves can be freed.
    label, numbers = cells.label, [cells.numbers[n] for n in places]
    # Findings are handed over, so they name the file and not its folder.
    folder = "" if isinstance(log, pd.DataFrame) else str(log).removesuffix(Path(log).name)
    short_name = cells.name.removeprefix(folder)
    source = "a DataFrame" if isinstance(log, pd.DataFrame) else short_name
    extent = (
        f"The log is {source}, with {counted(len(rows), 'row')} in {counted(len(rounds), 'round')}"
    )
    if len(order.shoes) < len(rounds):
        extent += f" and {counted(len(order.shoes), 'shoe')}"
    return Log(
        table,
        rows,
        short_name,
        lambda row: label(numbers[row]),
        [f"{extent}.", *column_notes(reader), order.note, shoe_note],
        has_every_round(order.shoes),
        shoe,
    )


def _headings(reader: ColumnReader) -> list[Any]:
    """The log's headings, with the audit's own name for each column that it reads whole.

    A column that has such a name, and yet is not read as that, is marked with its place.
    """
    clean = {places[0]: name for name, places in reader.found.items() if len(places) == 1}
    return [
        clean.get(c, f"{heading} {c + 1}" if heading in reader.found else heading)
        for c, heading in enumerate(reader.cells.header)
    ]


def _frame_table(reader: ColumnReader, log: pd.DataFrame) -> pd.DataFrame:
    """The rows of a DataFrame that hold hands, under the audit's headings."""
    table = log.iloc[[number - 1 for number in reader.cells.numbers]]
    return table.set_axis(_headings(reader)[: log.shape[1]], axis="columns")


def _file_table(reader: ColumnReader, money: dict[str, list[Any]]) -> pd.DataFrame:
    """A file's rows as a DataFrame, with amounts as floats and each column's name unique."""
    table: dict[str, Sequence[Any]] = {}
    for c, (heading, column) in enumerate(
        zip(_headings(reader), reader.cells.columns, strict=True)
    ):
        name = "" if heading is None else str(heading)
        if name in money and name in reader.found:
            table[name] = [float("nan" if each is None else each) for each in money[name]]
        elif name in SPREAD:
            table[name] = ["" if cell is None else str(cell) for cell in column]
        elif name or not all(map(is_blank, column)):
            name = name if name and name not in table else f"{name or 'column'} {c + 1}"
            table[name] = _whole_numbers(column)
    return pd.DataFrame(table)


def _whole_numbers(column: Sequence[Any]) -> Sequence[Any]:
    """A column as integers if all its cells are plain whole numbers, which 007 is not."""
    plain = re.compile(r"0|-?[1-9][0-9]{0,14}")
    are_whole = all(isinstance(cell, str) and plain.fullmatch(cell) for cell in column)
    return list(map(int, column)) if are_whole else column
