"""The five games' published pages."""

from fractions import Fraction
from math import comb
from pathlib import Path

import pandas as pd
import pytest

from analyzer import CardSharks, Shoe, count_study, evaluate, load_chart, simple_chart
from analyzer.games import CasinoWar
from analyzer.presentation.published import big_and_small, family
from analyzer.presentation.published.folder import Files

TABLES = Path(__file__).parents[2] / "tables"


def test_a_figure_that_differs_is_said_to():
    theirs = "2.751 %", "2.76 %", "0.028", "1/36"
    rows = [family.beside("Edge", each, "", Fraction(30721, 1116765)) for each in theirs]
    assert [row[-1] for row in rows] == ["yes", "no", "yes", "no"]


@pytest.mark.parametrize("slug", ["red-dog", "casino-war", "dragon-tiger", "ride-the-bus", "hilo"])
def test_every_figure_from_elsewhere_is_reproduced(slug):
    assert set(pd.read_csv(TABLES / f"{slug}-published-figures.csv")["same"]) == {"yes"}


def test_a_page_is_written_as_committed():
    files = Files()
    family.casino_war(files)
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


def test_the_page_bets_as_a_study_of_each_wager_does():
    study = big_and_small.deal(shoes=6)
    wins = big_and_small.earnings(study).query("penetration == 0.9")["units_per_100"].tolist()
    options = {"penetration": 0.9, "shoes": 6, "seed": study.seed, "workers": 1}
    alone = carrying = 0
    for wager in ("big", "small"):
        own = count_study(study.game, wager=wager, **options)
        alone += 100 * own.headline()["value"][2:4].prod()
        carrying += own.summary()["units_per_100"][2]
    assert wins[::2] == pytest.approx([alone, carrying, 100 * study.flat_bet_ev + 8 * alone])
    assert 0.7 * alone < wins[1] < alone
    assert 0.7 * carrying < wins[3] < carrying


def test_of_two_mirrored_charts_the_published_one_is_found():
    published = load_chart(TABLES / "card-sharks-6-decks-chart.csv", CardSharks())
    assert simple_chart(CardSharks()) == published
