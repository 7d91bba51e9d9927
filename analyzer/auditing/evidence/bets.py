"""The evidence in the bets: did they follow the edge?

The edge rises through a shoe, so one who only bets more late in it would seem to count. Bets and
edges are therefore compared between shoes, at equal depth. Then whole shoes' bets are shuffled
among the shoes, to see how often chance gives as high a correlation. That keeps each shoe's run of
bets, and its run of edges, whole.
"""

from array import array
from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pandas as pd

from analyzer.auditing.evidence.chance import SEED, TRIALS, p_value
from analyzer.auditing.pricing import PricedRound
from analyzer.support.arrays import Array

ALL_BOXES = -1
Spot = tuple[int, int]  # a wager, and a box or ALL_BOXES


class Correlation(NamedTuple):
    """How closely the bets on one spot, which is a wager on a box or on all, follow its edge."""

    wager: int
    box: int
    coefficient: float
    p_value: float  # The p-value allows for having looked at every spot.


class Bets:
    """Each round's depth in its shoe, with its edges and the stakes on every spot."""

    def __init__(self, wagers: list[int], full_size: int) -> None:
        self.wagers, self.full_size = wagers, full_size
        self._shoes, self._dealt = array("q"), array("q")
        self._edges = {wager: array("d") for wager in wagers}
        self._bets = defaultdict[Spot, dict[int, float]](dict)  # each spot's stake, by round

    def add(self, priced: PricedRound) -> None:
        """Enter a round, unless it has a fault or could not be priced."""
        hands, number = priced.traced.hands, len(self._shoes)
        if not priced.edges or any(hand.fault for hand in hands):
            return
        self._shoes.append(hands[0].row.shoe)
        self._dealt.append(self.full_size - sum(priced.traced.stocks[0].counts))
        for wager, edge in zip(self.wagers, priced.edges, strict=True):
            self._edges[wager].append(edge)
            stakes = [float(hand.row.stakes[wager]) for hand in hands]
            for box, stake in (ALL_BOXES, sum(stakes)), *enumerate(stakes):
                self._bets[wager, box][number] = stake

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

    def strongest(self, rounds: Array) -> Correlation | None:
        """The correlation of the spot whose bets follow its edge most closely in `lined_up` rounds.

        It is None if no spot has both bets and edges that differ between shoes at equal depth.
        """
        spots, bets, edges = [], [], []
        for (wager, box), by_round in self._bets.items():
            # A lone box is not tested again, as its bets are those of ALL_BOXES.
            if box == 0 and (wager, 1) not in self._bets:
                continue
            # Bets are ranked by size, so that one huge bet can't hide the pattern in the others.
            sizes = pd.Series(by_round).reindex(range(len(self._shoes)), fill_value=0).rank()
            bet, edge = (_by_depth(np.array(each)[rounds]) for each in (sizes, self._edges[wager]))
            if bet.any() and edge.any():
                spots.append((wager, box))
                bets.append(bet)
                edges.append(edge)
        if not spots:
            return None
        all_bets, all_edges = np.stack(bets, axis=1), np.stack(edges, axis=1)  # [shoe, spot, depth]

        def correlations(order: Array) -> Array:
            return np.asarray(np.einsum("abc,abc->b", all_bets[order], all_edges))

        random, real = np.random.default_rng(SEED), correlations(np.arange(len(rounds)))
        by_chance = np.array(
            [correlations(random.permutation(len(rounds))).max() for _ in range(TRIALS)]
        )
        highest = float(real.max())
        return Correlation(*spots[real.argmax()], highest, p_value(by_chance >= highest - 1e-12))


def _by_depth(table: Array) -> Array:
    """A table less its mean at each depth, scaled so that products sum to a correlation."""
    apart = table - table.mean(axis=0)
    size = np.linalg.norm(apart)
    return np.asarray(apart / size if size > 1e-9 else 0 * apart)
