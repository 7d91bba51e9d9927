"""Runs of hands drawn at random, where nothing can be summed and no approximation is good."""

from math import sqrt

import numpy as np

from analyzer.studies.risk.walk import Estimate, Walk
from analyzer.support.arrays import Array
from analyzer.support.checks import TooLargeError

BATCH, MOST_RUNS = 1000, 100_000
# These limit the draws of all runs, and of one batch. Some 30 million draws take a second.
DRAWS, MOST_DRAWS = 1e8, 5e8
STRIDE = 32  # Near ruin, this many hands are drawn at a time.


def sampled_band(walk: Walk, hands: int, tail: float, seed: int) -> tuple[Array, float, int]:
    """The totals that cut off each tail, the larger of their standard errors, and the runs."""
    random = np.random.default_rng(seed)
    batches = int(np.clip(DRAWS / len(walk.steps), 10 * BATCH, MOST_RUNS)) // BATCH
    totals = [random.multinomial(hands, walk.chances, BATCH) @ walk.steps for _ in range(batches)]
    runs = batches * BATCH
    if tail * runs < 10:
        raise TooLargeError(
            f"{hands:,} hands of these pays must be simulated, and {runs:,} runs can't place so "
            f"wide a band: use a confidence of at most {1 - 20 / runs:.4f}"
        )
    # This is the standard error of the share of runs that fall in a tail.
    error = sqrt(tail * (1 - tail) / runs)
    shares = np.add.outer([-error, 0, error], [tail, 1 - tail])
    under, ends, over = np.quantile(totals, shares, method="inverted_cdf")
    return ends, float((over - under).max() / 2), runs


def sampled_ruin(walk: Walk, room: float, hands: int, seed: int) -> Estimate:
    """The chance of losing more than `room` within some hands.

    A player with an edge is seldom ruined. So hands are drawn with chances tilted to lose,
    by Lundberg's rate, and each ruin counts for only as much as undoes the tilt.
    """
    random, rate = np.random.default_rng(seed), walk.lundberg_rate()
    tilted, weights, draws = walk.tilted(rate), np.empty(0), 0
    while draws < DRAWS and len(weights) < MOST_RUNS:
        left, cost = _play_batch(tilted, room, hands, random)
        weights = np.append(weights, (left < 0) * np.exp(rate * left.clip(max=0)))
        draws += cost
        # Runs that all end alike still leave a doubt of one run.
        error = max(weights.std() / sqrt(len(weights)), 1 / len(weights))
        if error < weights.mean() / 2000:
            break
    bound = np.exp(-rate * room)
    estimate = Estimate(float(bound * weights.mean()), "simulated")
    estimate.standard_error, estimate.runs, estimate.seed = float(bound * error), len(weights), seed
    return estimate


def _play_batch(
    walk: Walk, room: float, hands: int, random: np.random.Generator
) -> tuple[Array, int]:
    """The room that each run is left with, below 0 if it was ruined, and the draws it all took.

    Far from ruin, a run leaps over as many hands as can't ruin it, drawing only their total.
    """
    leaps = np.unique(np.geomspace(1, 2**50, 200).astype(np.int64))
    depths, cumulative = walk.depths(leaps), walk.chances.cumsum()[:-1]
    left, to_play, draws = np.full(BATCH, room), np.full(BATCH, hands, np.int64), 0
    while len(live := np.flatnonzero((left >= 0) & (to_play > 0))):
        leap = np.append(0, leaps)[depths.searchsorted(left[live], "right")]
        is_far = leap >= np.minimum(to_play[live], max(STRIDE / 2, len(walk.steps) / 2))
        far, near, leap = live[is_far], live[~is_far], np.minimum(leap, to_play[live])[is_far]
        left[far] += random.multinomial(leap, walk.chances) @ walk.steps
        to_play[far] -= leap

        steps = walk.steps[cumulative.searchsorted(random.random((len(near), STRIDE)))]
        paths = left[near, None] + steps.cumsum(axis=1)
        ends = (paths < 0) | (np.arange(1, STRIDE + 1) == to_play[near, None].clip(max=STRIDE))
        left[near] = paths[np.arange(len(near)), ends.argmax(axis=1)]
        to_play[near] -= STRIDE

        # The 3000 stands for the cost of one turn of the loop itself.
        draws += 3 * len(far) * len(walk.steps) + len(near) * STRIDE + 3000
        if draws > MOST_DRAWS:
            raise TooLargeError(
                "these pays take too long to simulate: give a smaller number of hands"
            )
    return left, draws
