"""The tables that an audit's page and its command list for a reader."""

from collections import Counter
from collections.abc import Sequence

import pandas as pd

from analyzer.auditing.result import Audit
from analyzer.frames.columns import frame

MOST_FAULTS, MOST_MISTAKES = 100, 10  # A page or a summary lists at most this many of each.


def faulty_hands(found: Audit) -> pd.DataFrame:
    """Each faulty hand's `place` in the log, its cards and plays as read, and its `fault`."""
    rows = []
    for index, fault in enumerate(found.hands()["fault"]):
        if fault:
            row = found.log.rows[index]
            read = (" ".join(map(str, words)) for words in (row.player, row.dealer, row.plays))
            rows.append((found.log.where(index), *read, fault))
    return pd.DataFrame(rows, columns=["place", "player", "dealer", "plays", "fault"])


def patron_ledgers(found: Audit) -> pd.DataFrame:
    """A row for each `patron`, with their number of `hands` and their ledger, to the cent."""
    hands = Counter(row.patron for row in found.log.rows if any(row.stakes))
    parts = list(found.ledger())
    rows = []
    for patron in found.patrons:
        ledger = found.ledger(patron, cents=True)
        rows.append((patron, hands[patron], *(ledger.get(part, 0.0) for part in parts)))
    names = [part.replace(" ", "_") for part in parts]
    return frame(rows, "float", ["patron", "hands", *names], formats=dict.fromkeys(names, ".2f"))


def row_list(rows: Sequence[object], most: int | None = None) -> str:
    """Some rows of a log as text, cut short after `most` of them.

    >>> row_list([4, 9, 17, 1200], most=2)
    '4, 9 and 2 more'
    """
    shown = rows[:most]
    rest = f" and {len(rows) - len(shown):,} more" if len(shown) < len(rows) else ""
    return ", ".join(map(str, shown)) + rest


def with_row_lists(table: pd.DataFrame, most: int | None = None) -> pd.DataFrame:
    """A table in which each list under `rows` has become text."""
    return table.assign(rows=[row_list(rows, most) for rows in table["rows"]])
