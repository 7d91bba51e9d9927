"""The compiled loops of the floating-point dealer.

A *side* counts the deals of m non-empty runs, for each m, by a polynomial in x. It is held as its
values at the quadrature's nodes, laid out flat, m by m; and as its first coefficients.

Seen as a polynomial in t, the number of runs that may be empty, a side is written in the basis
C(t, m). Each rank multiplies it by the sum over k of C(t, k) a[k], where
a[k] = falling(count, k) x^k.

The callers make every array. That keeps these loops plain, and so quick to compile. Each call does
a layer or more, since threads must take turns at the Python between the calls.
"""

import numpy as np

from analyzer.games.catch_a_wave.dealer.trees import Tree
from analyzer.support.arrays import Array
from analyzer.support.jit import jit, jit_sums


@jit
def rank_factors(ranks: Array, x: Array, factors: Array) -> None:
    """Fill `factors[rank, j]`, by which a rank multiplies a side, at the nodes `x`.

    Each of `ranks` is a count, and whether the dealer's first call wins on it.

    Multiplying by a rank adds C(m + j, m) T[m, j] times the side's entry m to its entry m + j.
    T[0] is a, and T[m, j] = T[m - 1, j] + T[m - 1, j + 1], as in Pascal's triangle. So all is
    positive.
    """
    nodes, runs = len(x), factors.shape[1]
    for rank in range(len(ranks)):
        count, is_open = ranks[rank, 0], ranks[rank, 1]
        for q in range(nodes):
            a = 1.0
            for j in range(runs):  # The open run may hold one more of this rank.
                more = a * (count - j) * x[q]
                factors[rank, j, q], a = a + more * is_open, more
            for m in range(1, runs):
                here, share = m * nodes + q, 1 / m
                for j in range(runs - m):  # The two multipliers build up the binomials.
                    own, next_ = factors[rank, j, here - nodes], factors[rank, j + 1, here - nodes]
                    factors[rank, j, here] = (own * (m + j) + next_ * (j + 1)) * share


@jit_sums
def sides_at_nodes(tree: Tree, rows: Array, factors: Array, sides: Array) -> None:
    """Fill `sides[shoe, branch]` with each side's values at the nodes, from those at its root.

    `rows[shoe, rank, gone]` says which of the `factors` is that rank's, with so many cards gone.
    """
    nodes, size = np.uint64(sides.shape[2] // factors.shape[1]), np.uint64(sides.shape[2])
    for shoe in range(len(rows)):
        for branch in range(1, len(tree.rank)):
            parent, row = tree.parent[branch], rows[shoe, tree.rank[branch], tree.gone[branch]]
            for i in range(size):
                sides[shoe, branch, i] = factors[row, 0, i] * sides[shoe, parent, i]
            for j in range(1, factors.shape[1]):
                shift = np.uint64(j) * nodes
                for i in range(size - shift):
                    sides[shoe, branch, shift + i] += factors[row, j, i] * sides[shoe, parent, i]


@jit
def first_coefficients(tree: Tree, shoes: Array, scale: float, term: Array, sides: Array) -> None:
    """Fill `sides[shoe, m, n, branch]`, the coefficient of x^n, times `scale` for each card.

    `shoes[shoe]` has two rows: each rank's count, and whether the dealer's first call wins on it.
    `term` holds the old side times C(t, k) a[k], for one k after another. The other side's m runs
    take m cards or more, so the last m coefficients are never wanted, and are left as they are.
    """
    runs, length = term.shape
    for shoe in range(len(shoes)):
        sides[shoe, 0, 0, 0] = 1
        for branch in range(1, len(tree.rank)):
            rank, parent = tree.rank[branch], tree.parent[branch]
            count, is_open = shoes[shoe, 0, rank] - tree.gone[branch], shoes[shoe, 1, rank]
            for m in range(runs):
                for n in range(m, length - m):
                    term[m, n] = sides[shoe, m, n, branch] = sides[shoe, m, n, parent]
            for k in range(min(count, runs)):
                mark, share = (count - k) * scale, 1 / (k + 1)
                for m in range(runs - 1, k - 1, -1):
                    for n in range(length - m - 1, m - 1, -1):
                        same = term[m, n - 1] * mark if n > m else 0.0
                        fewer = term[m - 1, n - 1] * mark if m > k else 0.0
                        term[m, n] = ((m - k) * same + m * fewer) * share
                        sides[shoe, m, n, branch] += term[m, n] + same * is_open


@jit
def chains_of_runs(low: Array, high: Array, chains: Array) -> None:
    """Fill `chains[m, n]`: the ways to draw n outer cards in m or more runs from each side."""
    runs, length = chains.shape
    for m in range(runs - 1, -1, -1):
        for n in range(2 * m, length):
            ways = chains[m + 1, n] if m + 1 < runs else 0.0
            for j in range(m, n - m + 1):
                ways += low[m, j] * high[m, n - j]
            chains[m, n] = ways


@jit_sums
def pair_sums(
    values: tuple[Array, Array],
    terms: tuple[Array, Array],
    sides: Array,
    leaves: tuple[Array, Array],
    weights: Array,
    deals: Array,
    sums: Array,
) -> None:
    """Fill `sums[shoe, n, pair of leaves]`: the ways to draw n outer cards, over all such deals.

    Each tuple is low, then high, and so is `sides[shoe]`. But n = 0 is for any number of outer
    cards, and sums the values by their `weights`.
    """
    (low, high), (low_terms, high_terms), (lows, highs) = values, terms, leaves
    for shoe in range(len(sides)):
        a, b = sides[shoe, 0], sides[shoe, 1]
        for pair in range(len(lows)):
            total = 0.0
            for i in range(np.uint64(low.shape[2])):
                total += weights[i] * low[a, lows[pair], i] * high[b, highs[pair], i]
            sums[shoe, 0, pair] += total
        for n in range(1, len(deals)):
            for m in range(n // 2 + 1):
                for j in range(m, n - m + 1):
                    for pair in range(len(lows)):
                        ways = low_terms[a, m, j, lows[pair]] * high_terms[b, m, n - j, highs[pair]]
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
        shoe, up = hands[hand, 0], hands[hand, 1]
        # Many processors can't turn a vector of 64-bit integers into floats, so these are floats.
        middle, winning = float(hands[hand, 2]), float(hands[hand, 3])
        for table in range(len(tables)):
            fails, longer = tables[table, 0], tables[table, -1]
            for i in range(len(for_any)):
                for_any[i] = (longer - fails) * sums[shoe, 0, i]
            for n in range(1, tables.shape[1] - 2):
                if_short = tables[table, n + 1] - longer
                for i in range(len(for_any)):
                    for_any[i] += if_short * sums[shoe, n, i]
            for_first, row = (tables[table, 1] - fails) / cards, out[hand, table]
            for i in range(len(pair)):  # This is apart so that the next loop can use vectors.
                row[i] = for_any[pair[i]]
            for i in range(len(pair)):
                at_once = (winning - winning_gone[up, i]) * for_first
                row[i] = fails + ((middle - gone[i]) * row[i] + at_once)
