"""Rules and charts come back from their files as saved, and a faulty file is refused."""

import re
from fractions import Fraction
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given

from analyzer import (
    CardSharks,
    CatchAWave,
    Shoe,
    TieBet,
    load_chart,
    load_rules,
    published_strategy,
    save_chart,
    save_rules,
    simple_chart,
    solve,
)
from tests.cases import RIPPLE, OneCard, examples, sharks, waves

GAME = CardSharks(levels=(1,), pays=(1,))
CHART = published_strategy(GAME).chart

# Format 1 of each file, which every later release must open.
CHART_1 = """\
analyzer chart format 1: Card Sharks (card runs across)
decision,2,3,4,5,6,7,8,9,10,J,Q,K,A
Switch 1,Keep,Keep,Keep,Switch,Switch,Switch,Switch,Switch,Switch,Switch,Keep,Keep,Keep
Call 1,Hi,Hi,Hi,Hi,Hi,Hi,Hi,Low,Low,Low,Low,Low,Low
"""
RULES_1 = """\
format = 1
game = "card-sharks"
levels = [1, 1]
pays = [0.1, "19/3"]
switch = [true, false]
tie_wins = false
cash_out = ["none", "1.5"]

[tie_bet]
non_ace = [1, 2]
ace = [3, 4]
stake = 0
"""


def written(text, name="file.csv", encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return name


@examples(40)
@given(sharks() | waves())
def test_rules_come_back_as_they_were_saved(game):
    assert load_rules(save_rules(game, "rules.toml")) == game


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_rules_of_format_1(encoding):
    assert load_rules(written(RULES_1.replace("\n", "\r\n"), "r.toml", encoding)) == CardSharks(
        levels=(1, 1),
        pays=(Fraction(1, 10), Fraction(19, 3)),
        switch=(True, False),
        cash_out=(None, 1.5),
        tie_bet=TieBet(non_ace=(1, 2), ace=(3, 4), stake=0),
    )


def test_a_long_decimal_keeps_every_digit():
    text = 'game = "Catch a Wave"\nwave_pays = 6.22831543158832731708'
    assert load_rules(written(text)) == CatchAWave(wave_pays="6.22831543158832731708")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format = 2", "newer"),
        ("levels", "level", "no rule 'level': did you mean 'levels'"),
        ("stake", "steak", "no rule 'tie_bet.steak'"),
        ("card-sharks", "os.system", "game is 'os.system'"),
        ("0.1", "nan", "finite"),
        ("[1, 1]", "[1, 1", "not valid TOML.*line"),
        ("ace = [3, 4]", "", "'tie_bet.ace' is missing"),
    ],
)
def test_bad_rules_are_named(old, new, message):
    with pytest.raises(ValueError, match=f"r.toml.*{message}"):
        load_rules(written(RULES_1.replace(old, new), "r.toml"))


@pytest.mark.parametrize("name", ["chart.csv", "chart.xlsx"])
@pytest.mark.parametrize("game", [RIPPLE, OneCard(title="=1+1")])
def test_a_chart_comes_back_as_it_was_saved_gaps_and_all(game, name):
    chart = simple_chart(game, Shoe([2, 0, 1] * 4 + [1]))
    assert load_chart(save_chart(chart, name), game) == chart


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text,
        lambda text: "\ufeff" + text.replace(",", ";").replace("\n", "\r\n"),
        lambda text: text.replace(",", "\t"),
        lambda text: text.replace(",", " , ").upper(),
        lambda text: (
            text.lower().replace("hi", "higher").replace("low", "L").replace(",10,", ",T,")
        ),
        lambda text: text.replace("Hi", "H").replace(",Switch", ",s").replace("Call 1", "call1"),
        lambda text: "My own chart,,\n\n" + text.split("\n", 1)[1].replace("\n", ",,\n,,,\n\n"),
        lambda text: "".join(",".join(line.split(",")[::-1]) + "\n" for line in text.splitlines()),
        lambda text: text + "\nChecked twice,,\n",
        lambda _: CHART.table().to_csv(),
        lambda _: solve(GAME).strategy_table().assign(play=list(CHART.values())).to_csv(),
    ],
)
def test_an_edited_chart_of_format_1_reads_the_same(edit):
    assert load_chart(written(edit(CHART_1)), GAME) == CHART


def test_an_edit_in_a_workbook_is_read():
    book = openpyxl.load_workbook(save_chart(CHART, "chart.xlsx"))
    book.active["H4"], book.active["J2"] = "lower", 10
    book.create_sheet("Notes", 0)["A1"] = "mine"
    book.save("chart.xlsx")
    assert load_chart("chart.xlsx", GAME) == CHART.replace({("Call 1", 8): "Low"})


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1,Hi,Hi", "1,Hi,", "cell C4 is empty: give the play for (decision: Call 1, card: 3)"),
        ("1,Hi,Hi", "1,Hi,Hi/Low", "cell C4: 'Hi/Low' is more than one play"),
        ("1,Hi,Hi", "1,Keep,Hi", "cell B4: 'Keep' is not a legal play"),
        (",Low\n", "\n", "cell N4 is empty"),
        (",Low\n", ",Low,Low\n", "cell O4 has 'Low' under no heading"),
        ("Call 1", "Call 9", "cell A4: 'Call 9' is unknown under 'decision'"),
        (",J,", ",X,", "cell K2: 'X' is not a card"),
        (",Q,", ",J,", "cells K3 and L3 give Switch and Keep"),
        (CHART_1.splitlines()[-1], "", "(decision: Call 1, card: 2) is missing, and 12 more"),
        (CHART_1.splitlines()[1], "", "no header row"),
        ("format 1", "format 2", "newer"),
    ],
)
def test_a_fault_in_a_chart_is_named_with_its_place(old, new, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        load_chart(written(CHART_1.replace(old, new)), GAME)


def test_an_ambiguous_entry_is_not_guessed():
    game = OneCard(title="Swap")
    with pytest.raises(ValueError, match="cell A2: 's' is ambiguous"):
        load_chart(written("2,3,4,5,6,7,8,9,T,J,Q,K,A\n" + ",".join("s" * 13)), game)


def test_a_broken_workbook_is_refused():
    with pytest.raises(ValueError, match="not a readable workbook"):
        load_chart(written("PK\x03\x04 and no more", "chart.xlsx"), GAME)


def test_a_failed_write_leaves_the_old_file_and_no_other(monkeypatch):
    def fail(_):
        raise OSError("disk full")

    before = save_rules(GAME, "rules.toml").read_text()
    monkeypatch.setattr("os.fsync", fail)
    with pytest.raises(OSError, match="disk full"):
        save_rules(RIPPLE, "rules.toml")
    assert [(file.name, file.read_text()) for file in Path().iterdir()] == [("rules.toml", before)]
