"""Who is asked what: the evidence of a log, kept apart for each patron, and the six questions.

`rules` and `cards` concern the table, and are asked once. The other four concern a player, and are
asked of each patron. A log that names no patron is all one player's.
"""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from analyzer.auditing import findings
from analyzer.auditing.accounts import Fault
from analyzer.auditing.evidence.bets import Bets, Edges
from analyzer.auditing.evidence.card_values import CardValues
from analyzer.auditing.evidence.favour import Favour
from analyzer.auditing.evidence.foresight import Foresight, Upsets
from analyzer.auditing.evidence.luck import Luck
from analyzer.auditing.evidence.plays import Plays
from analyzer.auditing.evidence.ranks import Ranks
from analyzer.auditing.pricing import PricedRound
from analyzer.auditing.tracing import Tracer
from analyzer.auditing.verdicts import FLAGGED_UNDER, Finding, Judge
from analyzer.cards.shoe import Shoe
from analyzer.results.simple_chart import complete_chart


class Inquiry:
    """Gathers the evidence in a log's priced rounds, and then answers each question."""

    def __init__(self, tracer: Tracer, shoe: Shoe) -> None:
        self.tracer, self.rules, self.shoe = tracer, tracer.rules, shoe
        self.players = players = tracer.patrons or [""]
        self.values = values = CardValues(self.rules, shoe, tracer.wagers_bet)
        self.edges = Edges(tracer.wagers_bet, sum(tracer.unseen.full.counts))
        upsets = Upsets(values)
        self.bets = {player: Bets(self.edges) for player in players}
        self.plays = {player: Plays(tracer.flow) for player in players}
        self.luck = {player: Luck(values, self.rules) for player in players}
        self.foresight = {player: Foresight(upsets) for player in players}
        self.judges = {player: Judge(FLAGGED_UNDER / len(players)) for player in players}
        # Nobody's boxes are evidence on the deal too.
        self.favour = {owner: Favour(values) for owner in (*players, None)}
        self.ranks, self.table_judge = Ranks(), Judge(FLAGGED_UNDER)

    def add(self, priced: PricedRound) -> None:
        """Enter a round, with each box under its owner."""
        hands, owned = priced.traced.hands, defaultdict(list)
        for box, hand in enumerate(hands):
            owned[self.tracer.owner(hand.row)].append(box)
        number = self.edges.add(priced)
        self.ranks.add(priced)
        self.table_judge.add(priced, range(len(hands)))
        for owner, boxes in owned.items():
            self.favour[owner].add(priced, boxes)
            if owner is None:
                continue
            if number is not None:
                self.bets[owner].add([hands[box].row for box in boxes], number)
            for evidence in self.plays, self.luck, self.foresight:
                evidence[owner].add(priced, boxes)
            self.judges[owner].add(priced, (box for box in boxes if any(hands[box].row.stakes)))

    def findings(self, faults: Mapping[int, Fault]) -> dict[tuple[str, str], Finding]:
        """The finding for each question and patron, in order. The table's have the patron ""."""
        rules, log, judges = self.rules, self.tracer.log, self.judges.items()
        chart = cache(lambda: complete_chart(rules, self.shoe)[0])
        sight = {p: findings.on_foresight(judge, self.foresight[p], log) for p, judge in judges}
        seers = [player for player, found in sight.items() if found.flagged]
        # Any card that such a player drew may have been foreseen, so none is held against the deal.
        favour = Favour(self.values)
        for owner, own in self.favour.items():
            if owner not in seers:
                favour.merge(own)
        asked = {
            "rules": {"": findings.on_rules(faults, log)},
            "bets": {p: findings.on_bets(judge, self.bets[p], rules, log) for p, judge in judges},
            "plays": {
                p: findings.on_plays(judge, self.plays[p], chart, log) for p, judge in judges
            },
            "luck": {p: findings.on_luck(judge, self.luck[p], p in seers) for p, judge in judges},
            "cards": {"": findings.on_cards(self.table_judge, favour, self.ranks, bool(seers))},
            "foresight": sight,
        }
        return {(q, player): found for q, each in asked.items() for player, found in each.items()}
