"""Doing just what a refusal says leads to a log that is read rightly."""

import pandas as pd
import pytest

from analyzer import CardSharks, audit
from tests.auditing.test_columns import TIGER, WAR, call_shown, read
from tests.auditing.test_reading import WAVE


@pytest.mark.parametrize("stake", ["bet", "Amt"])
@pytest.mark.parametrize("net", ["W/L", "+/-", "Amount"])
def test_a_column_that_loses_the_stake_is_asked_about(stake, net):
    text = f"player,dealer,{stake},Running,{net}\nK,4,25,25,25\n2,9,10,15,-10\n"
    shown = call_shown(text, WAR)
    assert [row.net for row in read(text, WAR, shown).rows] == [25, -10]


def test_a_count_is_not_taken_for_a_net():
    assert read("player,dealer,bet,Count\nK,4,25,-1\n2,9,10,-3\n", WAR).rows[1].net is None


@pytest.mark.parametrize("nothing", ["", "0"])
@pytest.mark.parametrize("said", [None, {"Won": "net"}, {"Won": "net", "Lost": "net"}])
def test_wins_alone_are_never_offered_as_the_net(nothing, said):
    text = f"player,dealer,bet,Won,Lost\nK,4,25,25,{nothing}\n2,9,10,{nothing},10\n"
    assert call_shown(text, WAR, said) == {"Won": None, "Lost": None}


def test_the_calls_shown_gather_a_card_from_each_column():
    text = "bet,P1,P2,P3,D1,D2\n25,J,9,10,A,\n25,K,7,,A,Q\n25,4,8,,A,9\n"
    columns = {"P1": "player"}
    for _ in range(3):
        columns = call_shown(text, WAVE, columns)
    table = read(text, WAVE, columns).table
    assert table["player"].tolist() == ["J 9 10", "K 7", "4 8"]
    assert table["dealer"].tolist() == ["A", "A Q", "A 9"]


def test_a_wager_by_its_initial_is_not_to_be_passed_over():
    with pytest.raises(ValueError, match=r"no wager 'T'.*Write each name in full$"):
        read("bet,side,player,dealer\n25,T,K,4\n25,D,Q,9\n", TIGER, {"side": "wager"})


@pytest.mark.parametrize("hand", ["J-9-10", "J|9|10", "J/9/10"])
def test_joined_cards_are_not_taken_for_a_name(hand):
    with pytest.raises(ValueError, match=r"spaces between the cards, .* is 'J 9 10'$"):
        read(f"player,dealer\n{hand},A\n")


def test_a_dealers_hand_given_once_a_round_is_refused():
    rounds = "".join(f"{n},K 7,A 9\n{n},4 8,\n" for n in (1, 2, 3))
    with pytest.raises(ValueError, match="row 3, dealer: it is blank here and in 2 more rows"):
        read(f"round,player,dealer\n{rounds}")


def test_a_log_with_no_player_is_shown_its_own_headings():
    text = "Log,Log,Log,Log\nHand number,Amount wagered,Patron cards,House cards\n1,25,K 7,A 9\n"
    with pytest.raises(ValueError, match="It has 'Hand number', 'Amount wagered', 'Patron cards'"):
        read(text)


def test_a_net_that_leaves_hands_out_says_so_where_it_stands():
    assert (
        "known" not in repr(audit(CardSharks(), pd.DataFrame({"player": ["2 2"]}))).split("\n")[1]
    )
    unknown = audit(CardSharks(), pd.DataFrame({"player": ["2 2", "2 3 4 5 6 7 8 9"], "bet": 10}))
    assert unknown.hands()["net"].isna().tolist() == [False, True]
    assert "net -10.00, for the 1 of 2 hands whose result is known" in repr(unknown)
