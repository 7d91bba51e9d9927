"""A log is read as its author meant it, from a DataFrame or a file, or is refused."""

import io
from datetime import datetime
from fractions import Fraction
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from analyzer import Card, CatchAWave, Rank, TooLargeError
from analyzer.auditing.log import Row
from analyzer.auditing.reading.rows import read_log
from analyzer.auditing.reading.table import LIMITS
from analyzer.cards.typed import read_cards
from analyzer.games import RedDog
from analyzer.rules.rulebook import Rulebook
from tests.cases import SHORT_TIE

WAVE, TIE = Rulebook(CatchAWave()), Rulebook(SHORT_TIE)
HEADER = "shoe,bet,player,dealer,plays,net"
FIRST, SECOND = "1,25,J 9 10,A,Low Low,-25", "1,25,K 3 J 7,K A,Low Hi Low Stay,25"
PLAIN = f"{HEADER}\n{FIRST}\n{SECOND}\n"
ROWS = [
    Row((11, 9, 10), (14,), ("Low", "Low"), (25,), -25, 0, 0),
    Row((13, 3, 11, 7), (13, 14), ("Low", "Hi", "Low", "Stay"), (25,), 25, 0, 1),
]


def read(text, rules=WAVE, encoding="utf-8"):
    Path("log.csv").write_bytes(text.encode(encoding))
    return read_log("log.csv", rules)


def frame(rules=TIE, **columns):
    return read_log(pd.DataFrame(columns), rules)


def workbook(*sheets, merged=()):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet() if number else book.active
        for row in rows:
            sheet.append(row.split(",") if isinstance(row, str) else row)
    for area in merged:
        book.active.merge_cells(area)
    book.save("log.xlsx")
    return read_log("log.xlsx", WAVE)


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        PLAIN.replace(",", ";").replace("J 9 10", "J,9,10").replace("25", "25,00"),
        PLAIN.replace(",", "\t").replace("\n", "\r\n"),
        PLAIN.replace(HEADER, "Shoe #, BET ($) ,Player,dealer,PLAYS,Net"),
        PLAIN.replace("\n", ",\n"),
        f"{HEADER}\n{FIRST},\n{SECOND},",
        f"Table 7; March\nPlayer:,J. Doe\n\n{HEADER}\n\n{FIRST}\n,,,,,\n{SECOND}\n\n",
        f'{HEADER},note\n{FIRST}\n{SECOND},"slow,\nthen quick"',
        f"{HEADER},hand,result,total bet\n{FIRST},1,lost,25\n{SECOND},2,won,25",
        f"|{HEADER}|\n|---|---|---|---|---|---|\n|{FIRST}|\n|{SECOND}|".replace(",", "|"),
        "net,plays,dealer,player,bet,shoe\n($25),Low Low,a,j 9 t,$25,x\n"
        "+25,Low Hi Low Stay,k ace,\"['K', '3', 'J', '7']\",25.0,X",
    ],
)
def test_a_log_reads_alike_however_it_is_written(text):
    assert read(text).rows == ROWS


def test_a_frame_a_file_and_a_workbook_agree():
    table = pd.read_csv(io.StringIO(PLAIN))
    assert read_log(table, WAVE).rows == read(PLAIN, encoding="utf-16").rows == ROWS
    assert read_log(table.set_index("shoe"), WAVE).rows == ROWS
    assert read(table.to_csv()).rows == ROWS
    pd.testing.assert_frame_equal(read(PLAIN).table, table, check_dtype=False)
    sheet = ["March", HEADER, [1, 25, "J 9 10", "A", "Low Low", -25, "late"], f",{SECOND[2:]}"]
    found = workbook(["Notes on the patron"], [*sheet[:2], FIRST, SECOND], [])
    assert (found.rows, found.where(1)) == (ROWS, "log.xlsx, sheet 'Sheet1', row 4")
    found = workbook(sheet, merged=["A3:A4"])
    assert (found.rows, found.table["column 7"][0]) == (ROWS, "late")


def test_the_table_keeps_further_columns_and_the_index_and_rows_are_named_as_their_author_would():
    table = pd.DataFrame({"PLAYER": ["7 K", None, "8 2"], "Tie Bet": [5, None, None]}, [*"abc"])
    found = read_log(table.assign(Pit=["x", None, "y"]), TIE)
    assert (list(found.table), list(found.table.index)) == (["player", "bet_tie", "Pit"], [*"ac"])
    assert [row.stakes for row in found.rows] == [(1, 5), (1, 0)]
    assert (found.where(1), list(table)) == ("the log, row c", ["PLAYER", "Tie Bet"])
    found = read(f"March\n\n{HEADER},id\n{FIRST},007\n\n{SECOND},8")
    assert (found.where(1), list(found.table["id"])) == ("log.csv, row 6", ["007", "8"])


