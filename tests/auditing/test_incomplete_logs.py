"""Logs that leave something out, or have faults or several patrons: what is said, and of whom."""

from math import isnan
from random import Random

import pandas as pd
import pytest

from analyzer import CardSharks, CatchAWave, Shoe, audit
from analyzer.games import HiLo
from tests import casino
from tests.auditing.test_statistics import INFINITE, ONE_CALL, RANKS, after_one_hand, calls, shifted
from tests.cases import RIPPLE

SHORT = CardSharks(levels=(2,), pays=(1,))


def log_of(*hands, columns="player dealer plays net"):
    return pd.DataFrame(hands, columns=columns.split())


def answers(found):
    return found.findings().set_index("question")


def test_the_dealer_may_draw_for_a_box_that_is_not_logged():
    found = audit(RIPPLE, log_of(("J Q", "A 7", "Low", -1), ("J Q", "3 K 2 2", "Low", -1)))
    assert found.hands()["luck"].notna().all()
    assert "drew for boxes that are not in the log" in found.notes()[len(found.how_read()) - 1]


@pytest.mark.parametrize(
    ("other", "net", "is_told"),
    [
        (("K K", "5", -1), 1, True),
        (("K K", "5 9", -1), 1, False),  # She drew though this box had tied.
        (("K K", "5", -1), -1, False),  # The net is that of a wrong call.
        (("K K", "5", -1), None, False),  # Two rounds are too few to show other boxes.
    ],
)
def test_her_draw_tells_a_stay_only_if_there_is_no_sign_of_other_boxes(other, net, is_told):
    hands = audit(RIPPLE, log_of(("3 9", "A A", net), other, columns="player dealer net")).hands()
    assert not hands["fault"].any()
    assert hands["luck"].notna()[0] == is_told


def test_an_unwritten_switch_is_a_reading_unless_the_log_writes_its_switches():
    def hands(*cards):
        return audit(SHORT, pd.DataFrame({"player": cards})).hands()

    bare = hands("7 K 3 3", "7 K 3", "7 K")
    assert not bare["fault"].any()
    assert bare["luck"].notna().tolist() == [False, False, True]
    assert bare["net"].isna().tolist() == [False, True, False]
    assert hands("7 switch K 3 3", "7 K 3 3")["fault"].astype(bool).tolist() == [False, True]
    by_its_calls = audit(SHORT, log_of(("7 K 3 9", "Low Hi"), columns="player plays"))
    assert by_its_calls.ledger()["net"] == 1


def test_a_log_of_mostly_untold_hands_clears_nobody():
    found = answers(audit(CardSharks(), casino.cards_alone(40, seed=1)))
    assert found["detail"]["plays":].str.contains("more than one way").all()


def test_a_mispaid_hand_is_tested_at_its_right_net_and_listed_by_cause():
    log = calls(shifted(6, 1, 3)).assign(bet=10)
    log["net"] = audit(ONE_CALL, log, INFINITE).hands()["net"]
    wins, losses = (log.index[log["net"] == net].tolist() for net in (10, -10))
    wrong = log.copy()
    wrong.loc[wins[:9], "net"], wrong.loc[losses[0], "net"] = 15, -12
    found, fair = audit(ONE_CALL, wrong, INFINITE), audit(ONE_CALL, log, INFINITE)
    assert found.findings()[1:].equals(fair.findings()[1:])
    assert found.faults().to_numpy().tolist() == [
        ["Overpaid (All calls right)", 9, wins[:9], 45, 0],
        ["Underpaid (Wrong on call 1)", 1, losses[:1], 0, 2],
    ]


def test_losing_hands_that_cannot_be_followed_make_nobody_lucky():
    random = Random(1)
    log = calls([random.choices(RANKS, k=2) for _ in range(150)])
    lost = audit(ONE_CALL, log, INFINITE).hands().query("net < 0").index[:28]
    assert answers(audit(ONE_CALL, log.drop(lost), INFINITE))["flagged"]["luck"]
    log.loc[lost, "plays"] += " Hi"
    found = audit(ONE_CALL, log, INFINITE)
    assert answers(found)["flagged"].tolist() == [True] + [False] * 5
    assert "28 of 150 hands can't be followed" in answers(found)["detail"]["luck"]
    assert found.faults()["cause"].tolist() == ["The hand is over, but it has more plays"]


def test_without_every_round_a_flag_stands_and_a_clean_result_does_not():
    for plays, is_flagged in ("Hi " * 5 + "Low " * 5, True), ("Hi Low " * 5, False):
        found = answers(audit(ONE_CALL, after_one_hand(plays).drop(columns="round"), Shoe.decks(1)))
        assert found["flagged"]["plays"] == is_flagged
        assert ("every round" in found["detail"]["plays"]) != is_flagged
        assert "every round" in found["detail"]["bets"]


