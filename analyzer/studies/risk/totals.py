"""The distribution of the net result of many hands."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil, floor, log2
from typing import NamedTuple

import numpy as np

from analyzer.studies.risk.walk import GRID, REAL, Walk, every_total, in_grains
from analyzer.support.arrays import Array

MOST_TOTALS = 1 << 22
MOST_BLUR = 0.001  # A grid may add at most this share to the variance.
TIER = 100  # Pays this many times larger than the last ones get a coarser grid.


class Totals(NamedTuple):
    """The net results that some hands can come to, their chances, and how those were found."""

    nets: Array
    chances: Array
    method: str


def totals_after(amounts: Sequence[Fraction], chances: Array, hands: int) -> Totals | None:
    """The distribution of some hands' net result, by the first method that can serve, or None."""
    return (
        _evenly_spaced(amounts, chances, hands)
        or _one_by_one(amounts, chances, hands)
        or _on_grids(Walk(np.array(amounts, float), chances), hands)
    )


def _evenly_spaced(amounts: Sequence[Fraction], chances: Array, hands: int) -> Totals | None:
    """The real totals, by a Fourier transform in the pays' grain, or None if that is too fine."""
    grain, steps = in_grains([amount - amounts[0] for amount in amounts])
    if steps[-1] >= 2**53:
        return None
    walk = Walk(np.array(steps, float), chances)
    first, size = _window(walk, hands)
    if size > MOST_TOTALS:
        return None
    indices, found = _above_noise(_repeat(walk, hands, first, size))
    start = hands * amounts[0] + first * grain
    unit = start.denominator * grain.denominator
    if unit < 2**53:  # There is only one division, so that a total of 0.3 is the float 0.3.
        nets = (float(start * unit) + indices * float(grain * unit)) / unit
    else:
        nets = float(start) + indices * float(grain)
    return Totals(nets, found / found.sum(), REAL)


def _one_by_one(amounts: Sequence[Fraction], chances: Array, hands: int) -> Totals | None:
    """The real totals, added up hand by hand, or None if they are too many."""
    grain, steps = in_grains(amounts)
    if (found := every_total(steps, chances, hands)) is None:
        return None
    totals, order = found[0], sorted(found[0])
    nets = [total * grain.numerator / grain.denominator for total in order]
    return Totals(np.array(nets), np.array([totals[total] for total in order]), REAL)


def _on_grids(walk: Walk, hands: int) -> Totals | None:
    """Approximate totals, with the pays moved onto grids, or None if no grid can serve.

    One grid wide enough for a jackpot would be too coarse for the runs of hands that miss it. So
    pays are put in tiers by size, and runs of hands are sorted by the highest tier they meet.
    """
    sizes = np.abs(walk.steps)
    usual = np.exp(np.average(np.log(sizes[sizes > 0]), weights=walk.chances[sizes > 0]))
    tiers = np.log((sizes / usual).clip(min=1)) // np.log(TIER)
    pieces = []
    for tier in np.unique(tiers):
        if walk.chances[tiers <= tier].sum() ** hands > 1e-17:
            piece = _tier(walk, tiers, tier, hands)
            if piece is None:
                return None
            pieces.append(piece)
    nets, chances = map(np.concatenate, zip(*pieces, strict=True))
    nets = nets.clip(hands * walk.steps[0], hands * walk.steps[-1])
    nets, indices = np.unique(nets, return_inverse=True)
    return Totals(nets, np.bincount(indices, chances) / chances.sum(), GRID)


def _tier(walk: Walk, tiers: Array, tier: float, hands: int) -> tuple[Array, Array] | None:
    """The totals of runs with a pay of this tier and none above it, and their chances."""
    up_to, under = (Walk(walk.steps[k], walk.chances[k]) for k in (tiers <= tier, tiers < tier))
    low, high = up_to.likely(hands)
    smallest = np.abs(walk.steps[tiers == tier]).min()
    variance = hands * up_to.variance + smallest**2
    for points in (1 << 16, 1 << 18, 1 << 20):
        # The grain is a power of two, so that whole pays are on the grid already.
        grain = 2.0 ** ceil(log2((max(high - low, smallest) or 1) / points))
        if hands * up_to.blur(grain) <= MOST_BLUR * variance:
            first, size = _window(up_to.on_grid(grain), hands)
            if size > MOST_TOTALS:
                return None
            chances = _repeat(up_to.on_grid(grain), hands, first, size)
            chances -= _repeat(under.on_grid(grain), hands, first, size)
            indices, found = _above_noise(chances)
            return (float(first) + indices) * grain, found
    return None


def _window(walk: Walk, hands: int) -> tuple[int, int]:
    """The first likely total of some whole steps, and a power of two that spans the rest."""
    low, high = walk.likely(hands)
    return floor(low), 2 << ((ceil(high) - floor(low)) // 2).bit_length()


def _repeat(walk: Walk, hands: int, first: int, size: int) -> Array:
    """The chances of so many totals, from the first. A Fourier transform turns sums to powers."""
    one = np.bincount((walk.steps % size).astype(int), walk.chances, size)
    return np.roll(np.fft.irfft(np.fft.rfft(one) ** hands, size), -(first % size))


def _above_noise(chances: Array) -> tuple[Array, Array]:
    """The indexes and chances of the totals that stand clear of a transform's rounding errors."""
    indices = np.flatnonzero(chances > max(1e-15, -4 * chances.min()))
    return indices, chances[indices]
