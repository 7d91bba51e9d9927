"""A study's saved shoes. Each is checked as it is read, and a damaged file is mended."""

import shutil
import sqlite3
import tempfile
import warnings
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from analyzer.rules.rulebook import Rulebook
from analyzer.studies.counting import database
from analyzer.studies.counting.database import Header, Row
from analyzer.studies.counting.dealing import Plan
from analyzer.studies.counting.format_1 import Format1, sets_in_order
from analyzer.support.arrays import Array
from analyzer.support.atomic import AnyPath, writable
from analyzer.support.wording import counted

BATCH = 64  # shoes read on one connection
SEARCH = 1000  # how far past its last sound shoe a broken file is searched


def stored_seed(path: AnyPath, plan: Plan, rules: Rulebook) -> Any:
    """The seed of the study in a file, which is started with this plan if it is new."""
    file = writable(path).absolute()
    if file.exists() and database.is_new(file):
        warnings.warn(f"{path} is empty, so a new study starts, with a new seed", stacklevel=3)
    database.start(file, rules.name, plan.as_data(rules))
    with database.connect(file) as db:
        return database.read_header(db, file).parameters.get("seed")


class Store:
    def __init__(self, path: AnyPath | None, plan: Plan, rules: Rulebook) -> None:
        self.plan, self.name, self.parameters = plan, rules.name, plan.as_data(rules)
        self.temporary = path is None  # still on disk, so that memory stays flat
        self.path = self._temporary_file() if path is None else writable(path).absolute()
        database.start(self.path, self.name, self.parameters)
        with database.connect(self.path) as db:
            header = database.read_header(db, self.path)
        self.format_1 = Format1(plan, rules) if header.format == 1 else None
        if difference := self._difference(header):
            raise ValueError(
                f"{path} holds a study with other parameters: {difference}. "
                "Use the same ones, or name a new file"
            )
        if self.format_1:
            self._check_prices(self.format_1)

    def prepare(self, shoes: int) -> Array:
        """Which of the first shoes are yet to be dealt. The file is made fit to take them."""
        with self._open() as (db, header):
            end = database.extent(db)
        damaged, sound = end is None, np.zeros(shoes, bool)
        for number, table in self._every_shoe(end):
            if table is None:
                damaged = True
            elif number < shoes:
                sound[number] = True
        missing = np.flatnonzero(~sound)
        if damaged or (missing < header.finished).any():
            warnings.warn(
                f"{self.path} is damaged, or shoes are missing from it. Its sound shoes are kept, "
                f"and the rest are dealt again: {counted(len(missing), 'shoe')} of these {shoes}",
                stacklevel=3,
            )
        if damaged or (header.format == 1 and len(missing)):
            self._rewrite(end, header.finished)
        return missing

    def save(self, number: int, table: Array) -> None:
        with self._open() as (db, _):
            database.write_row(db, self.parameters, number, table)

    def finish(self, shoes: int) -> None:
        """Note that the first shoes are all saved, so that one that goes is missed."""
        with self._open() as (db, _):
            database.write_finished(db, shoes)

    def read(self, numbers: range) -> Iterator[tuple[int, Array | None]]:
        """Each shoe's number and table, or None for a table that is damaged or missing."""
        for first in range(0, len(numbers), BATCH):
            batch = numbers[first : first + BATCH]
            tables = self._tables(batch)
            yield from ((number, tables.get(number)) for number in batch)

    def __getstate__(self) -> dict[str, Any]:
        """A temporary file goes with its store, so a copy of the store takes the contents."""
        return vars(self) | ({"contents": self.path.read_bytes()} if self.temporary else {})

    def __setstate__(self, state: dict[str, Any]) -> None:
        contents = state.pop("contents", b"")
        vars(self).update(state)
        if self.temporary:
            self.path = self._temporary_file()
            self.path.write_bytes(contents)

    def _temporary_file(self) -> Path:
        folder = tempfile.mkdtemp(prefix="analyzer-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        return Path(folder, "study.sqlite")

    @contextmanager
    def _open(self) -> Iterator[tuple[sqlite3.Connection, Header]]:
        """The file, once it is seen to hold this study still."""
        remedy = "Put it back, or call count_study again with the path that it has now"
        if database.is_new(self.path):
            raise ValueError(f"{self.path} has been moved, deleted or emptied. {remedy}")
        with database.connect(self.path) as db:
            header = database.read_header(db, self.path)
            if difference := self._difference(header):
                raise ValueError(
                    f"{self.path} has been replaced by another study: {difference}. {remedy}"
                )
            yield db, header

    def _difference(self, header: Header) -> str | None:
        stored, wanted = header.parameters, self.parameters
        if header.format == 1:
            if self.format_1 is None:
                return "its format is 1"
            stored, wanted = sets_in_order(stored), self.format_1.parameters
        for name in wanted | stored:
            if stored.get(name) != wanted.get(name):
                if name == "rules" and header.format > 1:
                    return f"its rules or pays are not those of this {self.name}"
                return f"its {name} is {stored.get(name)}, not {wanted.get(name)}"
        return None

    def _check_prices(self, format_1: Format1) -> None:
        """Format 1 names a game's fields but not its steps, so those are known by their prices."""
        with self._open() as (db, _):
            end = database.extent(db)
        sound = (table for _, table in self._every_shoe(end) if table is not None)
        if end != 0 and not any(map(format_1.is_priced_alike, islice(sound, 3))):
            raise ValueError(
                f"{self.path} holds a study with other parameters, or is damaged: its prices are "
                f"not those of this {self.name}. Use the same rules, or name a new file"
            )

    def _every_shoe(self, end: int | None) -> Iterator[tuple[int, Array | None]]:
        """Each shoe that is there. A broken file can't say where its shoes end."""
        with self._open() as (_, header):
            first, stop = 0, header.finished + SEARCH if end is None else end
        while first < stop:
            for number, table in self._tables(range(first, first + BATCH)).items():
                yield number, table
                if end is None and table is not None:
                    stop = max(stop, number + SEARCH)
            first += BATCH

    def _tables(self, numbers: range) -> dict[int, Array | None]:
        with self._open() as (db, header):
            rows = database.read_rows(db, header.format, numbers)
        return {row.number: self._checked(row, header) for row in rows}

    def _checked(self, row: Row, header: Header) -> Array | None:
        if not row.data or (row.rounds or 0) < 1 or len(row.data) % (8 * row.rounds):
            return None
        table = np.frombuffer(row.data, "<f8").reshape(row.rounds, -1)
        if header.format == 1 and self.format_1:
            return table if self.format_1.could_be(row.number, table) else None
        return table if database.is_as_written(row, self.parameters) else None

    def _rewrite(self, end: int | None, finished: int) -> None:
        """Copy the sound shoes to a draft in today's format, and that back in one transaction."""
        with tempfile.TemporaryDirectory(prefix="analyzer-") as folder:
            path = Path(folder, "draft.sqlite")
            database.start(path, self.name, self.parameters)
            with database.connect(path) as draft:
                draft.execute("BEGIN")
                for number, table in self._every_shoe(end):
                    if table is not None:
                        database.write_row(draft, self.parameters, number, table)
                database.write_finished(draft, finished)
                draft.execute("COMMIT")
                with self._open() as (db, _):
                    draft.backup(db, progress=lambda *_: None)  # which lets Ctrl-C end a wait
