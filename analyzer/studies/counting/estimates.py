"""Means per round, with errors that allow for the rounds of a shoe moving together."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from analyzer.support.arrays import Array


class Means(NamedTuple):
    mean: Array
    error: Array
    rounds: Array


def per_round(shoes: Iterable[tuple[Any, Any]]) -> Means:
    """Total over total rounds, from each shoe's (totals, rounds), in one pass and fixed memory.

    The error is the ratio estimator's, clustered by shoe. It is NaN with fewer than two shoes.
    """
    sums: Any = 0.0
    for totals, rounds in shoes:
        y, n = np.broadcast_arrays(np.asarray(totals, float), np.asarray(rounds, float))
        sums = sums + np.array([y, n, y * y, y * n, n * n, n > 0])
    y, n, yy, yn, nn, clusters = sums
    with np.errstate(divide="ignore", invalid="ignore"):
        mean = y / n
        scatter = np.maximum(yy - 2 * mean * yn + mean**2 * nn, 0)
        error = np.where(clusters > 1, np.sqrt(scatter * clusters / (clusters - 1)) / n, np.nan)
    return Means(mean, error, n.astype(int))


def verdict(mean: float, error: float) -> str:
    """Whose side a mean is on, at three standard errors."""
    if mean == 0 == error:
        return "no bets"
    return "player" if mean > 3 * error else "house" if mean < -3 * error else "undecided"
