"""The sets of cards that a hand can take from a shoe, in layers by their size.

With three kinds, layer 1 has the columns a, b and c, and layer 2 has aa, ab, ac, bb, bc and cc.
Dealing a b leads from the first three to ab, bb and bc, which are columns 1, 3 and 4:

>>> layers = layers_for(Stock((4, 4, 4)), depth=2)
>>> layers[2].into[1].tolist()
[1, 3, 4]

None of this depends on how many cards of a kind the shoe holds, so shoes can share their layers.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import comb

import numpy as np

from analyzer.cards.kinds import Stock
from analyzer.rules.flow import LONGEST_HAND
from analyzer.support.arrays import Array

BLOCK = 512  # columns that a compiled loop works on at once
LARGEST_SHARED = 4_000_000  # columns times kinds, in a layer kept for the life of the process


@dataclass(frozen=True, eq=False)
class Layer:
    """All the sets of one size, in dictionary order of their sorted cards.

    In that order `into` never decreases, so a run of columns here is reached from a run of columns
    in the layer above. Where the shoe has no such card left to add, `into` names a neighbour, and
    the card's chance of zero cancels whatever is found there.
    """

    taken: Array  # [kind, column]: the set's cards
    into: Array  # [kind, column above]: that set with one more card of the kind
    highest: Array  # [column]: the kind of the set's last card
    parent: Array  # [column]: the column above that is the set without that card

    def __post_init__(self) -> None:
        self.taken.flags.writeable = False  # Layers are shared, and are shown to games' shortcuts.

    @property
    def width(self) -> int:
        return len(self.parent)

    @cached_property
    def feeders(self) -> Array:
        """The first column above that leads into each block or beyond it, as [kind, block]."""
        starts = np.arange(0, self.width + BLOCK, BLOCK, dtype=self.into.dtype)
        return np.array([np.searchsorted(columns, starts) for columns in self.into], np.uint32)


def layers_for(stock: Stock, depth: int) -> list[Layer]:
    """Layers 0 to `depth`: the shared ones, unless they are huge or mostly beyond this shoe."""
    kinds = len(stock.counts)
    is_mostly_dealt = 6 * stock.sets(depth)[-1] >= comb(depth + kinds - 1, depth)
    if is_mostly_dealt and (shared := shared_layers(kinds, depth)):
        return shared
    layers, most = [_top(kinds)], np.minimum(stock.counts, depth)
    for _ in range(depth):
        layers.append(_below(layers[-1], most))
    return layers


def shared_layers(kinds: int, depth: int) -> list[Layer]:
    """The layers of every set of up to `depth` cards, or none if they are too large to keep."""
    if comb(depth + kinds - 1, depth) * kinds > LARGEST_SHARED:
        return []
    return [_shared(kinds, size) for size in range(depth + 1)]


def find_columns(layers: list[Layer], taken: Array) -> Array:
    """The columns of some sets of one size, by dealing their cards in order from the top."""
    if taken.shape[1] == 1:  # a hand in play, for which arrays would cost more than the work
        column = 0
        for layer, kind in zip(layers[1:], np.arange(len(taken)).repeat(taken[:, 0]), strict=False):
            column = layer.into[kind, column]
        return np.array([column])
    columns, through = np.zeros(taken.shape[1], np.intp), taken.cumsum(axis=0, dtype=np.int8)
    for dealt in range(int(through[-1].max(initial=0))):
        kinds = (through <= dealt).sum(axis=0)
        columns = layers[dealt + 1].into[kinds, columns]
    return columns


@lru_cache(maxsize=256)
def _shared(kinds: int, depth: int) -> Layer:
    if not depth:
        return _top(kinds)
    return _below(_shared(kinds, depth - 1), np.full(kinds, LONGEST_HAND))


def _top(kinds: int) -> Layer:
    """Layer 0, whose one set is empty."""
    zero = np.zeros(1, np.int32)
    return Layer(np.zeros((kinds, 1), np.int8), np.zeros((kinds, 1), np.uint32), zero, zero)


def _below(above: Layer, most: Array) -> Layer:
    """The next layer: each set above, with one more card that is no lower than its highest.

    No set takes more cards of a kind than `most` allows.
    """
    kinds = np.arange(len(most))
    fits = above.taken < most[:, None]
    parent, highest = np.nonzero(fits.T & (kinds >= above.highest[:, None]))
    columns = np.arange(len(parent))
    taken = above.taken.take(parent, axis=1)
    taken[highest, columns] += 1
    child = np.zeros((len(kinds), above.width), np.uint32)
    child[highest, parent] = columns
    into = np.empty_like(child)
    for kind in kinds:
        # A lower card goes in before the highest: bc + a is (b + a) + c.
        lower = child[above.highest, above.into[kind, above.parent]]
        reached = np.where(kind >= above.highest, child[kind], lower)
        into[kind] = np.maximum.accumulate(reached * fits[kind])
    return Layer(taken, into, highest.astype(np.int8), parent.astype(np.int32))
