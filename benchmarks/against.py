"""The working tree against a commit, side by side, on one thread. About five minutes.

    python benchmarks/against.py [COMMIT]

The commit is unpacked from git into a scratch folder, and runs with this Python and its packages.
Each side has a process, and they take turns, so that a noisy spell falls on both alike. Times are
medians of processor time, after a first call that compiles. No answer is kept between calls.
"""

import io
import os
import subprocess
import sys
import tarfile
import tempfile
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from run import duration, show

ROOT = Path(__file__).parents[1]
RELEASE = "5e18039"

WORKER = """
import sys, time
import numpy as np
from analyzer import *

sharks, wave, quiet = CardSharks(), CatchAWave(), {"progress": False}
dealt = [np.random.default_rng(n).multivariate_hypergeometric([32] * 13, 384) for n in range(20)]
dealt = list(map(Shoe, dealt))

def by_cell(at):
    if "Keep" in at.plays:
        return "Switch" if 5 <= at.card <= 11 else "Keep"
    return "Hi" if at.card <= 8 else "Low"

for line in sys.stdin:
    start = time.process_time()
    exec(line)
    print(time.process_time() - start, flush=True)
"""

SOLVE = "solve(wave)"
FASTER = [  # work, code, repeats, target
    ("Exact Catch a Wave, dealt down", "solve(wave, dealt[0])", 3, 1),
    ("Exact Card Sharks", "solve(sharks, Shoe.decks(8))", 15, 1),
    ("Floats, 20 shoes of Card Sharks", "solve_many(sharks, dealt, threads=1, **quiet)", 15, 1),
    (
        "Floats, 20 pays of Card Sharks",
        "[solve(CardSharks(pays=(1, n)), exact=False).ev for n in range(20)]",
        15,
        1,
    ),
    ("A study of 100 shoes", "count_study(sharks, seed=1, workers=1, **quiet)", 3, 1),
    (
        "2 million hands by a function of the cell",
        "simulate(sharks, by_cell, hands=2_000_000, seed=1, threads=1, **quiet)",
        5,
        1,
    ),
]
NOISE = 0.9  # the same code, on both sides, gives ratios as low as this
VARIANTS = [
    "wave_pays=7",
    "wave_pays=9",
    "wave_pays=-1",
    "wave_pays=10**12",
    "wave_pays='9.000000000000000000001'",
    "tie_wins=True",
    "dealer_higher_to=4",
    "dealer_higher_to=10, wave_pays=8",
]
WITHIN = [  # of our own exact solve
    *((f"`{rules}`", f"solve(CatchAWave({rules}))", 1.5) for rules in VARIANTS),
    ("`find_pay` for the wave", "find_pay(wave, 'wave_pays')", 2.5),
]
FIRST = "from analyzer import CatchAWave, solve; solve(CatchAWave(), exact=False).ev"


class Side:
    def __init__(self, folder):
        self.options = {"cwd": folder, "text": True, "stdin": -1, "stdout": -1}
        self.process = subprocess.Popen([sys.executable, "-c", WORKER], **self.options)
        self.time(
            "solve(wave, Shoe.decks(1)); count_study(sharks, Shoe.decks(1), shoes=1, **quiet)"
        )
        self.time("simulate(sharks, by_cell, hands=1, **quiet)")

    def time(self, code):
        print(code, file=self.process.stdin, flush=True)
        return float(self.process.stdout.readline())

    def first_call(self):
        """A whole process, with nothing compiled."""
        code = f"{FIRST}; import time; print(time.process_time())"
        with tempfile.TemporaryDirectory() as cache:
            options = self.options | {"env": os.environ | {"NUMBA_CACHE_DIR": cache}, "stderr": -1}
            return float(subprocess.run([sys.executable, "-c", code], check=True, **options).stdout)


def waves():
    """A wave is the release's warm exact solve of Catch a Wave. Each is timed when asked for."""
    with unpacked() as folder:
        release = Side(folder)
        yield from iter(lambda: median(release.time(SOLVE) for _ in range(3)), None)


def in_turn(repeats, *works):
    return map(median, zip(*([work() for work in works] for _ in range(repeats)), strict=True))


def rows(ours, theirs):
    def faster(work, new, old, target):
        ratio = f"{old / new:.2f}× as fast"
        return work, duration(new), duration(old), ratio, f"{target}×", old / new >= NOISE * target

    for work, code, repeats, target in FASTER:
        both = (lambda side=side, code=code: side.time(code) for side in (ours, theirs))
        yield faster(work, *in_turn(repeats, *both), target)
    yield faster("The first float Catch a Wave", *in_turn(3, ours.first_call, theirs.first_call), 1)
    for work, code, target in WITHIN:
        new, usual = in_turn(3, lambda code=code: ours.time(code), lambda: ours.time(SOLVE))
        against, ratio = f"our usual rules, {duration(usual)}", new / usual
        yield work, duration(new), against, f"{ratio:.2f}× as long", f"{target}×", ratio <= target


@contextmanager
def unpacked(commit=RELEASE):
    """A scratch folder that holds a commit's package."""
    archive = subprocess.check_output(["git", "archive", commit, "analyzer"], cwd=ROOT)
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        yield folder


def main():
    commit = sys.argv[1] if sys.argv[1:] else RELEASE
    with unpacked(commit) as folder:
        sides = Side(ROOT), Side(folder)
        show(["Work", "Now", f"Against {commit}", "Ratio", "Target", "Met"], rows(*sides))
        for side in sides:
            side.process.communicate()


if __name__ == "__main__":
    main()