@pytest.mark.parametrize("text", ["Ks 10h", "sK H10", "♠K ♥T", "sKh10", "KsTh", "♠️K,♡10"])
def test_a_suit_may_stand_on_either_side(text):
    cards = [Card("Ks"), Card("10h")]
    assert read_cards(text) == list(frame(player=[text]).rows[0].player) == cards


def test_st_is_a_play_among_cards_with_no_suit_and_otherwise_a_ten():
    rows = frame(WAVE, player=["K 3 st", "hK ST"], dealer="A").rows
    assert [str(row.player[-1]) for row in rows] == ["st", "10♠"]


def test_cards_in_a_frame_may_be_numbers_lists_or_our_own():
    cells = [7, 7.0, "7.0", [7, "K"], np.array([2, 10]), (Rank.JACK, Card("As")), "7 switch K"]
    hands = [" ".join(map(str, row.player)) for row in frame(player=cells).rows]
    assert hands == ["7", "7", "7", "7 K", "2 10", "J A♠", "7 switch K"]
    for jack, eleven in [(Rank.JACK, 11), (Rank.JACK, 11.0), ((Rank.JACK,), (11,))]:
        with pytest.raises(ValueError, match="row 1, player: 11 is ambiguous"):
            frame(player=pd.Series([jack, eleven], dtype=object))


@pytest.mark.parametrize(
    ("cells", "amounts"),
    [
        (["$25", "(25)", "−25", "-$2.50", "$(3)", "25-", "19/3"], "25 -25 -25 -2.5 -3 -25 19/3"),
        (["25,50 €", "1.250", "1.250,5", "1 250", "1,125"], "25.5 1250 1250.5 1250 1.125"),
        (["25.5", "1,250", "1.125", "1,000,000"], "25.5 1250 1.125 1000000"),
        (["$1,250", "0.125", "1234.567", "1e-05"], "1250 0.125 1234.567 0.00001"),
        ([0.1, 1.125, Fraction(1, 3)], "0.1 1.125 1/3"),
        (np.array([0.1], dtype="float32"), "0.1"),
    ],
)
def test_amounts_are_exact(cells, amounts):
    nets = [row.net for row in frame(player="7 K", net=cells).rows]
    assert nets == list(map(Fraction, amounts.split()))
    assert {type(net) for net in nets} == {Fraction}


def test_what_is_left_out():
    (row,) = read("player,plays,net,bet,bet_tie,shoe\n7 K,,NA,0,-,", TIE).rows
    assert row == Row((7, 13), (), (), (0, 0), None, 0, 0)
    assert read("player,dealer\n7 8,Mary", Rulebook(RedDog())).rows[0].stakes == (1,)


@pytest.mark.parametrize(
    ("labels", "numbers"),
    [
        ({}, "00 11 22 33"),
        ({"round": [1, 1, 2, 1]}, "00 00 11 22"),
        ({"shoe": [1, "1", 2.0, 1]}, "00 01 12 23"),
        ({"shoe": [*"aaab"], "round": [1, 1, 2, 2]}, "00 00 01 12"),
    ],
)
def test_neighbours_share_a_shoe_or_a_round(labels, numbers):
    rows = frame(player=["7 K"] * 4, **labels).rows
    assert [f"{row.shoe}{row.round}" for row in rows] == numbers.split()


