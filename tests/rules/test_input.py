"""Shoes, pays and rules: what is read, and what is refused."""

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from analyzer import (
    CardSharks,
    CatchAWave,
    Rank,
    Shoe,
    TieBet,
    TooLargeError,
    evaluate,
    simple_chart,
    solve,
)
from tests.cases import TIE


@pytest.mark.parametrize(
    "pay", [6.2, "6.2", "31/5", "31:5", " 31 to 5", Decimal("6.2"), np.float32(6.2)]
)
def test_pays_are_exact(pay):
    assert CatchAWave(wave_pays=pay).wave_pays == Fraction(31, 5)


@pytest.mark.parametrize(
    "card", [10, "10", "T", "t", "10♠", "Ts", "10H", "ten", "T♠\ufe0f", np.int8(10)]
)
def test_cards_are_read_as_typed(card):
    assert Rank.parse(card) == 10


def test_slips_of_the_hand_are_named():
    game = CardSharks(levels=(1,), pays=(1,))
    with pytest.raises(TypeError, match=r"pass simple_chart\(game\)"):
        evaluate(game, simple_chart)
    with pytest.raises(TypeError, match=r"must be a Shoe.*not a Chart$"):
        solve(game, simple_chart(game))
    with pytest.raises(KeyError, match="no wager 'tie': it has 'main'"):
        solve(game).wagers["tie"]


def test_an_omitted_switch_fits_any_levels():
    assert replace(CardSharks(), levels=(1, 1, 1), pays=(0, 1, 2)).switch == (True,) * 3
    assert CardSharks(switch=(True, True)) == CardSharks()


@pytest.mark.parametrize(
    "game", [CardSharks(tie_bet=TIE, cash_out=[None, 0.5] * 3), CatchAWave(dealer_stands=(6, "J"))]
)
def test_rules_print_as_the_call_that_makes_them(game):
    assert (
        eval(repr(game), {"CardSharks": CardSharks, "CatchAWave": CatchAWave, "TieBet": TieBet})
        == game
    )


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Shoe([4] * 12 + [-1]), "rank A must be at least 0"),
        (lambda: Shoe([4] * 12 + [1.5]), "rank A must be a whole number"),
        (lambda: Shoe([4] * 12 + [None]), "rank A must be a whole number"),
        (lambda: Shoe([4] * 12), "13 counts"),
        (lambda: Shoe(6), "Shoe.decks"),
        (lambda: Shoe.decks(0), "at least 1"),
        (lambda: Shoe.decks(True), "whole number"),
        (lambda: Shoe.decks(1).without("A A A A A"), "5 of rank A from a shoe that holds 4"),
        (lambda: Shoe.decks(1).without("K 1"), "'1' is not a card"),
        (lambda: CatchAWave(wave_pays=float("nan")), "finite"),
        (lambda: CatchAWave(wave_pays="6:0"), "finite"),
        (lambda: CatchAWave(wave_pays="1e999999999"), "finite"),
        (lambda: CatchAWave(wave_pays=-2), "from -1"),
        (lambda: CatchAWave(wave_cards=1), "at least 2"),
        (lambda: CatchAWave(dealer_stands=(10, 5)), "lowest and highest"),
        (lambda: CatchAWave(dealer_higher_to=15), "not a card"),
        (lambda: CardSharks(levels=(2, 2, 2)), "pays needs one entry for each level"),
        (lambda: CardSharks(levels=()), "at least 1"),
        (lambda: CardSharks(switch=(True,)), "switch needs one entry"),
        (lambda: CardSharks(switch=("no", "no")), "True or False"),
        (lambda: CardSharks(cash_out=(1,)), "cash_out needs one entry for each call"),
        (lambda: CardSharks(levels=(2, 2), tie_bet=TIE), "each call"),
        (lambda: CardSharks(tie_bet=TIE, tie_wins=True), "needs ties to lose"),
        (lambda: CardSharks((3, 3)), "positional"),
        (lambda: TieBet(non_ace=(1, 2), ace=(1,)), "every call"),
        (
            lambda: solve(CardSharks(), Shoe([8] + [0] * 12)),
            "needs 9 cards, and it has 8",
        ),
        (
            lambda: solve(CatchAWave(), Shoe([7] + [0] * 12)),
            "needs 8 cards, and it has 7",
        ),
        (lambda: solve(CardSharks(), 6), "must be a Shoe"),
        (lambda: solve(CardSharks), "must be a Game"),
    ],
)
def test_bad_input_is_named(make, message):
    with pytest.raises((ValueError, TypeError), match=message):
        make()


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: solve(CardSharks(levels=(6, 6)), engine="lattice"), "limit is 150 million"),
        pytest.param(
            lambda: solve(CatchAWave(wave_cards=14), exact=False),
            "30,000,000.*choices sooner",
            marks=pytest.mark.slow,
        ),
        (lambda: solve(CatchAWave(), Shoe.decks(25)), "24 fresh decks.*exact=False"),
        (lambda: CardSharks(levels=(10**9,), pays=(1,)), "at most 60"),
        (lambda: Shoe.decks(10**9), "at most 10,000"),
    ],
)
def test_too_much_is_refused_with_its_limit(ask, message):
    with pytest.raises(TooLargeError, match=message):
        ask()
