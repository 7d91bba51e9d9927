"""A log's columns are what the user says they are, and a column in doubt is never guessed."""

import ast
import re
import shlex
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
import xlsxwriter

from analyzer import audit
from analyzer.auditing.reading.rows import read_log
from analyzer.games import CasinoWar, DragonTiger
from analyzer.rules.rulebook import Rulebook
from tests.auditing.test_reading import FIRST, HEADER, PLAIN, ROWS, SECOND, TIE, WAVE, frame

TIGER, WAR = Rulebook(DragonTiger()), Rulebook(CasinoWar())


def read(text, rules=WAVE, columns=None):
    Path("log.csv").write_text(text, "utf-8")
    return read_log("log.csv", rules, columns)


def call_shown(text, rules, columns=None):
    """The `columns` that a refusal shows, which its options for the command must match."""
    with pytest.raises(ValueError, match="columns=") as refusal:
        read(text, rules, columns)
    call = re.search(r"columns=({.*?}) \(in the command: (.*?)\)(\. |$)", str(refusal.value))
    shown = ast.literal_eval(call[1])
    assert shlex.split(call[2])[1::2] == [f"{title}={shown[title] or ''}" for title in shown]
    return shown


@pytest.mark.parametrize(
    ("more", "cells", "shown"),
    [
        ("Amt", "25", {"Amt": "bet"}),
        ("Table,Amt", "7,25", {"Table": None, "Amt": "bet"}),
        ("Bet ID,Bet (USD)", "7781,$25", {"Bet ID": None, "Bet (USD)": "bet"}),
        (
            ",Bet amount,W/L result",
            "0,25,25",
            {"column 3": None, "Bet amount": "bet", "W/L result": "net"},
        ),
    ],
)
def test_with_no_stake_any_column_of_numbers_is_refused_with_the_call(more, cells, shown):
    text = f"player,dealer,{more},Pit\nK,4,{cells},North\n"
    assert call_shown(text, WAR) == shown
    assert read(text, WAR, shown).rows[0].stakes[0] == 25
    assert read(text, WAR, dict.fromkeys(shown)).rows[0].stakes[0] == 1


def test_a_call_that_is_shown_keeps_what_the_user_has_said():
    shown = call_shown("Cards,dealer,Insats\nK,4,25 kr\n", WAR, {"Cards": "player"})
    assert shown == {"Cards": "player", "Insats": "bet"}


def test_a_refusal_names_the_column_that_may_hold_the_cards():
    text = "Player,Table,Cards,House\nAnn,7,K 3,A\nBo,8,4 9,A\n"
    named = {"Player": "patron", "Cards": "player", "Table": None}
    assert call_shown(text, WAVE, named) == named | {"House": "dealer"}
    assert call_shown(text, WAVE, {"House": "dealer", "Table": None}) == named | {"House": "dealer"}


def test_beside_a_stake_other_numbers_are_passed_over():
    found = read(f"{HEADER},Bet ID,Table\n{FIRST},7781,7\n{SECOND},7782,7")
    assert found.rows == ROWS
    assert "Columns passed over: Bet ID, Table." in found.notes


@pytest.mark.parametrize("sides", [("Tiger", "Tiger"), ("TIGER bet", "Dragon"), ("T", "D")])
def test_a_column_of_wagers_is_refused(sides):
    text = "bet,side,player,dealer\n25,{},K,4\n25,{},Q,9\n".format(*sides)
    assert call_shown(text, TIGER) == {"side": "wager"}


def test_a_column_may_name_the_wager_of_each_stake():
    text = "bet,side,player,dealer\n25,Tiger,K,4\n10,dragon,Q,9\n5,Tie,2,2\n"
    Path("sides.csv").write_text(text)
    found = audit(DragonTiger(suited_tie_pays=None), "sides.csv", columns={"side": "wager"})
    assert found.hands()["net"].tolist() == [-25, 10, 40]
    with pytest.raises(ValueError, match="row 2, wager: this game has no wager 'Lion'"):
        read(text.replace("Tiger", "Lion"), TIGER, {"side": "wager"})


def test_a_side_bet_has_a_main_bet_beside_it_only_if_it_needs_one():
    found = read("bet_tiger,player,dealer,Table\n25,K,2,7\n", TIGER)
    assert found.rows[0].stakes[:2] == (0, 25)
    assert "With no bet given, no main bet was made." in found.notes
    assert frame(player=["7 K"], bet_tie=[5]).rows[0].stakes == (1, 5)
    assert call_shown("Dragon,bet_tiger,player,dealer\n5,25,K,2\n", TIGER) == {"Dragon": "bet"}
    assert call_shown("Amt,bet_tie,player\n25,5,7 K\n", TIE) == {"Amt": "bet"}


def test_a_hand_may_be_spread_over_columns_in_the_order_named():
    text = (
        "Night log\nPlayer;shoe;bet;2nd;1st;3rd;4th;Up;Hole;plays;net\n"
        "Ann;1;25;9;J;10;;A;;Low Low;-25\nBo;1;25;3;K;J;7;K;A;Low Hi Low Stay;25\n"
    )
    columns = dict.fromkeys(["1st", "2nd", "3rd", "4th"], "player")
    columns |= {"Up": "dealer", "Hole": "dealer", "Player": "patron"}
    found = read(text, WAVE, columns)
    assert found.rows == [ROWS[0]._replace(patron="Ann"), ROWS[1]._replace(patron="Bo")]
    assert found.table["player"].tolist() == ["J 9 10", "K 3 J 7"]
    assert "1st + 2nd + 3rd + 4th as player" in found.notes[1]


