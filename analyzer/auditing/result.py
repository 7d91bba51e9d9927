"""The result of an audit: a log's hands, each traced and priced, and what they show together."""

from collections.abc import Iterator
from html import escape
from itertools import chain, islice
from math import nan, sqrt
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from analyzer.auditing import notes
from analyzer.auditing.accounts import AMOUNTS, Accounts
from analyzer.auditing.evidence.chance import SEED, TRIALS
from analyzer.auditing.findings import finding_lines, findings_html
from analyzer.auditing.inquiry import Inquiry
from analyzer.auditing.log import Log, bet_columns, edge_column
from analyzer.auditing.pricing import PricedRound, RoundPricer
from analyzer.auditing.tracing import Tracer
from analyzer.auditing.verdicts import FLAGGED_UNDER, Finding
from analyzer.cards.shoe import Shoe
from analyzer.frames import summaries
from analyzer.frames.columns import PAY, PERCENT, declare, frame
from analyzer.results.tables import with_cards
from analyzer.rules.heading import heading
from analyzer.rules.rulebook import Rulebook
from analyzer.support.wording import counted, either
from analyzer.support.work import cores, threaded, tracked

MONEY = ".2f"
A_TASK = 8  # A thread prices this many rounds in one go.


class Win(NamedTuple):
    """The player's expected win, in money per 100 rounds, and its standard error."""

    mean: float
    standard_error: float