def test_a_repeated_header_is_passed_over_between_shoes():
    assert [row.shoe for row in read(f"{PLAIN}{HEADER}\n2{FIRST[1:]}").rows] == [0, 0, 1]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        *((f"1,25,7 {n},A,,", f"player: {n} is ambiguous") for n in ("1", "11", "14", "S1", "13h")),
        ("1,25,7 K,11,,", "dealer: 11 is ambiguous"),
        ("1,25,7 77,A,,", "player: '77' is not a card"),
        ("1,25,7 K,Mary,,", "dealer: 'Mary' is not a card"),
        ("1,25,10-Sep,A,,", "player: 10-Sep is a date"),
        ('1,"1,000",7 K,A,,', "bet: the ',' in 1,000 could be a decimal mark or a thousands"),
        ("1,2.5,7 K,A,,1.250", "net: the '.' in 1.250 could be"),
        ("1,-5,7 K,A,,", "bet: a stake can't be negative"),
        ("1,,7 K,A,,", "bet: it is blank"),
        ("1,$5,7 K,A,,€5", r"net: the log has \$ and €"),
        *((f"1,5,7 K,A,,{n}", "net: .* is not an amount") for n in ("-", "5%", "(-5)", "1 2")),
        (",25,7 K,A,,", "shoe: it is blank"),
        ("Total,50,,,,0", "player: there are no cards"),
        (",50,Total,,,0", "player: 'Total' holds no card"),
        ("1,25,7 K,A,Hi,25,50", "has 7 fields under a header of 6"),
        ("1,25,50,7 K,A,Hi,", "has 7 fields"),
        ("1,25,7 K,A,25", "has 5 fields"),
        ("shoe,net,player,dealer,plays,bet", "player: 'player' holds no card"),
        (f'1,25,7 K,A,Hi,"25\n{FIRST}', "opens a quotation"),
    ],
)
def test_a_row_that_is_in_doubt_is_refused(row, cause):
    with pytest.raises(ValueError, match=f"^log.csv, row 4,? {cause}"):
        read(PLAIN + row)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        (HEADER, "no hands"),
        (FIRST, "no column named player"),
        (f"{FIRST}\n{PLAIN}", "row 1 looks like a hand"),
        (PLAIN + PLAIN, "row 5, shoe: the header is repeated"),
        (f"{HEADER},balance\n{FIRST},100\n1,25,7 K,A,Hi,125", "row 3 has 6 fields"),
        (PLAIN.replace("dealer", "bank"), "no column named dealer"),
        (PLAIN.replace("net", "BET"), "two columns for bet"),
        (PLAIN.replace("shoe", "net.1"), "two columns for net"),
        (PLAIN.replace("shoe", "bet_tie"), "no wager 'tie'"),
        (PLAIN.replace("shoe", "Tie bet"), "no wager 'tie'"),
        *((PLAIN.replace("bet", name), f"--column {name}=bet") for name in ("wager", "Amt")),
        *((PLAIN.replace("net", name), "meant for net") for name in ("result", "Win/Loss", "P&L")),
        *((PLAIN.replace("shoe", name), "meant for shoe") for name in ("ShoeID", "sheo")),
        (PLAIN.replace("plays", "Calls"), "meant for plays"),
    ],
)
def test_a_log_that_is_in_doubt_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text)


def test_other_refusals():
    with pytest.raises(ValueError, match="meant for bet_tie"):
        frame(player=["7 K"], tie=[5])
    with pytest.raises(ValueError, match="has no dealer's hand"):
        frame(player=["7 K"], dealer=["A"])
    with pytest.raises(ValueError, match="row 0, player: counts and sets have no order"):
        frame(player=[{"7", "K"}])
    with pytest.raises(ValueError, match="row 2, player: 2024-09-10 00:00:00 is a date"):
        workbook([HEADER, [1, 25, datetime(2024, 9, 10), "A"]])
    with pytest.raises(ValueError, match="both hold a log"):
        workbook([HEADER, FIRST], [HEADER, SECOND])
    with pytest.raises(ValueError, match="'Sheet1', row 1 looks like a hand"):
        workbook([HEADER, FIRST], [SECOND])
    with pytest.raises(TypeError, match="log must be a DataFrame"):
        read_log([FIRST], WAVE)


def test_a_log_is_read_whole_or_refused(monkeypatch):
    assert len(read(f"{HEADER},note\n" + f"{FIRST},{'x' * 600}\n" * 10_000).rows) == 10_000
    monkeypatch.setattr("analyzer.auditing.reading.table.MOST_ROWS", 2)
    assert read(PLAIN).rows == workbook([HEADER, FIRST, SECOND]).rows == ROWS
    with pytest.raises(TooLargeError, match="is too long"):
        read(PLAIN + FIRST)
    with pytest.raises(TooLargeError, match="has 3 rows"):
        frame(player=["7 K"] * 3)
    monkeypatch.setattr("analyzer.auditing.reading.table.LIMITS", LIMITS._replace(rows=3))
    with pytest.raises(TooLargeError, match="a sheet of 4 rows"):
        workbook([HEADER, FIRST, SECOND, FIRST])
