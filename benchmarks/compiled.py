"""A whole command against a compiled peer, and its parts against the release. About three minutes.

    python benchmarks/compiled.py [COMMIT]

The peers are the C++ files beside this one, which `c++ -O2` builds into a scratch folder. Whole
processes and threads are timed by the clock, and the rest by processor time. Rivals take turns.
"""

import compileall
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from against import RELEASE, ROOT, SOLVE, Side, in_turn, unpacked
from run import GAMES, dealt_down, duration, faster, show, timed, within

import analyzer as a

FASTER = [  # work, code, repeats, target
    ("A warm exact Catch a Wave", SOLVE, 7, 1.5),
    ("Floats, 20 shoes of Catch a Wave", "solve_many(wave, dealt, threads=1, **quiet)", 7, 1.3),
    (
        "A counting study of Catch a Wave, 4 shoes",
        "count_study(wave, shoes=4, seed=1, workers=1, **quiet)",
        3,
        1.5,
    ),
]
FIRST_SOLVE = """
from time import process_time
from analyzer import CardSharks, solve
from analyzer.games import HiLo

class Mine(HiLo): pass

solve(CardSharks(levels=(1,), pays=(1,)))  # This does the imports.
start = process_time()
solve({}())
print(process_time() - start)
"""


def output(*command, folder=ROOT):
    return subprocess.check_output(command, cwd=folder, text=True)


def by_the_clock(repeats, *works):
    return in_turn(repeats, *(lambda work=work: timed(work)[0] for work in works))


def command(name, scratch, target=None):
    """The row of `analyzer solve` against the peer, whose EV must be ours to six places."""
    stem = name.lower().replace(" ", "_")
    peer, words = Path(scratch, stem), ("solve", stem.replace("_", "-"), "--decks", "8")
    output("c++", "-std=c++17", "-O2", "-o", peer, ROOT / "benchmarks" / f"{stem}.cpp")
    ev, answers = float(a.solve(getattr(a, GAMES[name])(), a.Shoe.decks(8)).ev), []
    ours, theirs = by_the_clock(
        7,
        lambda: output(sys.executable, "-m", "analyzer", *words),
        lambda: answers.append(float(output(peer))),
    )
    assert {round(answer, 6) for answer in answers} == {round(ev, 6)}, (answers, ev)
    row = within(f"`analyzer {' '.join(words)}`", ours, "the C++ peer", theirs, target or 1)
    return row if target else (*row[:-2], "", "")


def threads(name, pool):
    """The row of two threads against two processes, which share no lock and so gain the most."""
    game, shoes = getattr(a, GAMES[name])(), [dealt_down(8, n) for n in range(60)]
    many = partial(a.solve_many, game, threads=1, progress=False)
    works = (
        lambda: many(shoes),
        lambda: many(shoes, threads=2),
        lambda: list(pool.map(many, [shoes[:30], shoes[30:]])),
    )
    list(by_the_clock(1, *works))  # The first calls load the kernels.
    one, two, apart = by_the_clock(11, *works)
    against = f"two processes, {duration(apart)}; one thread, {duration(one)}"
    ratio = f"{apart / two:.2f}× their gain"
    return (
        f"{name}, 60 shoes, two threads",
        duration(two),
        against,
        ratio,
        "0.9×",
        apart / two >= 0.9,
    )


def first_solve(game, folder):
    return float(output(sys.executable, "-c", FIRST_SOLVE.format(game), folder=folder))


def rows(commit, folder, scratch):
    # pip leaves bytecode with an install. A checkout may have none, and be compiled at each start.
    compileall.compile_dir(ROOT / "analyzer", quiet=1)
    yield command("Catch a Wave", scratch, target=1)
    yield command("Card Sharks", scratch)
    sides = Side(ROOT), Side(folder)
    for work, code, repeats, target in FASTER:
        new, old = in_turn(repeats, *(partial(side.time, code) for side in sides))
        yield faster(work, new, commit, old, target)
    for side in sides:
        side.process.communicate()
    with ProcessPoolExecutor(2, mp_context=get_context("spawn")) as pool:
        yield from (threads(name, pool) for name in GAMES)
    new, old = in_turn(3, lambda: first_solve("Mine", ROOT), lambda: first_solve("HiLo", folder))
    yield within("A first solve of `class Mine(HiLo): pass`", new, f"`HiLo` at {commit}", old, 1.2)


if __name__ == "__main__":
    commit = sys.argv[1] if sys.argv[1:] else RELEASE
    with unpacked(commit) as folder, tempfile.TemporaryDirectory() as scratch:
        show(["Work", "Now", "Against", "Ratio", "Target", "Met"], rows(commit, folder, scratch))
