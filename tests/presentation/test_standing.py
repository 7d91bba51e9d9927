"""What the practice table reads from any game's rules: where a hand stands, switches and raises."""

from dataclasses import replace

import pytest

from analyzer import CardSharks, Shoe
from analyzer.games import CasinoWar, HiLo, RedDog, RideTheBus
from analyzer.presentation.practice.standing import standing
from analyzer.presentation.practice.table import Refused, Table
from tests.cases import RIPPLE, TIE, OneCard
from tests.presentation.practising import dealt


def at_a_choice(game, shoe=None, *, bankroll=100, seeds=range(99), **bets):
    """A table whose first hand has come to a choice."""
    for seed in seeds:
        limits = {"chips": [5], "minimum": 5, "maximum": 50}
        table = Table(game, shoe or Shoe.decks(1), bankroll=bankroll, seed=seed, **limits)
        for wager, amount in ({"main": 10} | bets).items():
            for _ in range(amount // 5):
                table.touch(0, wager)
        table.deal()
        if table.playing:
            return table
    raise AssertionError("no seed came to a choice")


def test_card_sharks_shows_the_level_the_call_and_the_money():
    table = at_a_choice(CardSharks(tie_bet=TIE), Shoe.decks(6), seeds=[544], tie=5)
    seen = []
    for play in ("Switch", "Low", "Hi", "Low"):
        table.play(play)
        seen.append(dict(standing(table)))
    assert " ".join(str(card.rank) for card in dealt(table)) == "8 Q 8 A 8"
    first = {"Level": "1 of 2", "Secured": "Nothing yet", "Can still win": "+30"}
    second = first | {"Level": "2 of 2", "Secured": "+10"}
    assert seen == [
        first | {"Call": "1 of 6", "Tie pays now": "1 to 1 (+5)"},
        first | {"Call": "2 of 6", "Tie pays now": "2 to 1 (+10)"},
        first | {"Call": "3 of 6", "Tie pays now": "10 to 1 (+50)"},  # on the ace
        second | {"Switch": "2 of 2", "Tie pays now": "4 to 1 (+20)"},
    ]
    assert table.switched == {(0, 0)}
    table.play("Keep")
    assert table.switched == {(0, 0)}
    while table.playing:
        table.play("Hi")
    assert (standing(table), table.switched) == ([], {(0, 0)})
    table.clear()
    assert table.switched == set()


def test_a_field_with_no_bearing_is_left_out():
    table = at_a_choice(RideTheBus())
    assert standing(table) == [
        ("Call", "1"),
        ("Secured", "Nothing yet"),
        ("Can still win", "+190"),
    ]


def test_a_cash_out_is_secured():
    game = CardSharks(levels=(2,), pays=(3,), cash_out=(0.25, None))
    assert dict(standing(at_a_choice(game)))["Secured"] == "+2.50"


def test_a_hand_that_waits_for_the_dealer_has_nothing_secured():
    rows = [("Cards held", "1"), ("Secured", "Nothing yet"), ("Can still win", "+20")]
    assert standing(at_a_choice(RIPPLE)) == rows


def test_a_side_bet_that_has_won_says_so():
    assert dict(standing(at_a_choice(CasinoWar(), tie=5)))["Tie bet"] == "+50"
    assert "Tie bet" not in dict(standing(at_a_choice(CasinoWar())))


@pytest.mark.parametrize(
    ("game", "play", "spent"),
    [
        (HiLo(calls=1, skips=1), "Skip", {0}),
        (CasinoWar(), "War", set()),
        (RedDog(), "Raise", set()),
        (RIPPLE, "Hi", set()),
    ],
)
def test_only_a_card_that_is_swapped_is_spent(game, play, spent):
    table = at_a_choice(game)
    table.play(play)
    assert {card for _, card in table.switched} == spent


@pytest.mark.parametrize(
    ("game", "dear", "more", "cheap"),
    [
        (RedDog(), "Raise", 10, "Stand"),
        (CasinoWar(), "War", 10, "Surrender"),
        (OneCard(), "One card", 1, "Stand"),  # a fee, which is no stake
    ],
)
def test_the_bankroll_must_cover_a_raise(game, dear, more, cheap):
    table = at_a_choice(game, bankroll=10 + more - 1)
    with pytest.raises(Refused, match=f"takes {more} more, and you have {more - 1} left"):
        table.play(dear)
    assert (table.made, table.remark) == ({}, "")
    table.play(cheap)
    table = at_a_choice(game, bankroll=10 + more)
    table.play(dear)
    assert table.balance == 10 + more + table.won >= 0


def test_one_boxs_raise_leaves_less_for_the_next():
    class TwoDogs(RedDog):
        boxes = 2

    shoe = Shoe([9, *[0] * 11, 9])  # deuces and aces
    for seed in range(99):
        table = Table(TwoDogs(), shoe, bankroll=30, chips=[10], minimum=1, maximum=10, seed=seed)
        table.touch(0, "main")
        table.touch(1, "main")
        table.deal()
        if not any(box.ending for box in table.round.boxes):
            break
    table.play("Raise")
    assert (table.balance, table.covers("Raise"), table.covers("Stand")) == (0, False, True)


def test_the_coach_says_when_the_best_play_was_out_of_reach():
    table = at_a_choice(replace(RedDog(), spread_pays=(50,)), bankroll=10)
    table.play("Stand")
    assert table.remark.endswith("against Raise, which you could not cover.")
