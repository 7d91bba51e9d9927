"""The page says what the player stands to win and to lose, and why. It runs in Chromium."""

import pytest

from analyzer import CardSharks, CatchAWave
from analyzer.games import CasinoWar, DragonTiger, HiLo, RedDog, RideTheBus
from tests.cases import TIE

pytestmark = pytest.mark.slow


def test_a_cash_out_that_a_call_can_lose_is_not_called_secured(sit):
    player = sit(RideTheBus(), seed=2)
    player.click("100 chip", "Bet", "Deal", "Red", "Higher", "Inside")
    standing = {"Call": "4 of 4", "Cash out brings": "+300", "Can still win": "+1,900"}
    assert player.figures(".standing") == standing
    assert "+1,900 if right\n−100 if wrong" in player.button("Spades").inner_text()
    player.click("Spades")
    assert player.sees(".message") == ["You lose 100."]


def test_a_side_bet_that_may_yet_lose_counts_against_what_is_secured(sit):
    player = sit(CardSharks(tie_bet=TIE), seed=544)
    player.click("25 chip", "Bet", "100 chip", "Tie", "Deal", "Switch", "Low", "Hi", "Low", "Keep")
    # The main bet is sure of 25, and a tie on this call would pay 4 to 1.
    assert player.figures(".standing")["Secured"] == "Nothing yet"
    assert "+425 or −75 if wrong" in player.button("Hi").inner_text()


def test_a_tie_bet_is_paid_in_time_to_cover_the_war(sit):
    player = sit(CasinoWar(), seed=100, bankroll=50)
    player.click("25 chip", "Bet", "Tie", "Coach", "Deal")
    assert player.sees(".result") == ["", "Won 250"]
    assert player.figures(".balance") == {"Balance": "275"}
    assert player.figures(".standing") == {"Can still win": "+25"}
    assert player.sees(".value") == ["−9.73", "−12.50"]
    player.click("War")
    assert player.figures(".balance") == {"Balance": "325"}


def test_a_won_war_is_worded_as_its_pay_table_is(sit):
    player = sit(CasinoWar(), seed=100)
    player.click("25 chip", "Bet", "Deal", "War")
    assert player.figures(".pays")["Win the war"] == "Wins 1 bet"
    assert player.sees(".why")[0].endswith("wins 1 bet of 25.")


@pytest.mark.parametrize(("bankroll", "most"), [(25, "+125"), (49, "+125"), (50, "+250")])
def test_what_can_still_be_won_counts_only_a_raise_that_can_be_covered(sit, bankroll, most):
    player = sit(RedDog(), seed=1, bankroll=bankroll)
    player.click("25 chip", "Bet", "Deal")
    assert player.figures(".standing")["Can still win"] == most


def test_a_win_names_the_bets_that_lost_beside_it(sit):
    player = sit(DragonTiger(), seed=3)  # a king against a deuce
    player.click("25 chip", "Dragon", "Big", "5 chip", "Tiger", "Tie", "Small", "Deal")
    assert player.sees(".message") == ["You win 35 in all: 50 won, and 15 lost."]
    assert player.sees(".why")[0].endswith("The Tiger, Tie and Small bets lose.")


def test_the_dealers_calls_stand_beside_her_cards(sit):
    player = sit(CatchAWave(), seed=23)
    player.press("1 2 3 4 d l l h l l h s s s")
    assert player.sees(".dealer .face b") == ["Q", "9"]
    assert player.sees(".dealer .call") == ["", "Low ✓"]


def test_the_coach_says_when_every_play_is_equal_and_stars_none(sit):
    player = sit(HiLo(calls=3), seed=1)
    player.press("1 ? d h")
    assert (player.sees(".quote"), player.sees(".best")) == (
        ["All these plays are worth the same."],
        [],
    )


@pytest.mark.parametrize("game", [CardSharks(tie_bet=TIE), CasinoWar(tie_stake=1)])
def test_the_tie_rules_speak_of_the_game_alone(sit, game):
    player = sit(game)
    player.click("Rules")
    assert "The Tie bet" in player.sees(".rules p")[-1]
    assert "analysis" not in player.sees(".rules")[0]
