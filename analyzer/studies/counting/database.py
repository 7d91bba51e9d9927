"""The results file: SQLite, so that a shoe is either wholly saved or not at all, even after a kill.

The layout is in docs/reference/study-files.md. A connection lasts for one step, so an interrupt
leaves no lock.
"""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np

from analyzer.support.arrays import Array
from analyzer.support.atomic import AnyPath, draft_for

FORMAT = 2
APPLICATION = int.from_bytes(b"HiLo")
SEARCH = 1000  # A broken file is searched this many numbers past its last shoe.
SCRATCH = "the study's temporary file"

COLUMNS = {
    "study": {"parameters": "TEXT", "checksum": "BLOB", "game": "TEXT", "finished": "INT"},
    "shoes": {"number": "INTEGER PRIMARY KEY", "rounds": "INT", "data": "BLOB", "checksum": "BLOB"},
}
NOT_IN_FORMAT_1 = {"checksum", "game", "finished"}

Parameters = dict[str, Any]


def checksum(parameters: Parameters, label: str = "", data: bytes = b"") -> bytes:
    """A digest of a study's parameters, and of one shoe's label and data if they are given."""
    return sha256(f"{json.dumps(parameters, sort_keys=True)}\n{label}\n".encode() + data).digest()


def is_new(path: Path) -> bool:
    """Whether there is no file at a path, or only an empty one."""
    return not path.exists() or not path.stat().st_size


def start(path: Path, game: str, parameters: Parameters) -> None:
    """Make a study with no shoes, unless another thread or process gets there first."""
    # The file must appear whole, so that no one takes it for a file that was emptied.
    if not path.exists():
        draft = draft_for(path)
        try:
            # The file may be there by now, or the disk has no links. Any other fault recurs below.
            with suppress(OSError, ValueError):
                with connect(draft, "rwc") as db:
                    lay_out(db, game, parameters)
                os.link(draft, path)
        finally:
            draft.unlink(missing_ok=True)
    if is_new(path):
        with connect(path, "rwc") as db:
            lay_out(db, game, parameters)


def scratch() -> sqlite3.Connection:
    """A database on disk but with no name, so that not even a kill leaves it behind."""
    return sqlite3.connect("", isolation_level=None, check_same_thread=False)


def lay_out(db: sqlite3.Connection, game: str, parameters: Parameters) -> None:
    """Create a study's tables and write its parameters, unless the database has tables already."""
    db.execute("BEGIN IMMEDIATE")
    if db.execute("SELECT * FROM sqlite_master").fetchall():
        return
    db.execute(f"PRAGMA application_id = {APPLICATION}")
    db.execute(f"PRAGMA user_version = {FORMAT}")
    for table, columns in COLUMNS.items():
        db.execute(f"CREATE TABLE {table} ({', '.join(map(' '.join, columns.items()))})")
    row = json.dumps(parameters), checksum(parameters), game
    db.execute("INSERT INTO study VALUES (?, ?, ?, 0)", row)
    db.execute("COMMIT")


