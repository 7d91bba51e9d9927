"""A user's rules come back, in value and type, from a file, from --set and from a report."""

import html
import re
import subprocess
import sys
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import openpyxl
import pytest

import analyzer
from analyzer import CardSharks, CatchAWave, Rank, load_rules, report, save_rules, workbook
from analyzer.command.changes import change
from analyzer.games import SHIPPED
from analyzer.publishing.report.recipe import Recipe
from analyzer.rules.parameters.paths import vary
from tests.cases import SHORT_TIE
from tests.files import own_games
from tests.files.own_games import Band, Bonus, Everything, Extras, Level, Side, Ties

# A field, a value, and that value as it is typed after --set.
TYPED = [
    ("top", Fraction(16, 9), "16/9"),
    ("top", Fraction(3, 2), "3:2"),
    ("top", Fraction(3), "3"),
    ("top", Fraction(10**15 + 1, 7), "1000000000000001/7"),
    ("fee", Decimal("0.10"), "0.10"),
    ("fee", Decimal("1E-20"), "1e-20"),
    ("fee", Decimal(2), "2"),
    ("card", Rank.KING, "k"),
    ("card", Rank.NINE, "9"),
    ("rate", 0.1 + 0.2, "0.30000000000000004"),
    ("rate", 3.0, "3"),
    ("rate", float("inf"), "inf"),
    ("cards", Fraction(7, 2), "3.5"),
    ("ties", Ties.PUSH, "push"),
    ("side", Side.HIGH, "hi"),
    ("side", Side.NEITHER, "neither"),
    ("level", Level.TWO, "2"),
    ("extras", Extras.SWITCH | Extras.DOUBLE, "SWITCH|DOUBLE"),
    ("ladder", (None, Fraction(1, 3), Fraction(2)), "none,1/3,2"),
    ("ladder", (Fraction(2),), "2"),
    ("pair", (Rank.ACE, Decimal("1.5")), "(A, 1.5)"),
    ("bands", (Band(Rank.TEN, Fraction(1)), Band(Rank.ACE, Fraction(1, 3))), "(T,1),(A,1/3)"),
    ("wild", frozenset({Rank.TWO, Rank.JACK}), "2,J"),
    ("cap", None, "none"),
    ("pay", 3, "3"),
    ("pay", 1.5, "1.5"),
    ("pay", Fraction(16, 9), "16/9"),
    ("made", None, "none"),
    ("label", "16/9", "16/9"),
    ("label", "007", "007"),
    ("label", "none", "none"),
    ("label", "True", "True"),
    ("label", "Hi, Low (new)", "Hi, Low (new)"),
    ("remark", "1.5", "1.5"),
    ("mode", "2", "2"),
    ("loose", Fraction(3), "3"),
    ("loose", Fraction(16, 9), "16/9"),
    ("loose_ranks", (Rank.NINE, Rank.KING), "9,K"),
    ("unreadable", Decimal("2.5"), "2.5"),
]
# Values whose type the field does not tell, or which can't be typed whole.
OTHERS = [
    ("top", 3),
    ("pays", ("3/2", Fraction(3, 2), "1.5", Decimal("1.5"), 1.5, "3:2", Fraction(2), 2)),
    ("remark", "none"),
    ("loose", "16/9"),
    ("anything", (Fraction(16, 9), Rank.KING, "K", None, "none")),
    ("bonus", Bonus(Fraction(1, 3), Rank.FIVE)),
    ("bonuses", (Bonus(Fraction(2)), Bonus(Fraction(1, 7), Rank.JACK))),
    ("house", own_games.Shoe(3)),
]
GAMES = [
    pytest.param(Everything(**{name: value}), id=f"{name}={value}")
    for name, value, *_ in TYPED + OTHERS
]


def assert_same(one, other):
    assert one == other
    assert repr(vars(one)) == repr(vars(other))  # a repr shows each type


def code_for(game):
    recipe = Recipe()
    line = f"game = {recipe.code(game)}"
    return "\n".join([*recipe.preamble(), line])


def remade(code, **defined):
    exec(code, defined)
    return defined["game"]


@pytest.mark.parametrize("game", GAMES)
def test_from_a_file(game):
    assert_same(load_rules(save_rules(game, "rules.toml"), Everything), game)


@pytest.mark.parametrize(("name", "value", "typed"), TYPED)
def test_from_the_command_line(name, value, typed):
    game = vary(Everything(), [change(Everything(), f"{name}={typed}")])
    assert_same(game, Everything(**{name: value}))


@pytest.mark.parametrize("game", [*GAMES, SHORT_TIE, *(kind() for kind in SHIPPED.values())])
def test_from_code(game):
    assert_same(remade(code_for(game)), game)


