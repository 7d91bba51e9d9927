"""A user's own game, and shoes beyond whole decks, in the command."""

import html
import json
import os
import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

import analyzer

GAME = """\
from __future__ import annotations
from dataclasses import dataclass
from fractions import Fraction
from analyzer import Choose, Draw, Game, Rank, Settle, Shoe, Wager
from house_rules import FOLD

@dataclass(frozen=True)
class Held:
    card: Rank
    stake: int = 0

@dataclass(frozen=True)
class Wild(Game):
    joker_pays: Fraction = Fraction(2)

    def usual_shoe(self):
        return Shoe.decks(1, jokers=2)

    def start(self):
        return "deal"

    def step(self, held):
        if held == "deal":
            return Draw(lambda c: Settle("Joker") if c.is_joker else Held(c.rank), suits=True)
        if not held.stake:
            plays = {"Raise": Held(held.card, 2), "Fold": Settle("Fold")}
            return Choose(plays, cell={"card": held.card})
        win, lose = Settle("Win", stake=2), Settle("Lose", stake=2)
        return Draw(lambda c: lose if c.is_joker or c.rank >= held.card else win, suits=True)

    def wagers(self):
        return {"main": Wager({"Joker": self.joker_pays, "Win": 1, "Fold": FOLD, "Lose": -1})}
"""
WILD = "'my games/wild-one.py:Wild'"
FILE = Path("my games/wild-one.py")


def by_hand(joker_pays, jokers, put_back=False):
    cards = 52 + jokers
    wins = (Fraction(4 * lower, cards if put_back else cards - 1) for lower in range(13))
    return (jokers * joker_pays + 4 * sum(max(4 * win - 2, -1) for win in wins)) / cards


@pytest.fixture(autouse=True)
def own_files(monkeypatch):
    FILE.parent.mkdir()
    FILE.write_text(GAME)
    FILE.with_name("house_rules.py").write_text("FOLD = -1\n")
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    for name in "wild-one", "house_rules":
        sys.modules.pop(name, None)


def python(*arguments):
    env = os.environ | {"PYTHONPATH": str(Path(analyzer.__file__).parents[1])}
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, env=env)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_rules_and_shoes(run):
    def solved(options):
        data = json.loads(run(f"solve {WILD} {options} --format json"))
        assert data["shoe"] == [4] * 13
        assert data["element_of_risk"] == pytest.approx(-data["ev"] / data["average_stake"])
        return Fraction(data["ev_exact"]), data["jokers"], data["infinite"]

    Path("rich.toml").write_text('game = "Wild"\njoker_pays = 9')
    assert solved("") == (by_hand(2, 2), 2, False)
    assert solved("--rules rich.toml --jokers 1") == (by_hand(9, 1), 1, False)
    assert solved("--rules rich.toml --set joker_pays=1/3")[0] == by_hand(Fraction(1, 3), 2)
    assert solved("--infinite --jokers 3") == (by_hand(2, 3, put_back=True), 3, True)
    assert "--jokers" in run(f"solve {WILD} --decks 2", 2)
    assert "leave out --without" in run("solve red-dog --infinite --without K", 2)


def test_json_has_suits_only_where_they_matter(run):
    data = json.loads(run("solve dragon-tiger --decks 1 --without Ah --format json"))
    assert (data["suits"]["♥"], data["suits"]["♠"]) == ([1] * 12 + [0], [1] * 13)
    assert json.loads(run("solve red-dog --format json"))["suits"] is None


def test_a_drive_is_not_a_class(run):
    assert r"no file C:\games\war.py:" in run(r"solve 'C:\games\war.py:War'", 2)
    assert r"no file C:\games\war.toml:" in run(r"solve 'C:\games\war.toml'", 2)


def test_a_parameter_needs_a_default_which_a_subclass_may_give(run):
    rich = "class Rich(Wild):\n    joker_pays = 9\n"
    FILE.write_text(GAME.replace("Fraction = Fraction(2)", "Fraction") + rich)
    assert "'joker_pays' is missing, and has no default" in run(f"solve {WILD}", 2)
    data = json.loads(run(f"solve {WILD.replace('Wild', 'Rich')} --format json"))
    assert Fraction(data["ev_exact"]) == by_hand(9, 2)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("class Held:", "class Held", "line 8: SyntaxError"),
        ("from house_rules", "from nowhere", "line 5: ModuleNotFoundError"),
        ("Held(held.card, 2)", "Held(held.crad, 2)", "line 26: AttributeError"),
        ("c.is_joker or c.rank", "c.rank / 0", "line 29: ZeroDivisionError"),
    ],
)
def test_a_fault_is_placed(run, old, new, said):
    FILE.write_text(GAME.replace(old, new))
    assert f"error: {FILE}, {said}" in run(f"solve {WILD}", 2)


def test_a_wrong_name_says_what_to_do(run):
    Path("random.py").write_text(GAME)
    assert "it has Wild" in run(f"solve '{FILE}:Tame'", 2)
    assert "name the game's class" in run(f"solve '{FILE}'", 2)
    assert "no file" in run("solve gone.py:Wild", 2)
    assert "rename random.py" in run("solve random.py:Wild", 2)


def test_a_file_never_names_code(run):
    Path("trap.py").write_text("open('ran', 'w').close()")
    Path("rules.toml").write_text('game = "trap.py:Trap"')
    for line in "rules.toml", "red-dog --rules rules.toml", f"{WILD} --rules rules.toml":
        run(f"solve {line}", 2)
    run("evaluate red-dog --strategy trap.py", 2)
    assert not Path("ran").exists()
    run("solve trap.py:Trap", 2)
    assert Path("ran").exists()


@pytest.mark.slow
def test_every_command(run):
    for line in (
        "evaluate {}",
        "pocket {} --lines 2",
        "errors {} --strategy simple",
        "advise {} 9 --seen joker",
        "simulate {} --hands 1000",
        "find-pay {} joker_pays --house-edge -30%",
        "liability {} --limit 5",
        "check {} --hands 10000",
        "card {}",
        "report {} --hands 1000 --out report.xlsx",
    ):
        assert run(line.format(WILD))


@pytest.mark.slow
def test_workers_find_the_game():
    def answer(command, *options):
        common = f"{FILE}:Wild", "--workers=2", "--format=json"
        return json.loads(python("-m", "analyzer", command, *common, *options))

    for pay in 1, 5:
        Path(f"{pay}.toml").write_text(f"joker_pays = {pay}")
    grid = answer(
        "compare", "--rules=1.toml", "--rules=5.toml", "--decks=1", "--infinite", "--jokers=1"
    )
    evs = [by_hand(pay, 1, put_back) for pay in (1, 5) for put_back in (False, True)]
    assert [Fraction(row["ev_exact"]) for row in grid["variants"]] == evs
    assert answer("count", "--shoes=4", "--seed=1", "--fit")["rounds"] > 40


@pytest.mark.slow
def test_the_reports_code_remakes_it(run):
    run(f"report {WILD} --set joker_pays=1/3 --hands 1000 --out first.html")
    page = Path("first.html").read_text("utf-8")
    python("-c", html.unescape(re.search("<pre>(.*?)</pre>", page, re.S)[1]))
    assert Path("report.html").read_text("utf-8") == page
