"""The books of an audit: each hand's money, its fault and its mistakes, and each round's edges."""

from collections import defaultdict
from collections.abc import Container, Iterable
from functools import cached_property
from math import nan
from typing import Any, NamedTuple

import numpy as np

from analyzer.auditing.ledger import Split, given_away
from analyzer.auditing.log import Log
from analyzer.auditing.pricing import PricedRound
from analyzer.auditing.tracing import Tracer
from analyzer.rules.flow import Cell
from analyzer.studies.counting.betting import per_round
from analyzer.support.arrays import Array

AMOUNTS = [*Split._fields, "net"]


class Fault(NamedTuple):
    """One hand's fault, in full and by its cause, with the money paid above what was due."""

    text: str
    cause: str
    overpaid: float


class Accounts:
    """The amounts of every hand in a log. `faults` has each fault, by its row's place from 0."""

    def __init__(self, tracer: Tracer) -> None:
        self.log, self.flow, self.owner = tracer.log, tracer.flow, tracer.owner
        hands, rounds = len(self.log.rows), self.log.rounds
        self.amounts = np.full((hands, len(AMOUNTS)), nan)  # [hand, amount]
        # A hand is told if it was priced, and has one reading and no fault. Only then is it split.
        self.is_told = np.zeros(hands, bool)
        self.faults: dict[int, Fault] = {}
        self.cards_left = np.zeros(rounds, int)
        self.edges = np.full((rounds, len(tracer.wagers_bet)), nan)  # [round, wager]
        # Each (cell, play, better play, patron) has the place and the cost of each such mistake.
        self._mistakes = defaultdict[tuple[Cell, str, str, str | None], list[tuple[int, float]]](
            list
        )

    def add(self, round_: PricedRound) -> None:
        """Enter a round's edges, and each of its hands' amounts, fault and mistakes."""
        traced = round_.traced
        number = traced.hands[0].row.round
        self.cards_left[number] = sum(traced.stocks[0].counts)
        self.edges[number] = round_.edges or nan
        for hand, priced in zip(traced.hands, round_.hands, strict=True):
            net = nan if hand.net is None else float(hand.net)
            split = Split.of(net, priced.expected, priced.given_away) if priced else [nan] * 3
            self.amounts[hand.index] = *split, net
            if hand.fault:
                overpaid = float((hand.net or 0) - (hand.due or 0))
                self.faults[hand.index] = Fault(hand.fault, hand.cause, overpaid)
            elif priced and len(hand.readings) == 1:
                self.is_told[hand.index] = True
                for choice, play, advice, _ in priced.decisions[0]:
                    if cost := given_away(advice, play):
                        key = self.flow.nodes[choice].cell, play, advice.play, self.owner(hand.row)
                        self._mistakes[key].append((hand.index, cost))

    def told(self) -> Array:
        """Each hand's `AMOUNTS`, with only the net for a hand that is not told."""
        amounts = self.amounts.copy()
        amounts[~self.is_told, :-1] = nan
        return amounts

    def totals(self, patron: str | None) -> dict[str, float]:
        """The sum of each amount over a patron's hands, or with None over all."""
        own = slice(None) if patron is None else self._places[patron]
        amounts, is_told = self.amounts[own], self.is_told[own]
        totals = {name: float(amounts[is_told, n].sum()) for n, name in enumerate(Split._fields)}
        if not is_told.all():
            totals["not split"] = float(np.nansum(amounts[~is_told, -1]))
        return totals | {"net": float(np.nansum(amounts[:, -1]))}

    @cached_property
    def _places(self) -> dict[str | None, list[int]]:
        """The places in the log of each patron's rows."""
        places = defaultdict(list)
        for index, row in enumerate(self.log.rows):
            places[self.owner(row)].append(index)
        return places

    def causes(self) -> list[tuple[Any, ...]]:
        """Each cause of faults, with how many hands, their rows, and the money over and under."""
        places, rows = defaultdict(list), []
        for index, fault in self.faults.items():
            places[fault.cause].append(index)
        for cause, own in sorted(places.items(), key=lambda each: -len(each[1])):
            paid = [self.faults[index].overpaid for index in own]
            over, under = sum(max(0.0, n) for n in paid), sum(max(0.0, -n) for n in paid)
            rows.append((cause, len(own), row_numbers(self.log, own), over, under))
        return rows

    def mistakes(self, but: Container[str]) -> list[tuple[Any, ...]]:
        """Each sort of mistake, dearest first, of all `but` some patrons, as a row of its table."""
        rows: list[tuple[Any, ...]] = []
        for (cell, play, better, patron), made in self._mistakes.items():
            if patron not in but:
                places, costs = zip(*made, strict=True)
                tally = len(made), sum(costs), row_numbers(self.log, dict.fromkeys(places))
                rows.append((*cell, play, better, patron or "", *tally))
        return sorted(rows, key=lambda row: -row[-2])

    def expected_win(self) -> tuple[float, float]:
        """The mean of expected and mistakes together in 100 rounds, and its standard error."""
        is_priced = np.isfinite(self.amounts[:, 0])
        shoes, rounds = np.array([(row.shoe, row.round) for row in self.log.rows])[is_priced].T
        if not len(shoes):
            return nan, nan
        totals = np.bincount(shoes, self.amounts[is_priced, :2].sum(axis=1))
        counts = np.bincount(shoes[np.diff(rounds, prepend=-1) > 0])
        # Shoes are independent, and so are groups of them, which are quicker to sum.
        groups = (np.bincount(np.arange(len(each)) % 1000, each) for each in (totals, counts))
        mean, error, _ = per_round(zip(*groups, strict=True))
        return 100 * float(mean), 100 * float(error)


def row_numbers(log: Log, places: Iterable[int]) -> list[int | str]:
    """Some rows' numbers as the log's author finds them, or their labels in a DataFrame."""
    return [int(label) if label.isdecimal() else label for label in map(log.label, places)]
