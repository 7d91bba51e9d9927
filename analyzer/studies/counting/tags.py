"""The search for small whole tags, and the true counts at which to act on them.

Play and betting pose one problem. `gains[round, act]` is what an act (a deviation, or a big bet at
some depth) would have earned, and a count is worth what its best triggers collect.
"""

from collections.abc import Iterable
from functools import cache
from itertools import permutations
from typing import NamedTuple

import numpy as np

from analyzer.strategies.count import true_count
from analyzer.support.arrays import Array


class Trigger(NamedTuple):
    """Act when the true count is under `below` or over `above`, or if `both`, between them.

    None is never.
    """

    worth: float
    below: int | None
    above: int | None
    both: bool = False


def _collected(gains: Array, counts: Array) -> tuple[Array, Array, Array]:
    """Whole true counts, and for each the gains below it and the gains above it."""
    marks = np.arange(np.floor(counts.min()) - 1, np.ceil(counts.max()) + 2)
    order = counts.argsort(kind="stable")
    sums = np.zeros((len(order) + 1, gains.shape[1]))
    gains[order].cumsum(axis=0, out=sums[1:])
    under, upto = (sums[counts[order].searchsorted(marks, side)] for side in ("left", "right"))
    return marks, under, sums[-1] - upto


def _between(below: Array, above: Array) -> Array:
    """For each mark but the first, the most to be gained under it and over some lower mark."""
    worth: Array = np.maximum.accumulate(above)[:-1] + below[1:] - below[-1]
    return worth


def triggers(gains: Array, counts: Array, between: bool = False) -> list[Trigger]:
    """Each act's best pair of triggers. A game that is its own mirror image needs both sides."""
    marks, below, above = _collected(gains, counts)
    found = []
    for low, high in zip(below.T, above.T, strict=True):
        j = int((np.maximum.accumulate(low) + high).argmax())
        i = int(low[: j + 1].argmax())
        sides = (int(marks[k]) if side[k] > 0 else None for k, side in ((i, low), (j, high)))
        best = Trigger(float(low[i] + high[j]), next(sides), next(sides))
        if between and (inner := _between(low, high)).max() > best.worth + 1e-12:
            j = int(inner.argmax()) + 1
            best = Trigger(float(inner.max()), int(marks[j]), int(marks[high[:j].argmax()]), True)
        found.append(best)
    return found


def search(
    gains: Array,
    left: Array,
    level: int,
    starts: Iterable[Iterable[float]] = (),
    between: bool = False,
) -> tuple[int, ...]:
    """Balanced tags from -level to level, climbing from the likeliest starts to a local best."""

    @cache
    def worth(tags: tuple[int, ...]) -> float:
        _, below, above = _collected(gains, true_count(tags, left))
        best = (np.maximum.accumulate(below) + above).max(axis=0)
        if between:
            best = np.maximum(best, _between(below, above).max(axis=0))
        return float(best.sum())

    def climb(tags: tuple[int, ...]) -> tuple[int, ...]:
        while True:
            near = tags + _MOVES
            best = max(map(tuple, near[np.abs(near).max(axis=1) <= level].tolist()), key=worth)
            if worth(best) <= worth(tags) + 1e-12:
                return tags
            tags = best

    shares = left / np.maximum(left.sum(axis=0), 1)  # only jokers may be left
    slopes = (shares - shares.mean(axis=1, keepdims=True)) @ gains
    leading = np.linalg.svd(slopes, full_matrices=False)[0].T[:2]
    first = [_rounded(np.array(direction, float), level) for direction in (*leading, *starts)]
    tags = max(map(climb, first), key=worth)
    sign = -1 if next(filter(None, tags), 0) < 0 else 1  # either would serve
    return tuple(sign * tag for tag in tags)


def _rounded(direction: Array, level: int) -> tuple[int, ...]:
    wanted = direction - direction.mean()
    wanted = (wanted * (level + 0.4) / (np.abs(wanted).max() or 1)).clip(-level, level)
    tags: Array = np.rint(wanted).astype(int)
    while excess := int(np.sign(tags.sum())):
        tags[np.argmax(excess * (tags - wanted))] -= excess
    return tuple(tags.tolist())


# One tag up and another down; and the same with its mirror image, alike or reversed.
_PAIRS = np.array([up - down for up, down in permutations(np.eye(13, dtype=int), 2)])
_MOVES = np.unique([*_PAIRS, *(_PAIRS + _PAIRS[:, ::-1]), *(_PAIRS - _PAIRS[:, ::-1])], axis=0)
