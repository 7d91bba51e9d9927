import csv
import json
import shlex
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

import analyzer
from analyzer import Shoe, advise, save_rules, solve
from analyzer.__main__ import main
from analyzer.presentation.published import folder, returns
from tests.cases import RIPPLE, SHORT_TIE

WAVE = "catch-a-wave --set wave_cards=4 --set wave_pays=2 --decks 1"


@pytest.fixture
def run(monkeypatch, capsys):
    def call(line, status=0):
        monkeypatch.setattr(sys, "argv", ["analyzer", *shlex.split(line)])
        with pytest.raises(SystemExit) as stop:
            main()
        printed = capsys.readouterr()
        assert stop.value.code == status, printed.err
        return printed.err if status else printed.out

    return call


def test_solve_in_every_format(run):
    assert "1.7776 %" in run("solve card-sharks --decks 6")
    best = solve(SHORT_TIE, Shoe.decks(1).without("K 8"))
    line = f"solve {save_rules(SHORT_TIE, 'tie.toml')} --decks 1 --without 'K 8'"
    data = json.loads(run(f"{line} --format json"))
    assert (data["kind"], Fraction(data["ev_exact"]), data["ev"]) == (
        "exact",
        best.ev,
        float(best.ev),
    )
    assert data["wagers"]["tie"]["return_table"][-1]["return"] == float(best.wagers["tie"].ev)
    *_, total = csv.DictReader(run(f"{line} --format csv").splitlines())
    assert (total["wager"], float(total["return"])) == ("tie", float(best.wagers["tie"].ev))
    assert run(f"{line} --table strategy --format csv").startswith("decision,card,play,margin")
    assert json.loads(run(f"{line} --float --format json"))["kind"] == "float"


def test_advise(run):
    data = json.loads(run(f"advise {WAVE} 3 K♠ --dealer 6 --seen 'T T' --format json"))
    advice = advise(RIPPLE, "3 K", Shoe.decks(1), dealer=6, seen="10 10")
    assert {play: Fraction(v) for play, v in data["values_exact"].items()} == advice.values


def test_advise_repeats_the_question_and_keeps_every_card_seen(run):
    assert "hand 3 Q; dealer 6; seen K 2,2" in run(
        f"advise {WAVE} 3 Q --dealer 6 --seen K --seen 2,2"
    )


def test_a_tie_bet_can_be_set_part_by_part(run):
    rules = "--set levels=1 --set pays=1 --set tie_bet.non_ace=15, --set tie_bet.ace=15,"
    data = json.loads(run(f"solve card-sharks --decks 1 {rules} --format json"))
    assert data["wagers"]["tie"]["ev_exact"] == "-1/17"


def test_simulate(run):
    line = f"simulate {WAVE} --hands 5000 --seed 4 --format json"
    data = json.loads(run(line))
    assert (data["kind"], data["seed"], data["hands"]) == ("simulated", 4, 5000)
    assert abs(data["ev"] - solve(RIPPLE, Shoe.decks(1)).ev) < 4 * data["standard_error"]
    assert len(json.loads(run(f"{line} --bets 1,2 --strategy simple"))["boxes"]) == 2


def test_a_chart_goes_out_and_is_priced_when_it_comes_back(run):
    run(f"card {WAVE} --out mine.xlsx")
    assert run(f"evaluate {WAVE} --strategy mine.xlsx") == run(f"evaluate {WAVE}")


def test_count(run):
    line = f"count {WAVE} --penetration 0.5 --shoes 4 --seed 1 --workers 1"
    data = json.loads(run(f"{line} --fit --format json"))
    study = analyzer.count_study(RIPPLE, Shoe.decks(1), penetration=0.5, shoes=4, seed=1, workers=1)
    assert data["flat_bet_ev"] == study.flat_bet_ev
    assert data["flat_bet_standard_error"] == study.flat_bet_standard_error
    assert len(data["count"]["play_tags"]) == 13
    assert "sit out" in run(line)


def test_report(run):
    run(f"report {WAVE} --out r.html --hands 1000 --count-shoes 1")
    assert "Card counting" in Path("r.html").read_text("utf-8")


def test_tables_are_checked_for_staleness_and_spare_other_pages(run, monkeypatch):
    files = {"a.csv": "1\n", folder.PAGE: folder.MARK}
    monkeypatch.setattr(returns, "files", lambda: files)
    run("tables")
    run("tables --check")
    Path("tables/a.csv").write_text("2\n")
    assert "a.csv" in run("tables --check", 1)
    assert Path("tables/a.csv").read_text() == "2\n"
    Path("README.md").write_text("mine")
    assert "not a generated page" in run("tables --out .", 2)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("solve poker", "no game 'poker'"),
        ("solve missing.toml", "no file missing.toml"),
        ("solve card-sharks --counts 4,4,4.5,4,4,4,4,4,4,4,4,4,4", "whole number"),
        ("solve card-sharks --decks 1 --without 'A A A A A'", "holds 4"),
        ("solve card-sharks --set pays=1", "one entry for each level"),
        ("solve card-sharks --set tie_bet.stake=1", "'tie_bet.non_ace' is missing"),
        ("solve catch-a-wave --set wave_pays=nan", "finite"),
        ("solve catch-a-wave --decks 100", "--float"),
        ("advise card-sharks 8 Z", "'Z' is not"),
        ("simulate catch-a-wave --strategy published", "only Card Sharks"),
        ("report card-sharks --out nowhere/r.html", "no folder"),
        ("card card-sharks --out card.gif", ".pdf"),
    ],
)
def test_bad_input_gets_a_message(run, line, message):
    assert message in run(line, 2)


def test_importing_and_help_load_nothing_heavy(run):
    code = "import sys, analyzer.__main__; print({'numpy', 'pandas', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
    assert analyzer.__version__ in run("--version")
    assert "simulate" in run("--help")


def test_check_prints_each_row_and_fails_when_one_does(run, monkeypatch):
    assert "All 9 checks hold" in run(f"check {WAVE} --hands 1000")
    assert json.loads(run(f"check {WAVE} --hands 1000 --format json"))["holds"] is True
    monkeypatch.setattr("analyzer.studies.check.disagreement", lambda *_: "they differ")
    run(f"check {WAVE} --hands 1000", 1)
