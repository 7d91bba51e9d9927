"""The dealer in floating point: her polynomials at a few nodes, with a bound on what is left out.

Every step adds or multiplies positive numbers, so nothing cancels, however lopsided the shoe.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from analyzer.cards.shoe import Counts
from analyzer.games.catch_a_wave.dealer import kernels
from analyzer.games.catch_a_wave.dealer.habits import Habits
from analyzer.games.catch_a_wave.dealer.nodes import gauss_rule
from analyzer.support.arrays import Array

NEGLIGIBLE = 3e-15  # allowed three times: for long hands, for many runs, and for too few nodes


def chances(
    habits: Habits, hands: Sequence[tuple[int, int, Counts]], taken: Array
) -> Iterator[Array]:
    """For each (player's cards, her card, shoe), a column of chances for each column of `taken`.

    The rows are: she fails; stands on 2, 3, ... as many cards as the player; stands on more.
    """
    cards = sum(hands[0][2]) - int(taken[:, 0].sum())
    fullest = tuple(map(max, zip(*(counts for _, _, counts in hands), strict=True)))
    x, w, runs = _plan(habits, fullest, max(cards, 1))
    terms = max(max(held for held, _, _ in hands) - 1, 1)
    # Many up cards share a side, or both, and each is worked out once.
    shoes = [(counts, habits.opens(up)) for _, up, counts in hands]
    sides: tuple[dict[object, int], ...] = {}, {}
    pairs: dict[tuple[int, ...], int] = {}
    numbers = []
    for counts, opens in shoes:
        keys = ((counts[band], opens[band]) for band in (habits.low, habits.high))
        pair = tuple(
            known.setdefault(key, len(known)) for known, key in zip(sides, keys, strict=True)
        )
        numbers.append(pairs.setdefault(pair, len(pairs)))
    low, high, both = (np.array(keys, np.int64) for keys in (*map(list, sides), list(pairs)))
    places = np.empty(taken.shape[1], np.uint32)
    sums = kernels.outer_sums(
        taken[habits.low], taken[habits.high], low, high, both, x, w, runs, terms, cards, places
    )
    ends = np.ascontiguousarray(np.array(shoes, np.int64)[:, :, habits.middle])
    middle = taken[habits.middle]
    for (held, _, _), number, end in zip(hands, numbers, ends, strict=True):
        yield kernels.stand(sums[number], places, middle, end, held, cards)


def _plan(habits: Habits, fullest: Counts, cards: int) -> tuple[Array, Array, int]:
    """Nodes, weights and a number of runs that serve every shoe of `cards` within `fullest`.

    More cards of a rank, or a freer first call, can only add to her hands. So the hands of the
    fullest shoe, counted length by length, bound those of all the others.
    """
    low, high = (np.array(fullest[band], np.int64) for band in (habits.low, habits.high))
    longest = min(int(low.sum() + high.sum()), cards - 1)
    length = min(40, longest)
    while True:
        survival = kernels.survival(low, high, length, cards)  # by runs and length
        if length == longest or survival[:, -1].sum() < NEGLIGIBLE:
            break
        length = min(2 * length, longest)
    n = np.arange(length + 1)
    standing = survival * np.minimum(1, sum(fullest[habits.middle]) / (cards - n))
    beyond = standing.sum(axis=1)[::-1].cumsum()
    runs = max(int((beyond >= NEGLIGIBLE).sum()), 1)
    by_length = np.minimum(standing.sum(axis=0), 1)
    nodes = 4
    while 2 * nodes <= length:
        x, w = gauss_rule(cards, nodes)
        served = w @ np.cumprod(np.outer(x, cards - n[1:]), axis=1) * cards
        if by_length[2 * nodes :] @ (1 - served[2 * nodes - 1 :]) < NEGLIGIBLE:
            return x, w, runs
        nodes += 4
    return *gauss_rule(cards, length // 2 + 1), runs
