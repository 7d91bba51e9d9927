"""Reading a chart from a spreadsheet, however a person has laid it out.

                  Dealer
    held  card    2-5   6+       S = Stay
    1     2-7     Hi    S

A play belongs to the labels beside it and above it. Here `held` and `card` are the **keys**, which
run down, and `dealer` runs across. Each way to share the labels among the game's fields is a
`ChartTable`. The tables that the headings favour, and that no direction rules out, are each read by
a `RowReader`, and must agree. The cells left over are notes, for the caller to check.
"""

from itertools import product
from typing import NamedTuple

from analyzer.files.charts.rows import RowReader, WrittenPlay, enter
from analyzer.files.charts.signs import Signs
from analyzer.files.charts.tables import ChartTable, tables_in
from analyzer.files.charts.words import Vocabulary
from analyzer.files.sheets import Sheet
from analyzer.rules.flow import Cell
from analyzer.rules.layout import Layout


class ChartAsRead(NamedTuple):
    """The chart that a file's sheets gave, and what is needed to check their other cells."""

    plays: dict[Cell, str]
    notes: list[Sheet]  # each sheet, less its chart
    how: list[str]  # how each sheet was understood, unless it is ours and there is no legend
    marked: dict[Cell, WrittenPlay]  # the cells which say that a count can change their play
    signs: Signs  # the chart's signs, which no note may contradict


def read_chart(sheets: list[Sheet], layout: Layout) -> ChartAsRead:
    """Read the one chart that all the sheets give together. Every cell must be in it."""
    texts = (text for sheet in sheets for r in sheet.rows for text in sheet.filled(r))
    words = Vocabulary(layout, texts)
    entries: dict[Cell, WrittenPlay] = {}
    notes, how = [], []
    for sheet in sheets:
        if not (tables := tables_in(words, sheet)):
            notes.append(sheet)
            continue
        reader = _agreed(words, _as_directed(words, tables))
        for cell, entry in reader.entries.items():
            enter(entries, cell, entry, layout)
        notes.append(reader.notes())
        if words.legend or not reader.table.saved:
            how.append(reader.describe())
    if not entries:
        raise ValueError(
            f"{sheets[0].name} has no header row for a {layout.name} chart, with plays beneath it: "
            f"it needs a row with {''.join(f'{field}, ' for field in layout.fields[:-1])}"
            f"each {layout.fields[-1]}"
        )
    if missing := [cell for cell in layout.cells if cell not in entries]:
        raise ValueError(
            f"{next(iter(entries.values())).sheet.name}: "
            f"the play for {layout.name_cell(missing[0])} is missing"
            + f", and {len(missing) - 1} more" * (len(missing) > 1)
            + ": add its row or column"
        )
    _check_unread(words, notes)
    plays = {cell: each.play for cell, each in entries.items() if each.play}
    marked = {c: each for c, each in entries.items() if words.unmarked(each.text) != each.text}
    return ChartAsRead(plays, notes, how, marked, Signs(words, entries.values()))


def _as_directed(words: Vocabulary, tables: list[ChartTable]) -> list[ChartTable]:
    """Drop the tables that go against a direction. A field's name over the plays counts as one."""
    directions = dict(words.directions)
    for table in tables:
        for r, c in product(range(table.header - 3, table.header), table.columns):
            if (field := words.field(text := table.sheet.text(r, c))) is not None:
                directions[field, "down" if table.sheet.turned else "across"] = text
    labels = list(map(set, words.layout.labels))
    for (field, way), text in directions.items():
        # Only fields that share labels can be taken for one another.
        rivals = [other for other, its in enumerate(labels) if its & labels[field]]
        first, across = tables[0], way == "across"
        tables = [
            table
            for table in tables
            if table.runs_across(field) == across
            or all(table.runs_across(other) != across for other in rivals)
        ]
        if not tables:
            problem = (
                f"{text!r} says that {words.layout.fields[field]!r} runs {way}, but a heading or "
                "another note says otherwise: change one of them"
            )
            raise first.sheet.fault(first.header, max(first.keys.values(), default=0), problem)
    return tables


def _agreed(words: Vocabulary, tables: list[ChartTable]) -> RowReader:
    """Read each table, and return a reader that found the most cells. All such must agree.

    If no table gives every cell, and the one that fits best had a fault, that fault is raised.
    """
    readers, fault = [], None
    for index, table in enumerate(sorted(tables, key=lambda table: -table.fit)):
        try:
            readers.append(RowReader(words, table))
        except ValueError as error:
            fault = error if index == 0 else fault
    most = max((len(reader.entries) for reader in readers), default=0)
    if fault and most < len(words.layout.cells):
        raise fault
    one, *others = (reader for reader in readers if len(reader.entries) == most)
    for other in others:
        if other.plays() != one.plays():
            raise _doubt(words.layout, one.table, other.table)
    return one


def _doubt(layout: Layout, one: ChartTable, two: ChartTable) -> ValueError:
    """The error for a sheet that gives different charts by two tables, with how to settle it."""
    if one.across is two.across is None and one.keys == two.keys:
        there = two.sheet.address(two.header, two.columns[0])
        problem = f"this and {there} both head plays: head one of them 'play'"
        return one.sheet.fault(one.header, one.columns[0], problem)
    moved = [f for f in range(len(layout.fields)) if one.keys.get(f) != two.keys.get(f)]
    names = " or ".join(repr(layout.fields[field]) for field in moved or one.keys)
    c = next((one.keys[field] for field in moved if field in one.keys), one.columns[0])
    problem = (
        f"it is ambiguous whether the labels that follow are {names}: head each column of labels "
        f"with its field's name, or say what runs across, as in '{layout.fields[-1]} runs across'"
    )
    return one.sheet.fault(one.header, c, problem)


def _check_unread(words: Vocabulary, notes: list[Sheet]) -> None:
    """Refuse a row of plays that was left among the notes, as part of no chart."""
    for sheet in notes:
        for r, row in sheet.rows.items():
            plays = [text for text in row.values() if words.plays_meant(text)]
            # No legend has this many plays in a row.
            if len(plays) > 2 * len(words.layout.plays):
                raise sheet.fault(r, min(row), "these plays are in no chart: label or remove them")
