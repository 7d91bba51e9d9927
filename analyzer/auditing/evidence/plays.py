"""The evidence in the plays: did they follow the cards left?

A play's *gain* is what the cards of earlier rounds add to its value. This round's cards are no part
of it, since anyone at the table can see them without counting.

Summing the gains of departures from a chart would accuse a poor chart: a hand that goes on is
always worth a little more late in a shoe, as best play then has more to go by. So each play is set
against the player's own mix of plays in that cell. If they call Hi on an 8 half the time, and here
Hi gains 0.03 while Low loses 0.03, then Hi scores 0.03. Any fixed chart scores 0.

Without counting, a shoe's score is as likely to be below 0 as above, and that is the test.
"""

from array import array
from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from analyzer.auditing.evidence.chance import TRIALS, Swings
from analyzer.auditing.pricing import PricedRound
from analyzer.rules.flow import Cell, Flow
from analyzer.support.arrays import Array


class Plays:
    """One player's decisions, by cell, with what earlier rounds added to each play there."""

    def __init__(self, flow: Flow) -> None:
        self.flow, self.has_gains, self.shoes = flow, False, set[int]()
        # A decision is stored as its shoe, the play made, the largest stake and each play's gain.
        self._decisions = defaultdict[Cell, "array[float]"](lambda: array("d"))

    def add(self, priced: PricedRound, boxes: list[int]) -> None:
        """Enter some boxes' decisions. A hand's are taken only as far as all its readings agree."""
        for box in boxes:
            hand, figures = priced.traced.hands[box], priced.hands[box]
            if not figures or not (unit := float(max(hand.row.stakes))):
                continue
            for decision, *others in zip(*figures.decisions, strict=False):
                if any(other.play != decision.play for other in others):
                    break
                node = self.flow.nodes[decision.choice]
                gains = [gain / unit for gain in decision.gains] or [0.0] * len(node.plays)
                self.has_gains |= bool(decision.gains)
                self.shoes.add(hand.row.shoe)
                made = node.plays.index(decision.play)
                self._decisions[node.cell].extend([hand.row.shoe, made, unit, *gains])

    def _table(self, cell: Cell) -> tuple[Array, Array, Array, Array]:
        """The shoe, the play made, the largest stake and the gains of each decision in a cell."""
        table = np.reshape(self._decisions[cell], (-1, 3 + len(self.flow.cells[cell])))
        return table[:, 0].astype(int), table[:, 1].astype(int), table[:, 2], table[:, 3:]

    def scores(self) -> Array:
        """The sum of the plays' scores in each shoe, leaving out the shoes where it is 0."""
        shoes, scores = [np.zeros(0, int)], [np.zeros(0)]
        for cell in self._decisions:
            shoe, made, _, gains = self._table(cell)
            mix = np.bincount(made, minlength=gains.shape[1]) / len(made)
            shoes.append(shoe)
            scores.append(gains[np.arange(len(made)), made] - gains @ mix)
        by_shoe = np.bincount(np.concatenate(shoes), np.concatenate(scores))
        return by_shoe[abs(by_shoe) > 1e-10]

    def departures(self, chart: Mapping[Cell, str]) -> tuple[int, float]:
        """How many plays were not the chart's, and the money that the cards left added to them."""
        count, added = 0, 0.0
        for cell in self._decisions:
            _, made, unit, gains = self._table(cell)
            usual = self.flow.cells[cell].index(chart[cell])
            count += int((made != usual).sum())
            added += float(unit @ (gains[np.arange(len(made)), made] - gains[:, usual]))
        return count, added


def sign_test(scores: Array, trials: int = TRIALS) -> float:
    """The chance of a total as high as these scores', if each had its sign from a fair coin."""
    signs = Swings()
    signs.add(np.full((len(scores), 2), 0.5), np.outer(scores, [1, -1]))
    signs.came_to([float(scores.sum())])
    return signs.tails(trials=trials)[1]
