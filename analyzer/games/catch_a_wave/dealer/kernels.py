"""The compiled loops of the floating-point dealer.

A *side* counts the deals of m non-empty runs, for each m, by a polynomial in x. It is held as its
values at the quadrature's nodes, laid out flat, m by m; and as its first coefficients.

Seen as a polynomial in t, the number of runs that may be empty, a side is written in the basis
C(t, m). Each rank multiplies it by the sum over k of C(t, k) a[k], where
a[k] = falling(count, k) x^k.

The callers make every array. That keeps these loops plain, and so quick to compile. Each call does
a whole layer, since threads must take turns at the Python between the calls.
"""

import numpy as np

from analyzer.games.catch_a_wave.dealer.trees import Tree
from analyzer.support.arrays import Array
from analyzer.support.jit import jit, jit_sums


@jit
def sides_at_nodes(tree: Tree, shoes: Array, x: Array, room: Array, sides: Array) -> None:
    """Fill `sides[shoe, branch]` with each side's values at the nodes `x`.

    `shoes[shoe]` has two rows: each rank's count, and whether the dealer's first call wins on it.

    Multiplying by a rank adds C(m + j, m) T[m, j] times the side's entry m to its entry m + j.
    T[0] is a, and T[m, j] = T[m - 1, j] + T[m - 1, j + 1], as in Pascal's triangle. So all is
    positive. These factors are kept in `room[gone, j]`, for each number of cards gone.
    """
    nodes, runs, size = np.uint64(len(x)), room.shape[1] - 1, sides.shape[2]
    for shoe in range(len(shoes)):
        ready = -1
        for branch in range(1, len(tree.rank)):
            rank = tree.rank[branch]
            for gone in range(len(room) if rank != ready else 0):
                count, t = max(shoes[shoe, 0, rank] - gone, 0), room[gone]
                for q in range(nodes):
                    t[0, q] = 1.0
                for j in range(runs):  # The open run may hold one more of this rank.
                    for q in range(nodes):
                        t[j + 1, q] = t[j, q] * max(count - j, 0) * x[q]
                        t[j, q] += t[j + 1, q] * shoes[shoe, 1, rank]
                for m in range(1, runs):
                    start, share = np.uint64(m) * nodes, 1 / m
                    for j in range(runs - m):
                        # These factors build up the binomials.
                        own, next_ = (m + j) * share, (j + 1) * share
                        for here in range(start - nodes, start):
                            t[j, here + nodes] = t[j, here] * own + t[j + 1, here] * next_
            ready = rank
            old, new = sides[shoe, tree.parent[branch]], sides[shoe, branch]
            new[:] = 0
            for j in range(runs):
                factors, shift = room[tree.gone[branch], j], np.uint64(j) * nodes
                for i in range(np.uint64(size) - shift):
                    new[shift + i] += factors[i] * old[i]


@jit
def first_coefficients(tree: Tree, shoes: Array, scale: float, term: Array, sides: Array) -> None:
    """Fill `sides[shoe, branch, m, n]`, the coefficient of x^n, times `scale` for each card.

    `term` holds the old side times C(t, k) a[k], for one k after another.
    """
    runs, length = term.shape
    for shoe in range(len(shoes)):
        for branch in range(1, len(tree.rank)):
            rank, parent = tree.rank[branch], tree.parent[branch]
            count, is_open = shoes[shoe, 0, rank] - tree.gone[branch], shoes[shoe, 1, rank]
            for m in range(runs):
                for n in range(m, length):
                    term[m, n] = sides[shoe, branch, m, n] = sides[shoe, parent, m, n]
            for k in range(min(count, runs)):
                mark, share = (count - k) * scale, 1 / (k + 1)
                for m in range(runs - 1, k - 1, -1):
                    for n in range(length - 1, m - 1, -1):
                        same = term[m, n - 1] * mark if n > m else 0.0
                        fewer = term[m - 1, n - 1] * mark if m > k else 0.0
                        term[m, n] = ((m - k) * same + m * fewer) * share
                        sides[shoe, branch, m, n] += term[m, n] + same * is_open


@jit_sums
def pair_sums(
    values: tuple[Array, Array],
    terms: tuple[Array, Array],
    sides: Array,
    leaves: tuple[Array, Array],
    deals: Array,
    sums: Array,
) -> None:
    """Fill `sums[shoe, n, pair of leaves]`: the ways to draw n outer cards, over all such deals.

    Each tuple is low, then high, and so is `sides[shoe]`. But n = 0 is for any number of outer
    cards, and takes low values that are already weighted.
    """
    (low, high), (low_terms, high_terms), (lows, highs) = values, terms, leaves
    for shoe in range(len(sides)):
        a, b = sides[shoe, 0], sides[shoe, 1]
        for pair in range(len(lows)):
            total = 0.0
            for i in range(np.uint64(low.shape[2])):
                total += low[a, lows[pair], i] * high[b, highs[pair], i]
            sums[shoe, 0, pair] += total
        for n in range(1, len(deals)):
            for m in range(n // 2 + 1):
                for j in range(m, n - m + 1):
                    for pair in range(len(lows)):
                        ways = low_terms[a, lows[pair], m, j] * high_terms[b, highs[pair], m, n - j]
                        sums[shoe, n, pair] += ways * deals[n]


@jit
def by_column(
    hands: Array,
    tables: Array,
    sums: Array,
    cards: int,
    columns: tuple[Array, Array, Array],
    for_any: Array,
    out: Array,
) -> None:
    """Fill `out[hand, table]`: the pay if the dealer fails, plus what each middle card adds.

    A card adds once as the end of a hand with outer cards, and again if her first call wins on it.
    `for_any` is room for the first of those, by pair. `columns` has each column's pair, its middle
    cards gone, and for each up card the winning ones gone.
    """
    pair, gone, winning_gone = columns
    for hand in range(len(hands)):
        shoe, up, middle, winning = hands[hand, 0], hands[hand, 1], hands[hand, 2], hands[hand, 3]
        for table in range(len(tables)):
            fails, longer = tables[table, 0], tables[table, -1]
            for i in range(len(for_any)):
                for_any[i] = (longer - fails) * sums[shoe, 0, i]
                for n in range(1, tables.shape[1] - 2):
                    for_any[i] += (tables[table, n + 1] - longer) * sums[shoe, n, i]
            for_first = (tables[table, 1] - fails) / cards
            for i in range(len(pair)):
                at_once = (winning - winning_gone[up, i]) * for_first
                out[hand, table, i] = fails + ((middle - gone[i]) * for_any[pair[i]] + at_once)
