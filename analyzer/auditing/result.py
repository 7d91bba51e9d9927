"""The result of an audit: a log's hands, each traced and priced, and what they show together."""

from collections import defaultdict
from collections.abc import Iterator
from html import escape
from itertools import chain, islice
from math import isnan, nan, sqrt
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from analyzer.auditing import findings
from analyzer.auditing.evidence.bets import Bets
from analyzer.auditing.evidence.card_values import CardValues
from analyzer.auditing.evidence.chance import SEED, TRIALS
from analyzer.auditing.evidence.favour import Favour
from analyzer.auditing.evidence.luck import Luck
from analyzer.auditing.evidence.plays import Plays
from analyzer.auditing.evidence.ranks import Ranks
from analyzer.auditing.ledger import Split, given_away
from analyzer.auditing.log import Log, bet_column, edge_column
from analyzer.auditing.pricing import PricedRound, RoundPricer
from analyzer.auditing.tracing import Tracer
from analyzer.cards.shoe import Shoe
from analyzer.frames.columns import PAY, PERCENT, declare, frame
from analyzer.results.simple_chart import complete_chart
from analyzer.results.tables import with_cards
from analyzer.rules.heading import heading
from analyzer.rules.rulebook import Rulebook
from analyzer.studies.counting.betting import per_round
from analyzer.support.wording import counted
from analyzer.support.work import cores, threaded, tracked

MONEY, AMOUNTS = ".2f", [*Split._fields, "net"]
A_TASK = 8  # A thread prices this many rounds in one go.


class Win(NamedTuple):
    """The player's expected win, in money per 100 rounds, and its standard error."""

    mean: float
    standard_error: float


