"""Designing a game: grids of variants, the pay for an edge, the EV's formula and Tie tables."""

from dataclasses import replace
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, product

import pytest
import sympy

from analyzer import (
    CardSharks,
    CatchAWave,
    Shoe,
    TieBet,
    TooLargeError,
    compare,
    design_tie_table,
    ev_formula,
    evaluate,
    find_pay,
    solve,
    tie_stake_gain,
)
from analyzer.rules.parameters.paths import vary
from tests.cases import RIPPLE, SHORT, SHORT_TIE

DECK = Shoe.decks(1)
SLOW = pytest.mark.slow


@pytest.mark.parametrize("workers", [1, pytest.param(2, marks=SLOW)])
def test_a_grid_solves_each_variant_again(workers):
    rules = {"wave_pays": [2, "9:2"], "wave_cards": [3, 4]}
    grid = compare(RIPPLE, rules, shoes=[1, 2], workers=workers)
    assert len(grid) == 8
    for row in grid.to_dict("records"):
        game = CatchAWave(wave_pays=row["wave_pays"], wave_cards=row["wave_cards"])
        assert row["ev_exact"] == solve(game, Shoe.decks(row["cards"] // 52)).ev


def test_a_grid_is_checked_before_it_starts():
    with pytest.raises(ValueError, match="no rule 'wave_pay': did you mean 'wave_pays'"):
        compare(RIPPLE, {"wave_pay": [1]})
    with pytest.raises(TooLargeError):
        compare(CatchAWave(), shoes=[20, 100])


@pytest.mark.parametrize(
    ("game", "pay", "edge", "wager"),
    [
        (RIPPLE, "wave_pays", 0, None),
        (replace(RIPPLE, wave_pays=-1), "wave_pays", "-0.5", None),
        (SHORT, "pays[1]", 0.02, None),
        (SHORT_TIE, "tie_bet.non_ace[0]", 0.05, "tie"),
        (vary(SHORT_TIE, {"tie_bet.stake": 0}), "tie_bet.ace[2]", 0, "tie"),
    ],
)
def test_the_pay_found_gives_exactly_the_edge(game, pay, edge, wager):
    best = solve(vary(game, {pay: find_pay(game, pay, DECK, house_edge=edge, wager=wager)}), DECK)
    assert (best.wagers[wager] if wager else best).house_edge == Fraction(str(edge))


@pytest.mark.slow
def test_the_fair_wave_pay_at_eight_decks():
    assert solve(CatchAWave(wave_pays=find_pay(CatchAWave(), "wave_pays"))).ev == 0


@pytest.mark.parametrize(
    ("game", "pay", "edge", "message"),
    [
        (RIPPLE, "wave_pays", 0.9, "there is no value of wave_pays"),
        (SHORT, "pays[1]", 2, "there is no value"),
        (RIPPLE, "wave_cards", 0, "not a single pay.*use wave_pays"),
        (SHORT, "pays[2]", 0, r"use pays\[0\], pays\[1\]"),
        (vary(SHORT_TIE, {"tie_bet.stake": 0}), "tie_bet.ace[0]", 0, "name the wager"),
    ],
)
def test_no_pay_is_said_plainly(game, pay, edge, message):
    with pytest.raises(ValueError, match=message):
        find_pay(game, pay, DECK, house_edge=edge)


def test_the_formula_prices_other_pays_under_the_same_play():
    best = solve(SHORT_TIE, DECK)
    other = vary(SHORT_TIE, {"pays[0]": "1/3", "tie_bet.ace[1]": 40})
    pays = {"pays_0": sympy.Rational(1, 3), "pays_1": 2}
    for name in ("ace", "non_ace"):
        pays |= {f"tie_bet_{name}_{i}": int(p) for i, p in enumerate(getattr(other.tie_bet, name))}
    result = evaluate(other, best.strategy, DECK)
    assert ev_formula(best).subs(pays) == sympy.Rational(result.ev)
    assert ev_formula(best, "tie").subs(pays) == sympy.Rational(result.wagers["tie"].ev)


def tie_wager(game, bet, decks=1, exact=True):
    return solve(replace(game, tie_bet=bet), Shoe.decks(decks), exact=exact).wagers["tie"]


@pytest.mark.parametrize(
    ("order", "rows", "gap", "pays", "top"),
    [
        pytest.param("rising", combinations, 1, [2, 3, 5, 8, 10, 20, 30], None, marks=SLOW),
        pytest.param(
            "never falling", combinations_with_replacement, 0, [2, 5, 8, 30], None, marks=SLOW
        ),
        ("rising", combinations, 1, [1, 2, 3, 5, 8, 10, 500], 150),
    ],
)
def test_the_best_tie_tables_are_those_of_solving_them_all(order, rows, gap, pays, top):
    allowed = [*pays[:-1], top or pays[-1]]
    edges = [
        tie_wager(SHORT, TieBet(non_ace=a, ace=b), exact=False).house_edge
        for a, b in product(rows(allowed, 3), repeat=2)
        if all(high >= low + gap for low, high in zip(a, b, strict=True)) and top in (None, b[-1])
    ]
    misses = sorted(abs(edge - 0.05) for edge in edges if edge >= 0)
    found = design_tie_table(SHORT, 0.05, pays=pays, top_prize=top, order=order, decks=[1], best=5)
    assert list(abs(found["house_edge"] - 0.05)) == pytest.approx(misses[:5])


def test_tie_tables_are_listed_as_solved_and_none_is_beaten_at_any_deck_count():
    game = CardSharks(levels=(1, 2), pays=(-1, 1), switch=(False, True))
    found = design_tie_table(game, 0.01, top_prize=60, decks=[1, 2], best=3)
    assert list(found["table"]) == [1, 1, 2, 2, 3, 3]
    for row in found.itertuples():
        tie = tie_wager(game, row.tie_bet, row.decks)
        assert (row.tie_bet.ace[-1], row.tie_bet.stake) == (60, 1)
        assert tie.house_edge >= 0
        for figure in ("house_edge", "hit_frequency", "standard_deviation"):
            assert getattr(row, figure) == float(getattr(tie, figure))


def test_a_top_prize_that_is_worth_chasing_is_refused():
    game = CardSharks(levels=(2, 2, 2), pays=(0, 1, 3), switch=(False, True, False))
    with pytest.raises(ValueError, match="beats even the meanest"):
        design_tie_table(game, 0.065, pays=[1, 2, 4, 5, 10], top_prize=500, order="never falling")
    with pytest.raises(ValueError, match="they give from 0"):
        design_tie_table(SHORT, -0.05)


def test_an_edge_out_of_reach_and_too_many_pays_are_refused():
    with pytest.raises(ValueError, match="they give from"):
        design_tie_table(SHORT, 0.05, pays=[1, 2, 3, 4])
    with pytest.raises(TooLargeError):
        design_tie_table(CardSharks(), 0.05, pays=range(100))


def test_playing_for_both_wagers_gains_more_at_a_higher_stake():
    gains = tie_stake_gain(SHORT_TIE, DECK, stakes=[0, 1, 5])
    assert 0 == gains["gain"][0] < gains["gain"][1] < gains["gain"][2]
    assert gains["ev_joint_play"][1] == float(solve(SHORT_TIE, DECK).ev)
