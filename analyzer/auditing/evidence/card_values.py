"""What each kind of card is worth at a draw, for the tests that ask how the cards fell.

The values are those of best play on an infinite shoe. Any fixed values would give a sound test,
since the chances are those of the cards really left; and these are close to the true ones.
"""

from functools import cache

import numpy as np

from analyzer.auditing.tracing import TracedRound
from analyzer.cards.shoe import Shoe
from analyzer.engines.picking import engine_for
from analyzer.rules.hands import Move
from analyzer.rules.rulebook import Rulebook
from analyzer.support.arrays import Array


class CardValues:
    """The values of the main wager, and of any other `wagers`, on an infinite shoe."""

    def __init__(self, rules: Rulebook, shoe: Shoe, wagers: list[int]) -> None:
        self.flow = rules.flow
        self._stock = self.flow.stock(Shoe.infinite(jokers=min(shoe.jokers, 1)))
        engine, nets = engine_for(self.flow, self._stock), list(rules.nets.values())
        self._best = {w: engine.analyse(nets[w], None, exact=False) for w in {0, *wagers}}
        self.at, self.tells = cache(self._find_at), cache(self._find_tells)

    def _find_at(self, wager: int, draw: int) -> Array:
        """A wager's value, per unit staked, after each kind of card that a draw may bring."""
        onward = [(after, self._stock) for after in self.flow.nodes[draw].after]
        return np.array(self._best[wager].values(onward))

    def of(self, wager: int, node: int) -> float:
        """A wager's value, per unit staked, at a node."""
        return self._best[wager].values([(node, self._stock)])[0]

    def _find_tells(self, play: Move) -> Array:
        """Whether each kind of card, drawn by a play, would show that it was made. A tie won't."""
        nodes = self.flow.nodes
        options = [nodes[after] for after in nodes[play.node].after]
        own = options.pop(play.branch)
        rivals = [option.after for option in options if option.draws]
        return np.array([all(r[kind] != to for r in rivals) for kind, to in enumerate(own.after)])


def as_dealt(round_: TracedRound, amounts: Array) -> float:
    """The sum of some amounts, given as [card, kind], over the kinds that were really dealt."""
    return float(sum(amounts[place, card.kind] for place, card in enumerate(round_.cards)))
