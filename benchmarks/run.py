"""Print every speed and memory target beside what it measures here. About ten minutes.

    python benchmarks/run.py [--no-exact-storm]

Each piece of work has a process to itself, which gives its peak memory. Timings of the library are
medians, warm, and never of a shoe that a result is still held for. The answers are compared too.
"""

import os
import platform
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from itertools import chain
from multiprocessing import get_context
from statistics import median
from time import perf_counter

import peers
from memory import peak_megabytes

import analyzer as a

GAMES = {"Card Sharks": "CardSharks", "Catch a Wave": "CatchAWave"}


def timed(work, *arguments):
    start = perf_counter()
    answer = work(*arguments)
    return perf_counter() - start, answer


def measured(work, *arguments):
    return work(*arguments), peak_megabytes()


def apart(work, *arguments):
    print("measuring", *(getattr(x, "__name__", x) for x in (work, *arguments)), file=sys.stderr)
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(measured, work, *arguments).result()


def in_turn(rounds, *works):
    """Each work's median time, taking turns so that a noisy spell falls on all alike."""
    times = [[timed(work, n)[0] for work in works] for n in range(rounds)]
    return [median(column) for column in zip(*times, strict=True)]


def dealt_down(decks, number):
    import numpy as np

    counts = np.random.default_rng(number).multivariate_hypergeometric([4 * decks] * 13, 48 * decks)
    return a.Shoe(counts)


def exact(name):
    game = getattr(a, GAMES[name])()

    def ev(_, decks=8):
        return a.solve(game, a.Shoe.decks(decks)).ev

    def tables(_, decks=8):
        best = a.solve(game, a.Shoe.decks(decks))
        return best.return_table(), best.strategy_table()

    tables(0, 3)
    works = [ev, tables] + [lambda n: ev(n, 80)] * (name == "Card Sharks")
    return in_turn(7 if name == "Card Sharks" else 3, *works), ev(0)


def exact_dealt_down():
    a.solve(a.CatchAWave(), a.Shoe.decks(3))
    return timed(a.solve, a.CatchAWave(), dealt_down(8, 0))[0]


def floats(name):
    game = getattr(a, GAMES[name])()
    eight, eighty = ([dealt_down(decks, n) for n in range(60)] for decks in (8, 80))
    a.solve_many(game, [a.Shoe.decks(7)])
    return in_turn(
        60,
        lambda n: a.solve(game, eight[n], exact=False).ev,
        lambda n: a.solve(game, eighty[n], exact=False).ev,
    )


def simulator():
    game, shoe, fast, slow = a.CardSharks(), a.Shoe.decks(8), 10**7, 10**5
    chart = a.published_strategy().chart
    a.simulate(game, chart, shoe, hands=10)
    ours, loop = in_turn(
        5,
        lambda n: a.simulate(game, chart, shoe, hands=fast, seed=n, threads=1, progress=False),
        lambda _: peers.card_sharks_by_loop(32, slow),
    )
    return ours / fast, loop / slow


def python(*arguments, **environment):
    command = [sys.executable, *arguments]
    subprocess.run(command, check=True, capture_output=True, env=os.environ | environment)


def first_calls():
    """A whole process, with nothing compiled yet and then again with the cache on disk."""
    calls = [f"solve({game}(), exact={way})" for game in GAMES.values() for way in (True, False)]
    for call in [*calls, "simulate(CardSharks(), published_strategy().chart)"]:
        with tempfile.TemporaryDirectory() as cache:
            code = f"from analyzer import {call.partition('(')[0]}, {', '.join(GAMES.values())}"
            code += f", published_strategy; {call}.ev"
            run = [timed(lambda: python("-c", code, NUMBA_CACHE_DIR=cache))[0] for _ in "12"]  # noqa: B023
        yield f"`{call}`", *map(duration, run)


def duration(seconds):
    for unit, scale in (("s", 1), ("ms", 1e3), ("µs", 1e6), ("ns", 1e9)):
        if seconds * scale >= 1 or unit == "ns":
            return f"{seconds * scale:.3g} {unit}"


