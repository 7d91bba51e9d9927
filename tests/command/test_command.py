"""Each command's answers, in every format, and its messages for bad input."""

import csv
import json
import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import analyzer
from analyzer import Shoe, advise, save_rules, solve
from analyzer.__main__ import main
from analyzer.publishing.tables import folder, index
from tests.cases import RIPPLE, SHORT_TIE

WAVE = "catch-a-wave --set wave_cards=4 --set wave_pays=2 --decks 1"
ONE_CALL = "card-sharks --set levels=1 --set pays=1 --set switch=false"
HIGH_LOW = [1] * 6 + [0] + [-1] * 6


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


def test_card_says_how_it_read_a_chart(monkeypatch, capsys):
    Path("mine.csv").write_text(",Call 1\n2-8,H\n9+,L")
    line = f"analyzer card {ONE_CALL} --chart mine.csv --out card.csv"
    monkeypatch.setattr("sys.argv", line.split())
    with pytest.raises(SystemExit):
        main()
    assert "Read mine.csv: decision runs across; card runs down; H is Hi" in capsys.readouterr().err


@pytest.mark.slow
def test_count(run):
    line = f"count {WAVE} --penetration 0.5 --shoes 4 --seed 1 --workers 1"
    data = json.loads(run(f"{line} --fit --format json"))
    study = analyzer.count_study(RIPPLE, Shoe.decks(1), penetration=0.5, shoes=4, seed=1, workers=1)
    assert data["flat_bet_ev"] == study.flat_bet_ev
    assert data["flat_bet_standard_error"] == study.flat_bet_standard_error
    assert len(data["count"]["play_tags"]) == 13
    assert "sit out" in run(line)


def test_report(run):
    run(f"report {WAVE} --out r.html --hands 1000 --count-shoes 1 --strategy best")
    assert "Card counting" in Path("r.html").read_text("utf-8")


def test_tables_are_checked_for_staleness_and_spare_other_pages(run, monkeypatch):
    files = {"a.csv": "1\n", folder.PAGE: folder.MARK}
    monkeypatch.setattr(index, "files", lambda _: files)
    run("tables")
    run("tables --check")
    Path("tables/a.csv").write_text("2\n")
    assert "a.csv" in run("tables --check", 1)
    assert Path("tables/a.csv").read_text() == "2\n"
    Path("README.md").write_text("mine")
    assert "no sign that analyzer wrote it" in run("tables --out .", 2)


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
        ("card card-sharks --chart a.csv --strategy simple", "not both"),
        ("simulate card-sharks --decks 4 --decks 8", "give --decks once"),
        ("simulate card-sharks --seed 1 --seed=2", "--seed takes one value"),
        ("solve card-sharks --format csv --format json", "--format takes one value"),
        ("compare card-sharks --vary pays", "a rule and its values"),
        ("compare card-sharks --vary pays[1]=3 --vary pays[1]=4", "given twice"),
        ("compare card-sharks --vary pays[1]=3 --set pays[1]=4", "given twice"),
        ("find-pay card-sharks pays[1] --house-edge lots", "--house-edge must be"),
        ("count card-sharks --tags 1,0,-1", "13 tags"),
        ("count card-sharks --tags 0.5,-1/2,1½", "13 tags"),
        ("count card-sharks --tags 1,000,-1", "write 1000"),
        ("solve red-dog --set spread_pays=1,000,4,2,1", "write 1000"),
        ("compare red-dog --vary three_of_a_kind_pays=500,1,000", "write 1000"),
        ("compare card-sharks --vary 'pays=(1,3),(1,050)'", "write 1000"),
        ("solve red-dog --counts 1,000,4,4,4,4,4,4,4,4,4,4,4", "write 1000"),
        ("simulate card-sharks --bets 5,1,025", "write 1000"),
        ("liability red-dog --limit 1,000", "write 1000"),
        ("protection red-dog --caps=2,-1", "a cap must be from 0"),
        ("protection red-dog --table payout-caps", "add --caps"),
        ("play red-dog --chips 5,1,050", "write 1000"),
        ("solve red-dog --decks 1 --without [Ks,Ks]", "2 of the K♠"),
        ("advise card-sharks --decks 1 Ks --seen Ks", "2 of the K♠"),
        ("count card-sharks --tags 1 --bet-tags 1", "leave out"),
        ("liability card-sharks --limit 5 --limit 10", "one --limit"),
        ("evaluate card-sharks --strategy pocket:few", "pocket:8"),
        ("errors card-sharks --decks 1 --strategy published", "no chart"),
        ("pocket card-sharks --curve --out curve.txt", "rename"),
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
    assert "All 11 checks hold" in run(f"check {WAVE} --hands 1000")
    assert json.loads(run(f"check {ONE_CALL} --hands 1000 --format json"))["holds"] is True
    monkeypatch.setattr("analyzer.studies.check.disagreement", lambda *_: "they differ")
    run(f"check {WAVE} --hands 1000", 1)


