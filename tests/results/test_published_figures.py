"""Figures from elsewhere. docs/games.md credits them."""

from dataclasses import replace
from fractions import Fraction

import pytest

from analyzer import CardSharks, CatchAWave, Shoe, evaluate, published_strategy, simulate, solve
from tests.cases import TIE


@pytest.mark.parametrize(("decks", "edge"), [(4, "1.15%"), (6, "1.78%"), (8, "2.09%")])
def test_the_published_card_sharks_edges(decks, edge):
    result = evaluate(CardSharks(), published_strategy(), Shoe.decks(decks))
    assert f"{float(result.house_edge):.2%}" == edge


def test_card_sharks_at_six_decks():
    best = Fraction(-2671945566172423, 150315624856472075)
    assert solve(CardSharks()).ev == best == solve(CardSharks(tie_bet=replace(TIE, stake=0))).ev
    published = evaluate(CardSharks(), published_strategy()).ev
    assert float(published) == pytest.approx(-0.01777621931667477, abs=1e-15)


def test_catch_a_wave_on_seventeen_cards():
    shoe = Shoe((1, 1, 1, 2, 2, 2, 1, 1, 2, 1, 1, 1, 1))
    assert solve(CatchAWave(), shoe).ev == Fraction(665377645459, 3705077376000)


def test_catch_a_wave_at_eight_decks_in_floats():
    assert solve(CatchAWave(), exact=False).ev == pytest.approx(-0.002999802033911133, abs=1e-12)


@pytest.mark.slow
def test_catch_a_wave_at_eight_decks_and_its_simulation():
    best = solve(CatchAWave())
    assert float(best.ev) == pytest.approx(-0.002999802033911133, abs=1e-17)
    assert solve(CatchAWave(), exact=False).ev == pytest.approx(float(best.ev), abs=1e-12)
    run = simulate(CatchAWave(), best.strategy, hands=20_000_000, seed=1)
    assert abs(run.ev - best.ev) < 3 * run.standard_error


def test_catch_a_wave_paying_six_point_two():
    assert f"{solve(CatchAWave(wave_pays=6.2), exact=False).house_edge:.2%}" == "0.04%"


@pytest.mark.parametrize(
    ("game", "decks"), [(CardSharks(), 100), pytest.param(CatchAWave(), 12, marks=pytest.mark.slow)]
)
def test_large_shoes_are_solved_exactly(game, decks):
    exact, floats = (solve(game, Shoe.decks(decks), exact=exact) for exact in (True, False))
    assert sum(exact.outcomes.values()) == 1
    assert abs(exact.ev - floats.ev) < 1e-12
