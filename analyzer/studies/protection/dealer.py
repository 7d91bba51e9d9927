"""A game's tails, split by their first card, which is the one that a player who stays has glimpsed.

A shortcut prices only a whole tail. So the hands are taken one card on, and priced by the cut.
"""

from collections.abc import Sequence

import numpy as np

from analyzer.engines.cut.blocks import draws_of
from analyzer.engines.engine import Arrival
from analyzer.engines.sparse.merging import Merge, merged
from analyzer.engines.sparse.positions import distinct
from analyzer.rules.flow import Flow
from analyzer.support.arrays import Array

AfterCard = dict[tuple[int, int], Array]
"""An amount for each of an arrival's shoes, by the kind of the next card and the draw after it."""


class OneCardLater:
    """The `arrivals` that follow some arrivals at heads, wherever the next card leads to a draw.

    Shoes that the later draws don't tell apart are priced as one.
    """

    def __init__(self, flow: Flow, at_heads: Sequence[Arrival]) -> None:
        draws = draws_of(flow)
        self.arrivals: list[Arrival] = []
        # For each head's arrival, each later one has a kind, a draw, and the places of the shoes.
        self._places: list[list[tuple[int, int, Array]]] = []
        for head, left in at_heads:
            alike: dict[Merge, tuple[Array, Array]] = {}
            self._places.append([])
            for kind, after in enumerate(flow.nodes[head].after):
                if flow.nodes[after].draws and left[kind].max() > 0:
                    merge = draws.merges[draws.same[after]]
                    if merge not in alike:
                        alike[merge] = distinct(merged(left, merge))
                    shoes, places = alike[merge]
                    later = shoes.copy()
                    later[merge[kind]] -= 1
                    self.arrivals.append(Arrival(after, later))
                    self._places[-1].append((kind, after, places))

    def spread(self, amounts: Sequence[Array]) -> list[AfterCard]:
        """Hand the later arrivals' amounts back to the shoes of the arrivals at heads."""
        each = iter(amounts)
        return [
            {(kind, after): np.take(next(each), places) for kind, after, places in later}
            for later in self._places
        ]
