"""Prices for a short game with no choices: all of a shoe's rounds at once."""

import numpy as np

from analyzer.cards.kinds import as_seen
from analyzer.rules.flow import START, Flow
from analyzer.rules.rulebook import Rulebook
from analyzer.support.arrays import Array

MOST_PATHS = 3000  # to the last card, which allows for three whole cards


def prices_at_once(flow: Flow) -> bool:
    """Whether `price_rounds` can serve."""
    if flow.choices or flow.heads:
        return False
    return bool(max(len(flow.kinds), 2) ** (flow.cards_needed() - 1) <= MOST_PATHS)


def price_rounds(rules: Rulebook, unseen: Array) -> Array:
    """[wager, round]: each wager's EV, from the cards `unseen[kind, round]`."""
    flow = rules.flow
    left = flow.kinds.regroup(unseen, as_seen(flow.kinds)).astype(float)
    chances = np.zeros((len(flow.endings), left.shape[1]))

    def deal(number: int, reach: Array) -> None:
        shares = reach * left / np.maximum(left.sum(axis=0), 1)
        for kind, after in enumerate(flow.nodes[number].after):
            ending = flow.nodes[after].ending
            if ending is not None:
                chances[ending] += shares[kind]
            else:
                left[kind] -= 1  # below 0 only in rounds that can't come this way
                deal(after, shares[kind])
                left[kind] += 1

    deal(START, np.ones(left.shape[1]))
    prices: Array = np.array(list(rules.nets.values()), float) @ chances
    return prices
