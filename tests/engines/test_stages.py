"""The float kernel gives the same EVs however a game's parts are joined or narrowed."""

import numpy as np
import pytest

from analyzer import CatchAWave, Shoe, evaluate, solve
from analyzer.engines.lattice import floats
from analyzer.engines.pricing import Pricer
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.chart import Chart, ChartPlayer

SHOES = [
    Shoe([2, 3, 1, 2, 2, 1, 3, 2, 2, 1, 2, 3, 2]),
    Shoe([3, 0, 2, 0, 4, 1, 0, 3, 2, 0, 3, 2, 3]),
]


def random_chart(game):
    rules, random = Rulebook(game), np.random.default_rng(1)
    plays = {cell: legal[random.integers(len(legal))] for cell, legal in rules.flow.cells.items()}
    return Chart.of(game, rules.layout, plays)


@pytest.mark.parametrize("together", [1, 5, 13])
def test_parts_run_in_groups_of_any_size(together, monkeypatch):
    monkeypatch.setattr(floats, "_together", lambda sweep: together)
    game = CatchAWave(wave_cards=5)
    for shoe in SHOES:
        exact, rough = float(solve(game, shoe).ev), solve(game, shoe, exact=False)
        assert rough.ev == pytest.approx(exact, abs=1e-12)
        assert float(evaluate(game, rough.strategy, shoe).ev) == pytest.approx(exact, abs=1e-12)


@pytest.mark.parametrize(
    "game",
    [
        CatchAWave(wave_cards=2),
        CatchAWave(wave_cards=5),
        CatchAWave(wave_cards=4, wave_pays=10**4),
        CatchAWave(wave_cards=4, dealer_cards=4),
        CatchAWave(wave_cards=4, dealer_face_up=False),
    ],
)
def test_a_chart_priced_by_its_own_plays_alone_has_its_exact_ev(game):
    rules, chart = Rulebook(game), random_chart(game)
    pricer = Pricer(rules, [ChartPlayer(chart, rules.flow)], thousands=True)
    for shoe, price in zip(SHOES, pricer.prices(list(map(rules.flow.stock, SHOES))), strict=True):
        exact = float(evaluate(game, chart, shoe).ev)
        assert price.evs[0, 0] == pytest.approx(exact, abs=1e-12, rel=1e-12)


def test_a_chart_with_a_gap_is_still_refused_among_thousands_of_shoes():
    rules = Rulebook(game := CatchAWave(wave_cards=3))
    chart = Chart.of(game, rules.layout, {})
    pricer = Pricer(rules, [ChartPlayer(chart, rules.flow)], thousands=True)
    with pytest.raises(ValueError, match="has no play for"):
        list(pricer.prices([rules.flow.stock(SHOES[0])]))


@pytest.mark.parametrize("rows", [[0, 1, 2], [2, 1, 0], [0, 1], [1, 1, 2]])
def test_tails_are_stacked_in_the_order_given(rows):
    whole = np.random.default_rng(1).random((3, 5000))
    assert np.array_equal(floats._stacked([whole[row] for row in rows]), whole[rows])
