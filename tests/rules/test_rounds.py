"""Scripted hands, each named for the rule that it checks."""

import pytest

from analyzer import CardSharks, CatchAWave
from analyzer.cards.typed import read_ranks
from analyzer.rules.round import Round
from tests.cases import TIE


def play(game, cards, plays, boxes=1):
    """Each box's pay on each wager. Every card given must be dealt, and every play made."""
    shoe = iter(read_ranks(cards))
    round_ = Round(game, lambda: next(shoe, None), boxes)
    for made in plays.split(", ") if plays else ():
        round_.play(made)
    assert next(shoe, None) is None
    paid = [w.pays[box.ending.outcome] for box in round_.boxes for w in game.wagers().values()]
    return paid[0] if len(paid) == 1 else paid


LEVEL_ONE = "Keep, Hi, Hi, Hi"
SHARKS, TIED, WAVE = CardSharks(), CardSharks(tie_bet=TIE), CatchAWave()


class TestCardSharks:
    def test_a_wrong_call_in_level_one_loses(self):
        assert play(SHARKS, "5 9 K 2", LEVEL_ONE) == -1

    def test_a_tie_ends_the_hand(self):
        assert play(SHARKS, "5 5", "Keep, Hi") == -1

    def test_a_hand_that_ends_in_level_two_wins_even_money(self):
        assert play(SHARKS, "2 3 4 5 2", f"{LEVEL_ONE}, Keep, Hi") == 1

    def test_six_right_calls_win_three_and_use_at_most_nine_cards(self):
        assert play(SHARKS, "8 2 3 4 5 A K Q J", "Switch, Hi, Hi, Hi, Switch, Low, Low, Low") == 3

    def test_the_switched_card_must_be_kept(self):
        with pytest.raises(ValueError, match="not legal"):
            play(SHARKS, "8 9 2", "Switch, Switch")

    def test_there_is_no_switch_inside_a_level(self):
        with pytest.raises(ValueError, match="not legal"):
            play(SHARKS, "2 8", "Keep, Hi, Switch")

    def test_the_same_rank_on_a_switch_is_no_tie_and_no_call(self):
        assert play(TIED, "8 8 8", "Switch, Hi") == [-1, 1]

    def test_the_tie_bet_pays_by_the_call_in_either_level(self):
        assert play(TIED, "2 3 4 5 6 6", f"{LEVEL_ONE}, Keep, Hi, Hi") == [1, 5]

    def test_the_tie_bet_pays_more_on_aces(self):
        assert play(TIED, "2 A A", "Keep, Hi, Low") == [-1, 9]

    def test_the_tie_bet_loses_on_a_wrong_call(self):
        assert play(TIED, "9 2", "Keep, Hi") == [-1, -1]

    def test_a_tie_may_count_as_a_right_call(self):
        assert (
            play(CardSharks(levels=(2,), pays=(4,), tie_wins=True), "5 5 5", "Keep, Hi, Low") == 4
        )

    def test_cash_out_pays_by_the_right_calls_and_comes_ahead_of_the_switch(self):
        game = CardSharks(cash_out=(None, None, 0, "3/2", 2, 2))
        assert play(game, "2 3 4 5", f"{LEVEL_ONE}, Cash out") == 1.5
        with pytest.raises(ValueError, match="not legal"):
            play(game, "2 3 4 5 8", f"{LEVEL_ONE}, Switch, Cash out")


class TestCatchAWave:
    """The first card is the dealer's."""

    def test_a_wrong_call_loses_before_the_dealer_plays(self):
        assert play(WAVE, "6 9 3", "Hi") == -1

    def test_the_same_rank_loses(self):
        assert play(WAVE, "6 9 9", "Low") == -1

    def test_seven_cards_catch_a_wave_at_once(self):
        assert play(WAVE, "6 2 3 4 5 6 7 8", "Hi, Hi, Hi, Hi, Hi, Hi") == 6

    def test_the_dealer_must_draw_once_and_calls_higher_on_a_seven(self):
        assert play(WAVE, "7 8 9", "Stay") == -1
        assert play(WAVE, "7 8 6", "Stay") == 1

    def test_the_dealer_calls_lower_on_an_eight(self):
        assert play(WAVE, "8 8 6", "Stay") == -1
        assert play(WAVE, "8 8 9", "Stay") == 1

    def test_the_dealers_tie_fails(self):
        assert play(CatchAWave(tie_wins=True), "7 8 7", "Stay") == 1

    def test_the_dealer_has_no_card_limit(self):
        assert play(WAVE, "2 8 3 4 A K Q J 2 3 4 A K 10", "Stay") == -1

    def test_a_dealer_with_an_empty_shoe_has_failed(self):
        assert play(WAVE, "2 8 3", "Stay") == 1

    def test_as_many_cards_push(self):
        assert play(WAVE, "6 2 8 9", "Hi, Stay") == 0

    def test_five_cards_against_two_pay_three(self):
        assert play(WAVE, "6 2 3 4 5 8 9", "Hi, Hi, Hi, Hi, Stay") == 3

    def test_all_boxes_are_dealt_first_and_meet_one_dealers_hand(self):
        assert play(WAVE, "6 2 9 K 3 8 A 10", "Hi, Hi, Stay, Stay, Low", boxes=3) == [1, -1, -1]
