"""An audit as one self-contained HTML file, for a reader who is no mathematician."""

from base64 import b64encode
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from analyzer.auditing import listings
from analyzer.auditing.findings import QUESTIONS, answer
from analyzer.auditing.log import bet_columns, edge_column
from analyzer.auditing.result import Audit
from analyzer.frames.amounts import money
from analyzer.publishing.plots import image, plot_bets, plot_ledger
from analyzer.publishing.report.templates import templates
from analyzer.results.summary import bet_title
from analyzer.rules.heading import heading
from analyzer.support import atomic
from analyzer.support.atomic import AnyPath
from analyzer.support.checks import need
from analyzer.support.wording import counted

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def check_destination(out: AnyPath, inputs: Iterable[AnyPath | None]) -> None:
    """Refuse, before the audit starts, a path where its page can't or mustn't be written."""
    if atomic.writable(out, inputs=inputs).suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"an audit's page is saved as .html: rename {out}")
    need("matplotlib", "plot", "An audit's page")


def write(found: Audit, out: AnyPath) -> Path:
    """Write an audit's page, with its plots inside it, and return the file's path."""
    findings = found.findings()
    findings["patron"] = findings.get("patron", "")
    flagged, rounds = findings[findings["flagged"]], found.rounds()
    counters = flagged["patron"][flagged["question"] == "bets"].tolist()
    pages = templates(__package__)
    pages.filters |= {"money": money, "counted": counted}
    page = pages.get_template("page.html").render(
        found=found,
        heading=heading(found.game),
        listings=listings,
        questions=QUESTIONS,
        answer=answer,
        findings=findings,
        flagged=flagged,
        by_patron=dict(list(findings.groupby("patron", sort=False))),
        rounds=rounds,
        ledger=_wide_and_narrow(plot_ledger(rounds)),
        bets=_bet_plots(found, rounds, counters),
    )
    return atomic.write(out, page)


def _bet_plots(
    found: Audit, rounds: pd.DataFrame, counters: list[str]
) -> list[tuple[str, str, tuple[str, str]]]:
    """The patron, the title and the pictures of each plot of a wager's bets against its edge.

    Others' bets would hide a counter's, so each of the flagged `counters` is plotted alone.
    """
    plots = []
    for patron in counters or [""]:
        rows = [row for row in found.log.rows if patron in ("", row.patron)]
        numbers = np.array([row.round for row in rows])
        for index, wager in enumerate(found.rules.wagers):
            edges = rounds.get(edge_column(bet_columns(found.rules)[index]))
            bets = pd.Series([float(row.stakes[index]) for row in rows]).groupby(numbers).sum()
            if edges is not None and edges.nunique() > 1 and bets.any():
                title = f"{bet_title(found.rules, wager)} against its edge"
                plots.append((patron, title, _wide_and_narrow(plot_bets(edges, bets, title))))
    return plots


def _wide_and_narrow(figure: "Figure") -> tuple[str, str]:
    """A figure as two SVG images in base 64: one as drawn, and a narrow one for a phone.

    If the wide one were shrunk to fit a phone, its lettering would be too small.
    """
    wide = image(figure, "svg")
    figure.set_figwidth(3.8)
    return b64encode(wide).decode(), b64encode(image(figure, "svg")).decode()
