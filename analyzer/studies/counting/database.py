"""The results file: SQLite, so that a shoe is either wholly saved or not at all, even after a kill.

The layout is in docs/files.md. A connection lasts for one step, so an interrupt leaves no lock.
"""

import json
import os
import secrets
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from analyzer.support.arrays import Array

FORMAT = 2
APPLICATION = int.from_bytes(b"HiLo")
SEARCH = 1000  # how far past its last shoe a broken file is searched

Parameters = dict[str, Any]


class Header(NamedTuple):
    format: int
    parameters: Parameters
    finished: int  # every shoe below this number has been saved


class Row(NamedTuple):
    """A shoe as it is stored. Damage may have left anything in it."""

    number: int
    rounds: Any
    data: Any
    checksum: Any


def checksum(parameters: Parameters, label: str = "", data: bytes = b"") -> bytes:
    return sha256(f"{json.dumps(parameters, sort_keys=True)}\n{label}\n".encode() + data).digest()


def is_new(path: Path) -> bool:
    return not path.exists() or not path.stat().st_size


def start(path: Path, game: str, parameters: Parameters) -> None:
    """Make a study with no shoes, unless another thread or process gets there first."""
    if not path.exists():  # it appears whole, so that no one takes it for a file that was emptied
        draft = path.with_name(f".{secrets.token_hex(8)}.part")
        try:
            _lay_out(draft, game, parameters)
            with suppress(OSError):  # it is there by now, or this disk has no links
                os.link(draft, path)
        finally:
            draft.unlink(missing_ok=True)
    if is_new(path):
        _lay_out(path, game, parameters)


def _lay_out(path: Path, game: str, parameters: Parameters) -> None:
    with connect(path, "rwc") as db:
        db.execute("BEGIN IMMEDIATE")
        if db.execute("SELECT * FROM sqlite_master").fetchall():
            return
        db.execute(f"PRAGMA application_id = {APPLICATION}")
        db.execute(f"PRAGMA user_version = {FORMAT}")
        db.execute("CREATE TABLE study (parameters TEXT, checksum BLOB, game TEXT, finished INT)")
        db.execute(
            "CREATE TABLE shoes (number INTEGER PRIMARY KEY, rounds INT, data BLOB, checksum BLOB)"
        )
        row = json.dumps(parameters), checksum(parameters), game
        db.execute("INSERT INTO study VALUES (?, ?, ?, 0)", row)
        db.execute("COMMIT")


def read_header(db: sqlite3.Connection, path: Path) -> Header:
    if _value(db, "PRAGMA application_id") != APPLICATION:
        raise ValueError(_unusable(path, "it is not a counting study"))
    if (version := _value(db, "PRAGMA user_version")) > FORMAT:
        raise ValueError(f"{path} has format {version}, which is newer: upgrade hilo-analyzer")
    others = "NULL, 0" if version == 1 else "CAST(checksum AS BLOB), CAST(finished AS INT)"
    rows = db.execute(f"SELECT CAST(parameters AS BLOB), {others} FROM study").fetchall()
    with suppress(ValueError, TypeError):
        ((text, stored, finished),) = rows
        parameters = dict(json.loads(text))
        if version == 1 or stored == checksum(parameters):
            return Header(version, parameters, finished or 0)
    raise ValueError(_unusable(path, "its parameters can't be read"))


def shoe_numbers(db: sqlite3.Connection, header: Header) -> tuple[list[int], bool]:
    """Those in the file, in order; and whether the database itself is broken."""
    with _passing_over_damage():
        if _value(db, "PRAGMA quick_check(1)") == "ok":
            db.execute(f"{_select(header)} LIMIT 0")  # which fails if a column has gone
            return [n for (n,) in db.execute("SELECT number FROM shoes ORDER BY number")], False
    # A broken one can't list its shoes, so each is asked for. None takes under 100 bytes.
    room = _value(db, "PRAGMA page_count") * _value(db, "PRAGMA page_size") // 100
    found, number, end = [], 0, min(header.finished, room) + SEARCH
    while number < end:
        if read_rows(db, header, [number]):
            found.append(number)
            end = max(end, number + SEARCH)
        number += 1
    return found, True


def read_rows(db: sqlite3.Connection, header: Header, numbers: Iterable[int]) -> list[Row]:
    """Those that can be reached."""
    rows = []
    for number in numbers:
        with _passing_over_damage():
            found = db.execute(f"{_select(header)} WHERE number = ?", [number]).fetchall()
            rows += [Row(*row) for row in found if row[0] == number]
    return rows


