"""A study's saved shoes. Each is checked as it is read, and a damaged file is mended."""

import shutil
import sqlite3
import tempfile
import warnings
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from analyzer.engines.pricing import Pricer
from analyzer.studies.counting import database, format_1
from analyzer.studies.counting.database import Header, Row
from analyzer.studies.counting.dealing import Plan, Rounds
from analyzer.support.arrays import Array
from analyzer.support.atomic import AnyPath, writable
from analyzer.support.wording import counted

BATCH = 64  # shoes read on one connection


def stored_seed(path: AnyPath, plan: Plan) -> Any:
    """The seed of the study in a file, which is started with this plan if it is new."""
    file = writable(path).absolute()
    if file.exists() and database.is_new(file):
        warnings.warn(f"{path} is empty, so a new study starts, with a new seed", stacklevel=3)
    database.start(file, plan.rules.name, plan.as_data())
    with database.connect(file) as db:
        return database.read_header(db, file).parameters.get("seed")


class Store:
    def __init__(self, path: AnyPath | None, plan: Plan) -> None:
        self.plan, self.name, self.parameters = plan, plan.rules.name, plan.as_data()
        self.temporary = path is None  # still on disk, so that memory stays flat
        self.path = self._temporary_file() if path is None else writable(path).absolute()
        database.start(self.path, self.name, self.parameters)
        with database.connect(self.path) as db:
            header = database.read_header(db, self.path)
        if difference := self._difference(header):
            raise ValueError(
                f"{path} holds a study with other parameters: {difference}. "
                "Use the same ones, or name a new file"
            )

    def prepare(self, shoes: int) -> Array:
        """Which of the first shoes are yet to be dealt. The file is checked and mended."""
        with self._open() as (db, header):
            numbers, broken = database.shoe_numbers(db, header)
        sound: list[int] = []
        damaged: list[int] = []
        for number, table in self.read(numbers):
            (damaged if table is None else sound).append(number)
        if numbers:
            self._check_prices(sound, header)
        missing = np.setdiff1d(np.arange(shoes), sound, assume_unique=True)
        if broken or damaged or (missing < header.finished).any():
            warnings.warn(
                f"{self.path} is damaged, or shoes are missing from it. Its sound shoes are kept, "
                f"and the rest are dealt again: {counted(len(missing), 'shoe')} of these {shoes}",
                stacklevel=3,
            )
        if broken or (header.format == 1 and (damaged or len(missing))):
            self._rewrite(sound, header.finished)
        elif damaged:
            with self._open() as (db, _):
                database.delete_rows(db, damaged)
        return missing

    def save(self, number: int, table: Array) -> None:
        with self._open() as (db, _):
            database.write_row(db, self.parameters, number, table)

    def finish(self, shoes: int) -> None:
        """Note that the first shoes are all saved, so that one that goes is missed."""
        with self._open() as (db, _):
            database.write_finished(db, shoes)

    def read(self, numbers: Sequence[int]) -> Iterator[tuple[int, Array | None]]:
        """Each shoe's number and table, or None for a table that is damaged or missing."""
        for first in range(0, len(numbers), BATCH):
            batch = numbers[first : first + BATCH]
            with self._open() as (db, header):
                rows = database.read_rows(db, header, batch)
            tables = {row.number: self._checked(row, header) for row in rows}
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
        for name, wanted in self.parameters.items():
            stored = header.parameters.get(name)
            if stored != wanted and name != "rules":
                return f"its {name} is {stored}, not {wanted}"
            if stored != wanted and header.format > 1:
                return f"its rules or pays are not those of this {self.name}"
        return None

    def _check_prices(self, sound: list[int], header: Header) -> None:
        """Price best play again, in the first two shoes and the last."""
        tables = [t for _, t in self.read(sorted({*sound[:2], *sound[-1:]})) if t is not None]
        if header.format > 1:  # which has a fingerprint too, so a few rounds are enough
            tables = [table[[len(table) // 2, -1]] for table in tables]
        if not all(map(self._is_priced_alike, tables)) or (header.format == 1 and not tables):
            raise ValueError(
                f"{self.path} can't be used, and has been left as it is: its prices are not those "
                f"of this {self.name}, so it was dealt under other rules, or is damaged. Use "
                "the same rules, or name a new file: the same seed deals the same shoes again"
            )

    def _is_priced_alike(self, table: Array) -> bool:
        """Only the wagers' sum is compared, since equal plays may share it out differently."""
        rules, kinds = self.plan.rules, self.plan.kinds
        pricer, rounds = Pricer(rules, [None]), Rounds.unpack(table, kinds)
        now = [price.evs[0] for price in pricer.prices(pricer.stocks(rounds.unseen, kinds))]
        stakes = np.array([wager.stake for wager in rules.wagers.values()], float)
        rounding = 1e-9 + 2e-12 * float(max(map(abs, rules.pays)))
        return bool((abs((now - rounds.best.T) @ stakes) <= rounding).all())

    def _checked(self, row: Row, header: Header) -> Array | None:
        if not row.data or (row.rounds or 0) < 1 or len(row.data) % (8 * row.rounds):
            return None
        table = np.frombuffer(row.data, "<f8").reshape(row.rounds, -1)
        if header.format == 1:
            return table if format_1.could_be(self.plan, row.number, table) else None
        return table if database.is_as_written(row, self.parameters) else None

    def _rewrite(self, sound: list[int], finished: int) -> None:
        """Copy the sound shoes to a draft in today's format, and that back in one transaction."""
        with tempfile.TemporaryDirectory(prefix="analyzer-") as folder:
            path = Path(folder, "draft.sqlite")
            database.start(path, self.name, self.parameters)
            with database.connect(path) as draft:
                draft.execute("BEGIN")
                for number, table in self.read(sound):
                    if table is not None:
                        database.write_row(draft, self.parameters, number, table)
                database.write_finished(draft, finished)
                with self._open() as (db, _):
                    for name in database.copy_additions(db, draft):
                        lost = f"{name!r} in {self.path} is damaged: only what can be read is kept"
                        warnings.warn(lost, stacklevel=4)
                    draft.execute("COMMIT")
                    database.replace_with(db, draft)
