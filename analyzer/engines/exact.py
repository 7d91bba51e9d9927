"""Exactly best play: in integers, or, where a tail makes those huge, in floats held to proof."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, reduce
from math import lcm, perm

import numpy as np

from analyzer.cards.shoe import Counts
from analyzer.engines.backward import Floats, Integers, backward
from analyzer.engines.program import Pick
from analyzer.engines.recursion import valuer
from analyzer.engines.sweep import Choices, Sweep
from analyzer.rules.game import Game, State
from analyzer.support.arrays import Array

# A float value is off by at most a shortcut's 1e-12, plus 16 roundings of 2^-53 for each of at most
# 120 cards, in units of the largest pay. Plays further apart than this are in their true order.
MARGIN = 1e-11


def check_exact(sweep: Sweep) -> None:
    for shortcut in sweep.shortcuts:
        shortcut.check_exact(sweep.counts, sweep.flow.longest[sweep.root] - 1)


def best_choices(game: Game, sweep: Sweep, pays: Sequence[Fraction]) -> Choices:
    check_exact(sweep)
    choices = sweep.blank_choices()
    if sweep.shortcuts:
        judge = _Judge(game, sweep, pays, choices)
        backward(sweep, Floats(sweep, judge.units), judge)
        return choices

    def first_best(part: int, depth: int, op: Pick, columns: slice, values: list[Array]) -> Array:
        best, chosen = values[0], choices[part][depth][op.number, columns]
        for play, value in enumerate(values[1:], 1):
            np.maximum(chosen, (value > best) * np.int8(play), out=chosen)
            best = np.maximum(best, value)
        return best

    unit = lcm(*(pay.denominator for pay in pays))
    backward(sweep, Integers([int(pay * unit) for pay in pays]), first_best)
    return choices


class _Judge:
    """Lets floats make the clear choices, and refers the close ones to the recursive solver."""

    def __init__(
        self, game: Game, sweep: Sweep, pays: Sequence[Fraction], choices: Choices
    ) -> None:
        self.sweep, self.choices, self.nodes = sweep, choices, sweep.flow.nodes
        largest = max(map(abs, pays)) or Fraction(1)
        self.units = np.array([float(pay / largest) for pay in pays])
        self.grain = lcm(*(pay.denominator for pay in pays)) * largest
        table = dict(zip(sweep.flow.outcomes, pays, strict=True))
        self.value = valuer(game, table, self._decided)
        self.has_tail = cache(self._has_tail)
        self.part = 0

    def __call__(
        self, part: int, depth: int, op: Pick, columns: slice, values: list[Array]
    ) -> Array:
        self.part, branch = part, self.sweep.parts[part]
        best: Array = reduce(np.maximum, values)
        near = np.array([value >= best - MARGIN for value in values])
        chosen = self.choices[part][depth][op.number, columns]
        chosen[:] = near.argmax(axis=0)
        onward = self.nodes[op.node].after
        coarse = [self._is_coarse(node, sum(branch.counts) - depth) for node in onward]
        doubt = np.flatnonzero((near.sum(axis=0) > 1) & near[~np.array(coarse)].any(axis=0))
        if len(doubt):
            lefts = self.sweep.left(branch, depth, doubt + columns.start).T.tolist()
            for column, left in zip(doubt, lefts, strict=True):
                if min(left) >= 0:
                    chosen[column] = max(
                        np.flatnonzero(near[:, column]),
                        key=lambda play: self.value(self.nodes[onward[play]].state, tuple(left)),
                    )
        return best

    def _is_coarse(self, node: int, cards: int) -> bool:
        """Whether its values are multiples of a step so large that close ones must be equal."""
        draws = cards if self.has_tail(node) else self.sweep.flow.longest[node]
        return draws < 20 and self.grain * perm(cards, draws) < 0.25 / MARGIN

    def _has_tail(self, node: int) -> bool:
        return bool(self.nodes[node].shortcut) or any(map(self.has_tail, self.nodes[node].after))

    def _decided(self, state: State, left: Counts) -> str:
        branch, node = self.sweep.parts[self.part], self.sweep.flow.numbers[type(state), state]
        depth = sum(branch.counts) - sum(left)
        column = self.sweep.layers[depth].find(np.subtract(branch.counts, left))
        row = branch.programs[depth].picks[node]
        return self.nodes[node].plays[int(self.choices[self.part][depth][row, column])]
