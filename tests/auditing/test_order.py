"""A log is put in playing order or refused, and says whether it has every round."""

from datetime import time, timedelta

import pandas as pd
import pytest

from analyzer import Shoe
from analyzer.auditing.reading.rows import read_log
from tests import casino
from tests.auditing.test_reading import TIE, WAVE, frame


def played(**columns):
    """The places at which a log's rows were written, in playing order."""
    return frame(player="7 K", **{"shoe": 1, "bet": 5} | columns).table.index.tolist()


@pytest.fixture(scope="module")
def night():
    """Three boxes through several shoes, with the rounds numbered from 1 in each."""
    log = casino.table(40, seed=1, decks=2, boxes=3)[["shoe", "round", "bet", "player", "dealer"]]
    first = log.groupby("shoe")["round"].transform("min")
    return log.assign(round=log["round"] - first + 1, box=[2, 4, 5] * 40)


@pytest.mark.parametrize(
    "times",
    [
        ["23:58", "23:59:30", "0:01", "00:02"],
        ["11:58 PM", "11:59pm", "12:01 a.m.", "1:02 AM"],
        ["31/03/2025 23:58", "31/03/2025 23:59", "01/04/2025 00:01", "01/04/2025 00:02"],
        ["3/4/25 23:58", "3/4/25 23:59", "4/4/25 0:01", "4/4/25 0:02"],
        ["12/31/2025 11:58 PM EST", "12/31/2025 11:59 PM EST", "1/1/2026 12:01 AM EST", "1/2/2026"],
        ["4 Mar 2025 23:58", "4 Mar 2025 23:59", "4 Mar 2025 00:01", "4 Mar 2025 00:02"],
        ["2025-10-26T02:58+02:00", "2025-10-26T02:01+01:00", "2025-10-26T01:02Z", None],
        pd.date_range("2025-01-12 23:58", periods=4, freq="min"),
        [time(23, 58), time(23, 58), time(0, 1), time(0, 2)],
        [timedelta(hours=hours) for hours in (22, 23, 24, 25)],
        ["12:58", "12:59", "1:01", "1:02"],
        ["Fri 23:58", "Fri 23:59", "Sat 00:01", "Sat 00:02"],
        ["07.03.2025 23.58", "07.03.2025 23.59.30", "08.03.2025 00.01", "08.03.2025 00.02"],
        [2358, 2359, 1, 2],
        [0.998, 0.999, 0.001, 0.002],
        [1741132680, 1741132740, 1741132860, 1741132920],
    ],
)
def test_times_give_the_order_and_may_pass_midnight(times):
    assert played(time=times) == [0, 1, 2, 3]
    assert played(time=times[::-1]) == [3, 2, 1, 0]


@pytest.mark.parametrize(
    "rounds", [[1, 2, 3, 4], [7, 19, 20, 31], [998, 999, 1, 2], ["R9", "R10", "R11", "R12"]]
)
def test_numbers_give_the_order_and_may_restart(rounds):
    assert played(round=rounds) == [0, 1, 2, 3]
    assert played(round=rounds[::-1]) == [3, 2, 1, 0]


def test_a_log_that_runs_backwards_is_read_as_it_was_played(night):
    forwards = read_log(night, WAVE)
    by_round = night.sort_values(["shoe", "round"], ascending=False, kind="stable")
    in_each_shoe = night.sort_values(["shoe", "round"], ascending=[True, False], kind="stable")
    for log in night[::-1], by_round, in_each_shoe:
        found = read_log(log, WAVE)
        assert (found.rows, found.where(1)) == (forwards.rows, "the log, row 1")
        assert found.table.equals(forwards.table)
        assert any("runs backwards, so it was reversed" in note for note in found.notes)
    assert read_log(by_round.drop(columns="box"), WAVE).table.index.equals(night.index)
    with pytest.raises(ValueError, match="--column Seat=box"):
        read_log(night[::-1].rename(columns={"box": "Seat"}), WAVE)
    night[::-1].to_csv("log.csv", index=False)
    assert read_log("log.csv", WAVE).where(0) == "log.csv, row 121"


