"""The definition of best play, as a memoized recursion. Every faster engine is held equal to it."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache

import numpy as np

from analyzer.cards.ranks import RANKS
from analyzer.cards.shoe import Counts, less
from analyzer.rules.game import Choose, Draw, Game, Settle, State, step_of
from analyzer.rules.shortcut import Arrivals


def valuer(
    game: Game,
    pays: Mapping[str, Fraction],
    follow: Callable[[State, Counts], str] | None = None,
) -> Callable[[State, Counts], Fraction]:
    """The value of a state with some cards left, under best play or following given plays."""

    @lru_cache(maxsize=None, typed=True)
    def value(state: State, left: Counts) -> Fraction:
        match step_of(game, state):
            case Settle(outcome):
                return pays[outcome]
            case Choose(plays) if follow:
                return value(plays[follow(state, left)], left)
            case Choose(plays):
                return max(value(onward, left) for onward in plays.values())
            case Draw(shortcut=shortcut) if shortcut:
                here = Arrivals(state, np.array(left)[:, None], np.ones(1, object))
                chances = shortcut.exact([here], sum(left))
                return sum((pays[outcome] * p for outcome, p in chances.items()), Fraction(0))
            case Draw(after):
                total = Fraction(0)
                for index, count in enumerate(left):
                    if count:
                        total += count * value(after(RANKS[index]), less(left, index))
                return total / sum(left)

    return value
