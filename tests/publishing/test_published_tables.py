"""The games' published pages."""

import ast
from dataclasses import replace
from fractions import Fraction
from math import comb
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest

from analyzer import (
    CardSharks,
    CatchAWave,
    Shoe,
    count_study,
    evaluate,
    load_chart,
    load_strategy,
    published_strategy,
    simple_chart,
    solve,
)
from analyzer.games import CasinoWar, DragonTiger
from analyzer.games.published import Figure
from analyzer.publishing.tables import (
    big_and_small,
    card_sharks,
    family,
    folder,
    game_page,
    verdict,
)
from analyzer.publishing.tables.folder import Files
from analyzer.rules.parameters.paths import vary

TABLES = Path(__file__).parents[2] / "tables"


def test_a_figure_that_differs_is_said_to():
    theirs = "2.751 %", "2.76 %", "0.028", "1/36"
    rows = [game_page.beside(Figure("Edge", each, "", Fraction(30721, 1116765))) for each in theirs]
    assert [row[-1] for row in rows] == ["yes", "no", "yes", "no"]


@pytest.mark.parametrize("slug", ["red-dog", "casino-war", "dragon-tiger", "ride-the-bus", "hilo"])
def test_every_figure_from_elsewhere_is_reproduced(slug):
    assert set(pd.read_csv(TABLES / f"{slug}-published-figures.csv")["same"]) == {"yes"}


def test_a_page_is_written_as_committed():
    files = Files()
    family.casino_war_page(files)
    assert len(files) == 5
    for name, text in files.items():
        assert (TABLES / name).read_text("utf-8") == text


def test_casino_war_gives_the_edges_quoted_for_always_going_to_war():
    results = (evaluate(CasinoWar(), lambda _: "War", Shoe.decks(n)) for n in (1, 2, 4, 6, 8))
    edges = [f"{float(100 * result.house_edge):.2f}" for result in results]
    assert edges == ["2.42", "2.70", "2.84", "2.88", "2.90"]


@pytest.mark.parametrize("penetration", big_and_small.PENETRATIONS)
def test_the_published_gain_from_big_and_small_is_near_the_exact_one(penetration):
    """Each round takes two cards, so the 192 big cards left among the rest are hypergeometric."""

    def gain(size):
        ways = (
            comb(192, big) * comb(224, size - big) * (2 * big - size)
            for big in range(size // 2 + 1, size + 1)
        )
        return Fraction(sum(ways), comb(416, size) * size)

    gains = [gain(416 - seen) for seen in range(0, round(416 * penetration) - 1, 2)]
    table = pd.read_csv(TABLES / "dragon-tiger-counting.csv", keep_default_na=False)
    row = table[table["penetration"] == penetration].iloc[0]
    assert (row["main_bet"], row["player"]) == ("none", "perfect tracking")
    assert abs(row["units_per_100"] - 200 * sum(gains) / len(gains)) < 3 * row["standard_error"]


class NeverAlone(DragonTiger):
    def wagers(self):
        return {name: replace(wager, alone=False) for name, wager in super().wagers().items()}


def test_the_page_bets_as_a_study_of_each_wager_does():
    study = big_and_small.deal(shoes=6)
    wins = big_and_small.earnings(study).query("penetration == 0.9")["units_per_100"].tolist()
    options = {"penetration": 0.9, "shoes": 6, "seed": study.seed, "workers": 1}
    alone = carrying = 0
    for wager in ("big", "small"):
        own = count_study(study.game, wager=wager, **options)
        before, alone = alone, alone + 100 * own.headline()["value"][2:4].prod()
        assert own.summary()["units_per_100"][2] == pytest.approx(alone - before)
        carried = count_study(NeverAlone(), wager=wager, **options)
        carrying += carried.summary()["units_per_100"][2]
    assert wins[::2] == pytest.approx([alone, carrying, 100 * study.flat_bet_ev + 8 * alone])
    assert 0.7 * alone < wins[1] < alone
    assert 0.7 * carrying < wins[3] < carrying


@pytest.mark.slow
def test_of_two_mirrored_charts_the_published_one_is_found():
    published = load_chart(TABLES / "card-sharks-6-decks-chart.csv", CardSharks())
    assert simple_chart(CardSharks()) == published


@pytest.mark.parametrize("module", ["card_sharks", "catch_a_wave", "family"])
def test_a_games_tables_come_from_public_calls(module):
    source = Path(game_page.__file__).with_stem(module).read_text("utf-8")
    taken = {
        node.module for node in ast.walk(ast.parse(source)) if isinstance(node, ast.ImportFrom)
    }
    own = "analyzer.games", "analyzer.publishing.tables"
    assert {
        name for name in taken if name.startswith("analyzer.") and not name.startswith(own)
    } == set()


@pytest.mark.slow
def test_card_sharks_page_is_written_as_committed():
    files = Files()
    card_sharks.page(files, TABLES / "counting")
    assert folder.stale(TABLES, files) == []


def test_the_three_tie_edges_cannot_all_be_exact():
    """The page says so in fixed words. Its figures are those of a separate calculation."""
    text = (TABLES / "card-sharks.md").read_text("utf-8")
    for figures in ("0.667 to 0.673", "0.645 to 0.655", "to 3.45 %", "0.11 points", "0.04 in"):
        assert figures in text
    shares = pd.read_csv(TABLES / "card-sharks-tie-shares.csv")
    assert set(shares["chances_that_rise"]) == {"12 of 12"}


def test_a_real_pay_table_passes_the_test_of_three_edges():
    game = vary(CardSharks(tie_bet=card_sharks.EXAMPLE_TIE), {"tie_bet.stake": 0})
    results = [solve(game, Shoe.decks(decks)) for decks in (4, 6, 8)]
    edges = [f"{100 * float(each.wagers['tie'].house_edge):.2f} %" for each in results]
    settings = [SimpleNamespace(results={"best": each}) for each in results]
    found = card_sharks.three_edges(Files(), settings, edges)
    assert found["implied"][0] < results[1].wagers["tie"].house_edge < found["implied"][1]
    assert found["their_share"][0] < found["our_share"][1]
    assert found["our_share"][0] < found["their_share"][1]


def test_the_four_boxes_gains_stand_clear_of_their_errors():
    boxes = pd.read_csv(TABLES / "catch-a-wave-8-decks-boxes.csv")
    assert round(100 * boxes["house_edge"][0], 4) == 0.2960
    assert (boxes["gain"][1:] > 10 * boxes["standard_error"][1:]).all()


def test_a_page_quotes_the_verdict_in_its_folder(tmp_path):
    assert verdict.quoted(tmp_path, CatchAWave()) is None
    found = verdict.quoted(TABLES / "counting", CatchAWave())["tracking"]
    assert list(found["shoe"]) == ["8 decks"] * 2
    counted = (TABLES / "counting" / "README.md").read_text("utf-8")
    own = (TABLES / "catch-a-wave.md").read_text("utf-8")
    for row in found.itertuples():
        figure = f"{row.units_per_100:+.4f} ± {row.standard_error:.4f}"
        assert figure in counted
        assert figure in own


@pytest.mark.slow
def test_card_sharks_five_lines_are_the_published_strategy_as_its_page_says():
    five = load_strategy(TABLES / "card-sharks-6-decks-pocket-5.txt", CardSharks())
    assert evaluate(CardSharks(), five).ev == evaluate(CardSharks(), published_strategy()).ev
