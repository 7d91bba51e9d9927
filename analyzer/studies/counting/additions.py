"""Carrying what a user has added to a results file into the draft that will replace it.

Shoes can be dealt again, but a user's notes can't. So each copy names whatever it could not carry
whole, and the file as it was is then kept.
"""

import re
from sqlite3 import Connection

from analyzer.studies.counting.database import COLUMNS, Database, passing_over_damage
from analyzer.support.atomic import AnyPath

# Each entry comes after all that it needs. Triggers come last, so that no copying sets one off.
_THE_REST = """SELECT type, name, sql FROM sqlite_master
    WHERE lower(name) NOT IN ('study', 'shoes') AND name NOT GLOB 'sqlite_*'
        OR name = 'sqlite_sequence' OR type = 'trigger'
    ORDER BY type != 'table', type = 'trigger', name = 'sqlite_sequence',
        sql NOT LIKE 'CREATE VIRTUAL%'"""


def are_in(file: Database) -> bool:
    """Whether a user has added anything to the file."""
    return any(map(file.added_columns, COLUMNS)) or bool(file.db.execute(_THE_REST).fetchall())


def check_names(file: Database, path: AnyPath) -> None:
    """Refuse a file of an older format in which a user's column has a name that we now need."""
    for table, ours in COLUMNS.items():
        if taken := [name for name in file.added_columns(table) if name.lower() in ours]:
            raise ValueError(
                f"{path} has been left as it is: today's format needs the name of the column "
                f"{taken[0]!r} that was added to its table {table!r}. Rename that column"
            )


def copy_columns(file: Database, draft: Connection, sound: list[int]) -> list[str]:
    """Copy the columns that were added to our own tables, while the draft has no shoes.

    The names of the columns that could not be copied whole are returned.
    """
    header, lost = draft.execute("SELECT * FROM study").fetchone(), []
    for table in filter(file.added_columns, COLUMNS):
        _define_alike(file.db, draft, table)
        is_whole = False
        with passing_over_damage():
            _copy_rows(file.db, draft, table)
            is_whole = True
        if not is_whole:
            lost += [f"{table}.{name}" for name in file.added_columns(table)]
            # Sound shoes may lie past the damage, so each is asked for.
            for number in sound if table == "shoes" else ():
                with passing_over_damage():
                    _copy_rows(file.db, draft, table, f"WHERE number = {number}")
    # Each shoe stays blank until it is found sound.
    draft.execute("UPDATE shoes SET rounds = 0, data = NULL")
    columns, blanks = ", ".join(COLUMNS["study"]), ", ".join("?" * len(header))
    if not draft.execute(f"UPDATE study SET ({columns}) = ({blanks})", header).rowcount:
        draft.execute(f"INSERT INTO study ({columns}) VALUES ({blanks})", header)
    return lost


def copy_the_rest(file: Database, draft: Connection) -> list[str]:
    """Copy a user's tables, indexes, views and triggers, once the draft has all its shoes.

    The names of those that could not be copied whole are returned.
    """
    lost = ["sqlite_master"]
    with passing_over_damage():
        entries = file.db.execute(_THE_REST).fetchall()
        lost.pop()
        for sort, name, sql in entries:
            lost.append(name)
            with passing_over_damage():
                # This table holds the next numbers of AUTOINCREMENT columns.
                if name == "sqlite_sequence":
                    _copy_sequence(file.db, draft)
                else:
                    # A virtual table makes ordinary ones of its own, which hold its rows.
                    if _definition(draft, sort, name) is None:
                        draft.execute(sql)
                    if sort == "table" and not sql.startswith("CREATE VIRTUAL"):
                        _copy_rows(file.db, draft, name)
                lost.pop()
    return lost


def _define_alike(db: Connection, draft: Connection, table: str) -> None:
    """Define one of our tables as the user has it, with any of our columns that it lacks."""
    draft.execute(f"DROP TABLE {table}")
    draft.execute(_definition(db, "table", table) or "")
    present = {name.lower() for name in _columns(draft, table)}
    for name, definition in COLUMNS[table].items():
        if name not in present:  # SQLite can add a column's type, but no key.
            draft.execute(f"ALTER TABLE {table} ADD COLUMN {name} {definition.split()[0]}")


def _copy_rows(db: Connection, draft: Connection, table: str, where: str = "") -> None:
    """Copy a table's rows into the draft, with their row ids."""
    names = list(map(_quoted, _columns(db, table)))
    if not re.search(r"WITHOUT\s+ROWID[^)]*$", _definition(db, "table", table) or "", re.I):
        names.insert(0, "_rowid_")  # Another table may refer to a row by this id.
    columns, blanks = ", ".join(names), ", ".join("?" * len(names))
    rows = db.execute(f"SELECT {columns} FROM {_quoted(table)} {where}")
    draft.executemany(f"REPLACE INTO {_quoted(table)} ({columns}) VALUES ({blanks})", rows)


def _copy_sequence(db: Connection, draft: Connection) -> None:
    """Copy the last number that each AUTOINCREMENT column has given out."""
    for name, last in db.execute("SELECT name, seq FROM sqlite_sequence"):
        draft.execute("DELETE FROM sqlite_sequence WHERE name = ?", [name])
        draft.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", [name, last])


def _definition(db: Connection, sort: str, name: str) -> str | None:
    """The SQL that created a table, index, view or trigger, or None if there is no such thing."""
    query = "SELECT sql FROM sqlite_master WHERE type = ? AND name = ? COLLATE NOCASE"
    return next((sql for (sql,) in db.execute(query, [sort, name])), None)


def _columns(db: Connection, table: str) -> list[str]:
    """The columns that hold values, and are not worked out from others."""
    return [name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", [table])]


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