def test_parts_from_the_command_line():
    game = Everything(bands=(Band(Rank.TWO, Fraction(1)),))
    typed = "bonus.pay=1/3", "bonus.card=5", "bonuses[0].pay=4", "pair[-1]=2.50", "bands[0][0]=Q"
    expected = Everything(
        bonus=Bonus(Fraction(1, 3), Rank.FIVE),
        bonuses=(Bonus(Fraction(4)),),
        pair=(Rank.TWO, Decimal("2.50")),
        bands=(Band(Rank.QUEEN, Fraction(1)),),
    )
    assert_same(vary(game, [change(game, text) for text in typed]), expected)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("top=lots", "top must be a finite number"),
        ("top=1,2", "top takes one value"),
        ("card=1", "not a card"),
        ("ties=win", "ties must be one of LOSE, PUSH"),
        ("ladder=(1,2", "leaves a bracket open"),
        ("ladder=1,2)", "not open"),
    ],
)
def test_a_value_of_another_type_is_refused(typed, message):
    with pytest.raises((TypeError, ValueError), match=message):
        change(Everything(), typed)


def test_a_rule_set_twice_is_refused(run):
    for again in ("pays[1]=4", "pays[-1]=4"):
        assert "the same rule" in run(f"solve card-sharks --set pays[1]=3 --set {again}", 2)


def test_a_file_without_notes_is_read_by_the_fields():
    lines = 'top = "16/9"', 'fee = "0.1"', 'card = "K"', 'pays = ["3:2", "19/3", 2]', "loose = 2"
    Path("old.toml").write_text("\n".join(("format = 1", 'game = "Everything"', *lines)))
    game = Everything(Fraction(16, 9), Decimal("0.1"), Rank.KING, loose=Fraction(2))
    assert_same(load_rules("old.toml", Everything), replace(game, pays=("3:2", Fraction(19, 3), 2)))


def test_only_a_type_that_the_field_does_not_tell_is_noted():
    text = save_rules(Everything(top=Fraction(16, 9), pay="16/9"), "rules.toml").read_text()
    assert text.startswith('format = 1\ngame = "Everything"\ntop = "16/9"\n')
    assert re.findall("#.*", text) == ["# type of pay: str"]


def test_numpys_numbers_are_plain_numbers():
    game, plain = Everything(rate=np.float64(0.5), cards=np.int64(2)), Everything(rate=0.5, cards=2)
    assert_same(load_rules(save_rules(game, "rules.toml"), Everything), plain)
    assert_same(remade(code_for(game)), plain)


@pytest.mark.parametrize("value", [Ties.PUSH, Bonus(Fraction(1)), len])
def test_rules_that_would_not_come_back_are_not_saved(value):
    with pytest.raises(ValueError, match=r"would not come back.*Annotate"):
        save_rules(Everything(anything=value), "rules.toml")
    assert not Path("rules.toml").exists()


def test_the_shipped_games_print_short():
    assert repr(CardSharks(pays=(1, "16:5"))) == (
        "CardSharks(levels=(3, 3), pays=(1, '3.2'), switch=(True, True), tie_wins=False)"
    )
    assert code_for(CatchAWave()) == f"from analyzer import *\ngame = {CatchAWave()!r}"


@pytest.mark.slow
def test_the_reports_code_runs_in_a_new_process(monkeypatch):
    game = Everything(top=Fraction(16, 9), ties=Ties.PUSH, house=own_games.Shoe())
    page = report(game, out="first.html", hands=100).read_text("utf-8")
    code = html.unescape(re.findall("<pre>(.*?)</pre>", page, re.S)[0])
    monkeypatch.setenv("PYTHONPATH", str(Path(analyzer.__file__).parents[1]))
    subprocess.run([sys.executable, "-c", code], check=True)
    assert Path("report.html").read_text("utf-8") == page


def test_the_workbooks_code_runs_with_its_study():
    game = Everything(top=Fraction(16, 9))
    study = analyzer.count_study(game, shoes=1, seed=1, penetration=0.05, spread=Fraction(5, 2))
    sheet = openpyxl.load_workbook(workbook(game, out="r.xlsx", hands=100, study=study))["Rules"]
    code = "\n".join(cell.value or "" for cell in sheet["A"]).partition("To remake")[2]
    made = {}
    exec(code.partition("\n")[2], made)
    assert_same(made["game"], game)
    assert made["study"].spread == Fraction(5, 2)


def test_a_game_of_the_games_package_is_imported_from_there(monkeypatch):
    monkeypatch.setattr(analyzer, "__all__", ["Shoe"])
    assert "from analyzer.games import CatchAWave\n" in code_for(CatchAWave())


@pytest.mark.parametrize("module", ["__main__", __name__])
def test_a_class_that_cannot_be_imported_is_asked_for(module):
    @dataclass(frozen=True)
    class Mine(own_games.Plain):
        top: Fraction = Fraction(1, 3)

    if module == "__main__":
        Mine.__module__, Mine.__qualname__ = module, "Mine"
    code = code_for(Mine())
    assert "# First define Mine" in code
    assert_same(remade(code, Mine=Mine), Mine())


def test_a_plain_games_arguments_are_never_guessed():
    assert type(remade(code_for(own_games.Plain()))) is own_games.Plain
    code = code_for(own_games.PlainWithPay(3))
    assert "give the PlainWithPay that was used" in code
    assert remade(code) is ...
