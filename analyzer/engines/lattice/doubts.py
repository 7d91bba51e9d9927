"""Resolving, exactly, the plays that floats can't tell apart.

Nearly all of them are true ties, by the thousand: Hi and Low on an 8, with as many cards left on
each side. Those are proved without any long number. A play's value is the sum of two things:

- What is paid without a tail. One more backward pass counts, in whole numbers, the deals that come
  to each pay. If Hi and Low both have 1,200 deals to a win and 1,500 to a loss, they tie so far.
- What comes by tails. For each play we list the tails that it can come to, each with its deals.
  Tails that their shortcut knows to be alike are listed together, and so cancel.

Only a tail that doesn't cancel is priced, by its shortcut.
"""

from collections import Counter
from collections.abc import Hashable, Mapping
from fractions import Fraction
from functools import cache
from math import perm
from typing import Any, NamedTuple

import numpy as np

from analyzer.cards.shoe import Counts
from analyzer.engines.lattice.backward import backward_part, follow, integers_up_to
from analyzer.engines.lattice.program import Choice
from analyzer.engines.lattice.sweep import Place, Playbook, Sweep
from analyzer.engines.shortcuts import rank_counts
from analyzer.rules.rulebook import Pays
from analyzer.rules.shortcut import Arrivals
from analyzer.support.arrays import Array


class Doubt(NamedTuple):
    """The columns in which floats can't tell which play at a choice is best."""

    columns: Array
    close: Array  # [play, column]: the plays that might be best


Doubts = Mapping[tuple[Place, int], Doubt]
"""Doubts are keyed by their choice's place, and by the first column of their chunk."""


class Tallies:
    """An arithmetic whose values are [tally, column]: the deals that come to each of some pays.

    The last tally is of the deals that come to a tail. The lowest pay needs none: it has the rest.
    """

    def __init__(self, sweep: Sweep, pays: Pays) -> None:
        ends = {sweep.flow.nodes[number].ending for number in sweep.flow.order}
        paid = sorted({pays[ending] for ending in ends if ending is not None})
        self.lowest, *self.others = paid or [Fraction(0)]
        self.shape: tuple[int, ...] = (len(self.others) + 1,)
        marks = [[[pay == other] for other in self.others] + [[False]] for pay in pays]
        self._marks = np.array(marks)  # [ending, tally, 1]

    def dtype(self, cards: int, draws: int) -> Any:
        return integers_up_to(max(perm(cards, draws), cards))

    def chances(self, left: Array, cards: int) -> Array:
        return left

    def pays(self, cards: int, draws: int, dtype: Any) -> Any:
        return self._marks.astype(dtype) * perm(cards, draws)

    def tail(self, place: Place, columns: slice, cards: int, draws: int) -> Array:
        tallies = np.zeros((*self.shape, columns.stop - columns.start), self.dtype(cards, draws))
        tallies[-1] = perm(cards, draws)
        return tallies

    def worth(self, tallies: Array) -> Fraction:
        """What some deals are paid beyond the lowest pay, a tail counting as nothing."""
        pays = zip([*self.others, Fraction(0)], tallies.tolist(), strict=True)
        return sum(((pay - self.lowest) * deals for pay, deals in pays), Fraction(0))


def resolve(sweep: Sweep, pays: Pays, playbook: Playbook, doubts: Doubts) -> None:
    """Correct the playbook at each doubt. Later ones go first, as earlier values need them."""
    if doubts:
        resolver = _Resolver(sweep, pays, playbook, doubts)
        for part in sorted({place.part for place, _ in doubts}):
            earliest = min(place.depth for place, _ in doubts if place.part == part)
            backward_part(sweep, part, resolver.tallies, resolver.decide, earliest)


