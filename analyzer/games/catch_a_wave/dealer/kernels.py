"""The compiled loops of the floating-point dealer.

A side is a table with a row for each number m of non-empty runs. A row holds a polynomial in x,
either as its values at the nodes or as its first coefficients.
"""

import numpy as np

from analyzer.support.arrays import Array
from analyzer.support.jit import jit


@jit
def _branch(taken: Array) -> tuple[Array, Array]:
    """Merge columns rank by rank into a tree: each one's leaf, and nodes (parent, rank, taken)."""
    ranks, columns = taken.shape
    most = 0
    for i in range(columns):
        for rank in range(ranks):
            most = max(most, taken[rank, i])
    children = np.zeros((ranks * columns + 1, most + 1), np.int32)
    nodes = np.zeros((ranks * columns + 1, 3), np.int32)
    leaves = np.zeros(columns, np.int32)
    size = 1
    for rank in range(ranks):
        for i in range(columns):
            parent, gone = leaves[i], taken[rank, i]
            if not children[parent, gone]:
                children[parent, gone] = size
                nodes[size, 0], nodes[size, 1], nodes[size, 2] = parent, rank, gone
                size += 1
            leaves[i] = children[parent, gone]
    return leaves, nodes[:size]


@jit
def _pair_up(low: Array, high: Array) -> tuple[Array, Array, Array]:
    """Number the distinct pairs of leaves: each column's pair, and each pair's two leaves."""
    lows = highs = 0
    for i in range(len(low)):
        lows, highs = max(lows, low[i]), max(highs, high[i])
    numbers = np.zeros((lows + 1, highs + 1), np.int32)
    found = np.empty((3, len(low)), np.uint32)
    size = 0
    for i in range(len(low)):
        if not numbers[low[i], high[i]]:
            found[1, size], found[2, size] = low[i], high[i]
            size += 1
            numbers[low[i], high[i]] = size
        found[0, i] = numbers[low[i], high[i]] - 1
    return found[0], found[1, :size], found[2, :size]


@jit
def _sides(
    nodes: Array, counts: Array, opens: Array, x: Array, runs: int, shift: np.int64
) -> Array:
    """Each node's side. Times x is a product with `x` after moving `shift` places along a row.

    A side is a polynomial in t, the number of runs that may be empty, written in the basis
    C(t, m). A rank multiplies it by the sum over k of C(t, k) falling(count, k) x^k.
    """
    width, one = np.uint64(len(x)), np.uint64(1)
    size, back = np.uint64(runs) * width, np.uint64(shift)
    sides = np.zeros((len(nodes), runs * len(x)))
    sides[0, : 1 if shift else len(x)] = 1.0
    m, xs, term, marked = np.zeros((4, runs * len(x) + 1))
    for i in range(runs * len(x)):
        m[i], xs[i] = i // len(x), x[i % len(x)]
    for node in range(1, len(nodes)):
        parent, rank, gone = nodes[node]
        count, side = max(counts[rank] - gone, 0), sides[node]
        for j in range(size):
            term[j + one] = side[j] = sides[parent, j]
        for k in range(min(count, runs)):
            start = np.uint64(k) * width
            for j in range(start, size):
                marked[j] = (count - k) * xs[j] * term[j + one - back]
            if opens[rank]:  # the open run may hold one more of this rank
                for j in range(start, size):
                    side[j] += marked[j]
            share = 1 / (k + 1)
            for j in range(start + width, size):
                term[j + one] = ((m[j] - k) * marked[j] + m[j] * marked[j - width]) * share
                side[j] += term[j + one]
    return sides.reshape(len(nodes), runs, len(x))


