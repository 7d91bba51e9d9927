"""The threats and the range of returns, as the report, the workbook and the command give them."""

import csv
import json

import openpyxl
import pytest

from analyzer import Shoe, TooLargeError, payout_caps, protection, report, return_range, workbook
from analyzer.games import CasinoWar, DragonTiger, RedDog
from analyzer.publishing.protection import advice
from analyzer.publishing.report import contents
from analyzer.rules.rulebook import Rulebook
from tests.cases import SHORT
from tests.publishing.test_every_game import text_of


@pytest.mark.parametrize(
    ("game", "said", "unsaid"),
    [
        (RedDog(), "next card breaks even by glimpsing 8.31 % of cards, or about 1 in 12.", "lead"),
        (RedDog(), "sees paint breaks even by glimpsing 44.8 % of cards. So keep", "still loses"),
        (RedDog(), "lacks four 2s, the house keeps 2.39 %", "no edge"),
        (CasinoWar(), "sees the next card still loses", "keep the next card covered"),
        (DragonTiger(), "no choice to make, so a glimpse gains nothing", "breaks even"),
        (SHORT, "The house has no edge", "the house keeps"),
    ],
)
def test_the_advice_follows_the_figures(game, said, unsaid):
    words = " ".join(advice(Rulebook(game), protection(game)))
    assert said in words
    assert unsaid not in words


def test_the_report_and_the_workbook_have_the_range_and_the_threats():
    page = " ".join(text_of(report(RedDog(), out="r.html", hands=100)).split())
    assert "Main 73.1567 % 97.2491 %" in page
    assert "Sees paint 3.39 % 44.8 %" in page
    book = openpyxl.load_workbook(workbook(RedDog(), out="r.xlsx", hands=100))
    assert ("Sees paint", pytest.approx(0.033897, abs=1e-6), 0.448) in book["Protection"].values
    assert book["Range of returns"]["B5"].value == pytest.approx(0.731567, abs=1e-6)


def test_a_game_too_large_for_them_still_has_its_report(monkeypatch):
    def refuse(*_):
        raise TooLargeError

    monkeypatch.setattr(contents, "protection_of", refuse)
    monkeypatch.setattr(contents, "return_range_of", refuse)
    page = text_of(report(RedDog(), out="r.html", hands=100))
    assert "too large for a glimpse" in page
    assert "Range of returns" not in page
    book = openpyxl.load_workbook(workbook(RedDog(), out="r.xlsx", hands=100))
    assert not {"Protection", "Range of returns"} & {*book.sheetnames}


def test_the_command_prints_the_librarys_figures(run):
    game, shoe, line = RedDog(), Shoe.decks(2), "protection red-dog --decks 2 --caps 3"
    data = json.loads(run(f"{line} --format json"))
    assert [row["ev"] for row in data["threats"]] == list(protection(game, shoe)["ev"])
    assert data["threats"][-1]["break_even"] is None
    assert data["payout_caps"] == payout_caps(game, [3], shoe).to_dict("records")
    assert data["kinds"] == {"threats": "float", "return_range": "exact", "payout_caps": "exact"}
    (row,) = csv.DictReader(run(f"{line} --format csv --table return-range").splitlines())
    assert (float(row["least"]), row["kind"]) == (return_range(game, shoe)["least"][0], "exact")
    assert "keep the next card covered" in run(line)