class _Resolver:
    """The judge of each doubt during a backward pass in `Tallies`. It corrects the playbook."""

    def __init__(self, sweep: Sweep, pays: Pays, playbook: Playbook, doubts: Doubts) -> None:
        self.sweep, self.pays, self.playbook, self.doubts = sweep, pays, playbook, doubts
        self.nodes, self.tallies = sweep.flow.nodes, Tallies(sweep, pays)
        self.has_tail: dict[Place, Array] = {}  # by column, under the playbook as corrected
        # a head and a shoe for each sort of tail
        self.examples: dict[Hashable, tuple[int, Counts]] = {}
        self.tails, self.price = cache(self._tails), cache(self._price)

    def decide(self, place: Place, choice: Choice, columns: slice, values: list[Array]) -> Array:
        """Resolve a choice's doubts in some columns, and give the tallies of the plays made."""
        made = self.playbook.at(place.part, place.depth)[choice.number]
        if doubt := self.doubts.get((place, columns.start)):
            for play in range(1, len(values)):
                rivalled = doubt.columns[doubt.close[play] & (made[doubt.columns] < play)]
                self._challenge(place, play, rivalled, made, values, columns.start)
        followed = follow(made[columns], values)
        self.has_tail.setdefault(place, np.zeros(len(made), bool))[columns] = followed[-1] > 0
        return followed

    def _challenge(
        self, place: Place, play: int, columns: Array, made: Array, values: list[Array], start: int
    ) -> None:
        """Make `play` in those of the columns where it beats the best so far."""
        theirs = follow(made[columns], [value[:, columns - start] for value in values])
        ours = values[play][:, columns - start]
        plain_tie = (ours == theirs).all(axis=0) & (ours[-1] == 0)
        onward = self.nodes[place.node].after
        for number in np.flatnonzero(~plain_tie).tolist():
            column = int(columns[number])
            lead = self.tallies.worth(ours[:, number] - theirs[:, number])
            tails = Counter(self.tails(place._replace(node=onward[play]), column))
            tails.subtract(self.tails(place._replace(node=onward[made[column]]), column))
            if lead + sum(deals * self.price(sort) for sort, deals in tails.items() if deals) > 0:
                made[column] = play

    def _tails(self, place: Place, column: int) -> Counter[Hashable]:
        """The deals that come to each sort of tail, on the same scale as the tallies."""
        (part, depth, number), sweep = place, self.sweep
        node, found = self.nodes[number], Counter[Hashable]()
        if node.ending is not None or (node.plays and not self.has_tail[place][column]):
            return found
        if node.plays:
            choice = sweep.parts[part].programs[depth].choices[number]
            after = node.after[self.playbook.at(part, depth)[choice, column]]
            return self.tails(Place(part, depth, after), column)
        left = tuple(sweep.left(sweep.parts[part], depth, slice(column, column + 1))[:, 0].tolist())
        if node.shortcut:
            counts = rank_counts(sweep.flow, left)
            sort = node.shortcut.alike(node.state, counts)
            key: Hashable = (number, counts) if sort is None else (id(node.shortcut), sort)
            self.examples.setdefault(key, (number, counts))
            return Counter({key: perm(sum(left), sweep.draws_to_come(sweep.parts[part], depth))})
        for kind, after in enumerate(node.after):
            if left[kind] and self.nodes[after].ending is None:
                into = int(sweep.layers[depth + 1].into[kind, column])
                for sort, deals in self.tails(Place(part, depth + 1, after), into).items():
                    found[sort] += left[kind] * deals
        return found

    def _price(self, sort: Hashable) -> Fraction:
        """The exact EV of one sort of tail, by its shortcut."""
        number, counts = self.examples[sort]
        node, endings = self.nodes[number], self.sweep.flow.tail_endings
        here = Arrivals(node.state, np.array(counts)[:, None], np.ones(1, object))
        chances = node.shortcut.exact([here], sum(counts)) if node.shortcut else {}
        return sum((self.pays[endings[name]] * p for name, p in chances.items() if p), Fraction(0))
