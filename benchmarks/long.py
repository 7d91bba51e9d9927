"""Long games, in waves, as in against.py. About a minute.

    python benchmarks/long.py

Each game is solved in a new process, so its time includes reading its rules, but not the imports.
"""

import sys
from pathlib import Path
from time import process_time

from against import waves
from run import apart, duration, show, within

import analyzer as a
from analyzer.games import HiLo

sys.path.append(str(Path(__file__).parents[1]))
from tests.long_games import AndarBahar, Blackjack, CyclingAndarBahar

GAMES = [  # each with its target
    ("Blackjack without splits, 8 decks", Blackjack, 10),
    ("Andar Bahar, counted", AndarBahar, 0.25),
    ("Andar Bahar, as a cycling tail", CyclingAndarBahar, 0.25),
    ("HiLo", HiLo, 2.5),
]


def solving(game, times):
    a.solve(a.CardSharks(levels=(1,), pays=(1,)))  # which does the imports
    seconds = []
    for _ in range(times):
        start = process_time()
        assert a.solve(game()).kind == "exact"
        seconds.append(process_time() - start)
    return seconds


def rows():
    for (name, game, target), wave in zip(GAMES, waves(), strict=False):
        (first, again), peak = apart(solving, game, 2)
        yield (
            *within(name, first, "a wave", wave, target),
            duration(again),
            f"{peak:.0f} MB",
        )


if __name__ == "__main__":
    show(
        ["First exact solve", "Measured", "Against", "Ratio", "Target", "Met", "Again", "Peak"],
        rows(),
    )
