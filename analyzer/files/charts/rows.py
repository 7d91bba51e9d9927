"""Reading one table's rows: each play, with the labels beside it and above it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import product
from typing import NamedTuple

from analyzer.files.charts.tables import ChartTable
from analyzer.files.charts.words import DATE, NEVER, Vocabulary
from analyzer.files.sheets import Sheet, bare
from analyzer.rules.flow import Cell
from analyzer.rules.layout import Layout
from analyzer.rules.words import Label


class WrittenPlay(NamedTuple):
    """A cell's play, with the text that it was read from and where in the file that stands."""

    play: str | None
    text: str
    sheet: Sheet
    address: str


def enter(entries: dict[Cell, WrittenPlay], cell: Cell, entry: WrittenPlay, layout: Layout) -> None:
    """Record a cell's play in `entries`, and refuse it if the file has already given another."""
    earlier = entries.setdefault(cell, entry)
    if earlier.play != entry.play:
        elsewhere = "" if entry.sheet is earlier.sheet else f"{entry.sheet.name}, "
        raise ValueError(
            f"{earlier.sheet.name}, cells {earlier.address} and {elsewhere}{entry.address} give "
            f"{earlier.play or NEVER} and {entry.play or NEVER} for {layout.name_cell(cell)}, "
            "as their labels overlap: keep one"
        )


