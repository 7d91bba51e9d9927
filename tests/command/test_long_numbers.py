"""Figures past the largest float, and fractions past the 4,300 digits that Python will print."""

import csv
import json
from decimal import Decimal
from fractions import Fraction
from math import inf, perm
from pathlib import Path

import pytest
from openpyxl import load_workbook

from analyzer import CardSharks, Shoe, solve, to_html, to_markdown

LONG = "card-sharks --counts 40000,40000,0,0,0,0,0,0,0,0,0,0,0"
LONG += " --set levels=20,20,20 --set pays=1,2,3"

RARE = """
from analyzer import Draw, Game, Rank, Settle, Wager

class Rare(Game):
    "115 aces running win."
    def start(self):
        return 0
    def step(self, aces):
        if aces in (115, -1):
            return Settle("Win" if aces > 0 else "Lose")
        return Draw(lambda card: aces + 1 if card == Rank.ACE else -1)
    def wagers(self):
        return {"main": Wager({"Win": 1, "Lose": -1})}
"""

# Each pay can be printed, but their common denominator can't.
FINE_PAYS = Fraction(3**5000 + 1, 3**5000), Fraction(2 * 7**3000 + 1, 7**3000)
FINE = f"card-sharks --decks 1 --set levels=1,1 --set pays={FINE_PAYS[0]},{FINE_PAYS[1]}"


def read(text):
    top, bottom = (int(Decimal(part)) for part in text.split("/"))
    return Fraction(top, bottom)


@pytest.mark.slow
def test_more_combinations_than_a_float_can_hold(run):
    total = json.loads(run(f"solve {LONG} --format json"))["wagers"]["main"]["return_table"][-1]
    assert int(total["combinations"]) in [perm(80_000, cards) for cards in range(64, 121)]
    for style in ("text", "csv", "markdown"):
        assert total["combinations"] in run(f"solve {LONG} --format {style}").replace(",", "")
    run(f"report {LONG} --hands 100 --out long.html")
    run(f"report {LONG} --hands 100 --out long.xlsx")
    sheet = load_workbook("long.xlsx", data_only=True)["Main bet"]
    *lines, last = sheet.iter_rows(min_row=5, values_only=True)
    assert last[-1] == total["combinations"]
    assert sum(line[2] for line in lines) == pytest.approx(1)


@pytest.mark.slow
def test_a_chance_below_the_smallest_float(run):
    Path("rare.py").write_text(RARE)
    game = "rare.py:Rare --counts 40000,0,0,0,0,0,0,0,0,0,0,0,115"
    answer = json.loads(run(f"solve {game} --format json"))
    assert read(answer["outcomes_exact"]["Win"]) == Fraction(perm(115), perm(40_115, 115))
    assert answer["wagers"]["main"]["return_table"][0]["1 in N"] is None
    for style in ("text", "markdown"):
        assert "Win" in run(f"solve {game} --format {style}")
    assert (
        float(next(csv.DictReader(run(f"solve {game} --format csv").splitlines()))["1 in N"]) == inf
    )
    run(f"report {game} --hands 100 --out rare.html")
    run(f"report {game} --hands 100 --out rare.xlsx")


@pytest.mark.slow
def test_a_fraction_too_long_for_python_to_print(run):
    best = solve(CardSharks(levels=(1, 1), pays=FINE_PAYS), Shoe.decks(1))
    assert best.ev.denominator > 10**4300
    text = json.loads(run(f"solve {FINE} --format json"))["ev_exact"]
    assert read(text) == best.ev
    assert "see --format json" in run(f"solve {FINE}")
    assert text in to_markdown(best.return_table(exact=True))
    assert text in to_html(best.return_table(exact=True))
    for style in ("text", "json", "csv", "markdown"):
        run(f"advise {FINE} --format {style} 8")
        run(f"compare {FINE} --format {style}")
    run(f"report {FINE} --hands 100 --out fine.html")
    assert text in Path("fine.html").read_text("utf-8")
    run(f"report {FINE} --hands 100 --out fine.xlsx")
    assert any(text in row for row in load_workbook("fine.xlsx")["Summary"].values)
