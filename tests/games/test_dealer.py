"""The dealer's closed forms against a card-by-card walk, each other, and mpmath."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from math import comb, perm, prod

import mpmath
import numpy as np
import pytest
from flint import fmpz_poly
from hypothesis import given
from hypothesis import strategies as st

from analyzer import CatchAWave, Rank
from analyzer.games.catch_a_wave.dealer.house_way import HouseWay
from analyzer.games.catch_a_wave.dealer.nodes import gauss_rule
from analyzer.games.catch_a_wave.dealer.quadrature import plan_for
from analyzer.games.catch_a_wave.rules import DealerDrawing, showdown
from analyzer.rules.shortcut import Arrivals, Tails
from tests import oracle
from tests.cases import examples, shoes, waves


def both_forms(game, held, up, counts):
    game, state = replace(game, wave_cards=held + 1), DealerDrawing(held, Rank(up), 1)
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
        house_way = *game.dealer_stands, game.dealer_higher_to, True, "fail"
        room = game.dealer_cards and game.dealer_cards - 1
        cards = oracle.cards_of(shoe.counts)
        for more, chance in oracle.dealer(up, cards, *house_way, room).items():
            walked[showdown(held, None if more is None else more + 1)] += chance
        exact, floats = both_forms(game, held, up, shoe.counts)
        assert exact == walked
        assert apart(exact, floats) < 1e-14


@examples(40)
@given(waves(), shoes(13, 200), st.integers(2, 14))
def test_floats_hold_on_large_and_lopsided_shoes(game, shoe, up):
    assert apart(*both_forms(game, 5, up, shoe.counts)) < 1e-13


@examples(40)
@given(waves(), shoes(8, 120), st.integers(2, 14), st.randoms(use_true_random=False))
def test_layers_priced_together_equal_each_priced_exactly(game, shoe, up, random):
    game, cards = replace(game, wave_cards=7), oracle.cards_of(shoe.counts)
    states = [DealerDrawing(held, Rank(up), 1) for held in range(1, 7)]
    shortcut = game.step(states[0]).shortcut
    pays = {name: random.random() for names in shortcut.outcomes for name in names}
    layers, expected = [], []
    for state in states:
        hand = random.sample(list(cards), state.held)
        taken = np.array([[hand.count(rank)] for rank in range(2, 15)], np.int8)
        layers.append(Tails([(state, shoe.counts)], taken))
        left = Arrivals(state, np.array(shoe.counts)[:, None] - taken, np.ones(1, object))
        chances = shortcut.exact([left], shoe.size - state.held)
        expected.append(sum(pays[name] * chance for name, chance in chances.items()))
    found = np.concatenate(list(shortcut.mean_pays(layers, pays)))
    assert found == pytest.approx(expected, abs=1e-13)


@pytest.mark.parametrize("outer", [2, 5, 20])
def test_floats_hold_when_she_can_hardly_stand(outer):
    game = CatchAWave(dealer_stands=(8, 8), dealer_higher_to=8)
    assert apart(*both_forms(game, 6, 2, [outer] * 6 + [1] + [outer] * 6)) < 1e-13


def test_the_known_chance_that_she_stands_on_a_six():
    exact, _ = both_forms(CatchAWave(), 1, 6, [32] * 13)
    assert float(1 - exact["Dealer fails"]) == pytest.approx(0.5262372069722306, abs=2e-16)


RULES = [(1, 1), (5, 1), (7, 4), (52, 26), (104, 12), (416, 8), (416, 24), (520_000, 8)]


@pytest.fixture
def sixty_digits():
    with mpmath.workdps(60):
        yield


def true_rule(cards, nodes):
    """mpmath's Gauss-Laguerre rule in y, as pairs of a node and a weight in x = 1 / y."""
    degree = min(2 * nodes, cards) - 1
    ys, weights = mpmath.mp.gauss_quadrature(nodes, "glaguerre", alpha=cards - 1 - degree)
    pairs = sorted(zip(ys, weights, strict=True))
    return [(1 / y, weight * y**degree / mpmath.factorial(cards)) for y, weight in pairs]


def share_counted(rule, cards, n):
    """The rule's value for x**n, over the 1 / falling(cards, n + 1) that it should be."""
    return mpmath.fsum(w * mpmath.mpf(x) ** n for x, w in rule) * perm(cards, n + 1)