def one_call_ev(decks):
    """By hand: of the 13 ranks' best calls, 120 of 169 pairs of ranks win."""
    return 2 * Fraction(120 * (4 * decks) ** 2, 52 * decks * (52 * decks - 1)) - 1


@pytest.mark.parametrize("command", ["solve", "evaluate"])
def test_deck_counts_stand_side_by_side(run, command):
    line = f"{command} {ONE_CALL} --decks 4 --decks 8"
    results = json.loads(run(f"{line} --format json"))["results"]
    assert [Fraction(each["ev_exact"]) for each in results] == [one_call_ev(4), one_call_ev(8)]
    assert results[0] == json.loads(run(f"{command} {ONE_CALL} --decks 4 --format json"))
    row = next(row for row in run(line).splitlines() if row.startswith("EV"))
    assert row.split()[1:] == [f"{float(one_call_ev(decks)):.9f}" for decks in (4, 8)]
    rows = csv.DictReader(run(f"{line} --format csv").splitlines())
    assert [row["shoe"] for row in rows if row["outcome"] == "Total"] == ["4 decks", "8 decks"]


def test_compare_and_find_pay(run):
    line = "compare card-sharks --set levels=1 --set pays=1 --set switch=false --workers 1"
    data = json.loads(run(f"{line} --vary pays[0]=1,1/3 --decks 1 --decks 2 --format json"))
    win = (one_call_ev(2) + 1) / 2
    assert [each["pays[0]"] for each in data["variants"]] == [1, 1, "1/3", "1/3"]
    assert Fraction(data["variants"][3]["ev_exact"]) == win / 3 - (1 - win)
    data = json.loads(run(f"find-pay {ONE_CALL} pays[0] --decks 2 --house-edge 2% --format json"))
    assert Fraction(data["value_exact"]) * win - (1 - win) == Fraction(-2, 100)

    files = [save_rules(game, f"{name}.toml") for name, game in (("a", RIPPLE), ("b", SHORT_TIE))]
    line = f"compare {files[0]} {files[1]} --decks 1 --float --workers 1 --format csv"
    assert [row["name"] for row in csv.DictReader(run(line).splitlines())] == ["a.toml", "b.toml"]


@pytest.mark.parametrize(
    "line",
    [
        "solve tie.toml --decks 1",
        "solve tie.toml --decks 1 --decks 2 --table play-values",
        f"solve {WAVE} --table opening-values",
        pytest.param(f"solve {WAVE} --table strategy", marks=pytest.mark.slow),
        f"evaluate {ONE_CALL} --strategy published --table strategy",
        f"advise {WAVE} 3 --dealer 6",
        f"simulate {WAVE} --hands 100 --bets 1,2",
        pytest.param(f"errors {WAVE} --strategy simple", marks=pytest.mark.slow),
        "liability tie.toml --limit main=100 --limit tie=25",
        "protection red-dog --caps 2,5",
        "compare tie.toml --vary 'pays=(0,2),(0,3)' --decks 1 --workers 1",
        pytest.param(f"pocket {ONE_CALL} --lines 3 --curve", marks=pytest.mark.slow),
    ],
)
def test_every_format_of_a_table(run, line):
    save_rules(SHORT_TIE, "tie.toml")
    page = MarkdownIt().enable("table").render(run(f"{line} --format markdown"))
    assert "<table>" in page
    assert not re.search(r"\||(?i:\bnan\b)|None|>\d+\.0<", page)
    assert json.loads(run(f"{line} --format json"))["kind"]
    assert len({len(row) for row in csv.reader(run(f"{line} --format csv").splitlines())}) == 1


