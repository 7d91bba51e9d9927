"""The results file: SQLite, so that a shoe is either wholly saved or not at all, even after a kill.

The layout is in docs/files.md.
"""

import json
import shutil
import sqlite3
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from analyzer.support.arrays import Array
from analyzer.support.atomic import AnyPath, writable

FORMAT = 1
APPLICATION = int.from_bytes(b"HiLo")


class Store:
    def __init__(self, path: AnyPath | None, parameters: dict[str, Any]) -> None:
        if path is None:  # still on disk, so that memory stays flat
            folder = tempfile.mkdtemp(prefix="analyzer-")
            weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
            path = Path(folder, "study.sqlite")
        self.path = writable(path).absolute()
        wanted = json.loads(json.dumps(parameters, default=str))
        stored = read_parameters(self.path)
        if stored is None:
            with _open(self.path) as db:
                db.execute("BEGIN IMMEDIATE")
                db.execute(f"PRAGMA application_id = {APPLICATION}")
                db.execute(f"PRAGMA user_version = {FORMAT}")
                db.execute("CREATE TABLE study (parameters TEXT)")
                db.execute("CREATE TABLE shoes (number INTEGER PRIMARY KEY, rounds INT, data BLOB)")
                db.execute("INSERT INTO study VALUES (?)", [json.dumps(wanted)])
                db.execute("COMMIT")
        elif name := next((n for n in wanted | stored if stored.get(n) != wanted.get(n)), None):
            raise ValueError(
                f"{path} holds a study with other parameters: its {name} is {stored.get(name)}, "
                f"not {wanted.get(name)}. Use the same ones, or name a new file"
            )

    def missing(self, shoes: int) -> tuple[int, Iterator[int]]:
        """How many of the first shoes have yet to be dealt, and their numbers."""
        done = np.zeros(shoes, bool)
        with _open(self.path) as db:
            for (number,) in db.execute("SELECT number FROM shoes WHERE number < ?", [shoes]):
                done[number] = True
        return shoes - int(done.sum()), (number for number in range(shoes) if not done[number])

    def save(self, shoes: Iterable[tuple[int, Array]]) -> None:
        with _open(self.path) as db:
            for number, table in shoes:
                row = number, len(table), table.astype("<f8").tobytes()
                db.execute("INSERT OR IGNORE INTO shoes VALUES (?, ?, ?)", row)

    def read(self, numbers: range) -> Iterator[Array]:
        query = "SELECT rounds, data FROM shoes WHERE number >= ? AND number < ? ORDER BY number"
        with _open(self.path) as db:
            for rounds, data in db.execute(query, [numbers.start, numbers.stop]):
                yield np.frombuffer(data, "<f8").reshape(rounds, -1)


def read_parameters(path: Path) -> dict[str, Any] | None:
    """Those of the study in a file, or None if the file is new."""
    if not path.is_file():
        return None
    with _open(path) as db:
        tables = db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]
        if not tables and not path.stat().st_size:
            return None
        if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION:
            raise ValueError(f"{path} is not a counting study: name a new file")
        if (version := db.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
            raise ValueError(f"{path} has format {version}, which is newer: upgrade hilo-analyzer")
        parameters: dict[str, Any] = json.loads(db.execute("SELECT * FROM study").fetchone()[0])
        return parameters


@contextmanager
def _open(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as db:
            yield db
    except sqlite3.DatabaseError as error:
        raise ValueError(f"cannot use {path} for a study ({error}): name another file") from None