def faster(work, ours, peer, theirs, target=None):
    ratio = theirs / ours
    figure = f"{ratio:,.0f}×" if ratio > 20 else f"{ratio:.2f}×"
    against = f"{peer}, {duration(theirs)}"
    verdict = (f"{target:,}×", ratio >= target) if target else ("", "")
    return work, duration(ours), against, f"{figure} as fast", *verdict


def within(work, ours, peer, theirs, target):
    against, ratio = f"{peer}, {duration(theirs)}", ours / theirs
    return work, duration(ours), against, f"{ratio:.2f}× as long", f"{target}×", ratio <= target


def show(header, rows):
    for row in chain([header, ["---"] * len(header)], rows):
        cells = ({True: "yes", False: "**no**"}.get(cell, cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
    print()


def main():
    ((sharks, sharks_tables, sharks_80), sharks_ev), sharks_peak = apart(exact, "Card Sharks")
    ((wave, wave_tables), wave_ev), wave_peak = apart(exact, "Catch a Wave")
    uneven, uneven_peak = apart(exact_dealt_down)
    (storm, (ev, states)), storm_peak = apart(timed, peers.storm, 32, False)
    assert abs(ev - sharks_ev) < 1e-5, ev
    (baseline, ev), baseline_peak = apart(timed, peers.catch_a_wave_by_recursion, (32,) * 13)
    assert ev == wave_ev
    rows = [faster("Card Sharks, 8 decks, exact EV", sharks, "Storm in floats", storm, 40)]
    if "--no-exact-storm" not in sys.argv:
        (slow, (ev, _)), _ = apart(timed, peers.storm, 32, True)
        assert ev == sharks_ev
        rows.append(faster("Card Sharks, 8 decks, exact EV", sharks, "Storm exact", slow, 300))
    rows += [
        faster("Catch a Wave, 8 decks, exact EV", wave, "the recursion", baseline, 10),
        within("Card Sharks, exact, with tables", sharks_tables, "its EV", sharks, 3),
        within("Catch a Wave, exact, with tables", wave_tables, "its EV", wave, 3),
        within("Card Sharks, exact, 80 decks", sharks_80, "8 decks", sharks, 10),
    ]
    peaks = [sharks_peak, wave_peak, uneven_peak]
    for name, *peer in (
        ("Card Sharks", "Storm in floats", storm, 1300),
        ("Catch a Wave", "the recursion", baseline, 3000),
    ):
        (eight, eighty), peak = apart(floats, name)
        peaks.append(peak)
        rows += [
            faster(f"{name}, float, a shoe", eight, *peer),
            within(f"{name}, float, 80 decks", eighty, "8 decks", eight, 1.1),
        ]
    (ours, loop), _ = apart(simulator)
    rows.append(faster("Simulator, a hand by a chart", ours, "a Python loop", loop, 100))
    starts = ("-c", "import analyzer"), ("-m", "analyzer", "--help"), ("-c", "import pandas")
    *ours, pandas = in_turn(9, *(lambda _, start=start: python(*start) for start in starts))
    for name, seconds in zip(("`import analyzer`", "`analyzer --help`"), ours, strict=True):
        rows.append(within(name, seconds, "`import pandas`", pandas, 1))
    against = f"Storm, {storm_peak:,.0f} MB; the recursion, {baseline_peak:,.0f} MB"
    rows.append(
        (
            "Peak memory of any solve",
            f"{max(peaks):.0f} MB",
            against,
            "",
            "500 MB",
            max(peaks) < 500,
        )
    )

    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    print(f"Storm's model has {states:,} states.")
    print(f"Exact Catch a Wave on 384 cards dealt from 8 decks takes {duration(uneven)}.\n")
    show(["Work", "Measured", "Against", "Ratio", "Target", "Met"], rows)
    show(["A new process", "First ever", "Later"], first_calls())


if __name__ == "__main__":
    main()
