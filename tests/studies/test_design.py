from dataclasses import replace
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, product

import pytest
import sympy

from analyzer import (
    CardSharks,
    CatchAWave,
    Shoe,
    TooLargeError,
    compare,
    design_tie_table,
    ev_formula,
    evaluate,
    find_pay,
    solve,
    tie_stake_gain,
)
from analyzer.games.card_sharks.rules import tie_outcome
from analyzer.rules.paths import vary
from tests.cases import RIPPLE, SHORT, SHORT_TIE

DECK = Shoe.decks(1)


def test_a_grid_solves_each_variant_again_in_parallel():
    grid = compare(RIPPLE, {"wave_pays": [2, "9:2"], "wave_cards": [3, 4]}, shoes=[1, 2], workers=2)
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


@pytest.mark.parametrize(
    ("order", "rows", "gap"),
    [("rising", combinations, 1), ("never falling", combinations_with_replacement, 0)],
)
def test_the_best_tie_tables_are_those_of_a_full_search(order, rows, gap):
    pays, chances = [2, 3, 5, 8, 10, 20, 30], solve(SHORT, DECK).outcomes
    ties = [chances[tie_outcome(call, ace)] for ace in (False, True) for call in (1, 2, 3)]
    misses = sorted(
        abs(1 - sum((pay + 1) * p for pay, p in zip(a + b, ties, strict=True)) - Fraction(1, 20))
        for a, b in product(rows(pays, 3), repeat=2)
        if all(high >= low + gap for low, high in zip(a, b, strict=True))
    )
    found = design_tie_table(SHORT, 0.05, pays=pays, order=order, decks=[1, 2], best=5)
    first = found[found["decks"] == 1]
    assert list(abs(first["house_edge"] - 0.05)) == pytest.approx(misses[:5])
    row = found.iloc[-1]
    tie = solve(replace(SHORT, tie_bet=replace(row["tie_bet"], stake=0)), Shoe.decks(2)).wagers[
        "tie"
    ]
    for figure in ("house_edge", "hit_frequency", "standard_deviation"):
        assert row[figure] == pytest.approx(getattr(tie, figure))


def test_an_edge_out_of_reach_and_too_many_pays_are_refused():
    with pytest.raises(ValueError, match="they give from"):
        design_tie_table(SHORT, 0.05, pays=[1, 2, 3, 4])
    with pytest.raises(TooLargeError):
        design_tie_table(CardSharks(), 0.05, pays=range(100))


def test_playing_for_both_wagers_gains_more_at_a_higher_stake():
    gains = tie_stake_gain(SHORT_TIE, DECK, stakes=[0, 1, 5])
    assert 0 == gains["gain"][0] < gains["gain"][1] < gains["gain"][2]
    assert gains["ev_joint_play"][1] == float(solve(SHORT_TIE, DECK).ev)
