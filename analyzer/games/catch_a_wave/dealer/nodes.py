"""Gauss quadrature for the sum over the dealer's hand lengths.

1 / falling(N, n + 1) is the n-th moment of 1 / Gamma(N), over N. Taking a power of the variable
into the measure makes its Gauss rule a generalised Laguerre rule, whose recurrence is known. So
the nodes come from a small, well-conditioned eigenproblem and need no long arithmetic.
"""

from functools import lru_cache

import numpy as np

from analyzer.support.arrays import Array


@lru_cache(maxsize=4096)
def gauss_rule(cards: int, nodes: int) -> tuple[Array, Array]:
    """Positive x and w with sum(w * x**n) = 1 / falling(cards, n + 1), for n < 2 nodes and cards.

    For larger n the sum falls short, and never overshoots.
    """
    degree = min(2 * nodes, cards) - 1
    alpha = cards - 1 - degree
    k = np.arange(nodes)
    diagonal, beside = 2.0 * k + alpha + 1, np.sqrt(k * (k + alpha))
    y = np.linalg.eigvalsh(np.diag(diagonal) + np.diag(beside[1:], -1))
    # Eigenvectors would lose the small weights' digits; the Christoffel function keeps them.
    before, now, squares = np.zeros(nodes), np.ones(nodes), np.ones(nodes)
    for i in range(1, nodes):
        before, now = now, ((y - diagonal[i - 1]) * now - beside[i - 1] * before) / beside[i]
        squares += now**2
    powers = np.prod(y[:, None] / (alpha + 1 + np.arange(degree)), axis=1)
    return 1 / y, powers / squares / cards
