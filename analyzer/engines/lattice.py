"""The multisets of cards that a hand can take from a shoe, in layers by their size."""

from dataclasses import dataclass
from functools import cache, cached_property
from math import comb

import numpy as np

from analyzer.cards.shoe import Counts
from analyzer.support.arrays import Array

SHARED_DEPTH = 9  # deeper layers are too large to keep for the life of the process
BLOCK = 512  # columns that a compiled loop works on at once


@dataclass(frozen=True, eq=False)
class Layer:
    """One column for each multiset, in dictionary order of its sorted cards.

    In that order `into` never decreases, so a run of columns here is reached from a run of
    columns in the layer above. Where a card can't be added, `into` names a neighbour, and the
    shoe's count of zero cancels whatever is found there.
    """

    taken: Array  # [rank, column]: the cards gone
    radix: Array
    keys: Array  # increasing: minus the column's counts as the digits of one number
    into: Array  # [rank, column above]: that column with one more card of the rank
    parent: Array  # the column above, less the highest card
    highest: Array

    @property
    def width(self) -> int:
        return len(self.keys)

    def find(self, taken: Array) -> Array:
        """The columns of some multisets, which must be in this layer."""
        return np.searchsorted(self.keys, -(self.radix @ taken))

    @cached_property
    def sources(self) -> Array:
        """[rank, block]: the first column above that leads into the block or beyond it."""
        starts = np.arange(0, self.width + BLOCK, BLOCK, dtype=self.into.dtype)
        return np.array([np.searchsorted(row, starts) for row in self.into], np.uint32)


def widths(counts: Counts, depth: int) -> list[float]:
    """How many multisets of each size the shoe can deal."""
    if min(counts) >= depth:
        return [comb(size + 12, 12) for size in range(depth + 1)]
    sizes = np.eye(1, depth + 1)[0]
    for count in counts:
        sizes = np.convolve(sizes, np.ones(min(count, depth) + 1))[: depth + 1]
    return list(sizes)


def lattice(counts: Counts, depth: int) -> list[Layer]:
    """Layers 0 to `depth`. Shoes share one lattice, unless most of it is beyond them."""
    if depth <= SHARED_DEPTH and 6 * widths(counts, depth)[-1] >= comb(depth + 12, 12):
        return [_shared(size) for size in range(depth + 1)]
    caps = np.minimum(counts, depth)
    layers = [_root(caps)]
    for _ in range(depth):
        layers.append(_below(layers[-1], caps))
    return layers


@cache
def _shared(size: int) -> Layer:
    caps = np.full(13, SHARED_DEPTH)
    return _below(_shared(size - 1), caps) if size else _root(caps)


def _root(caps: Array) -> Layer:
    radix = np.append(np.cumprod(caps[:0:-1] + 1, dtype=np.int64)[::-1], 1)
    zero = np.zeros(1, np.int64)
    return Layer(np.zeros((13, 1), np.int8), radix, zero, np.zeros((13, 1), np.uint32), zero, zero)


def _below(above: Layer, caps: Array) -> Layer:
    allowed = (np.arange(13) >= above.highest[:, None]) & (caps > above.taken.T)
    parent, highest = np.nonzero(allowed)
    taken = above.taken.take(parent, axis=1)
    taken[highest, np.arange(len(parent))] += 1
    keys = above.keys[parent] - above.radix[highest]
    into = np.empty((13, above.width), np.uint32)
    for rank, digit in enumerate(above.radix):
        into[rank] = np.searchsorted(keys, above.keys - digit).clip(max=len(keys) - 1)
    return Layer(taken, above.radix, keys, into, parent.astype(np.int32), highest.astype(np.int8))
