"""Seeded random rules and shoes for each shipped game, so that the next cliff shows itself.

    python benchmarks/cliffs.py [CASES [SEED]]

Each case is solved exactly in a fresh process, and set against the usual rules on the same shoe.
Rules that set a game's size, such as the length of a hand, stay as they are. Times are processor
time and include reading the rules. Memory is the process's peak.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from multiprocessing import get_context
from random import Random
from time import process_time

from memory import peak_megabytes
from run import duration, show

from analyzer import CardSharks, CatchAWave, Shoe, TieBet, solve
from analyzer.cards.card import DECK
from analyzer.games import SHIPPED
from analyzer.rules.compiling import flow_of


def pay(random):
    """Mostly an ordinary one; sometimes a jackpot, or one with no round form."""
    ordinary = Fraction(random.randint(0, 48), 4)
    return random.choice(
        [ordinary, ordinary, 10 ** random.randint(2, 9), ordinary + Fraction(1, 7**40)]
    )


def pays(random, count):
    return tuple(pay(random) for _ in range(count))


def sharks(random):
    tie_wins = random.random() < 0.3
    tie_bet = TieBet(non_ace=pays(random, 6), ace=pays(random, 6), stake=random.choice([0, 1, 5]))
    return {
        "pays": pays(random, 2),
        "tie_wins": tie_wins,
        "tie_bet": None if tie_wins else random.choice([None, tie_bet]),
        "cash_out": random.choice([None, pays(random, 6)]),
    }


RULES = {
    "card-sharks": sharks,
    "catch-a-wave": lambda r: {
        "wave_pays": pay(r),
        "tie_wins": r.random() < 0.3,
        "dealer_higher_to": r.randint(4, 10),
    },
    "red-dog": lambda r: {"spread_pays": pays(r, r.randint(1, 11)), "three_of_a_kind_pays": pay(r)},
    "casino-war": lambda r: {
        "second_tie_nets": pay(r),
        "tie_pays": pay(r),
        "tie_stake": r.randint(0, 2),
    },
    "dragon-tiger": lambda r: {
        "tie_pays": pay(r),
        "suited_tie_pays": pay(r),
        "big_stake": r.randint(0, 2),
    },
    "ride-the-bus": lambda r: {"returns": pays(r, 4)},
    "hilo": lambda r: {
        "cap": r.choice([None, 2 + pay(r)]),
        "payback": Fraction(r.randint(90, 99), 100),
    },
}


def random_shoe(game, random):
    usual = game.usual_shoe()
    if usual.is_infinite:
        return usual
    decks = random.choice([1, game.decks])
    gone = random.sample(DECK * decks, random.choice([0, random.randint(1, 26 * decks)]))
    return Shoe.decks(decks).without(gone, suits=flow_of(game).kinds.need_suits)


def measured(game, shoe):
    tiny = Shoe([1] * 13)
    solve(CardSharks(levels=(1,), pays=(1,)), tiny, engine="recursion")  # load the libraries
    if isinstance(game, CatchAWave):
        solve(CatchAWave(wave_cards=3), tiny)
    start = process_time()
    solve(game, shoe)
    return process_time() - start, peak_megabytes()


def apart(game, shoe):
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(measured, game, shoe).result()


def worst(name, cases, seed):
    random, kind, found = Random(f"{name} {seed}"), SHIPPED[name], []
    for _ in range(cases):
        game, shoe = kind(**RULES[name](random)), random_shoe(kind(), random)
        (seconds, peak), (usual, usual_peak) = apart(game, shoe), apart(kind(), shoe)
        found.append((seconds / usual, seconds, peak / usual_peak, peak, f"{game!r}, {shoe!r}"))
    ratio, seconds, _, _, case = max(found)
    _, _, memory, peak, _ = max(found, key=lambda each: each[2])
    print(f"slowest: {case}", file=sys.stderr)
    return kind().name, f"{ratio:.2f}×", duration(seconds), f"{memory:.2f}×", f"{peak:.0f} MB"


if __name__ == "__main__":
    cases, seed = [*map(int, sys.argv[1:]), *(6, 1)[len(sys.argv) - 1 :]]
    header = [
        "Game",
        "Worst time against the usual rules",
        "That time",
        "Worst memory",
        "That peak",
    ]
    show(header, [worst(name, cases, seed) for name in SHIPPED])
