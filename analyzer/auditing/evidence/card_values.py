"""What each kind of card is worth at a draw, for the tests that ask how the cards fell.

The values are those of best play on an infinite shoe. Any fixed values would give a sound test,
since the chances are those of the cards really left; and these are close to the true ones.
"""

from functools import cache

import numpy as np

from analyzer.auditing.tracing import TracedRound
from analyzer.cards.shoe import Shoe
from analyzer.engines.picking import engine_for
from analyzer.rules.rulebook import Rulebook
from analyzer.support.arrays import Array


class CardValues:
    """The values of the main wager, and of any other `wagers`, on an infinite shoe."""

    def __init__(self, rules: Rulebook, shoe: Shoe, wagers: list[int]) -> None:
        self.flow = rules.flow
        self._stock = self.flow.stock(Shoe.infinite(jokers=min(shoe.jokers, 1)))
        engine, nets = engine_for(self.flow, self._stock), list(rules.nets.values())
        self._best = {w: engine.analyse(nets[w], None, exact=False) for w in {0, *wagers}}
        self.at = cache(self._find_at)

    def _find_at(self, wager: int, draw: int) -> Array:
        """A wager's value, per unit staked, after each kind of card that a draw may bring."""
        onward = [(after, self._stock) for after in self.flow.nodes[draw].after]
        return np.array(self._best[wager].values(onward))


def chances_in(round_: TracedRound) -> Array:
    """The chance of each kind just before each of a round's cards was dealt, as [card, kind]."""
    left = np.array([stock.counts for stock in round_.stocks[:-1]], float)
    return np.asarray(left / left.sum(axis=1, keepdims=True))


def from_the_mean(values: Array, weights: Array) -> Array:
    """Each row of values, less its weighted mean. A row that has no weight is left as it is."""
    total = weights.sum(axis=1, keepdims=True).clip(min=1e-300)
    return np.asarray(values - (values * weights).sum(axis=1, keepdims=True) / total)


def as_dealt(round_: TracedRound, amounts: Array) -> float:
    """The sum of some amounts, given as [card, kind], over the kinds that were really dealt."""
    return float(sum(amounts[place, card.kind] for place, card in enumerate(round_.cards)))
