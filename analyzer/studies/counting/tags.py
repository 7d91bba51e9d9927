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


class FittedTrigger(NamedTuple):
    """The true counts at which an act gains most, and its `worth`, which is that gain.

    The act is made under `below` or over `above`, or between the two if `both` is true. A side that
    is None is never met.
    """

    worth: float
    below: int | None
    above: int | None
    both: bool = False


def _collected(gains: Array, counts: Array) -> tuple[Array, Array, Array]:
    """The *marks*, which are whole true counts, and the gains under each mark and over each."""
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


def triggers(gains: Array, counts: Array, between: bool = False) -> list[FittedTrigger]:
    """Each act's best pair of triggers. A game that is its own mirror image needs both sides.

    Say that an act gains 2, -1, -1 and 3 in rounds at true counts of -1.5, -0.5, 0.5 and 1.5. It is
    best made below -1 or above 1, and is then worth 5. With `between`, an act may also be made only
    between two counts, if that gains more.
    """
    marks, below, above = _collected(gains, counts)
    found = []
    for low, high in zip(below.T, above.T, strict=True):
        j = int((np.maximum.accumulate(low) + high).argmax())
        i = int(low[: j + 1].argmax())
        sides = (int(marks[k]) if side[k] > 0 else None for k, side in ((i, low), (j, high)))
        best = FittedTrigger(float(low[i] + high[j]), next(sides), next(sides))
        if between and (inner := _between(low, high)).max() > best.worth + 1e-12:
            j = int(inner.argmax()) + 1
            best = FittedTrigger(
                float(inner.max()), int(marks[j]), int(marks[high[:j].argmax()]), True
            )
        found.append(best)
    return found


def search(
    gains: Array,
    left: Array,
    level: int,
    starts: Iterable[Iterable[float]] = (),
    between: bool = False,
) -> tuple[int, ...]:
    """Search for the balanced tags, from -level to level, whose triggers collect most.

    The search climbs to a local best from each of `starts`, and from the two directions in which
    the cards left most move the gains.
    """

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

    shares = left / np.maximum(left.sum(axis=0), 1)  # The sum is 0 if only jokers are left.
    slopes = (shares - shares.mean(axis=1, keepdims=True)) @ gains
    leading = np.linalg.svd(slopes, full_matrices=False)[0].T[:2]
    first = [_rounded(np.array(direction, float), level) for direction in (*leading, *starts)]
    tags = max(map(climb, first), key=worth)
    # Either sign would serve, so the first tag that is not 0 is made positive.
    sign = -1 if next(filter(None, tags), 0) < 0 else 1
    return tuple(sign * tag for tag in tags)


def _rounded(direction: Array, level: int) -> tuple[int, ...]:
    """Whole, balanced tags from -level to level that lie near some direction."""
    wanted = direction - direction.mean()
    wanted = (wanted * (level + 0.4) / (np.abs(wanted).max() or 1)).clip(-level, level)
    tags: Array = np.rint(wanted).astype(int)
    while excess := int(np.sign(tags.sum())):
        tags[np.argmax(excess * (tags - wanted))] -= excess
    return tuple(tags.tolist())


# A move puts one tag up and another down, alone or with its mirror image, alike or reversed.
_PAIRS = np.array([up - down for up, down in permutations(np.eye(13, dtype=int), 2)])
_MOVES = np.unique([*_PAIRS, *(_PAIRS + _PAIRS[:, ::-1]), *(_PAIRS - _PAIRS[:, ::-1])], axis=0)
