"""The evidence in plays against the odds: did they win more often than the cards left allow?

A play is *against the odds* if another was worth more, or was worth as much and likelier to beat
it. It *wins* if the next card makes it better than that other play. Low on a 4 wins on 2 cards in
13. A Stay wins if the call would have lost, and a switch if it brings a better card. For one who
plays hunches, each such play wins by its chance. For one who has seen the card, it always wins.

Suppose that a share of such plays are foreseen. A win that had a chance of 2/13 is then
1 - share + share * 13/2 times as likely as for an honest player, and a loss 1 - share times. The
product of these ratios has a mean of 1 for any honest player, whatever makes them choose their
plays. So it reaches 100 in at most 1 honest log in 100, and its inverse is a p-value. A mean of
such products has the same property, so we need not know the share.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from analyzer.auditing.evidence.card_values import CardValues
from analyzer.auditing.ledger import given_away
from analyzer.auditing.log import Row
from analyzer.auditing.order import Step
from analyzer.auditing.pricing import Decision, PricedRound
from analyzer.rules.hands import Move
from analyzer.support.arrays import Array

# The mean is over these shares, and over several selections of the plays: those that cost at least
# each of these amounts per unit staked, with and without the plays that draw no card, such as Stay.
# If all plays always counted, a poor chart's many errors would drown a few foreseen plays.
SHARES = np.array([0.999, 0.9, 0.6, 0.2])
COSTS = np.array([0, 0.05, 0.15, 0.3, 0.6])
MOST_CHANCE = 2 / 3  # A play that wins more often than this shows too little to be counted.
USUAL_CHANCE = 1 / 4  # A hand that can't be read is taken to hide one play with this chance.


class Hunch(NamedTuple):
    """A play against the odds: its cost per unit staked, its chance to win, and whether it did."""

    cost: float
    chance: float
    won: bool
    draws: bool = True  # whether the play drew the card for the player

    def selections(self) -> Array:
        """Whether the play counts in each selection."""
        return np.append(self.cost >= COSTS, (self.cost >= COSTS) & self.draws)


class Upsets:
    """The cards that make one play better than another, on an infinite shoe."""

    def __init__(self, values: CardValues) -> None:
        self.values, self.nodes = values, values.flow.nodes
        self.wins, self._knowing = cache(self._find_wins), cache(self._find_knowing)

    def _find_wins(self, wager: int, play: int, rival: int) -> Array:
        """Whether each kind of card makes one play beat another. Each is the node that it leads to.

        The rival may be judged by this card or by its mean: one who switches to a card that they
        have seen may be thinking of the card that they give up, or of the call on it.
        """
        own = self._knowing(wager, play)
        # The card that a player passes up may go to another box, and not to the dealer.
        if self.nodes[play].dealers_turn:
            own = np.maximum(own, self.values.of(wager, play))
        least = np.minimum(self._knowing(wager, rival), self.values.of(wager, rival))
        return np.asarray(own > least + 1e-9)

    def _find_knowing(self, wager: int, number: int) -> Array:
        """A wager's value at a node, for each kind that the next card may be known to be."""
        if (node := self.nodes[number]).draws:
            return self.values.at(wager, number)
        if node.plays:
            return np.asarray(np.max([self._knowing(wager, n) for n in node.after], axis=0))
        return np.full(len(self.values.flow.kinds.examples), self.values.of(wager, number))