@jit
def _both_forms(
    nodes: Array, counts: Array, opens: Array, x: Array, runs: int, terms: int
) -> tuple[Array, Array]:
    """The sides at the nodes `x`, and their first `terms` coefficients."""
    marks = np.ones(terms)
    marks[0] = 0.0
    return (
        _sides(nodes, counts, opens, x, runs, np.int64(0)),
        _sides(nodes, counts, opens, marks, (terms + 1) // 2, np.int64(1)),
    )


@jit
def survival(low: Array, high: Array, length: int, cards: int) -> Array:
    """Her chance to draw n outer cards in m runs a side, were her first call sure to win."""
    runs = length // 2 + 1
    marks = np.full(length + 1, 1 / cards)
    marks[0] = 0.0
    found = []
    for counts in (low, high):
        nodes = np.zeros((len(counts) + 1, 3), np.int32)
        for rank in range(len(counts)):
            nodes[rank + 1, 0] = nodes[rank + 1, 1] = rank
        opens = np.ones(len(counts), np.int64)
        found.append(_sides(nodes[:], counts, opens, marks, runs, np.int64(1))[-1])
    lows, highs = found
    chance = np.zeros((runs, length + 1))
    scale = 1.0
    for n in range(length + 1):
        for m in range(runs):
            for j in range(m, n - m + 1):
                chance[m, n] += lows[m, j] * highs[m, n - j] * scale
        scale *= cards / (cards - n)
    return chance


@jit
def _dot(low: Array, a: int, high: Array, b: int) -> float:
    """Of two rows. Four sums run side by side, in an order that is the same on every machine."""
    p = q = r = s = 0.0
    size, one = np.uint64(low.shape[1]), np.uint64(1)
    rest = size % np.uint64(4)
    for i in range(rest):
        p += low[a, i] * high[b, i]
    for i in range(size // np.uint64(4)):
        j = rest + np.uint64(4) * np.uint64(i)
        k = j + one + one
        p += low[a, j] * high[b, j]
        q += low[a, j + one] * high[b, j + one]
        r += low[a, k] * high[b, k]
        s += low[a, k + one] * high[b, k + one]
    return (p + q) + (r + s)


@jit
def _chains(
    low: Array,
    low_terms: Array,
    high: Array,
    high_terms: Array,
    lows: Array,
    highs: Array,
    w: Array,
    cards: int,
    sums: Array,
) -> None:
    """For each pair, per middle card: the chance to stand after 1, 2, ... outer cards.

    Place 0 holds the chance to stand after any number of them but none.
    """
    terms, size = low_terms.shape[2], low.shape[1] * len(w)
    weighted, flat = (low * w).reshape(len(low), size), high.reshape(len(high), size)
    empty = w.sum()  # the hand with no outer card
    for pair in range(len(lows)):
        sums[pair, 0] = _dot(weighted, lows[pair], flat, highs[pair]) - empty
    deals = float(cards)
    for n in range(1, min(terms, cards)):
        deals *= cards - n
        for m in range(n // 2 + 1):
            for j in range(m, n - m + 1):
                mine, other = low_terms[:, m, j] / deals, high_terms[:, m, n - j]
                for pair in range(len(lows)):
                    sums[pair, n] += mine[lows[pair]] * other[highs[pair]]


@jit
def outer_sums(
    low_taken: Array,
    high_taken: Array,
    low_shoes: Array,
    high_shoes: Array,
    both: Array,
    x: Array,
    w: Array,
    runs: int,
    terms: int,
    cards: int,
    places: Array,
) -> Array:
    """The sums of every pair of sides, for each pair of shoes; and in `places`, each column's pair.

    A shoe is a row of one side's counts, over a row that says where her first call wins.
    """
    low_leaves, low_nodes = _branch(low_taken)
    high_leaves, high_nodes = _branch(high_taken)
    pairs, lows, highs = _pair_up(low_leaves, high_leaves)
    for column in range(len(places)):
        places[column] = pairs[column]
    low = [_both_forms(low_nodes, shoe[0], shoe[1], x, runs, terms) for shoe in low_shoes]
    high = [_both_forms(high_nodes, shoe[0], shoe[1], x, runs, terms) for shoe in high_shoes]
    sums = np.zeros((len(both), len(lows), terms))
    for i in range(len(both)):
        a, b = low[both[i, 0]], high[both[i, 1]]
        _chains(a[0], a[1], b[0], b[1], lows, highs, w, cards, sums[i])
    return sums


@jit
def stand(sums: Array, pair: Array, taken: Array, ends: Array, held: int, cards: int) -> Array:
    """The rows of chances. `ends` has the middle counts, and whether a first call wins on each."""
    columns = len(pair)
    middle, at_once = np.zeros((2, columns), np.int32)
    for rank in range(len(taken)):
        count, wins = np.int32(ends[0, rank]), np.int32(ends[1, rank])
        for i in range(columns):
            left = count - taken[rank, i]
            middle[i] += left
            at_once[i] += wins * left
    rows = np.empty((held + 1, columns))
    share = 1 / max(cards, 1)
    for i in range(columns):
        first = at_once[i] * share
        rest = first + middle[i] * sums[pair[i], 0]
        rows[0, i] = 1 - rest
        for n in range(held - 1):
            chance = middle[i] * sums[pair[i], n] if n else first
            rows[n + 1, i] = chance
            rest -= chance
        rows[held, i] = rest
    return rows