def test_values_errors_and_liability(run):
    line = f"solve {ONE_CALL} --decks 1 --format json --table"
    king = json.loads(run(f"{line} play-values"))["play_values"][11]
    assert (king["card"], king["Low"]) == ("K", pytest.approx(2 * 44 / 51 - 1))
    assert json.loads(run(f"{line} opening-values"))["opening_values"][11]["ev"] == pytest.approx(
        king["Low"]
    )
    shown = run(f"solve {ONE_CALL} --decks 1 --table play-values")
    assert re.search(r"^Decision +Card +Hi +Low$", shown, re.M)
    Path("mine.txt").write_text(
        "analyzer pocket strategy format 1\nCall Hi on 2 to K.\nOtherwise, call Low.\n"
    )
    data = json.loads(run(f"errors {ONE_CALL} --decks 1 --strategy mine.txt --format json"))
    assert [row["card"] for row in data["errors"][:5]] == ["K", "Q", "J", "10", "9"]
    assert data["gap"] == pytest.approx(2 * (40 + 32 + 24 + 16 + 8) / 51 / 13)

    line = "card-sharks --decks 1 --set cash_out=none,none,none,none,none,2.9 --format json"
    assert json.loads(run(f"solve {line} --float"))["largest_possible_payout"] == 3
    data = json.loads(run(f"liability {line} --limit 100 --boxes 2"))
    assert data["liability"][0]["liability"] == 600


def test_a_pocket_strategy_is_printed_saved_drawn_and_priced(run):
    game = f"{ONE_CALL} --decks 1"
    data = json.loads(run(f"pocket {game} --lines 2 --out two.txt --format json"))
    assert (len(data["lines"]), Fraction(data["ev_exact"])) == (2, one_call_ev(1))
    assert f"2. {data['lines'][1]}" in run(f"pocket {game} --lines 2 --out two.svg")
    for name, is_best in (("two.txt", True), ("pocket:2", True), ("pocket:1", False)):
        priced = json.loads(run(f"evaluate {game} --strategy {name} --format json"))
        assert (priced["ev_exact"] == data["ev_exact"]) == is_best
    run(f"card {game} --strategy two.txt --out card.svg")
    assert Path("card.svg").read_bytes() == Path("two.svg").read_bytes()
    run(f"pocket {game} --lines 2 --curve --out curve.png")
    assert Path("curve.png").read_bytes().startswith(b"\x89PNG")


def test_a_report_takes_a_strategy(run):
    game = f"{ONE_CALL} --decks 1"
    data = json.loads(run(f"pocket {game} --lines 2 --out two.txt --format json"))
    run(f"report {game} --strategy two.txt --hands 100")
    assert data["lines"][0] in Path("report.html").read_text("utf-8")


def test_count_takes_the_users_tags(run):
    line = f"count {ONE_CALL} --decks 1 --penetration 0.5 --shoes 4 --seed 1 --workers 1"
    tags = ",".join(f"{-tag:+}" for tag in HIGH_LOW)
    mine = [-tag for tag in HIGH_LOW]  # no search gives a count that starts below zero
    for option, expected in (
        (f"--tags {tags}", (True, True)),
        (f"--play-tags {tags}", (True, False)),
        (f"--bet-tags {tags}", (False, True)),
        (f"--bet-tags {tags} --one-count", (True, True)),
    ):
        found = json.loads(run(f"{line} {option} --format json"))["count"]
        assert (found["play_tags"] == mine, found["bet_tags"] == mine) == expected