def test_a_column_that_gives_up_its_name_is_kept_in_the_table():
    found = read("bet,Amt,player,dealer\nyes,25,K,4\n", WAR, {"bet": None, "Amt": "bet"})
    assert found.table.to_dict("list") == {
        "bet 1": ["yes"],
        "bet": [25],
        "player": ["K"],
        "dealer": ["4"],
    }


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"Amt": "bet"}, "has no column 'Amt': name 'shoe', 'bet'"),
        ({"bet": "stake"}, "can't be read as 'stake' in this game: call it player, dealer"),
        ({"net": "bet"}, "two columns for bet"),
        ({"plays": "player"}, "name each as player, in order"),
        ({"player": None}, "no column named player"),
        (["bet"], "columns must give each heading a name or None"),
        ({"bet": 1}, "columns must give"),
    ],
)
def test_columns_that_make_no_sense_are_refused(columns, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        read(PLAIN, WAVE, columns)


def test_patrons_and_boxes_keep_their_first_spelling():
    rows = frame(
        player="7 K", patron=["Ann", " ANN", None, "Nan"], box=[4.0, "\uff14", "-", 2]
    ).rows
    assert [(row.patron, row.box) for row in rows] == [
        ("Ann", "4"),
        ("Ann", "4"),
        ("", ""),
        ("Nan", "2"),
    ]


@pytest.mark.parametrize(
    "label", ["\uff11\uff12", "012", "12\u200b", "١٢", "#12", "'12", "1.20E+01"]
)
def test_a_label_typed_another_way_starts_no_new_shoe(label):
    assert {row.shoe for row in frame(player="7 K", shoe=[12, label, 12]).rows} == {0}


@pytest.mark.parametrize("name", ["shoe", "round", "patron", "box"])
@pytest.mark.parametrize("label", ["#REF!", "#N/A", "#NAME?", "###", "Err:502", "1.2E+11", '"'])
def test_what_is_left_in_place_of_a_label_is_refused(name, label):
    with pytest.raises(ValueError, match=f"row 1, {name}: {re.escape(label)} is"):
        frame(player="7 K", **{name: [1, label, 1]})


@pytest.mark.parametrize(("row", "label"), [(0, "7 (new dealer)"), (11, float("inf")), (5, 77)])
def test_a_mistyped_label_is_refused(row, label):
    with pytest.raises(ValueError, match=f"row {row}, shoe: .* is unlike the labels around it"):
        frame(player="7 K", shoe=[label if n == row else 7 for n in range(12)])


def test_an_accounting_zero_is_zero():
    (row,) = frame(player=["7 K"], bet=" $-   ", bet_tie="$ -", net="$-").rows
    assert (row.stakes, row.net) == ((0, 0), 0)


@pytest.mark.parametrize("title", ["Player;Smith, John", "Player|Smith", "Shoe\tPlayer"])
def test_a_title_does_not_pick_the_separator(title):
    assert read(f"{title}\n{PLAIN}").rows == ROWS
    assert read(f"Player,Smith; John\n{PLAIN.replace(',', ';')}").rows == ROWS


def test_text_keeps_its_guard(run):
    found = read("bet,player,dealer,net,note\n25,K,4,'+25,'=1+1\n", WAR)
    assert (found.table["note"][0], found.rows[0].net) == ("'=1+1", 25)
    assert ",'=1+1," in run("audit casino-war log.csv --table hands --format csv")


def with_formulas(heading, stored):
    """A workbook with a column of formulas. `stored` has their values, or is None for none."""
    rows = [["player", "dealer", heading], ["K", 4, "=5*5"], ["K", 4, "=5-5"]]
    if stored is None:
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save("log.xlsx")
        return "log.xlsx"
    with xlsxwriter.Workbook("log.xlsx") as book:
        sheet = book.add_worksheet()
        for r, row in enumerate(rows):
            sheet.write_row(r, 0, row)
        for r, value in enumerate(stored, 1):
            sheet.write_formula(r, 2, rows[r][2], None, value)
    return "log.xlsx"


@pytest.mark.parametrize("stored", [None, ()])
@pytest.mark.parametrize("heading", ["bet", "bet_tie", "net", "shoe"])
def test_a_formula_with_no_stored_value_is_refused(heading, stored):
    with pytest.raises(ValueError, match=f"row 2, {heading}: it is a formula with no stored value"):
        read_log(with_formulas(heading, stored), TIGER)


def test_a_formula_that_is_worked_out_or_passed_over_is_no_bar():
    assert [row.net for row in read_log(with_formulas("net", (25, 0)), WAR).rows] == [25, 0]
    assert len(read_log(with_formulas("sum", None), WAR, {"sum": None}).rows) == 2
    with pytest.raises(ValueError, match="the stakes may be under 'sum'"):
        read_log(with_formulas("sum", None), WAR)


def test_the_notes_say_how_a_log_was_read(tmp_path):
    (tmp_path / "march.csv").write_text("Amt,player,dealer,Table,Pit\n25,K 3,4,7,x\n")
    assert read_log(tmp_path / "march.csv", WAVE, {"Amt": "bet", "Table": None}).notes == [
        "The log is march.csv, with 1 row in 1 round.",
        "Columns used: Amt as bet, player, dealer.",
        "Columns passed over: Table, Pit.",
        "With no plays given, they are read from the cards.",
        "With no net given, it is worked out, and no payout is checked.",
        "With no shoe given, every round is taken as freshly shuffled.",
        "With no round given, each row is taken as a round.",
        "No time or numbered round gives the order, so it is taken as written.",
        "No shoe was given, so it is assumed to be the game's usual one: 8 decks.",
    ]
    assert (
        read_log(pd.DataFrame({"player": ["7"]}), TIE).notes[0].startswith("The log is a DataFrame")
    )
