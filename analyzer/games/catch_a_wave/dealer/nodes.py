"""Gauss quadrature for the sum over the dealer's hand lengths.

With N cards left, her chance to stand is a sum of terms W[n] / falling(N, n + 1), where W[n] counts
her hands with n outer cards, and falling(N, 3) is N (N - 1) (N - 2). The W[n] are the coefficients
of a polynomial W, whose values are far cheaper to find than they are. So we look for a few nodes x
and weights w with

    sum(w * x**n) = 1 / falling(N, n + 1),

for then the whole sum is sum(w * W(x)). For N = 5, the one node 1/4 with the weight 1/5 serves for
n = 0 and 1: it gives 1/5 and 1/20. For n = 2 it gives 1/80, short of 1/60. Each further node serves
for two more n.

Such nodes are known, because 1 / falling(N, n + 1) is the integral of y**(N - 1 - n) exp(-y) / N!
over y > 0. With x = 1 / y, that is what a generalised Gauss-Laguerre rule integrates.

The same nodes serve a shoe with d cards fewer, with the weights w * x**d * falling(N, d).
"""

from functools import lru_cache

import numpy as np

from analyzer.support.arrays import Array


@lru_cache(maxsize=4096)
def gauss_rule(cards: int, nodes: int) -> tuple[Array, Array]:
    """Positive x and w with sum(w * x**n) = 1 / falling(cards, n + 1), for n < 2 nodes and cards.

    For larger n the sum falls short, and never overshoots.
    """
    # The integrand is y**alpha exp(-y) times y**(degree - n), a power that the rule gets right.
    degree = min(2 * nodes, cards) - 1
    alpha = cards - 1 - degree
    y, shares = _laguerre_rule(alpha, nodes)
    # The scale is y**degree alpha! / (cards - 1)!, a factor at a time so that nothing overflows.
    scale = np.prod(y[:, None] / (alpha + 1 + np.arange(degree)), axis=1)
    return 1 / y, scale * shares / cards


def _laguerre_rule(alpha: int, nodes: int) -> tuple[Array, Array]:
    """The Gauss rule for y**alpha exp(-y), with weights that add up to 1."""
    # The nodes are the eigenvalues of the matrix of the Laguerre polynomials' recurrence.
    k = np.arange(nodes)
    diagonal, beside = 2.0 * k + alpha + 1, np.sqrt(k * (k + alpha))
    y = np.linalg.eigvalsh(np.diag(diagonal) + np.diag(beside[1:], -1))
    # A weight is 1 over the sum of the squares of those polynomials at its node. The usual way,
    # from the eigenvectors, would lose the small weights' digits.
    previous, polynomial, squares = np.zeros(nodes), np.ones(nodes), np.ones(nodes)
    for i in range(1, nodes):
        following = ((y - diagonal[i - 1]) * polynomial - beside[i - 1] * previous) / beside[i]
        previous, polynomial = polynomial, following
        squares += polynomial**2
    return y, 1 / squares