def test_shoes_are_never_sorted():
    assert played(shoe=[3, 3, 1, 1, 2, 2], round=[5, 6, 1, 2, 3, 4]) == [0, 1, 2, 3, 4, 5]
    assert played(shoe=[1, 1, 2, 2, 1, 1], round=[1, 2, 3, 4, 5, 6]) == [0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"round": [1, 2, 4, 3, 5, 6]}, "row 3, round: 3 after 4 is out of order"),
        ({"round": [2, 1, 3, 4, 5, 6]}, "row 1, round: 1 after 2"),
        ({"round": [4, 5, 6, 1, 2, 3]}, "row 3, round: 1 after 6"),
        ({"round": [1, 2, 3, 2, 3, 4]}, "pasted twice"),
        ({"round": [1, 2, 3, 4, 2, 1], "shoe": [*"aaaabb"]}, "row 5, round: 1 after 2"),
        (
            {"time": ["9:00", "9:02", "9:01", "9:03"]},
            "row 2, time: 9:01 after 9:02.*--column time=",
        ),
        ({"time": ["9:00", "9:01", "9:02"], "round": [3, 2, 1]}, "out of order"),
        ({"time": ["9:00", "late"]}, "row 1, time: 'late' is not a time"),
        ({"round": [1, 1, 2, 2], "shoe": [*"abab"]}, "row 2, shoe: it goes on with the shoe of"),
        ({"shoe": [9, 9, 8, 8, 7]}, "the shoes' numbers run backwards"),
        ({"Hand": [9, 8, 7, 6, 5, 4]}, "'Hand' runs backwards.*--column Hand=round"),
        ({"At": [f"9:0{n}" for n in range(9, 0, -1)]}, "--column At=time"),
    ],
)
def test_other_disorder_is_refused(columns, cause):
    with pytest.raises(ValueError, match=cause):
        played(**columns)


def test_disorder_that_changes_no_figure_is_left():
    assert (
        played(shoe=None, round=[1, 3, 2, 4])
        == played(shoe=[*"abcd"], time=[1, 3, 2, 4])
        == [0, 1, 2, 3]
    )
    log = pd.DataFrame({"player": "7 K", "shoe": 1, "round": [1, 3, 2]})
    assert read_log(log, TIE, shoe=Shoe.infinite()).table.index.tolist() == [0, 1, 2]
    assert played(round=[1, 2], time=["late", "later"]) == played(round=["x7f", "a2c"]) == [0, 1]


def test_boxes_that_are_parted_from_their_round_are_refused(night):
    for log in night.sort_values("box", kind="stable"), night.sort_values(["shoe", "box"]):
        with pytest.raises(ValueError, match="it goes on with the round of"):
            read_log(log, WAVE)
    with pytest.raises(ValueError, match=r"look like boxes of one round.*--column Hand=round"):
        read_log(night.rename(columns={"round": "Hand"}).assign(Table=7), WAVE)


def test_labels_that_come_again_each_day_are_new_shoes_and_rounds():
    log = casino.table(600, seed=1, cut=0)[["player", "dealer"]]
    days = log.assign(shoe=log.index // 10 % 2, round=log.index % 10 + 1)
    assert read_log(days, WAVE).rows[-1][5:7] == (59, 599)


@pytest.mark.parametrize(
    ("shoes", "rounds", "has_every_round"),
    [
        ("aaabbb", [1, 2, 3, 1, 2, 3], True),
        ("aaabbb", [1, 2, 3, 4, 5, 6], True),
        ("aaabbb", [2, 1, 0, 2, 1, 0], True),
        ("aaabbb", [1, 2, 4, 1, 2, 3], False),
        ("aaabbb", [1, 2, 3, 2, 3, 4], False),
        ("aaabbb", [1, 2, 3, 5, 6, 7], False),
        ("aaabbb", [11, 12, 13, 14, 15, 16], False),
        ("abcccc", [1, 1, 1, 2, 3, 4], False),  # This player leaves most shoes early.
        ("aaabbb", [*"uvwxyz"], False),
        ("aaabbb", None, False),
    ],
)
def test_only_numbers_with_no_gap_show_every_round(shoes, rounds, has_every_round):
    assert frame(player="7 K", shoe=[*shoes], round=rounds).has_every_round is has_every_round
