"""Reading a chart from a spreadsheet, however a person has laid it out.

A play belongs to the labels beside it and above it. Each way to share those labels among the
game's fields is a `Table`. Those with the best evidence are read, and must agree.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import product
from operator import eq

from analyzer.presentation.files.chart_tables import Table, announced, tables_in
from analyzer.presentation.files.chart_words import DATE, NEVER, Vocabulary
from analyzer.presentation.files.charts import FORMAT, check_cells
from analyzer.presentation.files.sheets import bare, readings
from analyzer.presentation.files.text import check_format
from analyzer.rules.compiling import flow_of
from analyzer.rules.flow import Cell
from analyzer.rules.game import Game
from analyzer.rules.layout import Label, Layout
from analyzer.strategies.chart import Chart, chart_with
from analyzer.support.atomic import AnyPath

Plays = dict[Cell, str]


def read_chart(path: AnyPath, game: Game) -> Chart:
    layout = Layout(game, flow_of(game))
    check_cells(layout)
    words = Vocabulary(layout)
    sheets: dict[str, list[Table]] = {}
    for name, rows in readings(path):
        for row in rows[:20]:
            if mark := re.match(r".*?analyzer\s+chart\s+format\s+(\d{1,9})", " ".join(row), re.I):
                check_format(path, int(mark[1]), FORMAT)
        if tables := tables_in(words, f"{path}, {name}", rows):
            sheets.setdefault(name, []).extend(tables)
    if not sheets:
        raise ValueError(
            f"{path} has no header row for a {game.name} chart, with plays beneath it: it needs a "
            f"row with {''.join(f'{field}, ' for field in layout.fields[:-1])}"
            f"each {layout.fields[-1]}"
        )
    # Beside a sheet that is headed as a chart, the others are a person's workings.
    headed = {name: tables for name, tables in sheets.items() if any(t.named for t in tables)}
    (first, plays), *others = [(n, _agreed(words, ts)) for n, ts in (headed or sheets).items()]
    for other, differing in others:
        if differing != plays:
            raise ValueError(f"{path}: {first}and {other}hold different charts: keep one")
    return chart_with(game, layout, plays)


def _agreed(words: Vocabulary, tables: list[Table]) -> Plays:
    """The one chart that the likeliest readings give, or the fault in the best of them."""
    best = max(table.evidence for table in tables)
    found, faults = [], []
    for table in sorted(tables, key=lambda table: -table.fit):
        if table.evidence == best:
            try:
                found.append((table, _Reader(words, table).plays()))
            except ValueError as fault:
                faults.append(fault)
    if not found:
        raise faults[0]
    one, plays = found[0]
    for two, other in found:
        if other != plays:
            raise ValueError(_doubt(words.layout, one, two))
    return plays


def _doubt(layout: Layout, one: Table, two: Table) -> str:
    sheet = one.sheet
    if one.across is two.across is None and one.keys == two.keys:
        here, there = (table.sheet.place(table.header, table.columns[0]) for table in (one, two))
        return f"{sheet.source}cells {here} and {there} both head plays: head one of them 'play'"
    moved = [f for f in range(len(layout.fields)) if one.keys.get(f) != two.keys.get(f)]
    names = " or ".join(repr(layout.fields[field]) for field in moved or one.keys)
    c = next((one.keys[field] for field in moved if field in one.keys), one.columns[0])
    return (
        f"{sheet.source}cell {sheet.place(one.header, c)}: it is ambiguous whether the labels "
        f"that follow are {names}: head each column of labels with its field's name, and say "
        f"above the chart what runs across, as in '{layout.fields[-1]} runs across'"
    )


class _Reader:
    """Goes down a table's rows, keeping the labels that are in force."""

    def __init__(self, words: Vocabulary, table: Table) -> None:
        self.words, self.layout, self.table, self.sheet = words, words.layout, table, table.sheet
        self.fields = range(len(self.layout.fields))
        self.keys, self.across = table.keys, table.across
        self.apart = [f for f in self.fields if f not in self.keys and f != self.across]
        self.header, self.columns = table.header, table.columns
        self.labels: dict[int, list[Label]] = {}
        self.given: dict[Cell, tuple[str | None, str]] = {}

    def plays(self) -> Plays:
        for r in range(len(self.sheet.rows)):
            if any(self.sheet.rows[r]):
                self._read_row(r)
        if missing := [cell for cell in self.layout.cells if cell not in self.given]:
            raise ValueError(
                f"{self.sheet.source}the play for {self.layout.name_cell(missing[0])} is missing"
                + f", and {len(missing) - 1} more" * (len(missing) > 1)
                + ": add its row or column"
            )
        return {cell: play for cell, (play, _) in self.given.items() if play is not None}

    def _read_row(self, r: int) -> None:
        if r == self.table.header:
            self._read_header(r)
        elif r > self.header and self._is_whole(r):
            self._read_plays(r)
        elif self._read_lone_label(r) or self._is_legend(r) or r < self.header:
            pass
        elif self._is_header_again(r):
            self._read_header(r)
        elif self._is_meant_as_plays(r):
            self._read_plays(r)

    def _texts(self, r: int, columns: Iterable[int]) -> list[str]:
        return [self.sheet.text(r, c) for c in columns]

    def _labelled(self, r: int) -> list[bool]:
        return [bool(self.words.labels(f, self.sheet.text(r, c))) for f, c in self.keys.items()]

    def _is_whole(self, r: int) -> bool:
        return all(self._labelled(r)) and all(map(self.words.is_play, self._texts(r, self.columns)))

    def _is_meant_as_plays(self, r: int) -> bool:
        """A row with a label or mostly plays must be read in full. Any other is a note."""
        texts = self._texts(r, self.columns)
        plays = sum(map(self.words.is_play, texts))
        return any(self._labelled(r)) or 2 * plays > (len(texts) if self.keys else 0)

    def _read_lone_label(self, r: int) -> bool:
        """A label on a row of its own holds for the rows beneath."""
        filled = self.sheet.filled(r)
        outer = sorted(self.keys)[:-1] if r > self.header else []
        for field in (*self.apart, *outer) if len(filled) <= 2 else ():
            text = " ".join(filled)
            # A bare number in another field's column is that field's.
            if field in outer and self.layout.is_label(field, text):
                text = self.sheet.text(r, self.keys[field])
            if labels := self.words.labels(field, text):
                self.labels[field] = labels
                return True
        return False

    def _is_legend(self, r: int) -> bool:
        """Such as `H, Higher`. One that gives a letter another meaning than ours is refused."""
        filled = self.sheet.filled(r)
        if len(filled) != 2 or sum(map(bool, self.sheet.rows[r])) != 2:
            return False
        ours, theirs = map(self.words.plays_meant, filled)
        if ours and theirs and not ours & theirs and not any(self._labelled(r)) and self.keys:
            with self._at(r, self.sheet.rows[r].index(filled[0])):
                raise ValueError(
                    f"the legend has {filled[0]!r} for {filled[1]!r}, but it would be read as "
                    f"{' or '.join(sorted(ours))}: write the plays in full"
                )
        return bool(ours & theirs)

    def _is_header_again(self, r: int) -> bool:
        if self.across is None:
            return self.sheet.rows[r] == self.sheet.rows[self.header]
        texts = set(self._texts(r, self.columns)) - {""}
        if any(self._labelled(r)) or len(texts) < min(2, len(self.columns)):
            return False
        labels = {t for t in texts if self.words.labels(self.across, t) or DATE.fullmatch(t)}
        corners = (self._texts(row, self.keys.values()) for row in (r, self.header))
        alike = bool(self.keys) and eq(*corners)
        return (bool(labels) or alike) and not any(map(self.words.is_play, texts - labels))

    def _check_caption(self, across: int) -> None:
        """Where labels can't settle it, a caption and a heading must not disagree."""
        if self.table.named and self.table.evidence.usual:
            return  # under our own headings, whatever stands above is a note
        said = announced(self.words, self.sheet, self.header, self.columns)
        for field, c in self.keys.items():
            alike = set(self.layout.labels[field]) == set(self.layout.labels[across])
            if alike and said == {field}:
                with self._at(self.header, c):
                    raise ValueError(
                        f"{self.layout.fields[field]!r} is named both here and, as running across, "
                        f"above: change one to {self.layout.fields[across]!r}"
                    )

    def _read_header(self, r: int) -> None:
        for field, c in self.keys.items():
            text = self.sheet.text(r, c)
            named = self.words.field(text)
            if named not in (None, field, self.words.field(self.sheet.text(self.header, c))):
                with self._at(r, c):
                    raise ValueError(f"{text!r} changes the headings: lay out every block alike")
            for apart in self.apart:  # a block's label may stand in its corner
                if labels := self.words.labels(apart, text):
                    self.labels[apart] = labels
        self.header = r
        if self.across is not None:
            self._check_caption(self.across)
            first = self.columns[0]
            self.columns = [
                c
                for c, text in enumerate(self.sheet.rows[r])
                if c not in self.keys.values() and text and self._heads_plays(self.across, r, c)
            ]
            if not self.columns:
                self._labels_at(self.across, r, first)  # which says what is wrong with it

    def _heads_plays(self, across: int, r: int, c: int) -> bool:
        """A column with neither a label over it nor plays in it is one of notes."""
        if self.words.labels(across, self.sheet.text(r, c)):
            return True
        beneath = [row for row in range(r + 1, len(self.sheet.rows))[:20] if self._is_whole(row)]
        plays = sum(self.words.is_play(self.sheet.text(row, c)) for row in beneath)
        if 2 * plays > len(beneath) and min(self.columns) - 1 <= c <= max(self.columns) + 1:
            self._labels_at(across, r, c)  # which says what is wrong with the heading
        return False

    def _read_plays(self, r: int) -> None:
        for field, c in self.keys.items():
            # An outer label is often written once, over a block of rows.
            if self.sheet.text(r, c) or field not in self.labels or field == max(self.keys):
                self.labels[field] = self._labels_at(field, r, c)
        for field in self.apart:
            if field not in self.labels:
                with self._at(r, self.columns[0]):
                    raise ValueError(f"this play has no {self.layout.fields[field]!r}: add it")
        if self.across is not None:
            self._check_for_slip(r)
        for c in self.columns:
            if self.across is not None:
                heading = self.sheet.text(self.header, c)
                self.labels[self.across] = self.words.labels(self.across, heading)
            cells = list(product(*(self.labels[field] for field in self.fields)))
            reached = [cell for cell in cells if cell in self.layout.cells]
            if not reached and bare(self.sheet.text(r, c)) not in ("", NEVER):
                with self._at(r, c):
                    self.layout.read_cell(cells[0])  # which says that it is never reached
            for cell in reached:
                self._give(cell, r, c)

    def _check_for_slip(self, r: int) -> None:
        """A play just outside the columns of plays has most likely been pushed there."""
        edges = {c + step for c in self.columns for step in (-1, 1)} - {-1}
        for c in sorted(edges - {*self.columns, *self.keys.values()}):
            text, heading = self.sheet.text(r, c), self.sheet.text(self.header, c)
            if self.words.plays_meant(text):
                raise ValueError(
                    f"{self.sheet.source}cell {self.sheet.place(r, c)} has {text!r} under "
                    f"{repr(heading) if heading else 'no heading'}: "
                    "remove it, and check that its row has not slipped sideways"
                )

    def _give(self, cell: Cell, r: int, c: int) -> None:
        text, where = self.sheet.text(r, c), self.sheet.place(r, c)
        if not text:
            raise ValueError(
                f"{self.sheet.source}cell {where} is empty: give the play for "
                f"{self.layout.name_cell(cell)}, {' or '.join(self.layout.cells[cell])}; "
                f"or {NEVER} for none"
            )
        with self._at(r, c):
            play = self.words.read_play(cell, text)
        earlier, there = self.given.setdefault(cell, (play, where))
        if earlier != play:
            raise ValueError(
                f"{self.sheet.source}cells {there} and {where} give {earlier or NEVER} and "
                f"{play or NEVER} for {self.layout.name_cell(cell)}, as their labels overlap: "
                "keep one"
            )

    def _labels_at(self, field: int, r: int, c: int) -> list[Label]:
        text = self.sheet.text(r, c)
        with self._at(r, c):
            return self.words.labels(field, text) or self.words.read_labels(field, text)

    @contextmanager
    def _at(self, r: int, c: int) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            raise ValueError(f"{self.sheet.source}cell {self.sheet.place(r, c)}: {error}") from None
