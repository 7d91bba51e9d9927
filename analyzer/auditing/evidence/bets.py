"""The evidence in the bets: did they follow the edge?

The edge rises through a shoe, so one who only bets more late in it would seem to count. Bets and
edges are therefore compared between shoes, at equal depth. Then whole shoes' bets are shuffled
among the shoes, to see how often chance gives as high a correlation. That keeps each shoe's run of
bets, and its run of edges, whole.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from analyzer.auditing.evidence.chance import SEED, p_value
from analyzer.auditing.log import Row
from analyzer.auditing.pricing import PricedRound
from analyzer.support.arrays import Array

ALL_BOXES = ""
CELLS_AT_ONCE = 200_000  # Trials are made in batches of about this many bets.
Box = str | int
"""A box is the log's name for it, or else its place from 1 among a player's rows in a round."""


class Correlation(NamedTuple):
    """How closely the bets on one spot, which is a wager on a box or on all, follow its edge."""

    wager: int
    box: Box
    coefficient: float
    # Given a number of trials, this gives a p-value that allows for having looked at every spot.
    test: Callable[[int], float]


class Edges:
    """Each round's depth in its shoe, and each wager's edge before it. All players share them."""

    def __init__(self, wagers: list[int], full_size: int) -> None:
        self.full_size, self._shoes, self._dealt = full_size, array("q"), array("q")
        self.by_wager = {wager: array("d") for wager in wagers}

    def add(self, priced: PricedRound) -> int | None:
        """Enter a round and return its number here, unless it could not be read or priced."""
        hands = priced.traced.hands
        if len(priced.edges) < len(self.by_wager) or not all(hand.readings for hand in hands):
            return None
        self._shoes.append(hands[0].row.shoe)
        self._dealt.append(self.full_size - sum(priced.traced.stocks[0].counts))
        for edges, edge in zip(self.by_wager.values(), priced.edges, strict=True):
            edges.append(edge)
        return len(self._shoes) - 1

    def in_shoes(self, shoes: set[int]) -> Array:
        """The rows of `lined_up` that belong to some shoes."""
        return self.lined_up[[self._shoes[rounds[0]] in shoes for rounds in self.lined_up]]

    @cached_property
    def lined_up(self) -> Array:
        """The round nearest to each depth in each finished shoe, as [shoe, depth].

        Depths are one average round apart. A shoe counts as finished if it was dealt to within two
        rounds of the median shoe's depth.
        """
        dealt = np.array(self._dealt)
        starts = np.flatnonzero(np.diff(self._shoes, prepend=-1))
        shoes = [r for r in np.split(np.arange(len(dealt)), starts[1:]) if dealt[r].any()]
        if not shoes:
            return np.zeros((0, 0), int)
        reached = np.array([dealt[rounds[-1]] for rounds in shoes])
        # An average round takes this many cards.
        a_round = reached.sum() / max(sum(len(rounds) - 1 for rounds in shoes), 1)
        finished = reached >= np.median(reached) - 2 * a_round
        depths = np.arange(0, reached[finished].min() + a_round, a_round)
        kept = (rounds for rounds, is_finished in zip(shoes, finished, strict=True) if is_finished)
        return np.array([np.interp(depths, dealt[r], r).round().astype(int) for r in kept])


class Bets:
    """One player's stakes on every spot, in the rounds of `edges`.

    In a round that the player sat out, in a shoe that they played in, their stake is 0.
    """

    def __init__(self, edges: Edges) -> None:
        self.edges, self.shoes = edges, set[int]()
        self._stakes = defaultdict[tuple[int, Box], dict[int, float]](dict)  # by spot and round

    def add(self, rows: list[Row], number: int) -> None:
        """Enter the player's rows in the round that has this number in `edges`."""
        self.shoes.add(rows[0].shoe)
        for wager in self.edges.by_wager:
            stakes = [float(row.stakes[wager]) for row in rows]
            for place, (row, stake) in enumerate(zip(rows, stakes, strict=True), 1):
                self._stakes[wager, row.box or place][number] = stake
            self._stakes[wager, ALL_BOXES][number] = sum(stakes)

    def strongest(self) -> Correlation | None:
        """The correlation of the spot whose bets follow its edge most closely.

        It is None if no spot has both bets and edges that differ between shoes at equal depth.
        """
        rounds, spots, bets, edges = self.edges.in_shoes(self.shoes), [], [], []
        boxes = {box for _, box in self._stakes}
        for (wager, box), by_round in self._stakes.items():
            # A lone box has the bets of ALL_BOXES. They are tested once, under any name it has.
            if len(boxes) == 2 and box == (1 if 1 in boxes else ALL_BOXES):
                continue
            # Bets are ranked by size, so that one huge bet can't hide the pattern in the others.
            sizes = pd.Series(by_round).reindex(rounds.ravel(), fill_value=0).rank().to_numpy()
            bet = _by_depth(sizes.reshape(rounds.shape))
            edge = _by_depth(np.asarray(self.edges.by_wager[wager])[rounds])
            if bet.any() and edge.any():
                spots.append((wager, box))
                bets.append(bet)
                edges.append(edge)
        if not spots:
            return None
        real = np.einsum("abc,abc->a", bets, edges)
        highest, (wager, box) = float(real.max()), spots[int(real.argmax())]

        def test(trials: int) -> float:
            by_chance = _shuffled(np.array(bets), np.array(edges), trials).max(axis=0)
            return p_value(by_chance >= highest - 1e-12)

        return Correlation(wager, box, highest, test)


def _shuffled(bets: Array, edges: Array, trials: int) -> Array:
    """Each spot's correlation in each trial, in which every shoe has another's bets.

    The bets and the edges are given as [spot, shoe, depth].
    """
    random, shoes = np.random.default_rng(SEED), np.arange(bets.shape[1])
    at_once, found = 1 + CELLS_AT_ONCE // bets.size, []
    for done in range(0, trials, at_once):
        orders = random.permuted(np.tile(shoes, (min(at_once, trials - done), 1)), axis=1)
        found.append(np.einsum("atbc,abc->at", bets.take(orders, axis=1), edges))
    return np.hstack(found)


def _by_depth(table: Array) -> Array:
    """A table less its mean at each depth, scaled so that products sum to a correlation."""
    apart = table - table.mean(axis=0)
    size = np.linalg.norm(apart)
    return np.asarray(apart / size if size > 1e-9 else 0 * apart)
