"""What a log's headings mean: as they are spelled, or as the user's `columns` says."""

import json
import re
import shlex
from collections.abc import Mapping
from typing import Any

from analyzer.auditing.log import DEALT_FROM, LOG_FORMAT
from analyzer.auditing.reading.cells import is_blank
from analyzer.support.checks import brief

# A column is read under one of these headings, or under a side bet's.
NAMES = (
    *("player", "dealer", "plays", "bet", "net", "shoe", "round", "time", "patron", "box"),
    *(DEALT_FROM, LOG_FORMAT),
)

Meanings = Mapping[str, str | None]
"""The audit's name for each of some headings, or None for a column that is to be passed over."""


def words_of(heading: object) -> list[str]:
    """The words of a heading, in lower case.

    `Tie Bet ($)` and `tieBet` both give tie and bet. So does `tie_bet.1`, which is what pandas
    calls a second column of that name.
    """
    text = re.sub(
        r"(?<=[a-z])(?=[A-Z][a-z])|\.\d+$", " ", "" if is_blank(heading) else str(heading)
    )
    return re.findall(r"[^\W_]+", text.casefold())


def key_of(heading: object) -> str:
    """A heading without its case, spaces and punctuation, so that spellings can be compared."""
    return "".join(words_of(heading))


def title_of(heading: object, c: int) -> str:
    """What a user calls the column at place `c`: its heading, or with none such as "column 3"."""
    text = "" if heading is None else " ".join(str(heading).split())
    return text or f"column {c + 1}"


def meanings_in(columns: Mapping[Any, str | None] | None) -> Meanings:
    """Check the form of a user's `columns`, and give each heading as `title_of` would."""
    if columns is None:
        return {}
    if not isinstance(columns, Mapping) or not all(
        isinstance(name, str | None) for name in columns.values()
    ):
        raise TypeError(
            'columns must give each heading a name or None, as in {"Amt": "bet", "Table": None}, '
            f"not {brief(columns)}"
        )
    return {" ".join(str(heading).split()): name for heading, name in columns.items()}


def call_for(meanings: Meanings) -> str:
    """How to give some headings their meanings, in Python and in the command."""
    pairs = (
        f"{json.dumps(title, ensure_ascii=False)}: {json.dumps(name) if name else None}"
        for title, name in meanings.items()
    )
    options = (
        f"--column {shlex.quote(f'{title}=' + (meanings[title] or ''))}" for title in meanings
    )
    return f"columns={{{', '.join(pairs)}}} (in the command: {' '.join(options)})"
