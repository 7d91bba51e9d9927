"""A study's saved shoes. Each is checked as it is read, and a damaged file is mended."""

import secrets
import threading
import warnings
import weakref
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from analyzer.engines.pricing import wager_evs
from analyzer.strategies.chart import ChartPlayer
from analyzer.studies.counting import additions, database, format_1
from analyzer.studies.counting.database import Database
from analyzer.studies.counting.dealing import Dealer, Plan, Rounds
from analyzer.support.arrays import Array
from analyzer.support.atomic import AnyPath, writable
from analyzer.support.checks import whole
from analyzer.support.wording import counted

BATCH = 64  # This many shoes are read on one connection.


class Store:
    """The shoes of one study, kept in a results file or, with no path, in a scratch database.

    A file that holds another study is refused. With `any_seed`, the store's `plan` takes the seed
    of the study that the file already holds.
    """

    def __init__(self, path: AnyPath | None, plan: Plan, any_seed: bool) -> None:
        self.plan, self.name, self.parameters = plan, plan.rules.name, plan.as_data()
        self.path = None if path is None else Path(path).absolute()
        if self.path is None:
            self._start_scratch()
            return
        self._as_named = Path(path or "")
        # A study that is there already may be read-only, and can still be read.
        if not self.path.is_file() or database.is_new(self.path):
            writable(self._as_named, shared=True)
        if any_seed and self.path.exists() and database.is_new(self.path):
            warnings.warn(f"{path} is empty, so a new study starts, with a new seed", stacklevel=4)
        database.start(self.path, self.name, self.parameters)
        with database.connect(self.path) as db:
            file = Database(db, self.path)
        if any_seed:
            self.parameters["seed"] = whole("the file's seed", file.parameters.get("seed"))
            self.plan = replace(plan, seed=self.parameters["seed"])
        if difference := self._difference(file):
            raise ValueError(
                f"{path} holds a study with other parameters: {difference}. "
                "Use the same ones, or name a new file"
            )

    def prepare(self, shoes: int) -> list[int]:
        """Check and mend the file, and give the numbers of the first shoes yet to be dealt."""
        with self.open() as file:
            numbers, broken = file.shoe_numbers()
        sound = [number for number, table in self.read(numbers) if table is not None]
        damaged = sorted({*numbers} - {*sound})
        missing: list[int] = np.setdiff1d(np.arange(shoes), sound, assume_unique=True).tolist()
        if self.path and (missing or damaged or broken):
            writable(self._as_named, shared=True)
        if numbers:
            self._check_prices(sound, file.format, will_deal=bool(missing))
        if broken or damaged or (missing and missing[0] < file.finished):
            warnings.warn(
                f"{self.path} is damaged, or shoes are missing from it. Its sound shoes are kept, "
                f"and the rest are dealt again: {counted(len(missing), 'shoe')} of these {shoes}",
                stacklevel=4,
            )
        if broken or (file.format == 1 and (damaged or missing)):
            self._rewrite(sound, file.finished, broken)
        elif damaged:
            with self.open() as file:
                file.discard(damaged)
        return missing

    def read(self, numbers: Sequence[int]) -> Iterator[tuple[int, Array | None]]:
        """Each shoe's number and table, or None for a table that is damaged or missing."""
        for first in range(0, len(numbers), BATCH):
            with self.open() as file:
                tables = {number: file.read(number) for number in numbers[first : first + BATCH]}
            for number, table in tables.items():
                is_sound = file.format != 1 or format_1.could_be(self.plan, number, table)
                yield number, table if is_sound else None

    def __getstate__(self) -> dict[str, Any]:
        """The store's state for a copy or a pickle, which takes the shoes if there is no file."""
        if self.path:
            return vars(self)
        with self.open() as file:
            shoes = {number: file.read(number) for number in file.shoe_numbers()[0]}
        return vars(self) | {"_scratch": None, "_lock": None, "shoes": shoes}

    def __setstate__(self, state: dict[str, Any]) -> None:
        shoes = state.pop("shoes", {})
        vars(self).update(state)
        if self.path is None:
            self._start_scratch()
            with self.open() as file:
                for number, table in shoes.items():
                    file.write(number, table)

    def _start_scratch(self) -> None:
        """Start the database of a study with no path. It is on disk, so that memory stays flat."""
        self._scratch, self._lock = database.scratch(), threading.RLock()
        weakref.finalize(self, self._scratch.close)
        database.lay_out(self._scratch, self.name, self.parameters)

    @contextmanager
    def open(self) -> Iterator[Database]:
        """Open the file for one step, and refuse it if it no longer holds this study."""
        if self.path is None:
            with self._lock, database.explained(database.SCRATCH):
                yield Database(self._scratch)
            return
        remedy = "Put it back, or call count_study again with the path that it has now"
        if database.is_new(self.path):
            raise ValueError(f"{self.path} has been moved, deleted or emptied. {remedy}")
        with database.connect(self.path) as db:
            file = Database(db, self.path)
            if difference := self._difference(file):
                raise ValueError(
                    f"{self.path} has been replaced by another study: {difference}. {remedy}"
                )
            yield file

    def _difference(self, file: Database) -> str | None:
        """The first way in which a file's study differs from this one, in words, or None."""
        if file.format == 1:
            same_rules = format_1.pays_alike(self.plan, file.parameters)
        else:
            same_rules = file.parameters.get("rules") == self.parameters["rules"]
        if not same_rules:
            return f"its rules or pays are not those of this {self.name}"
        for name, wanted in self.parameters.items():
            if name != "rules" and (stored := file.parameters.get(name)) != wanted:
                return f"its {name} is {stored}, not {wanted}"
        return None

    def _check_prices(self, sound: list[int], version: int, will_deal: bool) -> None:
        """Refuse a file whose prices are not today's, going by its first two shoes and its last.

        Best play is always priced again. So is the simple chart, if shoes are to be added.
        """
        tables = [t for _, t in self.read(sorted({*sound[:2], *sound[-1:]})) if t is not None]
        if version != 1:  # Later formats have a fingerprint too, so a few rounds are enough.
            tables = [table[[len(table) // 2, -1]] for table in tables]
        if not all(map(self._is_priced_alike, tables)) or (version == 1 and not tables):
            raise ValueError(
                f"{self.path} can't be used, and has been left as it is: its prices are not those "
                f"of this {self.name}, so it was dealt under other rules, or is damaged. Use "
                "the same rules, or name a new file: the same seed deals the same shoes again"
            )
        if will_deal and tables:
            chart = ChartPlayer(Dealer(self.plan).chart, self.plan.rules.flow)
            if not self._is_priced_alike(tables[0], chart):
                raise ValueError(
                    f"{self.path} was priced with another simple chart than today's, so no shoe "
                    f"can be added: ask for the {len(sound)} that it has, or name a new file"
                )

    def _is_priced_alike(self, table: Array, chart: ChartPlayer | None = None) -> bool:
        """Whether a shoe's stored prices are today's, for a chart or else for best play.

        Only the wagers' sum is compared, since equal plays may share it out differently.
        """
        rules, kinds = self.plan.rules, self.plan.kinds
        rounds = Rounds.unpack(table, kinds)
        now = wager_evs(rules, chart, rounds.unseen, kinds)
        stakes = np.array([wager.stake for wager in rules.wagers.values()], float)
        rounding = 1e-9 + 2e-12 * float(max(map(abs, rules.pays)))
        stored = rounds.chart if chart else rounds.best
        return bool((abs(stakes @ (now - stored)) <= rounding).all())

    def _rewrite(self, sound: list[int], finished: int, broken: bool) -> None:
        """Copy the sound shoes to a draft in today's format, and that back over the file."""
        with self.open() as file:
            additions.check_names(file, self._as_named)
            db = file.new_draft()
        with closing(db), database.explained(database.SCRATCH):
            database.lay_out(db, self.name, self.parameters)
            db.execute("BEGIN")
            draft = Database(db)
            with self.open() as file:
                lost = additions.copy_columns(file, db, sound)
            for number, table in self.read(sound):
                if table is not None:
                    draft.write(number, table)
            draft.finish(finished)
            with self.open() as file:
                lost += additions.copy_the_rest(file, db)
                # A user's values have no checksum, so a broken file may lose some with no error.
                if lost or (broken and additions.are_in(file)):
                    self._keep_a_copy(file, lost)
                file.replace_with(db)

    def _keep_a_copy(self, file: Database, lost: list[str]) -> None:
        """Keep a copy of a damaged file beside it, and warn of what may have been lost."""
        copy = f"{self.path}.damaged-{secrets.token_hex(4)}"
        with database.connect(Path(copy), "rwc") as kept:
            file.db.backup(kept)
        doubt = f"What was added to {self.path} can't be checked, or dealt again"
        if lost:
            doubt = f"{', '.join(map(repr, lost))} in {self.path} is damaged"
        warnings.warn(
            f"{doubt}. What can be read stays there, and the file as it was is kept as {copy}",
            stacklevel=6,
        )
