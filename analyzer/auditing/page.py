"""An audit as one self-contained HTML file, for a reader who is no mathematician."""

from base64 import b64encode
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from analyzer.auditing.log import bet_column, edge_column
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

MOST_FAULTS, MOST_MISTAKES = 100, 10  # A page or a summary lists at most this many of each.
QUESTIONS = {
    "rules": "Did any hand break the rules?",
    "bets": "Do the bets follow the cards left?",
    "plays": "Do the plays follow the cards left?",
    "luck": "Is the result more than luck would explain?",
    "cards": "Is there a sign of a faulty deal?",
}


def check_destination(out: AnyPath, inputs: Iterable[AnyPath | None]) -> None:
    """Refuse, before the audit starts, a path where its page can't or mustn't be written."""
    if atomic.writable(out, inputs=inputs).suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"an audit's page is saved as .html: rename {out}")
    need("matplotlib", "plot", "An audit's page")


def write(found: Audit, out: AnyPath) -> Path:
    """Write an audit's page, with its plots inside it, and return the file's path."""
    rounds, bets = found.rounds(), {}
    for wager in found.rules.wagers:
        bet = bet_column(wager, wager == found.rules.main)
        edges = rounds.get(edge_column(bet))
        if edges is not None and edges.nunique() > 1:
            title = f"{bet_title(found.rules, wager)} against its edge"
            bets[title] = _wide_and_narrow(plot_bets(edges, rounds[bet], title))
    pages = templates(__package__)
    pages.filters |= {"money": money, "counted": counted}
    page = pages.get_template("page.html").render(
        found=found,
        heading=heading(found.game),
        rounds=rounds,
        questions=QUESTIONS,
        faults=faults(found),
        most_faults=MOST_FAULTS,
        most_mistakes=MOST_MISTAKES,
        ledger=_wide_and_narrow(plot_ledger(rounds)),
        bets=bets,
    )
    return atomic.write(out, page)


def _wide_and_narrow(figure: "Figure") -> tuple[str, str]:
    """A figure as two SVG images in base 64: one as drawn, and a narrow one for a phone.

    If the wide one were shrunk to fit a phone, its lettering would be too small.
    """
    wide = image(figure, "svg")
    figure.set_figwidth(3.8)
    return b64encode(wide).decode(), b64encode(image(figure, "svg")).decode()


def faults(found: Audit) -> pd.DataFrame:
    """Each faulty hand's `place` in the log, its cards and plays as read, and its `fault`."""
    rows = []
    for index, fault in enumerate(found.hands()["fault"]):
        if fault:
            row = found.log.rows[index]
            read = (" ".join(map(str, words)) for words in (row.player, row.dealer, row.plays))
            rows.append((found.log.where(index), *read, fault))
    return pd.DataFrame(rows, columns=["place", "player", "dealer", "plays", "fault"])
