"""Catch a Wave's rules for the dealer's tie, her card limit, her face-down card and first call."""

from itertools import product

import pytest

from analyzer import CatchAWave, Shoe, advise, simulate, solve
from analyzer.cards.typed import read_cards
from analyzer.rules.game import Settle
from analyzer.rules.round import Round
from tests import oracle
from tests.cases import slow
from tests.engines.test_agreement import walked
from tests.long_games import NoShortcut

SHOE = Shoe({"2": 2, "4": 1, "7": 2, "8": 1, "K": 2, "A": 1})


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "is_exact", "edge"),
    [
        ({"dealer_tie": "push"}, False, "7.04805%"),
        ({"dealer_tie": "redraw"}, False, "5.64900%"),
        ({"dealer_cards": 7}, True, "0.35742%"),
        ({"dealer_face_up": False}, True, "4.76144%"),
    ],
)
def test_the_edges_that_two_separate_programs_found(rules, is_exact, edge):
    best = solve(CatchAWave(**rules), exact=is_exact)
    assert f"{float(best.house_edge):.5%}" == edge
    assert best.error_bound <= (0 if is_exact else 1e-7)


COMBINATIONS = list(product(["fail", "push", "redraw"], [None, 2, 3, 7], [True, False], [7, 2, 13]))


@pytest.mark.parametrize(
    ("tie", "cards", "face_up", "higher_to"),
    [each if n % 11 == 0 else slow(*each) for n, each in enumerate(COMBINATIONS)],
)
def test_every_combination_equals_a_walk_from_the_rule_text(tie, cards, face_up, higher_to):
    game = CatchAWave(
        wave_cards=5,
        dealer_tie=tie,
        dealer_cards=cards,
        dealer_face_up=face_up,
        dealer_higher_to=higher_to,
    )
    ev, amounts, _ = walked(oracle.catch_a_wave, game, SHOE)
    best = solve(game, SHOE)
    assert (best.ev, best.distribution) == (ev, amounts)
    assert solve(game, SHOE, exact=False).ev == pytest.approx(ev, abs=1e-12)


@pytest.mark.parametrize("cards", [3, *map(slow, (2, 4, 5, 6, 7, 12))])
def test_a_card_limit_is_exact_at_eight_decks_and_equals_her_steps(cards):
    wave_cards = 3 if cards == 3 else 7
    game = CatchAWave(dealer_cards=cards, wave_cards=wave_cards)
    best, by_steps = solve(game), solve(NoShortcut(**vars(game)), exact=False)
    assert abs(best.ev - by_steps.ev) <= by_steps.error_bound
    assert solve(game, exact=False).ev == pytest.approx(best.ev, abs=1e-12)


@pytest.mark.parametrize(
    ("rules", "cards", "outcome"),
    [
        ({"dealer_tie": "push"}, "7 9 7", "Dealer ties"),
        ({"dealer_tie": "push"}, "7 9 K K", "Dealer ties"),
        ({"dealer_tie": "redraw"}, "7 9 7 7 6", "Dealer fails"),
        ({"dealer_tie": "redraw", "dealer_cards": 3}, "7 9 K K 2", "Fewer cards than the dealer"),
        ({"dealer_cards": 2}, "7 9 K", "Fewer cards than the dealer"),
        ({"dealer_face_up": False}, "9 7 6", "Dealer fails"),
        ({"dealer_higher_to": "K"}, "Q 9 K 8", "Fewer cards than the dealer"),
    ],
)
def test_a_round_uses_just_these_cards(rules, cards, outcome):
    dealt = iter(read_cards(cards))
    round_ = Round(CatchAWave(**rules), dealt.__next__)
    round_.play("Stay")
    assert (round_.boxes[0].ending, list(dealt)) == (Settle(outcome), [])


def test_with_her_card_face_down_a_chart_has_no_dealers_card():
    game = CatchAWave(dealer_face_up=False, wave_cards=3)
    assert list(solve(game, exact=False).strategy_table())[:3] == ["held", "card", "play"]
    assert advise(game, "2").play == "Hi"


def test_the_rules_in_words_follow():
    def words(**rules):
        return " ".join(CatchAWave(**rules).describe())

    assert "same rank, every box that stayed pushes." in words(dealer_tie="push")
    assert "is discarded, is not counted as hers" in words(dealer_tie="redraw")
    assert "gives her 7 cards, she stands" in words(dealer_cards=7)
    assert "the dealer gets one face down" in words(dealer_face_up=False)
    assert "no card limit" not in words(dealer_cards=7)


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({"dealer_tie": "win"}, "'fail', 'push' or 'redraw'"),
        ({"dealer_cards": 1}, "dealer_cards must be"),
        ({"dealer_face_up": "maybe"}, "dealer_face_up"),
    ],
)
def test_an_unknown_rule_is_refused(rules, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        CatchAWave(**rules)


@pytest.mark.slow
@pytest.mark.parametrize("tie", ["push", "redraw"])
def test_the_simulator_agrees_at_eight_decks(tie):
    game = CatchAWave(dealer_tie=tie, dealer_cards=5, dealer_face_up=False, wave_cards=5)
    best = solve(game, exact=False)
    run = simulate(game, best.strategy, hands=2_000_000, seed=1)
    assert abs(run.ev - best.ev) < 4 * run.standard_error
