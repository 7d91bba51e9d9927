"""The `audit` command, which audits a log of hands."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import analyzer
from analyzer.command.paths import inputs
from analyzer.command.setting import Question
from analyzer.support.atomic import writable

if TYPE_CHECKING:
    import pandas as pd

    from analyzer.command.output import Answer


class AuditTable(StrEnum):
    """The tables of an audit that `--table` can ask for."""

    FINDINGS = "findings"
    LEDGER = "ledger"
    FAULTS = "faults"
    MISTAKES = "mistakes"
    HANDS = "hands"
    ROUNDS = "rounds"


def audit(
    asked: Question,
    log: Annotated[Path, Argument(help="A CSV or XLSX file, with a row for each box played.")],
    out: Annotated[Path | None, Option(help="Also write an .html page to hand over.")] = None,
    table: Annotated[AuditTable, Option(help="The table to print, in full.")] = AuditTable.FINDINGS,
    threads: Annotated[int | None, Option(help="By default, one for each core.")] = None,
) -> None:
    """Audit real hands: was it skill, counting, luck or a faulty deal?"""
    import pandas as pd

    from analyzer.auditing.page import faults
    from analyzer.frames.columns import declare

    if out:
        writable(out, inputs=inputs(asked, log))
    found = analyzer.audit(asked.game, log, asked.shoe, out=out, threads=threads)
    tables = {"findings": found.findings(), "faults": faults(found), "mistakes": found.mistakes()}
    if table in (AuditTable.HANDS, AuditTable.ROUNDS):
        tables[table.value] = found.hands() if table is AuditTable.HANDS else found.rounds()
    ledger = {name.replace(" ", "_"): total for name, total in found.ledger().items()}
    totals = declare(pd.DataFrame([ledger]), dict.fromkeys(ledger, ".2f"))
    rows = tables.get(table, totals)
    answer = asked.answer(found.kind, f": audit of {log}, floating point")
    if table is AuditTable.FINDINGS:
        answer.data |= {key: rows.attrs[key] for key in ("kind", "seed", "trials")}
        _summarize(answer, tables, totals)
        trials = f"{rows.attrs['trials']:,} trials with seed {rows.attrs['seed']}"
        answer.words(*found.notes(), f"The p-values are simulated, in {trials}.")
    else:
        answer.table(rows)
    if out:
        answer.words(f"Wrote {out}")
    win = dict(zip(("mean", "standard_error"), found.expected_win, strict=True))
    answer.print(rows, ledger=ledger, expected_win=win, notes=found.notes(), **tables)


def _summarize(answer: "Answer", tables: dict[str, "pd.DataFrame"], totals: "pd.DataFrame") -> None:
    """Add an audit's findings and ledger to an answer, with its first faults and mistakes."""
    from analyzer.auditing.findings import finding_lines
    from analyzer.auditing.page import MOST_FAULTS, MOST_MISTAKES

    answer.words(*finding_lines(tables["findings"]))
    answer.table(totals, "Ledger")
    for name, caption, most in (
        ("faults", "Faults", MOST_FAULTS),
        ("mistakes", "The dearest mistakes", MOST_MISTAKES),
    ):
        if rows := len(tables[name]):
            rest = f": {most} of {rows:,}, which --table {name} lists" if rows > most else ""
            answer.table(tables[name].head(most), caption + rest)