def _select(header: Header) -> str:
    last = "NULL" if header.format == 1 else "CAST(checksum AS BLOB)"
    return f"SELECT number, CAST(rounds AS INT), CAST(data AS BLOB), {last} FROM shoes"


def write_row(db: sqlite3.Connection, parameters: Parameters, number: int, table: Array) -> None:
    data = table.astype("<f8").tobytes()
    row = number, len(table), data, checksum(parameters, f"{number} {len(table)}", data)
    db.execute("REPLACE INTO shoes (number, rounds, data, checksum) VALUES (?, ?, ?, ?)", row)


def delete_rows(db: sqlite3.Connection, numbers: list[int]) -> None:
    db.execute("DELETE FROM shoes WHERE number IN (SELECT value FROM json_each(?))", [str(numbers)])


def is_as_written(row: Row, parameters: Parameters) -> bool:
    return bool(row.checksum == checksum(parameters, f"{row.number} {row.rounds}", row.data))


def write_finished(db: sqlite3.Connection, shoes: int) -> None:
    db.execute("UPDATE study SET finished = max(finished, ?)", [shoes])


def copy_additions(db: sqlite3.Connection, draft: sqlite3.Connection) -> list[str]:
    """Copy the tables, indexes, views and triggers that a user added. Name any that are damaged."""
    listing = """SELECT type, name, sql FROM sqlite_master
        WHERE name NOT IN ('study', 'shoes') AND name NOT GLOB 'sqlite_*'
        ORDER BY type != 'table', type = 'trigger', sql NOT LIKE 'CREATE VIRTUAL%'"""
    damaged = []
    with _passing_over_damage():
        for sort, name, sql in db.execute(listing).fetchall():
            damaged.append(name)
            with _passing_over_damage():
                # A virtual table makes ordinary ones of its own, which hold its rows.
                if not draft.execute(
                    "SELECT 1 FROM sqlite_master WHERE name = ?", [name]
                ).fetchall():
                    draft.execute(sql)
                if sort == "table" and not sql.startswith("CREATE VIRTUAL"):
                    _copy_rows(db, draft, name)
                damaged.pop()
    return damaged


def _copy_rows(db: sqlite3.Connection, draft: sqlite3.Connection, table: str) -> None:
    def quoted(name: str) -> str:
        return '"' + name.replace('"', '""') + '"'

    names = [name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", [table])]
    columns, blanks = ", ".join(map(quoted, names)), ", ".join("?" * len(names))
    rows = db.execute(f"SELECT {columns} FROM {quoted(table)}")
    draft.executemany(f"REPLACE INTO {quoted(table)} ({columns}) VALUES ({blanks})", rows)


def replace_with(db: sqlite3.Connection, draft: sqlite3.Connection) -> None:
    """In one transaction. A file in WAL mode takes only pages of its own size."""
    draft.execute(f"PRAGMA page_size = {_value(db, 'PRAGMA page_size')}")
    draft.execute("VACUUM")
    draft.backup(db, progress=lambda *_: None)  # which lets Ctrl-C end a wait


@contextmanager
def connect(path: Path, mode: str = "rw") -> Iterator[sqlite3.Connection]:
    """Only the mode `rwc` creates a file."""
    address = f"file:{quote(os.fsencode(path), safe='')}?mode={mode}"
    try:
        with closing(sqlite3.connect(address, timeout=60, isolation_level=None, uri=True)) as db:
            db.execute("PRAGMA writable_schema = ON")  # or SQLite reads none of a file cut short
            yield db
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        if _is_damage(error):
            raise ValueError(_unusable(path, str(error))) from None
        raise ValueError(
            f"cannot use {path} just now ({error}). No saved shoe is lost: see that it can be "
            "written, that the disk has room and that no other program holds it, and try again"
        ) from None


@contextmanager
def _passing_over_damage() -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        if not _is_damage(error):
            raise


def _is_damage(error: Exception) -> bool:
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
    return code in (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _unusable(path: Path, cause: str) -> str:
    return (
        f"{path} is damaged or is some other file ({cause}), and has been left as it is. Restore "
        "a copy, or name another file: the same seed deals the same shoes again"
    )


def _value(db: sqlite3.Connection, query: str) -> Any:
    return db.execute(query).fetchall()[0][0]
