"""A quick model of many shoes at once, which only suggests plays. They are then priced properly."""

import numpy as np

from analyzer.rules.flow import Flow
from analyzer.support.arrays import Array

TAIL_CARDS = 12  # how far a tail is followed


def rough_values(flow: Flow, pays: Array, shares: Array) -> Array:
    """[node, shoe]: values under best play, as if cards were put back. `shares` is [kind, shoe]."""
    value = np.zeros((len(flow.nodes), shares.shape[1]))
    for number, node in enumerate(flow.nodes):
        if node.ending is not None:
            value[number] = pays[node.ending]

    def draw(number: int) -> Array:
        mean: Array = (value[list(flow.nodes[number].after)] * shares).sum(axis=0)
        return mean

    for _ in range(TAIL_CARDS):
        for number in reversed(flow.tail_draws):
            value[number] = draw(number)
    for number in flow.longest:
        if flow.nodes[number].plays:
            value[number] = value[list(flow.nodes[number].after)].max(axis=0)
        elif flow.onward(number):
            value[number] = draw(number)
    return value
