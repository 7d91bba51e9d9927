"""Dealers with no closed form, and Catch a Wave's other rules, in waves. About two minutes.

    python benchmarks/dealers.py

A wave is one warm exact solve of the usual game at 8 decks, by the release. Each game is solved in
a new process, so its time includes reading its rules, but not the imports.
"""

from dataclasses import replace
from time import process_time

from against import waves
from run import apart, show, within

import analyzer as a


class OwnGame(a.CatchAWave):
    """The usual dealer as a user would write her, with no shortcut."""

    def step(self, state):
        step = super().step(state)
        return replace(step, shortcut=None) if isinstance(step, a.Draw) else step


WORK = [  # each with whether it is exact
    ("Her tie pushes", a.CatchAWave(dealer_tie="push"), False),
    ("She redraws a tie", a.CatchAWave(dealer_tie="redraw"), False),
    ("A user's game, with no shortcut", OwnGame(), False),
    ("A face-down card, exact", a.CatchAWave(dealer_face_up=False), True),
    ("A limit of 7 cards, exact", a.CatchAWave(dealer_cards=7), True),
]


def solving(game, exact):
    a.solve(a.CatchAWave(wave_cards=3))  # This does the imports.
    start = process_time()
    best = a.solve(game, exact=exact)
    assert best.ev
    return process_time() - start, best.error_bound


def rows():
    for (name, game, exact), wave in zip(WORK, waves(), strict=False):
        (seconds, bound), peak = apart(solving, game, exact)
        *row, is_met = within(name, seconds, "a wave", wave, 10)
        yield (
            *row,
            f"{float(bound):.0e}",
            f"{peak:,.0f} MB",
            is_met and bound <= 1e-7 and peak < 2000,
        )


if __name__ == "__main__":
    show(["At 8 decks", "Measured", "Against", "Ratio", "Target", "Bound", "Peak", "Met"], rows())