class RowReader:
    """Reads one `ChartTable` from top to bottom, keeping the labels that are in force.

    The work is done when the reader is made. Then `entries` has each cell's play, and `unread` has
    the text that is no part of the chart. The fields in `apart` have their labels on rows of their
    own.
    """

    def __init__(self, words: Vocabulary, table: ChartTable) -> None:
        self.words, self.layout, self.table, self.sheet = words, words.layout, table, table.sheet
        self.fields = range(len(self.layout.fields))
        self.keys, self.across = table.keys, table.across
        self.apart = [f for f in self.fields if f not in self.keys and f != self.across]
        self.header, self.columns = table.header, table.columns
        self.labels: dict[int, list[Label]] = {}
        self.entries: dict[Cell, WrittenPlay] = {}
        self.unread = {r: dict(row) for r, row in self.sheet.rows.items()}
        for r in self.sheet.rows:
            self._read_row(r)

    def plays(self) -> dict[Cell, str | None]:
        return {cell: entry.play for cell, entry in self.entries.items()}

    def notes(self) -> Sheet:
        """The sheet's cells that were not read as part of the chart, the right way up."""
        rows = {r: row for r, row in self.unread.items() if row}
        notes = Sheet(self.sheet.name, rows, self.sheet.turned)
        return notes.on_its_side() if notes.turned else notes

    def describe(self) -> str:
        """A line that tells the user which way each field ran, and how each sign was read."""
        ways = [
            f"{name} runs {'across' if self.table.runs_across(field) else 'down'}"
            for field, name in enumerate(self.layout.fields)
        ]
        short = (entry for entry in self.entries.values() if entry.play not in (None, entry.text))
        signs = {f"{entry.text} is {entry.play}" for entry in short}
        return f"{self.sheet.name}: " + "; ".join([*ways, *sorted(signs)])

    def _read_row(self, r: int) -> None:
        """Read a row as a header, as plays or as a lone label; or else leave it as a note."""
        if r == self.table.header:
            self._read_header(r)
        elif r > self.header and self._is_whole(r):
            self._read_plays(r)
        elif self._read_lone_label(r) or r < self.header or self._is_legend(r):
            pass
        elif self._is_header_again(r):
            self._read_header(r)
        elif self._is_meant_as_plays(r):
            self._read_plays(r)

    def _texts(self, r: int, columns: Iterable[int]) -> list[str]:
        return [self.sheet.text(r, c) for c in columns]

    def _labelled(self, r: int) -> list[bool]:
        """For each key, whether a row has one of its labels in that key's column."""
        return [bool(self.words.labels(f, self.sheet.text(r, c))) for f, c in self.keys.items()]

    def _is_whole(self, r: int) -> bool:
        """Whether a row has a label for every key, and a play in every column of plays."""
        return all(self._labelled(r)) and all(map(self.words.is_play, self._texts(r, self.columns)))

    def _is_meant_as_plays(self, r: int) -> bool:
        """Whether a row has a label or is mostly plays, and so must be read in full or refused."""
        texts = self._texts(r, self.columns)
        plays = sum(map(self.words.is_play, texts))
        return any(self._labelled(r)) or 2 * plays > (len(texts) if self.keys else 0)

    def _read_lone_label(self, r: int) -> bool:
        """Whether a row is a lone label. If so, the label is put in force for the rows beneath."""
        filled = self.sheet.filled(r)
        outer = sorted(self.keys)[:-1] if r > self.header else []
        for field in (*self.apart, *outer) if len(filled) <= 2 else ():
            text = " ".join(filled)
            # A bare number in another field's column is that field's.
            if field in outer and bare(text).isdigit():
                text = self.sheet.text(r, self.keys[field])
            if labels := self.words.labels(field, text):
                self.labels[field] = labels
                return True
        return False

    def _is_legend(self, r: int) -> bool:
        """Whether a row pairs a sign with a play, as `H, Higher` does.

        But `K, Low` is the play for a king, if K stands where a label does.
        """
        plays = [self.words.plays_meant(text) for text in self.sheet.rows[r].values()]
        if len(plays) != 2 or not all(plays):
            return False
        if not any(self._labelled(r)):
            return True
        # In our own grids, a row may have just one play, which its label resembles.
        return plays[0] == plays[1] and self.across is not None and not self.table.saved

    def _is_header_again(self, r: int) -> bool:
        """Whether a row heads another block of the chart, perhaps with other labels across."""
        if self.across is None:
            return self.sheet.rows[r] == self.sheet.rows[self.header]
        texts = set(self._texts(r, self.columns)) - {""}
        if any(self._labelled(r)) or len(texts) < min(2, len(self.columns)):
            return False
        labels = {t for t in texts if self.words.labels(self.across, t) or DATE.fullmatch(t)}
        keys = self.keys.values()
        alike = bool(keys) and self._texts(r, keys) == self._texts(self.header, keys)
        return (bool(labels) or alike) and not any(map(self.words.is_play, texts - labels))

    def _read_header(self, r: int) -> None:
        """Take a row as the header for the rows beneath, and find its columns of plays."""
        for field, c in self.keys.items():
            text = self.sheet.text(r, c)
            named = self.words.field(text)
            if named not in (None, field, self.words.field(self.sheet.text(self.header, c))):
                problem = f"{text!r} changes the headings: lay out every block alike"
                raise self.sheet.fault(r, c, problem)
            if named is not None:
                self.unread[r].pop(c, None)
            # A block's label may stand in its corner.
            for apart in self.apart:
                if labels := self.words.labels(apart, text):
                    self.labels[apart] = labels
        self.header = r
        if self.across is not None:
            first, keys = self.columns[0], self.keys.values()
            headings = {c: text for c, text in self.sheet.rows[r].items() if c not in keys}
            self.columns = [c for c in headings if self.words.labels(self.across, headings[c])]
            if not self.columns:
                # This call raises an error that says what is wrong with the first heading.
                self._labels_at(self.across, r, first)
        for c in self.columns:
            self.unread[r].pop(c, None)

    def _read_plays(self, r: int) -> None:
        """Give each play in a row to all the cells that its labels cover."""
        for c in (*self.keys.values(), *self.columns):
            self.unread[r].pop(c, None)
        for field, c in self.keys.items():
            # An outer label is often written once, over a block of rows.
            if self.sheet.text(r, c) or field not in self.labels or field == max(self.keys):
                self.labels[field] = self._labels_at(field, r, c)
        for field in self.apart:
            if field not in self.labels:
                problem = f"this play has no {self.layout.fields[field]!r}: add it"
                raise self.sheet.fault(r, self.columns[0], problem)
        if self.across is not None:
            self._check_beside(self.across, r)
        for c in self.columns:
            if self.across is not None:
                heading = self.sheet.text(self.header, c)
                self.labels[self.across] = self.words.labels(self.across, heading)
            cells = list(product(*(self.labels[field] for field in self.fields)))
            reached = [cell for cell in cells if cell in self.layout.cells]
            if not reached and bare(self.sheet.text(r, c)) not in ("", NEVER):
                with self._at(r, c):
                    # This call raises an error that says that the cell is never reached.
                    self.layout.read_cell(cells[0])
            for cell in reached:
                self._give(cell, r, c)

    def _check_beside(self, across: int, r: int) -> None:
        """Refuse a play beside the columns of plays: its heading is faulty, or its row slipped."""
        edges = {c + step for c in self.columns for step in (-1, 1)} - {-1}
        for c in sorted(edges - {*self.columns, *self.keys.values()}):
            text, heading = self.sheet.text(r, c), self.sheet.text(self.header, c)
            if self.words.plays_meant(text):
                stray = f"cell {self.sheet.address(r, c)} has {text!r} under"
                slip = "check that its row has not slipped sideways"
                # Reading the heading raises an error that says what is wrong with it.
                if heading:
                    with self._at(self.header, c, f". As {stray} {heading!r}, also {slip}"):
                        self.words.read_labels(across, heading)
                raise ValueError(f"{self.sheet.name}, {stray} no heading: remove it, and {slip}")

    def _give(self, cell: Cell, r: int, c: int) -> None:
        """Read the text at row `r` and column `c` as the play for one of the chart's cells."""
        text, where = self.sheet.text(r, c), self.sheet.address(r, c)
        if not text:
            raise ValueError(
                f"{self.sheet.name}, cell {where} is empty: give the play for "
                f"{self.layout.name_cell(cell)}, {' or '.join(self.layout.cells[cell])}; "
                f"or {NEVER} for none"
            )
        with self._at(r, c):
            play = self.words.read_play(cell, text)
        enter(self.entries, cell, WrittenPlay(play, text, self.sheet, where), self.layout)

    def _labels_at(self, field: int, r: int, c: int) -> list[Label]:
        """A field's labels at row `r` and column `c`. Other text there is refused."""
        text = self.sheet.text(r, c)
        with self._at(r, c):
            return self.words.labels(field, text) or self.words.read_labels(field, text)

    @contextmanager
    def _at(self, r: int, c: int, more: str = "") -> Iterator[None]:
        """Add a cell's address, and any `more` words, to a ValueError raised within."""
        try:
            yield
        except ValueError as error:
            raise self.sheet.fault(r, c, f"{error}{more}") from None