@pytest.mark.parametrize(("cards", "nodes"), RULES)
def test_the_nodes_and_weights_are_mpmaths(cards, nodes, sixty_digits):
    ours = zip(*gauss_rule(cards, nodes), strict=True)
    for (x, w), (true_x, true_w) in zip(ours, true_rule(cards, nodes), strict=True):
        assert abs(x / true_x - 1) < 1e-13
        assert abs(w / true_w - 1) < 2e-12  # even the smallest


@pytest.mark.parametrize(("cards", "nodes"), RULES)
def test_the_rule_counts_short_hands_in_full_and_long_ones_short(cards, nodes, sixty_digits):
    ours, true = list(zip(*gauss_rule(cards, nodes), strict=True)), true_rule(cards, nodes)
    for n in range(min(2 * nodes, cards)):
        assert abs(share_counted(true, cards, n) - 1) < 1e-50
        assert abs(share_counted(ours, cards, n) - 1) < 1e-12
    for n in range(2 * nodes, min(cards, 200)):
        assert 0 < share_counted(true, cards, n) < 1


def side(counts, opens, most_runs):
    """For each number of runs, the polynomial that counts a side's deals, as in docs/method.md."""

    def rank(count, runs):
        return fmpz_poly([comb(runs, k) * perm(count, k) for k in range(count + 1)])

    ranks = list(zip(counts, opens, strict=True))
    rows = [prod(rank(count, t + o) for count, o in ranks) for t in range(most_runs + 1)]
    while rows:
        yield rows[0]
        rows = [after - before for before, after in pairwise(rows)]


@pytest.mark.parametrize(
    ("house_way", "fullest", "gone"),
    [
        (HouseWay(5, 10, 7), [4] * 13, [0] * 13),
        (HouseWay(5, 10, 7), [32] * 13, [0] * 13),
        (HouseWay(5, 10, 7), [32] * 13, [2, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 3]),
        (HouseWay(5, 10, 7), [30, 30, 30, 1, 0, 0, 0, 0, 0, 20, 20, 20, 20], [0] * 13),
        (HouseWay(8, 8, 8), [12] * 6 + [1] + [12] * 6, [0] * 13),
    ],
)
@pytest.mark.parametrize("up", [2, 7, 14])
def test_the_plan_leaves_out_less_than_is_promised(house_way, fullest, gone, up, sixty_digits):
    counts = [count - out for count, out in zip(fullest, gone, strict=True)]
    cards, opens = sum(counts), house_way.opens(up)
    plan = plan_for(house_way, tuple(fullest), [sum(fullest), cards])
    rule = true_rule(sum(fullest), len(plan.nodes))
    rule = [(x, w * x ** sum(gone) * perm(sum(fullest), sum(gone))) for x, w in rule]
    assert plan.weights[1] == pytest.approx([float(w) for _, w in rule], rel=1e-11, abs=0)
    most_runs = min(sum(counts[house_way.low]), sum(counts[house_way.high]))
    lows, highs = (
        side(counts[band], opens[band], most_runs) for band in (house_way.low, house_way.high)
    )
    hands = [low * high for low, high in zip(lows, highs, strict=True)]

    def standing(polynomials):
        """Her chance to stand after 0, 1, 2, ... outer cards, were any middle card to do."""
        ways = enumerate(map(int, sum(polynomials).coeffs()))
        return [mpmath.mpf(w) * sum(counts[house_way.middle]) / perm(cards, n + 1) for n, w in ways]

    kept = enumerate(standing(hands[: plan.runs]))
    counted = mpmath.fsum(chance * share_counted(rule, cards, n) for n, chance in kept)
    assert -1e-50 < mpmath.fsum(standing(hands)) - counted < 1e-14


def test_any_shoe_of_fourteen_decks_is_within_the_exact_limit():
    shortcut = CatchAWave().step(DealerDrawing(1, Rank.SIX, 1)).shortcut
    assert shortcut.check_exact((56, 55, 54) + (56,) * 7 + (55, 54, 53), 7) is None


def test_a_huge_shoe_of_middle_cards_is_exact_at_once():
    exact, _ = both_forms(CatchAWave(), 1, 7, [0] * 3 + [40_000] * 6 + [0] * 4)
    assert exact["Dealer fails"] == Fraction(1, 2)
