"""The workbook, as LibreOffice recalculates it after a change of pay or stake."""

import shutil
import subprocess
from fractions import Fraction
from pathlib import Path

import openpyxl
import pytest

from analyzer import CardSharks, Shoe, solve, workbook
from analyzer.games import CasinoWar, DragonTiger, RedDog, RideTheBus
from analyzer.publishing.report.same_play import rivals
from analyzer.rules.parameters.paths import vary
from analyzer.rules.rulebook import Rulebook
from tests.cases import RIPPLE, SHORT_TIE
from tests.results.test_against_walks import Raise

WATCHED = vary(SHORT_TIE, {"tie_bet.stake": 0})
ONE_CALL = CardSharks(levels=(1,), pays=(1,))
MAIN, TIE, FIRST_TIE = "Main bet", "Tie bet", "Tie on call 1, non-ace"

# A game, the cell to change (sheet, row's label, column), its new value, and the parameter that
# the cell stands for. Where that is None, best play may differ, and no figure may be shown.
CHANGES = [
    (DragonTiger(), (TIE, "Tie", 1), 11, "tie_pays"),
    (DragonTiger(), ("Summary", "Stake", 2), 2, "tiger_stake"),
    (CasinoWar(tie_stake=Fraction(1, 3)), (TIE, "Tie", 1), 12.5, "tie_pays"),
    (CasinoWar(), ("Summary", "Stake", 2), 3, "tie_stake"),
    (RedDog(), (MAIN, "Three of a kind", 1), 25, "three_of_a_kind_pays"),
    (WATCHED, (TIE, FIRST_TIE, 1), 33.5, "tie_bet.non_ace[0]"),
    (ONE_CALL, (MAIN, "All calls right", 1), 0.4, "pays[0]"),
    (ONE_CALL, (MAIN, "All calls right", 1), -2, None),
    (RideTheBus(), (MAIN, "All calls right", 1), 9, None),
    (RideTheBus(), (MAIN, "Cash out after call 3", 1), 30, None),
    (RideTheBus(), (MAIN, "All calls right", 1), "nine", None),
    (RedDog(), (MAIN, "Spread of 3", 1), 9, None),
    (WATCHED, ("Summary", "Stake", 2), 1, None),
    (SHORT_TIE, (TIE, FIRST_TIE, 1), 33.5, None),
    (RIPPLE, (MAIN, None, 1), 33.5, None),
    (Raise(), (MAIN, "Win", 1), 0.5, None),
]


def test_only_the_endings_after_a_choice_are_rivals():
    flow = Rulebook(CasinoWar()).flow
    (group,) = rivals(flow)
    outcomes = {flow.endings[number].outcome for number in group}
    assert outcomes == {"Surrender", "Second tie", "Win the war", "Lose the war"}
    assert rivals(Rulebook(DragonTiger()).flow) == []


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    """For each change: the workbook as written, then recalculated without the change and with."""
    office = shutil.which("soffice") or pytest.fail("this check needs LibreOffice's soffice")
    folder, written = tmp_path_factory.mktemp("books"), {}
    for n, (game, (tab, label, column), value, _) in enumerate(CHANGES):
        if game not in written:
            written[game] = workbook(game, Shoe.decks(2), out=folder / f"{n}.xlsx", hands=100)
            openpyxl.load_workbook(written[game]).save(folder / f"same-{n}.xlsx")  # with no values
        book = openpyxl.load_workbook(written[game])
        for row in book[tab]:  # a raised bet has a line for each stake
            if row[0].value == (label or book[tab]["A5"].value):
                row[column].value = value
        book.save(folder / f"changed-{n}.xlsx")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = office, profile, "--headless", "--convert-to", "xlsx", "--outdir", folder / "out"
    subprocess.run(
        [*command, *folder.glob("*-*.xlsx")], check=True, capture_output=True, timeout=300
    )
    return [
        (
            written[game],
            folder / "out" / f"same-{written[game].name}",
            folder / f"out/changed-{n}.xlsx",
        )
        for n, (game, *_) in enumerate(CHANGES)
    ]


def values(file: Path):
    return openpyxl.load_workbook(file, data_only=True)


@pytest.mark.slow
def test_every_formula_gives_the_value_stored_beside_it(books):
    for file, same in {book[:2] for book in books}:
        stored, again = values(file), values(same)
        cells = [(s.title, c) for s in openpyxl.load_workbook(file) for row in s for c in row]
        formulas = [(sheet, cell.coordinate) for sheet, cell in cells if cell.data_type == "f"]
        assert len(formulas) > 20
        for sheet, cell in formulas:
            expected = stored[sheet][cell].value or 0  # an empty text is stored as 0
            if not isinstance(expected, str):
                expected = pytest.approx(expected, rel=1e-11)
            assert (again[sheet][cell].value or 0) == expected, (file, sheet, cell)


@pytest.mark.slow
@pytest.mark.parametrize("number", range(len(CHANGES)))
def test_a_change_gives_best_plays_figures_or_none(books, number):
    game, _, value, parameter = CHANGES[number]
    book = values(books[number][2])
    summary = {row[0]: row[1:] for row in book["Summary"].values}
    if parameter is None:
        assert "solve again" in book["Summary"]["A2"].value
        for label in (
            "EV",
            "House edge",
            "Hit frequency",
            "Standard deviation",
            "EV of all wagers",
        ):
            assert summary[label][0] == "Solve again"
        lines = book[MAIN].iter_rows(min_row=5, min_col=3, max_col=6, values_only=True)
        assert {cell for line in lines for cell in line} == {"Solve again", None}
        return
    best = solve(vary(game, {parameter: value}), Shoe.decks(2))
    assert summary["EV of all wagers"][0] == pytest.approx(float(best.ev), abs=1e-12)
    for column, wager in enumerate(best.wagers.values()):
        for name in ("House edge", "Hit frequency", "Standard deviation"):
            expected = getattr(wager, name.lower().replace(" ", "_"))
            assert summary[name][column] == pytest.approx(float(expected), abs=1e-12)
        assert summary["Largest payout in best play"][column] == float(wager.largest_payout)