class Foresight:
    """One player's plays against the odds. `hunches` has those of told hands, each with its row."""

    def __init__(self, upsets: Upsets) -> None:
        self.upsets, self.nodes, self.hunches = upsets, upsets.nodes, list[tuple[int, Hunch]]()
        # These bound each product's logarithm, as [selection, share], over all readings.
        self._least, self._most = np.zeros((2, 2 * len(COSTS), len(SHARES)))

    def add(self, priced: PricedRound, boxes: list[int]) -> None:
        """Enter the plays of the player's boxes in a round."""
        for box in boxes:
            hand, figures = priced.traced.hands[box], priced.hands[box]
            if not any(hand.row.stakes):
                continue
            if not hand.readings:
                self._least += _ratios([Hunch(np.inf, USUAL_CHANCE, False)])
                self._most += _ratios([Hunch(np.inf, USUAL_CHANCE, True)])
            elif figures:
                readings = zip(hand.steps, figures.decisions, strict=True)
                if any(each := [list(self._hunches(priced, box, *one)) for one in readings]):
                    ratios = list(map(_ratios, each))
                    self._least += np.min(ratios, axis=0)
                    self._most += np.max(ratios, axis=0)
                    self.hunches += ((hand.index, one) for one in each[0] if len(each) == 1)

    def p_value(self, at_worst: bool = False) -> float:
        """A bound on how often an honest player's plays against the odds do as well as these.

        Plays that can't be told are taken to be as ordinary as they can, or with `at_worst` as
        remarkable.
        """
        products = np.exp((self._most if at_worst else self._least).clip(max=700))
        return float(1 / max(1, products.mean()))

    def plainest(self) -> list[tuple[int, Hunch]]:
        """The hunches of the selection that shows foresight most plainly."""
        best = self._least.max(axis=1).argmax()
        return [(index, hunch) for index, hunch in self.hunches if hunch.selections()[best]]

    def _hunches(
        self, priced: PricedRound, box: int, steps: list[Step], decisions: list[Decision]
    ) -> Iterator[Hunch]:
        """The plays against the odds in one reading. No card is evidence for more than one play."""
        hands, made = priced.traced.hands, iter(decisions)
        seen, since = hands[box].first_seen, []
        for node, kind, place in steps:
            if place is None:
                since.append(next(made))
                continue
            # The dealer's card comes next, for certain, only after the last box.
            is_next = place == seen and (box == len(hands) - 1 or not self.nodes[node].dealer)
            for decision in reversed(since) if is_next else ():
                if found := self._odds(hands[box].row, decision, priced.chances[place]):
                    cost, wins, chances = found
                    draws = decision is since[-1] and not self.nodes[node].dealer
                    if chances[kind]:
                        yield Hunch(cost, float(wins @ chances), bool(wins[kind]), draws)
                    break
            seen, since = max(seen, place + 1), []

    def _odds(self, row: Row, made: Decision, chances: Array) -> tuple[float, Array, Array] | None:
        """A play's cost, the kinds that it wins on and their chances, if it is against the odds."""
        if made.advice.best == (made.play,):
            return None
        node, unit = self.nodes[made.choice], max(row.stakes)
        after, wager = dict(zip(node.plays, node.after, strict=True)), row.stakes.index(unit)
        own, cost = after[made.play], given_away(made.advice, made.play) / float(unit)
        # If the log gives no plays, only a card that would reveal this play counts.
        if not row.plays and self.nodes[own].draws:
            tells = self.upsets.values.tells(Move(made.choice, node.plays.index(made.play)))
            chances = tells * chances / max(tells @ chances, 1e-300)
        rivals = (after[play] for play in made.advice.best if play != made.play)
        rival = min(rivals, key=lambda other: self.upsets.wins(wager, own, other) @ chances)
        wins = self.upsets.wins(wager, own, rival)
        loses = float(self.upsets.wins(wager, rival, own) @ chances)
        most = MOST_CHANCE if cost else min(MOST_CHANCE, loses)
        return (cost, wins, chances) if 0 < wins @ chances < most - 1e-9 else None


def _ratios(hunches: list[Hunch]) -> Array:
    """The logarithm of the product of some plays' ratios, as [selection, share]."""
    total = np.zeros((2 * len(COSTS), len(SHARES)))
    for hunch in hunches:
        total[hunch.selections()] += np.log(1 - SHARES + SHARES * hunch.won / hunch.chance)
    return total
