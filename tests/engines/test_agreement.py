"""The shipped games on every engine, against a walk written from the rule text."""

from collections import Counter
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from functools import cache

import pytest
from hypothesis import assume, given
from pandas.testing import assert_frame_equal

from analyzer import (
    CardSharks,
    CatchAWave,
    Settle,
    Shoe,
    TieBet,
    TooLargeError,
    evaluate,
    infinite_deck,
    simple_chart,
    solve,
    solve_many,
)
from analyzer.engines.lattice.polynomial import polynomial_of
from analyzer.games.card_sharks.rules import tie_outcome
from analyzer.rules.compiling import flow_of
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.chart import ChartPlayer
from tests import oracle
from tests.cases import RIPPLE, SHORT, SHORT_TIE, TIE, examples, sharks, slow, tables, waves


def by_recursion(game, shoe):
    return solve(game, shoe, engine="recursion").ev


@cache
def one_deck_ev(game):
    return solve(game, Shoe.decks(1)).ev


def walked(walk, game, shoe):
    endings = walk(shoe.counts, **{field.name: getattr(game, field.name) for field in fields(game)})
    amounts, notes = Counter(), Counter()
    for (net, note), chance in endings.items():
        amounts[net] += chance
        notes[note] += chance
    return oracle.mean(endings), dict(amounts), notes


@examples(120)
@given(tables(sharks()))
def test_card_sharks_equals_the_walk(table):
    game, shoe = table
    ev, amounts, ties = walked(oracle.card_sharks, game, shoe)
    for engine in ("recursion", "lattice", "sparse"):
        best = solve(game, shoe, engine=engine)
        assert best.ev == ev
        assert best.distribution == amounts  # which holds it to the same choice of equal plays
        assert all(best.outcomes[tie_outcome(*tie)] == ties[tie] for tie in ties if tie)


@examples(60)
@given(tables(waves(), most=9))
def test_catch_a_wave_equals_the_walk(table):
    game, shoe = table
    ev, amounts, _ = walked(oracle.catch_a_wave, game, shoe)
    for engine in ("recursion", "lattice", "sparse"):
        best = solve(game, shoe, engine=engine)
        assert (best.ev, best.distribution) == (ev, amounts)


@pytest.mark.parametrize(
    "counts",
    [
        [2, 0, 0, 1, 0, 0, 2, 0, 0, 2, 0, 0, 2],
        slow([2, 1, 0, 1, 0, 0, 2, 1, 0, 1, 0, 1, 2]),
        slow([1, 1, 1, 1, 0, 1, 1, 1, 0, 1, 1, 1, 1]),
    ],
)
@pytest.mark.parametrize(
    ("game", "walk"),
    [(CardSharks(tie_bet=TIE), oracle.card_sharks), (CatchAWave(), oracle.catch_a_wave)],
)
def test_the_shipped_rules_equal_the_walk_on_a_small_shoe(game, walk, counts):
    shoe = Shoe(counts)
    plain, fast = (solve(game, shoe, engine=engine) for engine in ("recursion", "lattice"))
    assert plain.distribution == walked(walk, game, shoe)[1]
    assert plain.outcomes == fast.outcomes
    assert_frame_equal(plain.strategy_table(), fast.strategy_table(), atol=1e-12)
    assert evaluate(game, plain.strategy, shoe, engine="lattice").outcomes == fast.outcomes


@pytest.mark.slow
@pytest.mark.parametrize("game", [CardSharks(), CatchAWave()])
def test_the_recursion_has_a_limit_of_its_own(game):
    with pytest.raises(TooLargeError, match=r"recursion.*limit of 30 million"):
        solve(game, engine="recursion")


def assert_floats_agree(game, shoe):
    exact, floats = solve(game, shoe), solve(game, shoe, exact=False)
    assert (exact.kind, type(exact.ev), floats.kind, type(floats.ev)) == (
        "exact",
        Fraction,
        "float",
        float,
    )
    assert abs(floats.ev - exact.ev) < 1e-12
    assert all(abs(floats.outcomes[name] - p) < 1e-12 for name, p in exact.outcomes.items())
    for strategy in (None, exact.strategy):
        (row,) = solve_many(game, [shoe], strategy=strategy).to_dict("records")
        assert all(abs(row[f"ev_{name}"] - w.ev) < 1e-12 for name, w in exact.wagers.items())


@examples(100)
@given(tables(most=12) | tables(most=120))
def test_floats_equal_the_exact_engine(table):
    assert_floats_agree(*table)


@pytest.mark.parametrize("game", [CardSharks(tie_bet=replace(TIE, stake=0)), CatchAWave()])
@pytest.mark.parametrize(
    "counts",
    [
        [4] * 13,
        [9, 0, 3, 7, 1, 0, 12, 2, 8, 5, 0, 6, 11],
        [20, 20, 20, 0, 0, 0, 1, 0, 0, 20, 20, 20, 20],
        [1, 0, 0, 0, 0, 0, 400, 0, 0, 0, 0, 0, 1],
    ],
)
def test_floats_hold_at_full_length(game, counts):
    assert_floats_agree(game, Shoe(counts))


