"""Exactly best play, for a game with a tail or with a few pays of many digits.

A tail's exact value has hundreds of digits, too many to work out for every column. So the backward
pass runs in floats, whose error has a known bound. A play that leads by more than twice that bound
truly leads. Where two plays are closer, there is a *doubt*, and `doubts.py` resolves it exactly.
"""

from fractions import Fraction
from functools import reduce
from math import lcm, perm

import numpy as np

from analyzer.engines.lattice.backward import Floats, backward
from analyzer.engines.lattice.doubts import Doubt, resolve
from analyzer.engines.lattice.program import Choice
from analyzer.engines.lattice.sweep import Place, Playbook, Sweep
from analyzer.engines.lattice.tails import TailValues
from analyzer.rules.rulebook import Pays
from analyzer.support.arrays import Array

# A float value is off by a shortcut's 1e-12 of the tail's largest pay, and by 60 roundings of 2^-53
# for each of at most 120 cards, of the mean size of its pays. Twice that is well inside this.
MARGIN = 1e-11
LEAST_SIZE = 1e-250  # This keeps a margin above zero, where floats underflow and lose their digits.


def best_by_referee(sweep: Sweep, pays: Pays, floats: Array, tails: TailValues) -> Playbook:
    """The playbook of exactly best play: found in floats, with each doubt resolved exactly."""
    referee = _Referee(sweep, pays)
    backward(sweep, Floats(floats, tails), referee.decide)
    resolve(sweep, pays, referee.playbook, referee.doubts)
    return referee.playbook


class _Referee:
    """The judge of a float pass. It notes each clear best play, and a doubt for each close one."""

    def __init__(self, sweep: Sweep, pays: Pays) -> None:
        self.sweep, self.nodes = sweep, sweep.flow.nodes
        self.playbook = sweep.blank_playbook()
        self.doubts: dict[tuple[Place, int], Doubt] = {}

        # A value's error grows with the mean size of its pays, which the value may hide: wins of 5
        # and losses of 5 cancel. Losses hide at most twice the largest of them, and a shortcut's
        # error goes by its largest pay. So a jackpot widens the margin only where it can be won.
        largest_loss = -min(*pays, Fraction(0))
        in_tails = (abs(pays[ending]) for ending in sweep.flow.tail_endings.values())
        self.hidden_size = max(float(2 * largest_loss + max(in_tails, default=0)), LEAST_SIZE)

        # A value over so many deals is a multiple of 1 / (deals × the pays' denominator). With
        # fewer deals than this, two values that differ at all are over four margins apart.
        widest_margin = Fraction(MARGIN) * (Fraction(self.hidden_size) + max(map(abs, pays)))
        self.most_coarse_deals = 1 / (4 * widest_margin * lcm(*(pay.denominator for pay in pays)))

    def decide(self, place: Place, choice: Choice, columns: slice, values: list[Array]) -> Array:
        best: Array = reduce(np.maximum, values)
        least = best - MARGIN * (np.abs(best) + self.hidden_size)
        close = [value >= least for value in values]
        made = self.playbook.at(place.part, place.depth)[choice.number, columns]
        found, is_doubtful = close[0], np.zeros(len(made), bool)
        for later in close[1:]:  # For now, the first play that is close is made.
            made += (~found).view(np.int8)
            is_doubtful |= found & later
            found = found | later
        if len(doubtful := np.flatnonzero(is_doubtful)):
            self._note(place, columns, doubtful, np.array([each[doubtful] for each in close]))
        return best

    def _note(self, place: Place, columns: slice, doubtful: Array, close: Array) -> None:
        """Note a doubt for the close columns, but for sure ties and sets that can't be dealt."""
        part = self.sweep.parts[place.part]
        cards = part.cards_left(place.depth)
        fine = [not self._is_coarse(after, cards) for after in self.nodes[place.node].after]
        dealt = self.sweep.left(part, place.depth, doubtful + columns.start).min(axis=0) >= 0
        if (real := dealt & close[fine].any(axis=0)).any():
            self.doubts[place, columns.start] = Doubt(
                doubtful[real] + columns.start, close[:, real]
            )

    def _is_coarse(self, node: int, cards: int) -> bool:
        """Whether a node's values are so coarse that two close ones must be equal.

        With 40 cards left, 2 draws to come and whole pays, every value is a multiple of
        1 / (40 × 39). That is far more than the margin.
        """
        draws = cards if self.sweep.flow.meets_tail[node] else self.sweep.flow.longest[node]
        return draws < 20 and perm(cards, draws) < self.most_coarse_deals
