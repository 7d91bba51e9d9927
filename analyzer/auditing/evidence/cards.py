"""The evidence in the cards: the player's luck, whether cards went for the plays, and their ranks.

What a card gains is measured by the values of an infinite shoe. Any fixed values would give a sound
test, since the chances are those of the cards really left; and these are close to the true ones.
"""

from functools import cache
from itertools import pairwise

import numpy as np

from analyzer.auditing.evidence.chance import AT_ONCE, Steps
from analyzer.auditing.following import DEALER, Followed, slots
from analyzer.auditing.pricing import PricedRound
from analyzer.cards.kinds import Stock
from analyzer.cards.ranks import RANKS
from analyzer.cards.shoe import Shoe
from analyzer.engines.picking import engine_for
from analyzer.rules.hands import Move, Reading
from analyzer.rules.rulebook import Rulebook
from analyzer.support.arrays import Array

LEAST_DUE = 5  # of a rank, for it to count in the test of ranks


class Luck:
    """`money` sums what each card gained. `help` counts the cards that favoured the last play."""

    def __init__(self, rules: Rulebook, shoe: Shoe, wagers: list[int]) -> None:
        self.flow, self.wagers = rules.flow, wagers
        self.money, self.help, self.plays = Steps(), Steps(), 0
        self._stock: Stock = self.flow.stock(Shoe.infinite(jokers=min(shoe.jokers, 1)))
        engine, nets = engine_for(self.flow, self._stock), list(rules.nets.values())
        self._best = {w: engine.analyse(nets[w], None, exact=False) for w in {0, *wagers}}
        self._values, self._tells = cache(self._find_values), cache(self._find_tells)

    def add(self, priced: PricedRound) -> None:
        if not (round_ := priced.followed).cards:
            return
        left = np.array([stock.counts for stock in round_.stocks[:-1]], float)
        chances = left / left.sum(axis=1, keepdims=True)
        gains = np.zeros_like(chances)  # a dealer's card is one step for all the boxes together
        for box, hand in enumerate(round_.hands):
            if priced.hands[box]:
                each = [self._gains(round_, box, reading, chances) for reading in hand.readings]
                sums = [_as_dealt(round_, one) for one in each]
                self.money.came_to(sums)
                gains += each[int(np.argmin(sums))]
                self._add_help(round_, box, chances)
        self.money.add(chances, gains)

    def _gains(self, round_: Followed, box: int, reading: Reading, chances: Array) -> Array:
        """[card, kind]: the money that each kind would have gained for one box."""
        stakes, values = round_.hands[box].row.stakes, np.zeros_like(chances)
        bets = [(wager, float(stakes[wager])) for wager in self.wagers if stakes[wager]]
        for move, slot in zip(reading.moves, slots(self.flow, box, reading), strict=True):
            if slot:
                values[round_.order[slot]] = sum(
                    bet * self._values(w, move.node) for w, bet in bets
                )
        return _from_the_mean(values, chances)

    def _add_help(self, round_: Followed, box: int, chances: Array) -> None:
        hand, each = round_.hands[box], []
        for reading in hand.readings:
            helps, counts = np.zeros_like(chances), np.zeros_like(chances)
            lies = list(slots(self.flow, box, reading))
            for (play, draw), (before, slot) in zip(
                pairwise(reading.moves), pairwise(lies), strict=True
            ):
                if before or not slot or self.flow.nodes[draw.node].dealers_turn:
                    continue
                if (card := round_.order[slot]) >= hand.first_seen:  # or else the player saw it
                    values = self._values(0, draw.node)
                    helps[card] = values > values @ chances[card] + 1e-9
                    # With no plays given, only those cards count that would tell this one.
                    counts[card] = 1 if hand.row.plays else self._tells(play)
            each.append(counts * _from_the_mean(helps, counts * chances))
        self.help.came_to([_as_dealt(round_, one) for one in each])
        self.help.add(chances, each[0])
        self.plays += int(each[0].any(axis=1).sum())

    def _find_values(self, wager: int, draw: int) -> Array:
        """[kind]: a wager's value after each."""
        onward = [(after, self._stock) for after in self.flow.nodes[draw].after]
        return np.array(self._best[wager].values(onward))

    def _find_tells(self, play: Move) -> Array:
        """[kind]: whether it shows that this play was made, as a tie does not."""
        nodes = self.flow.nodes
        options = [nodes[after] for after in nodes[play.node].after]
        own = options.pop(play.branch)
        rivals = [option.after for option in options if option.draws]
        return np.array([all(r[kind] != to for r in rivals) for kind, to in enumerate(own.after)])


def _from_the_mean(values: Array, weights: Array) -> Array:
    total = weights.sum(axis=1, keepdims=True).clip(min=1e-300)
    return np.asarray(values - (values * weights).sum(axis=1, keepdims=True) / total)


def _as_dealt(round_: Followed, amounts: Array) -> float:
    return float(sum(amounts[place, card.kind] for place, card in enumerate(round_.cards)))


class Ranks:
    """How often each rank came, against the sum of its chances, by a chi-squared test."""

    def __init__(self) -> None:
        size = len(RANKS) + 1
        self.dealt, self.due, self._overlap = np.zeros(size), np.zeros(size), np.zeros((size, size))
        self._lefts: list[list[int]] = []

    def add(self, priced: PricedRound) -> None:
        round_ = priced.followed
        left, sound = list(round_.ranks), {n for n, h in enumerate(round_.hands) if not h.fault}
        for (box, _), card in zip(round_.order, round_.cards, strict=True):
            if box in sound or (box == DEALER and sound):
                self._lefts.append(left.copy())
                self.dealt[card.rank] += 1
            left[card.rank] -= not round_.stocks[0].put_back
        if len(self._lefts) > AT_ONCE:
            self._sum_up()

    def _sum_up(self) -> None:
        left = np.array(self._lefts, float).reshape(-1, len(self.due))
        chances, self._lefts = left / left.sum(axis=1, keepdims=True), []
        self.due += chances.sum(axis=0)
        self._overlap += chances.T @ chances

    def p_value(self) -> float:
        from mpmath import gammainc

        self._sum_up()
        common = self.due >= LEAST_DUE
        covariance = (np.diag(self.due) - self._overlap)[np.ix_(common, common)]
        variances, axes = np.linalg.eigh(covariance)
        varies = variances > 1e-6 * self.due.sum()  # the total does not
        if not varies.any():
            return 1.0
        squares = ((self.dealt - self.due)[common] @ axes[:, varies]) ** 2 / variances[varies]
        return float(gammainc(int(varies.sum()) / 2, float(squares.sum()) / 2, regularized=True))