def test_a_logs_own_columns_are_kept_beside_the_audits():
    log = calls([(2, 3)]).assign(luck="hot", fault="none", log_fault="jam")
    hand = audit(ONE_CALL, log, INFINITE).hands().iloc[0]
    assert hand[["log_luck", "log_fault", "log_log_fault"]].tolist() == ["hot", "jam", "none"]
    assert (hand["fault"], hand["net"]) == ("", 1)


def test_the_ledger_in_cents_adds_up_where_rounding_each_part_would_not():
    found = audit(ONE_CALL, log_of(("4 2", "Low", 7), columns="player plays bet"), INFINITE)
    *parts, net = (round(100 * amount) for amount in found.ledger().values())
    assert sum(parts) != net
    *parts, net = (round(100 * amount) for amount in found.ledger(cents=True).values())
    assert sum(parts) == net == 700


@pytest.fixture(scope="module")
def table():
    """Ann always wins with Low on a 4, and Bo plays by the odds. The last rows are nobody's."""
    ann = log_of(*[("4 2", "Low"), ("4 3", "Low")] * 6, columns="player plays").assign(patron="Ann")
    bo = pd.concat(
        [
            calls(shifted(6, 1, 3, 9, 11)),
            log_of(("K A", "Low"), ("3 9", "Low"), columns="player plays"),
        ]
    )
    others = log_of(
        ("5 2", "Low", "", 10), ("5 3", "Low", "Cy", 0), columns="player plays patron bet"
    )
    log = pd.concat([ann.assign(bet=10), bo.assign(patron="Bo", bet=5), others], ignore_index=True)
    return audit(ONE_CALL, log, INFINITE)


def test_each_patron_answers_for_their_own_hands(table):
    findings = table.findings()
    asked = [(q, p) for q in ("bets", "plays", "luck") for p in ("Ann", "Bo")]
    asked = [("rules", ""), *asked, ("cards", ""), ("foresight", "Ann"), ("foresight", "Bo")]
    assert list(zip(findings["question"], findings["patron"], strict=True)) == asked
    assert findings.query("flagged").index.tolist() == [8]
    assert table.ledger("Ann")["net"] == 120
    assert table.ledger()["net"] == 120 + table.ledger("Bo")["net"] + 10
    with pytest.raises(ValueError, match="no bet by a patron 'Cy': give 'Ann' or 'Bo'"):
        table.ledger("Cy")


def test_foresight_is_no_mistake_and_no_luck_and_has_no_expected_win(table):
    assert table.mistakes()[["patron", "rows"]].to_numpy().tolist() == [["", [79]], ["Bo", [78]]]
    detail = table.findings()["detail"]
    assert "12 plays against the odds, 12 turned out right, where chance gives about 2" in detail[8]
    assert "can't tell" in detail[5]
    assert isnan(table.expected_win.mean)
    assert "No expected win" in table.cautions()[0]


def test_a_patron_is_flagged_under_one_percent_shared_among_the_patrons():
    ann = log_of(*[("4 2", "Low"), ("4 3", "Low"), ("3 2", "Low")], columns="player plays")
    alone = answers(audit(ONE_CALL, ann, INFINITE)).loc["foresight"]
    assert 0.01 / 3 < alone["p_value"] < 0.01
    log = pd.concat([ann.assign(patron="Ann"), calls([(2, 3), (3, 4)]).assign(patron=["Bo", "Cy"])])
    assert not audit(ONE_CALL, log, INFINITE).findings()["flagged"].any()


@pytest.mark.parametrize(
    ("game", "hands"),
    [
        (RIPPLE, [(card, f"5 {card}", "Stay") for card in "234234"]),
        (
            SHORT,
            [
                (f"{card} {new} {new}", "", f"Switch {call}")
                for card in "45Q"
                for new, call in [("2", "Hi"), ("A", "Low")]
            ],
        ),
        (HiLo(calls=1), [(hand, "", "Higher or same") for hand in ("Q K", "J Q", "J K", "10 K")]),
    ],
    ids=["a stay", "a switch", "a call that costs nothing"],
)
def test_any_play_can_show_foresight(game, hands):
    log = log_of(*hands * 2, columns="player dealer plays")
    assert answers(audit(game, log))["flagged"]["foresight"]


@pytest.mark.slow
def test_playing_by_the_tables_cards_is_not_counting_down_a_shoe_either():
    log = casino.sharks_table(150, seed=1, decks=1, cut=0.5, boxes=3, play=casino.by_the_table)
    assert answers(audit(CardSharks(), log, Shoe.decks(1)))["p_value"]["plays"] > 0.01


@pytest.mark.slow
def test_a_player_who_sees_every_card_does_not_get_the_deal_blamed():
    log = casino.table(500, seed=1, cut=0, play=casino.glimpser(1, share=1))
    assert answers(audit(CatchAWave(), log)).query("flagged").index.tolist() == ["foresight"]