class Database:
    """An open results file. Every shoe below `finished` has been saved."""

    def __init__(self, db: sqlite3.Connection, path: AnyPath = SCRATCH) -> None:
        if _value(db, "PRAGMA application_id") != APPLICATION:
            raise ValueError(_unusable(path, "it is not a counting study"))
        self.db, self.format = db, _value(db, "PRAGMA user_version")
        if self.format > FORMAT:
            raise ValueError(
                f"{path} has format {self.format}, which is newer: upgrade hilo-analyzer"
            )
        check, finished = ("NULL", 0) if self.format == 1 else ("checksum", "finished")
        # Damage may have left anything in a column, so each is cast.
        self._select = f"""SELECT number, CAST(rounds AS INT), CAST(data AS BLOB),
            CAST({check} AS BLOB) FROM shoes"""
        header = f"CAST(parameters AS BLOB), CAST({check} AS BLOB), CAST({finished} AS INT)"
        rows = db.execute(f"SELECT {header} FROM study").fetchall()
        with suppress(ValueError, TypeError):
            ((text, stored, finished_below),) = rows
            self.parameters, self.finished = dict(json.loads(text)), finished_below or 0
            if self.format == 1 or stored == checksum(self.parameters):
                return
        raise ValueError(_unusable(path, "its parameters can't be read"))

    def shoe_numbers(self) -> tuple[list[int], bool]:
        """The numbers of the file's shoes, in order, and whether the database itself is broken."""
        db = self.db
        with passing_over_damage():
            if _value(db, "PRAGMA quick_check(1)") == "ok":
                db.execute(f"{self._select} LIMIT 0")  # This query fails if a column has gone.
                held = "SELECT number FROM shoes WHERE NOT (rounds IS 0 AND data IS NULL)"
                return [n for (n,) in db.execute(f"{held} ORDER BY 1")], False
        # A broken file can't list its shoes, so each is asked for. No shoe takes under 100 bytes.
        room = _value(db, "PRAGMA page_count") * _value(db, "PRAGMA page_size") // 100
        found, number, end = [], 0, min(self.finished, room) + SEARCH
        while number < end:
            if self.read(number) is not None:
                found.append(number)
                end = max(end, number + SEARCH)
            number += 1
        return found, True

    def read(self, number: int) -> Array | None:
        """A shoe's table, or None if it can't be reached or is not as it was written."""
        with passing_over_damage():
            rows = self.db.execute(f"{self._select} WHERE number = ?", [number]).fetchall()
            for found, rounds, data, stored in rows:
                if found != number or not data or (rounds or 0) < 1 or len(data) % (8 * rounds):
                    continue
                label = f"{number} {rounds}"
                if self.format == 1 or stored == checksum(self.parameters, label, data):
                    return np.frombuffer(data, "<f8").reshape(rounds, -1)
        return None

    def write(self, number: int, table: Array) -> None:
        """Save a shoe's table. A row that is there already keeps what a user has added to it."""
        data = table.astype("<f8").tobytes()
        row = len(table), data, checksum(self.parameters, f"{number} {len(table)}", data), number
        update = "UPDATE shoes SET rounds = ?, data = ?, checksum = ? WHERE number = ?"
        # Another process may yet save the shoe first.
        if not self.db.execute(update, row).rowcount:
            self.db.execute(
                "INSERT INTO shoes (rounds, data, checksum, number) VALUES (?, ?, ?, ?) "
                "ON CONFLICT DO NOTHING",
                row,
            )

    def discard(self, numbers: list[int]) -> None:
        """Drop some shoes. Where a user has added a column, their rows stay, with no rounds."""
        change = "DELETE FROM shoes"
        if self.added_columns("shoes"):
            change = "UPDATE shoes SET rounds = 0, data = NULL"
        self.db.execute(
            f"{change} WHERE number IN (SELECT value FROM json_each(?))", [str(numbers)]
        )

    def added_columns(self, table: str) -> list[str]:
        """The columns that a user has added to one of our tables."""
        ours = COLUMNS[table].keys() - (NOT_IN_FORMAT_1 if self.format == 1 else ())
        names = self.db.execute("SELECT name FROM pragma_table_xinfo(?)", [table])
        return [name for (name,) in names if name.lower() not in ours]

    def finish(self, shoes: int) -> None:
        """Note that the first shoes are all saved, so that one that goes is missed."""
        self.db.execute("UPDATE study SET finished = max(finished, ?)", [shoes])

    def new_draft(self) -> sqlite3.Connection:
        """An empty scratch database, which can later replace this file's contents."""
        draft = scratch()
        # A file in WAL mode takes only pages of its own size.
        draft.execute(f"PRAGMA page_size = {_value(self.db, 'PRAGMA page_size')}")
        return draft

    def replace_with(self, draft: sqlite3.Connection) -> None:
        """Replace all that the file holds with a draft, in one transaction."""
        draft.commit()
        draft.backup(self.db, progress=lambda *_: None)  # The callback lets Ctrl-C end a wait.


@contextmanager
def connect(path: Path, mode: str = "rw") -> Iterator[sqlite3.Connection]:
    """Open a connection to a results file for one step. Only the mode `rwc` creates a file."""
    address = f"file:{quote(os.fsencode(path), safe='')}?mode={mode}"
    with (
        explained(path),
        closing(sqlite3.connect(address, timeout=60, isolation_level=None, uri=True)) as db,
    ):
        # Without this setting, SQLite reads none of a file that is cut short.
        db.execute("PRAGMA writable_schema = ON")
        yield db


@contextmanager
def explained(path: AnyPath) -> Iterator[None]:
    """Raise SQLite's errors as a ValueError that gives the file's name and a remedy."""
    try:
        yield
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        if _is_damage(error):
            raise ValueError(_unusable(path, str(error))) from None
        raise ValueError(
            f"cannot use {path} just now ({error}). No saved shoe is lost: see that it can be "
            "written, that the disk has room and that no other program holds it, and try again"
        ) from None


@contextmanager
def passing_over_damage() -> Iterator[None]:
    """Leave a block quietly if it meets damage. Other errors, such as a lock, are raised."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        if not _is_damage(error):
            raise


def _is_damage(error: Exception) -> bool:
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
    return code in (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _unusable(path: AnyPath, cause: str) -> str:
    return (
        f"{path} is damaged or is some other file ({cause}), and has been left as it is. Restore "
        "a copy, or name another file: the same seed deals the same shoes again"
    )


def _value(db: sqlite3.Connection, query: str) -> Any:
    return db.execute(query).fetchall()[0][0]
