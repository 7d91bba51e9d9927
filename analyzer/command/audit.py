"""The `audit` command, which audits a log of hands."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import analyzer
from analyzer.command.options import Style
from analyzer.command.paths import inputs
from analyzer.command.setting import Question
from analyzer.support.atomic import writable

if TYPE_CHECKING:
    import pandas as pd

    from analyzer.auditing.result import Audit
    from analyzer.command.output import Answer


class AuditTable(StrEnum):
    """The tables of an audit that `--table` can ask for."""

    FINDINGS = "findings"
    LEDGER = "ledger"
    PATRONS = "patrons"
    CAUSES = "causes"
    FAULTS = "faults"
    MISTAKES = "mistakes"
    HANDS = "hands"
    ROUNDS = "rounds"


def audit(
    asked: Question,
    log: Annotated[Path, Argument(help="A CSV or XLSX file, with a row for each box played.")],
    column: Annotated[
        list[str] | None,
        Option(help="Say what a column is, as Amt=bet, or pass it over, as Table=. Repeat it."),
    ] = None,
    out: Annotated[Path | None, Option(help="Also write an .html page to hand over.")] = None,
    table: Annotated[AuditTable, Option(help="The table to print, in full.")] = AuditTable.FINDINGS,
    threads: Annotated[int | None, Option(help="By default, one for each core.")] = None,
) -> None:
    """Audit real hands: was it skill, counting, luck or a faulty deal?"""
    import pandas as pd

    from analyzer.auditing import listings
    from analyzer.frames.columns import declare

    if out:
        writable(out, inputs=inputs(asked, log))
    found = analyzer.audit(
        asked.game, log, asked.given_shoe, columns=_columns(column or []), out=out, threads=threads
    )
    tables = {
        "findings": found.findings(),
        "patrons": listings.patron_ledgers(found),
        "causes": found.faults(),
        "faults": listings.faulty_hands(found),
        "mistakes": found.mistakes(),
    }
    if table in (AuditTable.HANDS, AuditTable.ROUNDS):
        tables[table.value] = found.hands() if table is AuditTable.HANDS else found.rounds()
    ledger, cents = (
        {name.replace(" ", "_"): total for name, total in found.ledger(cents=cents).items()}
        for cents in (False, True)
    )
    totals = pd.DataFrame([ledger if asked.style is Style.CSV else cents])
    declare(totals, dict.fromkeys(ledger, ".2f"))
    rows = tables.get(table, totals)
    if table in (AuditTable.CAUSES, AuditTable.MISTAKES):
        rows = listings.with_row_lists(rows)
    answer = asked.answer(found.kind, f": audit of {log}, floating point", found.shoe)
    if table is AuditTable.FINDINGS:
        answer.data |= {key: rows.attrs[key] for key in ("kind", "seed", "trials")}
        _summarize(answer, found, tables, totals)
        trials = f"{rows.attrs['trials']:,} trials with seed {rows.attrs['seed']}"
        answer.words(*found.cautions(), f"All p-values but foresight's are simulated, in {trials}.")
    else:
        answer.table(rows)
    if out:
        answer.words(f"Wrote {out}")
    win = dict(zip(("mean", "standard_error"), found.expected_win, strict=True))
    answer.print(rows, ledger=ledger, expected_win=win, notes=found.notes(), **tables)


def _columns(texts: list[str]) -> dict[str, str | None]:
    """What each `--column` says of a heading, in the order given. None passes a column over."""
    columns: dict[str, str | None] = {}
    for text in texts:
        # A heading may have an equals sign in it, and the name of what it holds has none.
        heading, equals, name = (part.strip() for part in text.rpartition("="))
        if not equals:
            raise ValueError(
                f"--column {text} doesn't say what the column is: write the log's heading and then "
                "what it holds, as in --column Amt=bet, or --column Table= to pass one over"
            )
        if heading in columns:
            raise ValueError(f"--column names {heading!r} twice: say once what it is")
        columns[heading] = name or None
    return columns


def _summarize(
    answer: "Answer", found: "Audit", tables: dict[str, "pd.DataFrame"], totals: "pd.DataFrame"
) -> None:
    """Add to an answer how the log was read, the findings, the money and the top of each list."""
    from analyzer.auditing.findings import finding_lines
    from analyzer.auditing.listings import MOST_FAULTS, MOST_MISTAKES, with_row_lists

    answer.words(*found.how_read(), *finding_lines(tables["findings"]))
    answer.table(totals, f"Ledger{found.ledger_covers}")
    for name, rows, caption, most in (
        ("patrons", tables["patrons"], "Ledger by patron", MOST_FAULTS),
        ("causes", with_row_lists(tables["causes"], 5), "Faults by cause", MOST_FAULTS),
        ("faults", tables["faults"], "Faults", MOST_FAULTS),
        (
            "mistakes",
            with_row_lists(tables["mistakes"], 3),
            "The dearest mistakes",
            MOST_MISTAKES,
        ),
    ):
        if count := len(rows):
            rest = f": {most} of {count:,}, which --table {name} lists" if count > most else ""
            answer.table(rows.head(most), caption + rest)
