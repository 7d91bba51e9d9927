"""Exactly best play, for a game with a tail.

A tail's exact value has hundreds of digits, too many to work out for every column. So the backward
pass runs in floats, whose error has a known bound. A play that leads by more than twice that bound
truly leads. Only closer plays need more, and for those the referee works out the exact values.
"""

from fractions import Fraction
from functools import cache, reduce
from math import lcm, perm

import numpy as np

from analyzer.engines.lattice.backward import Floats, backward
from analyzer.engines.lattice.program import Choice
from analyzer.engines.lattice.sweep import Choices, Place, Sweep
from analyzer.engines.lattice.tails import tail_values
from analyzer.engines.shortcuts import by_rank
from analyzer.rules.rulebook import Pays
from analyzer.rules.shortcut import Arrivals
from analyzer.support.arrays import Array

# A float value is off by at most a shortcut's 1e-12, plus 16 roundings of 2^-53 for each of at most
# 120 cards, in units of the largest pay. Plays further apart than this are in their true order.
MARGIN = 1e-11


def best_with_tails(sweep: Sweep, pays: Pays) -> Choices:
    referee = _Referee(sweep, pays)
    scaled = np.array([float(pay / referee.largest) for pay in pays])
    backward(sweep, Floats(scaled, tail_values(sweep, scaled)), referee.decide)
    return referee.choices


class _Referee:
    def __init__(self, sweep: Sweep, pays: Pays) -> None:
        self.sweep, self.nodes, self.pays = sweep, sweep.flow.nodes, pays
        self.choices = sweep.blank_choices()
        self.largest = max(map(abs, pays)) or Fraction(1)
        self.denominator = lcm(*(pay.denominator for pay in pays))
        self.exact_value = cache(self._exact_value)
        self.meets_tail = cache(self._meets_tail)

    def decide(self, place: Place, choice: Choice, columns: slice, values: list[Array]) -> Array:
        best: Array = reduce(np.maximum, values)
        close = np.array([value >= best - MARGIN for value in values])  # [play, column]
        made = self.choices[place.part][place.depth][choice.number, columns]
        made[:] = close.argmax(axis=0)
        plays = [place._replace(node=after) for after in self.nodes[place.node].after]
        fine = [not self._is_coarse(play) for play in plays]
        for column in np.flatnonzero((close.sum(axis=0) > 1) & close[fine].any(axis=0)).tolist():
            if self._left(place, columns.start + column).min() >= 0:
                rivals = np.flatnonzero(close[:, column]).tolist()
                exact = [self.exact_value(plays[play], columns.start + column) for play in rivals]
                made[column] = rivals[exact.index(max(exact))]
        return best

    def _is_coarse(self, place: Place) -> bool:
        """Whether two such values, if they are close, must be equal.

        With 40 cards left, 2 draws to come and whole pays, every value is a multiple of
        1 / (40 × 39). That is far more than the margin.
        """
        cards = self.sweep.parts[place.part].cards_left(place.depth)
        draws = cards if self.meets_tail(place.node) else self.sweep.flow.longest[place.node]
        return draws < 20 and self.denominator * perm(cards, draws) * self.largest < 0.25 / MARGIN

    def _meets_tail(self, node: int) -> bool:
        return node in self.sweep.flow.heads or any(map(self.meets_tail, self.nodes[node].after))

    def _exact_value(self, place: Place, column: int) -> Fraction:
        """As in the recursion, but following the later choices, which are already made."""
        part, depth, number = place
        node, left = self.nodes[number], self._left(place, column)
        if node.ending is not None:
            return self.pays[node.ending]
        if node.shortcut:
            here = Arrivals(node.state, by_rank(self.sweep.flow, left), np.ones(1, object))
            chances = node.shortcut.exact([here], int(left.sum())).items()
            endings = self.sweep.flow.tail_endings
            return sum((self.pays[endings[name]] * p for name, p in chances if p), Fraction(0))
        if node.plays:
            choice = self.sweep.parts[part].programs[depth].choices[number]
            play = self.choices[part][depth][choice, column]
            return self.exact_value(Place(part, depth, node.after[play]), column)
        total = Fraction(0)
        for kind, count in enumerate(left[:, 0].tolist()):
            if count:
                total += count * self._after_card(place, column, kind)
        return total / int(left.sum())

    def _after_card(self, place: Place, column: int, kind: int) -> Fraction:
        after = self.nodes[place.node].after[kind]
        if (ending := self.nodes[after].ending) is not None:
            return self.pays[ending]
        into = int(self.sweep.layers[place.depth + 1].into[kind, column])
        return self.exact_value(Place(place.part, place.depth + 1, after), into)

    def _left(self, place: Place, column: int) -> Array:
        return self.sweep.left(self.sweep.parts[place.part], place.depth, slice(column, column + 1))
