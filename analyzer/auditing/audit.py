"""The public `audit` function, which reads a log, audits it and may write its page."""

import os
from collections.abc import Mapping
from typing import Any

import pandas as pd

from analyzer.auditing import page
from analyzer.auditing.other_meanings import check_other_meanings
from analyzer.auditing.reading.rows import read_log
from analyzer.auditing.result import Audit
from analyzer.cards.shoe import Shoe
from analyzer.rules.game import Game, shoe_for
from analyzer.rules.rulebook import Rulebook
from analyzer.support.atomic import AnyPath
from analyzer.support.checks import flag
from analyzer.support.progress import heeds_progress


@heeds_progress
def audit(
    game: Game,
    log: pd.DataFrame | AnyPath,
    shoe: Shoe | None = None,
    *,
    columns: Mapping[Any, str | None] | None = None,
    out: AnyPath | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> Audit:
    """Replay real hands by the rules: was it skill, counting, luck or a faulty deal?

    The log is a DataFrame, or a CSV or XLSX file, of up to a million rows: one for each box played.
    It has the cards under `player` and `dealer`, and may have `plays`, `bet`, `bet_tie` and the
    like, `net`, `shoe`, `round`, `time`, `patron` and `box`. `columns` says what other headings
    mean, as in `{"Amt": "bet", "Table": None}`, where None passes a column over. `out` names an
    HTML page to write the findings to. With no `shoe`, the log's own is used if it names one, as
    those of `deal_hands` and the practice table do, and otherwise the game's usual one.

    >>> import pandas as pd
    >>> from analyzer import CatchAWave
    >>> log = pd.DataFrame({"player": ["J 9 10"], "dealer": "A", "plays": "Low Low", "net": -1})
    >>> audit(CatchAWave(), log).findings()["detail"][0]
    'No fault was found in 1 hand.'
    """
    shoe_for(game, shoe)  # The arguments are checked before a long log is read.
    rules = Rulebook(game)
    flag("progress", progress)
    if out is not None:
        page.check_destination(out, [log] if isinstance(log, str | os.PathLike) else [])
    read = read_log(log, rules, columns, shoe)
    shoe = shoe_for(game, read.shoe)
    found = Audit(rules, check_other_meanings(rules, read, shoe), shoe, threads, progress)
    if out is not None:
        page.write(found, out)
    return found
