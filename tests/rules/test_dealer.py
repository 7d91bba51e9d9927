"""The dealer's closed forms against a card-by-card walk, and against each other."""

from collections import Counter
from fractions import Fraction
from math import perm

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analyzer import CatchAWave, Rank
from analyzer.games.catch_a_wave.dealer.nodes import gauss_rule
from analyzer.games.catch_a_wave.rules import DealerDrawing, showdown
from analyzer.rules.shortcut import Arrivals
from tests import oracle
from tests.cases import examples, shoes, waves


def both_forms(game, held, up, counts):
    state = DealerDrawing(held, Rank(up), 1)
    shortcut = game.step(state).shortcut
    here = Arrivals(state, np.array(counts)[:, None], np.ones(1, object))
    ((names, rows),) = shortcut.floats([(state, tuple(counts))], np.zeros((13, 1), np.int8))
    return +Counter(shortcut.exact([here], sum(counts))), dict(zip(names, rows[:, 0], strict=True))


def apart(exact, floats):
    return sum(abs(exact[name] - floats.get(name, 0)) for name in {*exact, *floats})


@examples(60)
@given(waves(), shoes(0, 12), st.integers(1, 8))
def test_both_forms_equal_a_walk_for_every_up_card(game, shoe, held):
    for up in range(2, 15):
        walked = Counter()
        habits = *game.dealer_stands, game.dealer_higher_to
        for more, chance in oracle.dealer(up, oracle.cards_of(shoe.counts), *habits).items():
            walked[showdown(held, None if more is None else more + 1)] += chance
        exact, floats = both_forms(game, held, up, shoe.counts)
        assert exact == walked
        assert apart(exact, floats) < 1e-14


@examples(40)
@given(waves(), shoes(13, 200), st.integers(2, 14))
def test_floats_hold_on_large_and_lopsided_shoes(game, shoe, up):
    assert apart(*both_forms(game, 5, up, shoe.counts)) < 1e-13


@pytest.mark.parametrize("outer", [2, 5, 20])
def test_floats_hold_when_she_can_hardly_stand(outer):
    game = CatchAWave(dealer_stands=(8, 8), dealer_higher_to=8)
    assert apart(*both_forms(game, 6, 2, [outer] * 6 + [1] + [outer] * 6)) < 1e-13


def test_the_known_chance_that_she_stands_on_a_six():
    exact, _ = both_forms(CatchAWave(), 1, 6, [32] * 13)
    assert float(1 - exact["Dealer fails"]) == pytest.approx(0.5262372069722306, abs=2e-16)


@pytest.mark.parametrize(
    ("cards", "nodes"), [(1, 1), (7, 4), (52, 26), (104, 12), (416, 8), (520_000, 8)]
)
def test_the_quadrature_gives_its_moments(cards, nodes):
    x, w = gauss_rule(cards, nodes)
    for n in range(min(2 * nodes, cards)):
        moment = sum(Fraction(a) * Fraction(b) ** n for a, b in zip(w, x, strict=True))
        assert float(moment * perm(cards, n + 1)) == pytest.approx(1, abs=1e-12)


def test_any_shoe_of_fourteen_decks_is_within_the_exact_limit():
    shortcut = CatchAWave().step(DealerDrawing(1, Rank.SIX, 1)).shortcut
    assert shortcut.check_exact((56, 55, 54) + (56,) * 7 + (55, 54, 53), 7) is None


def test_a_huge_shoe_of_middle_cards_is_exact_at_once():
    exact, _ = both_forms(CatchAWave(), 1, 7, [0] * 3 + [40_000] * 6 + [0] * 4)
    assert exact["Dealer fails"] == Fraction(1, 2)
