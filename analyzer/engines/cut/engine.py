"""Picking the cut, and joining the tails to an engine for the rest of the hand."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from math import ceil, log
from typing import NamedTuple

import numpy as np

from analyzer.cards.kinds import Stock
from analyzer.engines.cut.blocks import MOST_POSITIONS
from analyzer.engines.cut.tails import CutTails
from analyzer.engines.engine import Analysis, Arrival, Engine, Front
from analyzer.engines.player import Player
from analyzer.rules.flow import Flow
from analyzer.rules.rulebook import Pays
from analyzer.support.arrays import Array
from analyzer.support.checks import TooLargeError

AIM, MOST_ERROR = 1e-7, 1e-5  # of the EV
LONGEST_STEP = 4  # The cut is raised by at most so many cards at a time.
FEW_POSITIONS = 300_000  # So few take no time, and so the cut is raised even if the aim is met.


class _Try(NamedTuple):
    cut: int
    error: float
    positions: int


class CutEngine(Engine):
    """Serves, in floats, a game whose tails are too long to walk.

    `front` is an engine for the hand up to its tails. `walk` makes one for the whole hand, if that
    may yet be possible, in case exact figures are asked for. `why` may say which rule prevents
    that. A test may fix the `cut`.
    """

    def __init__(
        self,
        front: Front,
        walk: Callable[[], Engine] | None = None,
        cut: int | None = None,
        why: str = "",
    ) -> None:
        super().__init__(front.flow, front.stock, front.root)
        self.front, self._make_walk, self._cut, self._why = front, walk, cut, why

    @cached_property
    def _walk(self) -> Engine:
        with suppress(TooLargeError):
            if self._make_walk:
                return self._make_walk()
        reason = f". As for exact figures, {self._why}" if self._why else ""
        raise TooLargeError(
            "this game's draws can go on too long for exact figures from this shoe: exact=False, "
            f"or --float in the command, aims for its EV to about {AIM:.7f}, with a proven "
            f"error_bound{reason}"
        )

    def check_exact(self) -> None:
        self._walk.check_exact()

    def analyse(self, pays: Pays, player: Player | None, exact: bool) -> Analysis:
        engine = self._walk if exact else self.front_for(pays)
        return engine.analyse(pays, player, exact)

    def best_with_values(self, pays: Pays) -> Analysis:
        return self.front_for(pays).best_with_values(pays)

    def front_for(self, pays: Pays) -> Front:
        """The front, with its tails. The first pays that it is asked about decide the cut."""
        front, floats = self.front, np.array(pays, float)
        if front.tails is None and self._cut is not None:
            front.tails = CutTails(self.flow, self.stock, front.arrivals(), self._cut)
        elif front.tails is None:
            arrivals = front.arrivals()
            front.tails = raise_the_cut(self.flow, self.stock, arrivals, floats, front.largest_mean)
        return front


def raise_the_cut(
    flow: Flow,
    stock: Stock,
    arrivals: Sequence[Arrival],
    pays: Array,
    largest_mean: Callable[[list[Array]], float],
    first: int = LONGEST_STEP,
) -> CutTails:
    """The tails of some arrivals, with a cut that is late enough for these pays.

    `largest_mean` carries the arrivals' errors back to the start of the hand. The cut that is tried
    first is `first`.
    """
    tries, step = list[_Try](), first
    while True:
        cut = step + (tries[-1].cut if tries else 0)
        tails = CutTails(flow, stock, arrivals, cut)
        error = largest_mean(tails.errors(pays))
        tries.append(_Try(cut, error, tails.blocks.size))
        if not (step := _next_step(tries)):
            break
        del tails  # This frees one try's memory before the next.
    if error > MOST_ERROR:
        kinds = max(len(block.kinds) for block in tails.blocks.layers[-1].values())
        raise TooLargeError(
            f"this game's EV can't be proved to within {MOST_ERROR:.5f}. Its draws go on long, "
            f"tell {kinds} kinds of card apart and pay up to {np.abs(pays).max():g}. With {cut} "
            f"cards dealt properly the error may still be {error:.1g}, and dealing enough more "
            f"would pass the limit of {MOST_POSITIONS:,} positions: use simulate, or keep out of "
            "the state whatever tells cards apart and bears on no pay"
        )
    return tails


def _next_step(tries: list[_Try]) -> int:
    """How many cards to add to the cut, or 0 to stop.

    With each card the error shrinks, and the work grows, by about the same factors as last time.
    """
    last = tries[-1]
    if not last.error:
        return 0
    if len(tries) == 1 or last.positions < FEW_POSITIONS:
        return LONGEST_STEP if last.positions < MOST_POSITIONS / 10 else int(last.error > AIM)
    if last.error <= AIM:
        return 0
    before = tries[-2]
    shrinks = max(log(before.error / last.error) / (last.cut - before.cut), 1e-9)
    grows = max(log(last.positions / before.positions) / (last.cut - before.cut), 1e-9)
    needed, allowed = log(last.error / AIM) / shrinks, log(MOST_POSITIONS / last.positions) / grows
    is_hopeless = log(last.error / MOST_ERROR) / shrinks > 2 * allowed + 2
    if is_hopeless and last.positions > MOST_POSITIONS / 30:
        return 0
    return max(min(ceil(needed), int(allowed), LONGEST_STEP), 0)
