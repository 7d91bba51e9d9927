"""Dealing many rounds, in blocks that each have their own random numbers."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import numpy as np

from analyzer.cards.shoe import Shoe
from analyzer.engines.player import Player, VariesError
from analyzer.engines.simulator.by_hand import Tally, deal_by_hand
from analyzer.rules.flow import Flow
from analyzer.rules.game import Game
from analyzer.support.checks import TooLargeError
from analyzer.support.work import threaded

# So many rounds share a stream of random numbers. Changing it changes seeded results.
BLOCK = 1 << 17


def stream(seed: int, number: int) -> np.random.Generator:
    """The random numbers of one block or one shoe, whichever thread or worker deals it."""
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(number,)))


def deal(
    game: Game,
    flow: Flow,
    player: Player,
    shoe: Shoe,
    *,
    boxes: int,
    rounds: int,
    seed: int,
    threads: int,
) -> Iterator[Tally]:
    """A tally for each block of rounds, every round from a freshly shuffled shoe."""
    flow = flow.split(player.sees)
    if shoe.is_infinite and flow.heads:
        from analyzer.engines.infinite import tail_exits

        tail_exits(flow, flow.stock(shoe))  # This refuses a tail that would never end.
    sizes = (min(BLOCK, rounds - start) for start in range(0, rounds, BLOCK))
    blocks = ((stream(seed, number), size) for number, size in enumerate(sizes))
    if _can_compile(flow, player, shoe, boxes):
        # The import is late because it loads Numba.
        from analyzer.engines.simulator.compiled import compiled_dealer

        # A strategy that can't be written down is dealt by hand instead.
        with suppress(TooLargeError, VariesError):
            dealer = compiled_dealer(flow, player, shoe, boxes)
            # The kernels never run on the main thread, since Numba can crash if Ctrl-C comes as it
            # takes in a generator.
            return threaded(lambda block: dealer(*block), blocks, threads)
    by_hand = partial(deal_by_hand, game, flow, player, shoe, boxes)
    return (by_hand(*block) for block in blocks)


def _can_compile(flow: Flow, player: Player, shoe: Shoe, boxes: int) -> bool:
    """Whether the compiled loops can deal this game to this player."""
    if boxes > 1 and player.watches_table:
        return False
    if shoe.is_infinite:
        # The kernel has no room to keep a dealer's hand that has no limit.
        return boxes == 1 or not flow.heads
    return not player.runs_python