class Audit:
    """What `audit` found in a log of hands. Its amounts are money, in floats.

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
        self._wagers, full = tracer.wagers_bet, tracer.unseen.full
        rounds = log.rows[-1].round + 1
        self.patrons = list(dict.fromkeys(r.patron for r in log.rows if r.patron and any(r.stakes)))
        self._amounts = np.full((len(log.rows), len(AMOUNTS)), nan)  # [hand, amount]
        # A hand is told if it was priced and has just one reading. Only then is its net split.
        self._is_told = np.zeros(len(log.rows), bool)
        self._faults: dict[int, str] = {}
        # Each round has a row: the number of cards left, and then each wager's edge.
        self._edges = np.full((rounds, 1 + len(self._wagers)), nan)
        # Each (cell, play, better play) has a tally of its times and its cost.
        self._mistakes = defaultdict[tuple[Any, ...], list[tuple[int, float]]](list)

        bets, plays = Bets(self._wagers, sum(full.counts)), Plays(rules.flow)
        values = CardValues(rules, shoe, self._wagers)
        luck, favour, ranks = Luck(values, self._wagers), Favour(values), Ranks()
        priced = _priced(tracer, RoundPricer(rules, full, self._wagers), threads)
        for round_ in tracked(priced, rounds, "rounds", progress):
            self._enter(round_)
            for evidence in bets, plays, luck, favour, ranks:
                evidence.add(round_)

        faults = {log.where(index): fault for index, fault in self._faults.items()}
        lucks = self._amounts[:, AMOUNTS.index("luck")]
        sound = int(np.isfinite(lucks).sum())
        self._findings = {
            "rules": findings.on_rules(faults, len(log.rows), sum(r.net is None for r in log.rows)),
            "bets": findings.on_bets(bets, rules),
            "plays": findings.on_plays(plays, lambda: complete_chart(rules, shoe)[0]),
            "luck": findings.on_luck(luck, sound, float(np.nansum(lucks))),
            "cards": findings.on_cards(favour, ranks, sound),
            "foresight": findings.Finding(False, nan, "This log can't tell."),
        }

    def _enter(self, round_: PricedRound) -> None:
        """Record a round's edges, and each of its hands' amounts, fault and mistakes."""
        traced = round_.traced
        edges = round_.edges or [nan] * len(self._wagers)
        self._edges[traced.hands[0].row.round] = sum(traced.stocks[0].counts), *edges
        for hand, priced in zip(traced.hands, round_.hands, strict=True):
            net = nan if hand.net is None else float(hand.net)
            split = Split.of(net, priced.expected, priced.given_away) if priced else [nan] * 3
            self._amounts[hand.index] = *split, net
            if hand.fault:
                self._faults[hand.index] = hand.fault
            elif priced and len(hand.readings) == 1:
                self._is_told[hand.index] = True
                for choice, play, advice, _ in priced.decisions[0]:
                    if cost := given_away(advice, play):
                        cell = self.rules.flow.nodes[choice].cell
                        key = *cell, play, advice.play, hand.row.patron
                        self._mistakes[key].append((hand.index, cost))

    def hands(self) -> pd.DataFrame:
        """The log's rows, with `expected`, `mistakes`, `luck`, `net` and `fault`.

        The first three sum to `net`. They are NaN for a hand that has a fault, or whose plays can't
        be told, or that was dealt from too few cards to be priced.
        """
        amounts = self._amounts.copy()
        amounts[~self._is_told, :-1] = nan
        faults = [self._faults.get(index, "") for index in range(len(amounts))]
        table = self.log.table.drop(columns=[*AMOUNTS, "fault"], errors="ignore")
        table = table.assign(**dict(zip(AMOUNTS, amounts.T, strict=True)), fault=faults)
        table.attrs = {"kind": self.kind}
        return declare(table, dict.fromkeys(AMOUNTS, MONEY))

    def ledger(self, patron: str | None = None, *, cents: bool = False) -> dict[str, float]:
        """The totals of `expected`, `mistakes`, `luck` and `net`, for the log or for one patron.

        If some hands' nets could not be split, their total is there too, as `not split`. With
        `cents` they are rounded for print, so that the parts still add up to the net.
        """
        own = np.array([patron in (None, row.patron) for row in self.log.rows])
        parts = np.nansum(self._amounts[own & self._is_told, :-1], axis=0).tolist()
        totals = dict(zip(Split._fields, parts, strict=True))
        if (untold := own & ~self._is_told).any():
            totals["not split"] = float(np.nansum(self._amounts[untold, -1]))
        totals["net"] = float(np.nansum(self._amounts[own, -1]))
        if cents:
            totals = {name: round(amount, 2) for name, amount in totals.items()}
            totals["luck"] = round(totals["luck"] + 2 * totals["net"] - sum(totals.values()), 2)
        return totals

    def faults(self) -> pd.DataFrame:
        """A row for each `cause` of a fault: `hands`, a list of `rows`, `overpaid`, `underpaid`."""
        causes = defaultdict[str, list[int]](list)
        for index, fault in self._faults.items():
            causes[fault].append(index)
        rows = [(cause, len(each), self._rows(each), 0.0, 0.0) for cause, each in causes.items()]
        names = ["cause", "hands", "rows", "overpaid", "underpaid"]
        return frame(rows, "float", names, formats=dict.fromkeys(names[3:], MONEY))

    def _rows(self, indexes: Any) -> list[int | str]:
        labels = (self.log.where(index).rpartition(", row ")[2] for index in indexes)
        return [int(label) if label.isdecimal() else label for label in labels]

    def findings(self) -> pd.DataFrame:
        """A row for each `question`, with `flagged`, `p_value` and a sentence of `detail`.

        The p-values come from seeded trials, and `attrs` has their standard error at 1 %.
        """
        rows = [(question, *finding) for question, finding in self._findings.items()]
        names = ["question", *findings.Finding._fields]
        table = frame(
            rows, "simulated", names, formats={"p_value": ".4f"}, headings={"p_value": "p-value"}
        )
        if self.patrons:
            shared = table["question"].isin(["rules", "cards"])
            table.insert(1, "patron", np.where(shared, "", self.patrons[0]))
        error = sqrt(findings.FLAGGED_UNDER * (1 - findings.FLAGGED_UNDER) / TRIALS)
        table.attrs |= {
            "seed": SEED,
            "trials": TRIALS,
            "hands": len(self.log.rows),
            "standard_error": error,
        }
        return table

    def mistakes(self) -> pd.DataFrame:
        """Each cell's wrong plays, dearest first: `play`, `better_play`, `times`, `cost`, `rows`.

        Where the log names patrons, each has their own, under `patron`.
        """
        rows: list[Any] = [
            (*key, len(made), sum(cost for _, cost in made), self._rows(n for n, _ in made))
            for key, made in self._mistakes.items()
        ]
        rows.sort(key=lambda row: -row[-2])
        names = [*self.rules.flow.fields, "play", "better_play", "patron", "times", "cost", "rows"]
        table = frame(rows, "float", names, formats={"cost": MONEY})
        table = with_cards(table, self.rules.flow, rows)
        return table if self.patrons else table.drop(columns="patron")

    def rounds(self) -> pd.DataFrame:
        """A row for each round: its `shoe`, `cards_left`, bets and edges, and its hands' amounts.

        `bet` is the main bet on all the boxes, and `edge` the player's edge on it before the deal.
        A side bet has `bet_tie`, `edge_tie` and the like. Hands with no split add to `net` alone.
        """
        rows, wagers = self.log.rows, list(self.rules.wagers)
        numbers = np.array([row.round for row in rows])
        table = frame({"shoe": [row.shoe + 1 for row in rows]}, "float").groupby(numbers).first()
        table["cards_left"] = np.inf if self.shoe.is_infinite else self._edges[:, 0].astype(int)
        formats = dict.fromkeys(AMOUNTS, MONEY)
        for wager, edges in zip(self._wagers, self._edges.T[1:], strict=True):
            bet = bet_column(wagers[wager], is_main=not wager)
            edge = edge_column(bet)
            table[bet] = np.bincount(numbers, [float(row.stakes[wager]) for row in rows])
            table[edge], formats[bet], formats[edge] = edges, PAY, PERCENT
        table[AMOUNTS] = self.hands()[AMOUNTS].groupby(numbers).sum()
        table.attrs["kind"] = self.kind
        return declare(table, formats)

    @property
    def expected_win(self) -> Win:
        """The `mean` win per 100 rounds, as really bet and played, and its `standard_error`.

        Luck is left out. Plays that can't be told are taken at their best. Both figures are NaN
        if `luck`, `cards` or `foresight` is flagged, and `cautions()` then says why.
        """
        is_priced = np.isfinite(self._amounts[:, 0])
        shoes, rounds = np.array([(row.shoe, row.round) for row in self.log.rows])[is_priced].T
        if not len(shoes):
            return Win(nan, nan)
        totals = np.bincount(shoes, self._amounts[is_priced, :2].sum(axis=1))
        counts = np.bincount(shoes[np.diff(rounds, prepend=-1) > 0])
        # Shoes are independent, and so are groups of them, which are quicker to sum.
        groups = (np.bincount(np.arange(len(each)) % 1000, each) for each in (totals, counts))
        mean, error, _ = per_round(zip(*groups, strict=True))
        return Win(100 * float(mean), 100 * float(error))

    def notes(self) -> list[str]:
        """The sentences of `how_read()`, and then those of `cautions()`."""
        return [*self.how_read(), *self.cautions()]

    def how_read(self) -> list[str]:
        """How the log was read: its file, its columns and its order, the shoe and the stakes."""
        staked = float(sum(sum(row.stakes) for row in self.log.rows))
        return [*self.log.notes, f"The shoe is {self.shoe}.", f"The total staked is {staked:,.2f}."]

    def cautions(self) -> list[str]:
        """The expected win in words, and what a reader of the findings must bear in mind."""
        (mean, error), notes = self.expected_win, []
        untold = int((~self._is_told).sum()) - len(self._faults)
        if not isnan(mean):
            within = (
                "With one shoe, there is no standard error"
                if isnan(error)
                else f"Its standard error is {error:,.2f}"
            )
            notes.append(
                f"As they bet and played, the player can expect to {'win' if mean > 0 else 'lose'} "
                f"{abs(mean):,.2f} per 100 rounds. {within}."
            )
        if untold:
            notes.append(
                f"For {counted(untold, 'hand')} the log doesn't tell the plays, or too few cards "
                "were left to price them. The expected win takes such plays at their best, and "
                "the tests allow for any that could have been made."
            )
        if unsplit := untold + len(self._faults):
            unknown = int(np.isnan(self._amounts[:, -1]).sum())
            notes.append(
                f"The net of {counted(unsplit, 'hand')}, faulty or untold, is not split."
                + f" For {unknown:,} of them it is unknown, and in no total." * bool(unknown)
            )
        return [
            *notes,
            "A flag is a reason to look further, and never proof. Nor does a clean result clear "
            "anyone: a short log shows only what is glaring.",
            "A patron who was picked out for winning will look lucky. Test their later hands.",
            "Each of the four tests flags up to 1 % of honest logs, and together up to 4 %.",
        ]

    def _lines(self) -> list[str]:
        """The audit in words, as a prompt or a notebook shows it."""
        return [
            f"{heading(self.game)}, {self.shoe}: {counted(len(self.log.rows), 'hand')}, in floats",
            ", ".join(f"{name} {n:+z,.2f}" for name, n in self.ledger().items()).capitalize(),
            *findings.finding_lines(self.findings()),
            *self.notes(),
        ]

    def __repr__(self) -> str:
        return "\n".join(self._lines())

    def _repr_html_(self) -> str:
        return "".join(f"<p>{escape(line)}</p>" for line in self._lines())


def _priced(tracer: Tracer, pricer: RoundPricer, threads: int) -> Iterator[PricedRound]:
    """Each round of a log, traced and priced, in the log's order.

    Threads are used only where shoes are dealt down, as a fresh shoe's values are just looked up.
    """
    rounds, last = tracer.rounds(), tracer.log.rows[-1]
    if threads == 1 or last.shoe == last.round:
        return map(pricer.price, rounds)
    tasks = iter(lambda: list(islice(rounds, A_TASK)), [])
    return chain.from_iterable(threaded(lambda task: list(map(pricer.price, task)), tasks, threads))