@pytest.mark.parametrize("top", [2, 10**5, 10**12, slow(Fraction(10**21 + 1, 10**21))])
@pytest.mark.parametrize("each", [40, 40_000])
def test_wide_integers_never_overflow(top, each):
    game, shoe = CardSharks(levels=(2, 2), pays=(1, top)), Shoe([each, 0, 0, each - 7] * 3 + [0])
    assert solve(game, shoe).ev == by_recursion(game, shoe)


@pytest.mark.slow
def test_a_close_call_that_floats_cannot_see_is_settled_exactly():
    shoe = Shoe([1, 0, 1, 1, 0, 1, 2, 0, 1, 0, 1, 0, 1])
    low, high = Fraction(0), Fraction(9)

    def waves_caught(pay):
        return solve(CatchAWave(wave_cards=3, wave_pays=pay), shoe).outcomes["Catch a wave"]

    at_low = waves_caught(low)
    while high - low > Fraction(1, 10**18):  # close in on a pay at which best play changes
        middle = (low + high) / 2
        low, high = (middle, high) if waves_caught(middle) == at_low else (low, middle)
    for pay in (low, high):
        game = CatchAWave(wave_cards=3, wave_pays=pay)
        assert solve(game, shoe).ev == walked(oracle.catch_a_wave, game, shoe)[0]


@pytest.mark.slow
def test_twelve_calls_work_on_thirteen_cards():
    game, shoe = CardSharks(levels=(12,), pays=(50,), switch=(False,)), Shoe([1] * 13)
    assert solve(game, shoe).ev == by_recursion(game, shoe)
    assert solve(game, shoe, exact=False).ev == pytest.approx(
        float(solve(game, shoe).ev), abs=1e-12
    )


@pytest.mark.slow
def test_hands_with_more_orders_than_64_bits_can_count():
    game = CardSharks(levels=(40,), pays=(9,), switch=(False,), tie_wins=True)
    shoe = Shoe([30, 0, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0, 30])
    assert solve(game, shoe).ev == by_recursion(game, shoe)


def test_shoes_of_one_rank():
    aces = Shoe([0] * 12 + [20])
    assert solve(CardSharks(), aces).ev == -1
    assert solve(CardSharks(tie_bet=TIE), aces).ev == 4
    assert solve(CatchAWave(), aces).ev == 1


@pytest.mark.parametrize("game", [SHORT, RIPPLE])
def test_the_infinite_deck_is_the_limit(game):
    limit = infinite_deck(game)
    near, nearer = (solve(game, Shoe.decks(n), exact=False).ev for n in (5000, 10_000))
    assert 2 * nearer - near == pytest.approx(float(limit.ev), abs=1e-9)
    assert sum(limit.outcomes.values()) == 1
    assert abs(evaluate(game, limit.strategy, Shoe.decks(10_000), exact=False).ev - limit.ev) < 1e-5


@pytest.mark.parametrize(
    ("game", "change"),
    [
        (SHORT, {"levels": (2, 1)}),
        (SHORT, {"pays": (1, 2)}),
        (SHORT, {"pays": (0, 3)}),
        (SHORT, {"switch": (False, True)}),
        (SHORT, {"switch": (True, False)}),
        (SHORT, {"tie_wins": True}),
        (SHORT, {"cash_out": (None, None, 1.5)}),
        (SHORT_TIE, {"tie_bet": None}),
        (SHORT_TIE, {"tie_bet": TieBet(non_ace=(3, 6, 10), ace=(8, 9, 20))}),
        (SHORT_TIE, {"tie_bet": TieBet(non_ace=(3, 6, 9), ace=(9, 9, 20))}),
        (SHORT_TIE, {"tie_bet": replace(SHORT_TIE.tie_bet, stake=2)}),
        (RIPPLE, {"wave_cards": 5}),
        (RIPPLE, {"wave_pays": 3}),
        (RIPPLE, {"tie_wins": True}),
        (RIPPLE, {"dealer_stands": (6, 10)}),
        (RIPPLE, {"dealer_stands": (5, 11)}),
        (RIPPLE, {"dealer_higher_to": 9}),
    ],
)
def test_every_rule_changes_the_result(game, change):
    assert one_deck_ev(replace(game, **change)) != one_deck_ev(game)


@examples(30)
@given(tables(sharks(), most=60))
def test_a_charts_polynomial_gives_its_exact_ev(table):
    game, shoe = table
    rules, chart = Rulebook(game), simple_chart(game, Shoe.decks(1))
    polynomial = polynomial_of(
        rules.flow, ChartPlayer(chart, rules.flow), list(rules.nets.values())
    )
    assume(polynomial is not None)  # a game of one call splits into parts
    exact = [wager.ev for wager in evaluate(game, chart, shoe).wagers.values()]
    assert polynomial.values(rules.flow.stock(shoe).counts) == pytest.approx(exact, abs=1e-13)


def test_a_new_pay_needs_no_new_compiling_unless_a_subclass_might_read_it():
    @dataclass(frozen=True, init=False)
    class Greedy(CatchAWave):
        def start(self):
            return super().start() if self.wave_pays < 5 else Settle("Push")

    assert flow_of(RIPPLE) is flow_of(replace(RIPPLE, wave_pays=9))
    assert solve(Greedy(wave_cards=2, wave_pays=4)).ev != 0 == solve(Greedy(wave_cards=2)).ev
