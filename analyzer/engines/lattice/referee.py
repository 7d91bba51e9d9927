"""Exactly best play, for a game with a tail or with a few pays of many digits.

A tail's exact value has hundreds of digits, too many to work out for every column. So the backward
pass runs in floats, whose error has a known bound. A play that leads by more than twice that bound
truly leads. Where two plays are closer, there is a *doubt*, and `doubts.py` settles it exactly.
"""

from fractions import Fraction
from functools import cache, reduce
from math import lcm, perm

import numpy as np

from analyzer.engines.lattice.backward import Floats, backward
from analyzer.engines.lattice.doubts import Doubt, settle
from analyzer.engines.lattice.program import Choice
from analyzer.engines.lattice.sweep import Choices, Place, Sweep
from analyzer.engines.lattice.tails import TailValues
from analyzer.rules.rulebook import Pays
from analyzer.support.arrays import Array

# A float value is off by a shortcut's 1e-12 of the tail's largest pay, and by 60 roundings of 2^-53
# for each of at most 120 cards, of the mean size of its pays. Twice that is well inside this.
MARGIN = 1e-11


def best_by_referee(sweep: Sweep, pays: Pays, floats: Array, tails: TailValues) -> Choices:
    referee = _Referee(sweep, pays)
    backward(sweep, Floats(floats, tails), referee.decide)
    settle(sweep, pays, referee.choices, referee.doubts)
    return referee.choices


class _Referee:
    def __init__(self, sweep: Sweep, pays: Pays) -> None:
        self.sweep, self.nodes = sweep, sweep.flow.nodes
        self.choices = sweep.blank_choices()
        self.doubts: dict[tuple[Place, int], Doubt] = {}
        self.meets_tail = cache(self._meets_tail)
        # The mean size of a hand's pays is at most its value plus twice the largest loss. So a
        # jackpot widens the margin only where it can be won.
        in_tails = (abs(pays[ending]) for ending in sweep.flow.tail_endings.values())
        self.floor = max(float(max(in_tails, default=0) - 2 * min(*pays, Fraction(0))), 1e-250)
        largest = Fraction(self.floor) + max(map(abs, pays))
        self.finest = 1 / (4 * Fraction(MARGIN) * largest * lcm(*(p.denominator for p in pays)))

    def decide(self, place: Place, choice: Choice, columns: slice, values: list[Array]) -> Array:
        best: Array = reduce(np.maximum, values)
        least = best - MARGIN * (np.abs(best) + self.floor)
        close = [value >= least for value in values]
        made = self.choices[place.part][place.depth][choice.number, columns]
        rivals = np.zeros_like(made)
        for play in range(len(values)):  # the first that is close, for now
            made += (rivals == 0) & ~close[play]
            rivals += close[play]
        if len(doubtful := np.flatnonzero(rivals > 1)):
            self._note(place, columns, doubtful, np.array([each[doubtful] for each in close]))
        return best

    def _note(self, place: Place, columns: slice, doubtful: Array, close: Array) -> None:
        part = self.sweep.parts[place.part]
        cards = part.cards_left(place.depth)
        fine = [not self._is_coarse(after, cards) for after in self.nodes[place.node].after]
        dealt = self.sweep.left(part, place.depth, doubtful + columns.start).min(axis=0) >= 0
        if (real := dealt & close[fine].any(axis=0)).any():
            self.doubts[place, columns.start] = Doubt(
                doubtful[real] + columns.start, close[:, real]
            )

    def _is_coarse(self, node: int, cards: int) -> bool:
        """Whether two such values, if they are close, must be equal.

        With 40 cards left, 2 draws to come and whole pays, every value is a multiple of
        1 / (40 × 39). That is far more than the margin.
        """
        draws = cards if self.meets_tail(node) else self.sweep.flow.longest[node]
        return draws < 20 and perm(cards, draws) < self.finest

    def _meets_tail(self, node: int) -> bool:
        return node in self.sweep.flow.heads or any(map(self.meets_tail, self.nodes[node].after))