class Audit:
    """What `audit` found in a log of hands. Its amounts are money, in floats.

    `patrons` lists those whom the log names and who placed a bet, in the order that they came.

    >>> from analyzer import CatchAWave, audit, deal_hands, simple_chart
    >>> game = CatchAWave()
    >>> found = audit(game, deal_hands(game, simple_chart(game), hands=100, seed=1))
    >>> found.findings()["question"].tolist()
    ['rules', 'bets', 'plays', 'luck', 'cards', 'foresight']
    """

    kind = "float"

    def __init__(
        self,
        rules: Rulebook,
        log: Log,
        shoe: Shoe,
        threads: int | None = None,
        progress: bool = True,
    ) -> None:
        rules.flow.check_shoe(shoe)
        self.rules, self.game, self.shoe, self.log = rules, rules.game, shoe, log
        threads, tracer = cores("threads", threads), Tracer(rules, log, shoe)
        self._wagers, self._accounts = tracer.wagers_bet, Accounts(tracer)
        inquiry = Inquiry(tracer, shoe)
        priced = _priced(tracer, RoundPricer(rules, tracer.unseen.full, self._wagers), threads)
        for round_ in tracked(priced, log.rounds, "rounds", progress):
            self._accounts.add(round_)
            inquiry.add(round_)
        self.patrons, self._lacks_boxes = tracer.patrons, tracer.lacks_boxes
        self._findings = inquiry.findings(self._accounts.faults)

    def hands(self) -> pd.DataFrame:
        """The log's rows, with `expected`, `mistakes`, `luck`, `net` and `fault`.

        The first three sum to `net`. They are NaN for a hand that has a fault, or whose plays can't
        be told, or that was dealt from too few cards to be priced. A column of the log's own that
        has one of these names is kept, as `log_luck` or the like.
        """
        table, faults = self.log.table, [""] * len(self.log.rows)
        for index, fault in self._accounts.faults.items():
            faults[index] = fault.text
        ours = dict(zip(AMOUNTS, self._accounts.told().T, strict=True)) | {"fault": faults}
        # The log's `net` is filled in where it stands, unless it was passed over.
        if any(row.net is not None for row in self.log.rows) or _is_blank(table.get("net")):
            table = table.drop(columns="net", errors="ignore")
        for name in ours:
            free = name
            while free in table:
                free = f"log_{free}"
            table = table.rename(columns={name: free})
        table = table.assign(**ours)
        table.attrs = {"kind": self.kind}
        return declare(table, dict.fromkeys(AMOUNTS, MONEY))

    def ledger(self, patron: str | int | None = None, *, cents: bool = False) -> dict[str, float]:
        """The totals of `expected`, `mistakes`, `luck` and `net`, for the log or for one patron.

        If some hands' nets could not be split, their total is there too, as `not split`. With
        `cents` they are rounded for print, and luck takes up the rounding so that they add up.
        """
        if patron is not None and str(patron) not in self.patrons:
            names = [*map(repr, self.patrons[:10]), *["another"] * (len(self.patrons) > 10)]
            remedy = f"give {either(names)}" if names else "it names none, so call ledger()"
            raise ValueError(f"the log has no bet by a patron {patron!r}: {remedy}")
        totals = self._accounts.totals(None if patron is None else str(patron))
        if cents:
            totals = {name: round(amount, 2) + 0.0 for name, amount in totals.items()}
            others = sum(n for name, n in totals.items() if name not in ("luck", "net"))
            totals["luck"] = round(totals["net"] - others, 2) + 0.0
        return totals

    @property
    def ledger_covers(self) -> str:
        """Words to follow the ledger's net if some hands' results are unknown, and otherwise ""."""
        known, hands = int(np.isfinite(self._accounts.amounts[:, -1]).sum()), len(self.log.rows)
        return f", for the {known:,} of {hands:,} hands whose result is known" * (known < hands)

    def findings(self) -> pd.DataFrame:
        """A row for each `question`, with `flagged`, `p_value` and a sentence of `detail`.

        Where the log names patrons, each has a row for each of the player's questions, and `patron`
        is "" for `rules` and `cards`. The p-values come from seeded trials, and `attrs` has their
        standard error at 1 %.
        """
        rows = [(*asked, *finding) for asked, finding in self._findings.items()]
        names = ["question", "patron", *Finding._fields]
        table = frame(
            rows, "simulated", names, formats={"p_value": ".4f"}, headings={"p_value": "p-value"}
        )
        table.attrs |= {
            "seed": SEED,
            "trials": TRIALS,
            "hands": len(self.log.rows),
            "standard_error": sqrt(FLAGGED_UNDER * (1 - FLAGGED_UNDER) / TRIALS),
        }
        return table if self.patrons else table.drop(columns="patron")

    def faults(self) -> pd.DataFrame:
        """A row for each `cause` of a fault, commonest first, with its `hands` and their `rows`.

        `overpaid` and `underpaid` are the money that those hands got above or below their due.
        They are 0 where a hand can't have happened, since nothing is known to be due on it.
        """
        names = ["cause", "hands", "rows", "overpaid", "underpaid"]
        return frame(
            self._accounts.causes(), "float", names, formats=dict.fromkeys(names[3:], MONEY)
        )

    def mistakes(self) -> pd.DataFrame:
        """Each cell's wrong plays, dearest first: `play`, `better_play`, `times`, `cost`, `rows`.

        Where the log names patrons, each has their own, under `patron`. A player who is flagged
        for foresight has none, as a play on a card that is known is no mistake.
        """
        flow, rows = self.rules.flow, self._accounts.mistakes(but=self._flagged("foresight"))
        names = [*flow.fields, "play", "better_play", "patron", "times", "cost", "rows"]
        table = with_cards(frame(rows, "float", names, formats={"cost": MONEY}), flow, rows)
        return table if self.patrons else table.drop(columns="patron")

    def _flagged(self, *questions: str) -> list[str]:
        """The patron of each flag on these questions, or "" for a flag that names none."""
        return [
            who for (q, who), found in self._findings.items() if found.flagged and q in questions
        ]

    def rounds(self) -> pd.DataFrame:
        """A row for each round: its `shoe`, `cards_left`, bets and edges, and its hands' amounts.

        `bet` is the main bet on all the boxes, and `edge` the player's edge on it before the deal.
        A side bet has `bet_tie`, `edge_tie` and the like. Hands with no split add to `net` alone.
        """
        rows, bets = self.log.rows, bet_columns(self.rules)
        numbers = np.array([row.round for row in rows])
        table = frame({"shoe": [row.shoe + 1 for row in rows]}, "float").groupby(numbers).first()
        table["cards_left"] = np.inf if self.shoe.is_infinite else self._accounts.cards_left
        formats = dict.fromkeys(AMOUNTS, MONEY)
        for wager, edges in zip(self._wagers, self._accounts.edges.T, strict=True):
            bet, edge = bets[wager], edge_column(bets[wager])
            table[bet] = np.bincount(numbers, [float(row.stakes[wager]) for row in rows])
            table[edge], formats[bet], formats[edge] = edges, PAY, PERCENT
        table[AMOUNTS] = pd.DataFrame(self._accounts.told()).groupby(numbers).sum()
        table.attrs["kind"] = self.kind
        return declare(table, formats)

    @property
    def expected_win(self) -> Win:
        """The `mean` win per 100 rounds, as really bet and played, and its `standard_error`.

        Luck is left out. Plays that can't be told are taken at their best. Both figures are NaN
        if `luck`, `cards` or `foresight` is flagged, as the cards then don't fall by chance.
        """
        if self._flagged(*notes.CONTRADICTING):
            return Win(nan, nan)
        return Win(*self._accounts.expected_win())

    def notes(self) -> list[str]:
        """The sentences of `how_read()`, and then those of `cautions()`."""
        return [*self.how_read(), *self.cautions()]

    def how_read(self) -> list[str]:
        """How the log was read: its file, its columns and its order, the shoe and the stakes."""
        return notes.how_read(self.log, self.patrons, self._lacks_boxes)

    def cautions(self) -> list[str]:
        """The expected win in words, and what a reader of the findings must bear in mind."""
        return [
            *notes.on_expected_win(self.expected_win, self._findings, self.patrons),
            *notes.on_ledger(self._accounts, self._flagged("foresight")),
            *notes.on_flags(len(self.patrons)),
        ]

    def _heading(self) -> str:
        hands, rounds = len(self.log.rows), self.log.rounds
        size = counted(hands, "hand") + f" in {counted(rounds, 'round')}" * (rounds < hands)
        return f"{heading(self.game)}, {self.shoe}: {size}, in floats"

    def __repr__(self) -> str:
        totals = ", ".join(f"{k} {n:+z,.2f}" for k, n in self.ledger(cents=True).items())
        lines = [self._heading(), totals.capitalize() + self.ledger_covers]
        return "\n".join([*lines, *finding_lines(self.findings()), *self.notes()])

    def _repr_html_(self) -> str:
        totals = [[k.capitalize(), f"{n:+z,.2f}"] for k, n in self.ledger(cents=True).items()]
        covers = [f"These are the totals{self.ledger_covers[1:]}."] if self.ledger_covers else []
        notes = "".join(f"<li>{escape(note)}</li>" for note in self.notes())
        ledger = summaries.html(self._heading(), summaries.Summary(totals, covers))
        return f"{ledger}{findings_html(self.findings())}<ul>{notes}</ul>"


def _is_blank(cells: Any) -> bool:
    """Whether a table's column is missing, or has nothing in it."""
    return cells is None or bool((cells.isna() | cells.eq("")).all(axis=None))


def _priced(tracer: Tracer, pricer: RoundPricer, threads: int) -> Iterator[PricedRound]:
    """Each round of a log, traced and priced, in the log's order.

    Threads are used only where shoes are dealt down, as a fresh shoe's values are just looked up.
    """
    rounds, last = tracer.rounds(), tracer.log.rows[-1]
    if threads == 1 or last.shoe == last.round:
        return map(pricer.price, rounds)
    tasks = iter(lambda: list(islice(rounds, A_TASK)), [])
    return chain.from_iterable(threaded(lambda task: list(map(pricer.price, task)), tasks, threads))
