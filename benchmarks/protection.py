"""What a glimpse and the table of threats take to price, in waves. About a minute.

    python benchmarks/protection.py

A wave is as in against.py. Each call is made once in a new process, on the game's usual shoe. Its
time includes reading the rules, but not the imports.
"""

from time import process_time

from against import waves
from run import GAMES, apart, show, within

import analyzer as a

WORK = [  # each with its target
    ("the card, always", "glimpse_ev", {"sees": "card"}, 2),
    ("paint, one card in 20", "glimpse_ev", {"sees": "paint", "chance": 0.05}, 2),
    ("`protection`", "protection", {}, 15),
]


def pricing(name, call, options):
    a.protection(a.CatchAWave(wave_cards=2), a.Shoe([1] * 13))  # This does the imports.
    a.solve(a.CatchAWave(wave_cards=3), exact=False)
    start = process_time()
    getattr(a, call)(getattr(a, GAMES[name])(), **options)
    return process_time() - start


def rows():
    work = [(name, *each) for name in GAMES for each in WORK]
    for (name, words, call, options, target), wave in zip(work, waves(), strict=False):
        seconds, peak = apart(pricing, name, call, options)
        *row, is_met = within(f"{name}, {words}", seconds, "a wave", wave, target)
        yield *row, f"{peak:,.0f} MB", is_met


if __name__ == "__main__":
    show(["Work", "Measured", "Against", "Ratio", "Target", "Peak", "Met"], rows())
