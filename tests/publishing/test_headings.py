"""A heading tells a variant from the usual game, wherever people read it."""

from dataclasses import dataclass, field
from html import unescape

import numpy as np
import openpyxl
import pandas as pd
import pytest

from analyzer import (
    CardSharks,
    CatchAWave,
    PocketStrategy,
    Shoe,
    TieBet,
    audit,
    count_study,
    load_chart,
    plot_edge_by_depth,
    report,
    simple_chart,
    simulate,
    solve,
    strategy_card,
    workbook,
)
from analyzer.games import SHIPPED, CasinoWar
from analyzer.practice.table import Table
from analyzer.practice.view import view
from analyzer.rules.heading import heading

VARIANT, DECK = CardSharks(levels=(2,), pays=("3:2",)), Shoe.decks(1)
HEADING = "Card Sharks (levels=(2,), pays=(1.5,))"


class Wave(CatchAWave):
    pass


class Named(CatchAWave):
    name = "Big Wave"


def double(pay):
    return 2 * pay


@dataclass(frozen=True, kw_only=True)
class Odd(CasinoWar):
    name = "Odd"
    needed: int
    boost: object = None
    weights: object = field(default_factory=lambda: np.zeros(2))


@pytest.mark.parametrize(
    ("game", "expected"),
    [
        (CatchAWave(wave_pays="12:2"), "Catch a Wave"),
        (CatchAWave(wave_pays="31:5"), "Catch a Wave (wave_pays=6.2)"),
        (CatchAWave(dealer_stands=(5, 11)), "Catch a Wave (dealer_stands=(5, J))"),
        (Wave(), "Catch a Wave (Wave)"),
        (Wave(tie_wins=True), "Catch a Wave (Wave, tie_wins=True)"),
        (Named(wave_cards=6), "Big Wave (wave_cards=6)"),
        (CardSharks(switch=(True, True)), "Card Sharks"),
        (CardSharks(switch=(True, False)), "Card Sharks (switch=(True, False))"),
        (
            CardSharks(tie_bet=TieBet(non_ace=[10**5] * 6, ace=[10**5] * 6)),
            "Card Sharks (tie_bet changed)",
        ),
        (
            Odd(needed=1, boost=double, weights=np.ones(2)),
            "Odd (needed=1, boost=double, weights=[1. 1.])",
        ),
    ],
)
def test_a_heading_says_what_was_changed(game, expected):
    assert heading(game) == expected


@pytest.mark.parametrize("cls", SHIPPED.values())
def test_a_usual_game_is_headed_by_its_name(cls):
    assert heading(cls()) == cls.name


def test_results_are_headed_and_the_name_stays():
    best = solve(VARIANT, DECK)
    assert repr(best).startswith(f"{HEADING}, 1 deck")
    assert HEADING in best._repr_html_()
    assert repr(simulate(VARIANT, best.strategy, DECK, hands=10, seed=1)).startswith(HEADING)
    assert best.game.name == "Card Sharks"


def test_pages_are_headed(tmp_path):
    out = tmp_path / "page.html"
    assert f"<h1>{HEADING}</h1>" in report(VARIANT, DECK, out=out, hands=10).read_text("utf-8")
    log = pd.DataFrame({"player": ["2 9 3"], "plays": "Keep Hi Low"})
    audit(VARIANT, log, DECK, out=out)
    assert f"<h1>{HEADING}</h1>" in unescape(out.read_text("utf-8"))


def test_a_workbook_is_headed_and_its_chart_still_loads(tmp_path):
    file = workbook(VARIANT, DECK, out=tmp_path / "a.xlsx", hands=10)
    assert openpyxl.load_workbook(file)["Summary"]["A1"].value == HEADING
    assert load_chart(file, VARIANT) == simple_chart(VARIANT, DECK)


@pytest.mark.parametrize("strategy", [None, PocketStrategy(VARIANT, ["Keep.", "Call Hi."])])
def test_cards_are_headed(tmp_path, strategy):
    file = strategy_card(VARIANT, DECK, out=tmp_path / "a.svg", strategy=strategy)
    assert HEADING in file.read_text("utf-8")


def test_plots_and_the_practice_table_are_headed():
    study = count_study(VARIANT, DECK, shoes=3, seed=1, workers=1)
    assert plot_edge_by_depth(study).axes[0].get_title("left").startswith(HEADING)
    table = Table(VARIANT, DECK, bankroll=100, chips=[1], minimum=1, maximum=5, seed=1)
    assert view(table)["title"] == HEADING
