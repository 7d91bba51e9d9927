"""In every table, cards order and compare as cards."""

import io
import os
import pickle
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pytest

from analyzer import (
    Card,
    CardSharks,
    CatchAWave,
    Draw,
    Game,
    Rank,
    Settle,
    Shoe,
    Wager,
    compare,
    cost_of_errors,
    count_study,
    effects_of_removal,
    fit_count,
    simple_chart,
    solve,
)
from analyzer.games import CasinoWar, HiLo, RideTheBus

ORDER = "2 3 4 5 6 7 8 9 10 J Q K A".split()  # noqa: SIM905
SHORT = CardSharks(levels=(2,), pays=(1,), switch=(False,))


@pytest.fixture(scope="module")
def wave():
    return solve(CatchAWave(), exact=False)


@pytest.fixture
def table(wave):
    return wave.strategy_table()


def texts(cards):
    return list(dict.fromkeys(map(str, cards)))


def check(cards, order=ORDER):
    cards = pd.Series(cards)
    assert texts(cards.sort_values()) == order
    assert (str(cards.min()), str(cards.max())) == (order[0], order[-1])
    for nine in ("9", 9, Rank.NINE):
        assert texts(cards[cards > nine].sort_values()) == order[order.index("10") :]
        assert texts(cards[cards == nine]) == ["9"]
        assert "9" not in texts(cards[cards != nine])
    assert texts(cards[cards.isin([8, "10", Rank.KING])].sort_values()) == ["8", "10", "K"]


def test_every_table_of_a_result(wave, table):
    values, chart, openings = wave.play_values(), wave.strategy.table(), wave.opening_values()
    for name in ("card", "dealer"):
        for each in (table, values.reset_index(), openings):
            check(each[name])
    check(chart.columns)
    check(chart.index.get_level_values("card"))
    check(simple_chart(SHORT).table().columns)
    check(effects_of_removal(SHORT)["rank"])


def test_a_counts_tables():
    study = count_study(SHORT, Shoe.decks(1), shoes=4, seed=1, workers=1)
    system = fit_count(study, play_tags=[1] * 6 + [0] + [-1] * 6, one_count=True, workers=1)
    check(system.tags().columns)
    assert (system.deviations["card"] == 8).any()


def test_a_rule_that_is_a_rank():
    rules = {"dealer_stands[1]": ["J", 9, "10"]}
    grid = compare(CatchAWave(wave_cards=2), rules, shoes=[1], exact=False, workers=1)
    assert texts(grid["dealer_stands[1]"].sort_values()) == ["9", "10", "J"]
    assert (grid["dealer_stands[1]"] > 9).tolist() == [True, False, True]


def test_cards_stay_cards_through_pandas(wave, table):
    first = table[table["held"] == 1][::-1]
    pivot = first.pivot(index="card", columns="dealer", values="margin")
    summed = table.pivot_table(index="card", columns="dealer", values="reached", aggfunc="sum")
    unstacked = wave.play_values()["Hi"].unstack()
    grouped = table[::-1].groupby("card")["reached"].sum()
    for index in (pivot.index, pivot.columns, summed.columns, unstacked.columns, grouped.index):
        assert texts(index) == ORDER
        check(index)
    check(table.groupby(["card", "dealer"], as_index=False)["reached"].sum()["dealer"])
    check(first.merge(wave.opening_values(), on=["card", "dealer"])["card"])
    check(pd.concat([table, first])["card"])
    check(table["card"].value_counts().index)
    check(pivot.T.stack(future_stack=True).index.get_level_values("card"))
    check(pickle.loads(pickle.dumps(table))["card"])
    totals = first.pivot_table(index="card", columns="dealer", values="reached", margins=True)
    assert texts(totals.index) == texts(totals.columns) == [*ORDER, "All"]
    assert texts(table.groupby("held")["card"].max()) == ["A"]
    assert first.groupby("dealer")["card"].agg(len).sum() == 169
    assert (first["card"] > first["dealer"]).sum() == 78
    assert sum(row.card > row.dealer for row in first.itertuples()) == 78
    assert len(first.query("card >= 10 and dealer == 'K'")) == 5
    assert first["card"].map({8: 1, "K": 2}).sum() == 39


def test_a_merge_with_text(table):
    mine = pd.DataFrame({"card": ORDER, "tag": range(13)})
    merged = table.merge(mine, on="card")
    assert merged["tag"].tolist() == [ORDER.index(str(card)) for card in table["card"]]
    assert texts(merged["card"][merged["card"] > 9].sort_values()) == ORDER[8:]
    assert texts(merged["card"][merged["card"] == 13]) == ["K"]


def test_cards_joined_to_text_are_still_cards(table):
    text = pd.Series(["10", "2", "A"])
    for mine in (text, text.astype(object)):
        check(pd.concat([table["card"], mine]))
    by_card = table.groupby("card")["reached"].sum()
    assert texts((by_card - pd.Series(1, text)).index) == ORDER


def test_cards_joined_to_text_keep_a_low_ace():
    cards = solve(HiLo(calls=1), exact=False).opening_values()["card"]
    check(pd.concat([cards, pd.Series(["10", "2", "A"])]), ["A", *ORDER[:-1]])


def test_a_merge_of_two_games_keeps_every_card_and_the_first_ones_order():
    high, low = (solve(game, exact=False).opening_values() for game in (SHORT, HiLo(calls=2)))
    assert texts(high.merge(low, on="card")["card"].sort_values()) == ORDER
    assert texts(low.merge(high, on="card")["card"].sort_values()) == ["A", *ORDER[:-1]]


def test_as_text_no_label_is_left(table):
    for text in (str, "string"):
        assert {type(each) for each in table["card"].astype(text)} == {str}
        assert {type(each) for each in pd.Index(table["card"]).astype(text)} == {str}


NUMBERS = """
import pandas as pd
from analyzer import Rank
from analyzer.frames.card_columns import card_column

cards = pd.Series(card_column(Rank, False))
by_card, objects, numbers = pd.Series(range(13), cards), cards.astype(object), range(2, 15)
assert by_card.reindex(list(Rank)).tolist() == by_card.loc[numbers].tolist() == list(range(13))
assert by_card.loc[[13, 8.0]].tolist() == [11, 6]
assert pd.Series(numbers).map(by_card).tolist() == list(range(13))
assert cards.isin(numbers).all() and cards.map(dict.fromkeys(numbers, 1)).sum() == 13
assert not objects.isin(numbers).any() and not pd.Series(numbers).isin(cards).any()
assert pd.Series(1, numbers).reindex(cards).isna().all()
assert len(pd.concat([by_card, pd.Series(1, numbers)], axis=1).dropna(how="all")) == 26
assert cards.to_frame("c").merge(pd.DataFrame({"c": [*numbers, "K"]})).c.tolist() == ["K"]
"""


@pytest.mark.parametrize("seed", ["0", *(pytest.param(n, marks=pytest.mark.slow) for n in "12")])
def test_numbers_give_the_same_on_every_run(seed):
    changed = {"PYTHONHASHSEED": seed, "PYTHONPATH": str(Path(__file__).parents[2])}
    subprocess.run([sys.executable, "-c", NUMBERS], env=os.environ | changed, check=True)


def test_loc_takes_a_card_however_it_is_written(wave):
    values = wave.play_values()
    assert values.loc[1, "2", "K"].equals(values.loc[1, 2, Rank.KING])
    assert values.loc[1, "2", "K"].equals(values.iloc[11])
    chart = wave.strategy.table().loc[1]
    assert texts(chart.loc["9":"Q"].index) == ["9", "10", "J", "Q"]
    assert texts(chart[["K", "2"]]) == texts(chart.loc[["K", "2"]].index) == ["K", "2"]
    assert chart.loc[8, "K"] == chart["K"]["8"]
    with pytest.raises(KeyError):
        chart.loc["Z"]


def test_cards_are_still_text(table):
    assert (table["card"] + " v " + table["dealer"])[1] == "2 v 3"
    assert texts(table["card"][table["card"].str.len() == 2]) == ["10"]
    assert texts(table["card"].replace("10", "T").sort_values())[7:10] == ["9", "T", "J"]
    assert table.to_csv() == table.astype({"card": str, "dealer": str}).to_csv()
    assert table[["card"]][:1].to_json() == '{"card":{"0":"2"}}'
    assert table.describe(include="all").loc["unique", "card"] == 13


def test_parquet_keeps_the_text_and_the_order(wave, table):
    pytest.importorskip("pyarrow")

    def again(each):
        return pd.read_parquet(io.BytesIO(each.to_parquet()))

    assert again(table)["card"].tolist() == list(map(str, table["card"]))
    assert texts(again(table)["card"].sort_values()) == ORDER
    assert again(wave.play_values()).loc[1, "2", "3"].equals(wave.play_values().loc[1, "2", "3"])
    assert texts(again(wave.strategy.table()).columns) == ORDER


def test_aces_low():
    best = solve(HiLo(calls=1), exact=False)
    for cards in (best.strategy_table()["card"], best.opening_values()["card"]):
        check(cards, ["A", *ORDER[:-1]])
        for ace in ("A", 1, Rank.ACE):
            assert texts(cards[cards == ace]) == ["A"]


def test_words_are_neither_high_nor_low():
    cards = solve(RideTheBus(), exact=False).strategy_table()["card"]
    assert texts(cards.sort_values()) == [*ORDER, "any"]
    assert texts(cards[(cards > 9) | (cards <= 9)]) == ORDER
    assert (str(cards.max()), texts(cards[cards == "any"])) == ("A", ["any"])
    with pytest.raises(TypeError, match="'nein' is not a card"):
        cards.gt("nein")


def test_closing_rows():
    chart = simple_chart(CasinoWar())
    wrong = {cell: "Surrender" for cell in chart if cell[0] in (9, 10)}
    cards = cost_of_errors(CasinoWar(), chart.replace(wrong))["card"]
    assert (texts(cards[cards > "9"]), str(cards.max())) == (["10"], "10")
    assert cards.iloc[-1] == "Gap to best play"


@dataclass(frozen=True)
class OneCard(Game):
    whole: bool

    def start(self):
        return "deal"

    def step(self, state):
        if self.whole:
            return Draw(lambda card: Settle(str(card), pay=1), suits=True)
        return Draw(lambda card: Settle("High" if card > 9 else "Low", pay=1))

    def wagers(self):
        return {"main": Wager({})}


def test_whole_cards_and_jokers():
    cards = solve(OneCard(True), Shoe.decks(1, jokers=1)).opening_values()["card"]
    assert texts(cards[cards == 13]) == ["K♠", "K♥", "K♣", "K♦"]
    assert texts(cards[cards == "K♥"]) == texts(cards[cards == Card("K♥")]) == ["K♥"]
    assert ((cards > "9").sum(), str(cards.max())) == (20, "A♦")
    assert texts(cards[::-1].sort_values()) == texts(cards)
    assert cards.iloc[-1] == "Joker"
    rows = pd.Series(range(53), cards)
    assert rows.loc[["K♥", "Joker", "2♠"]].tolist() == [45, 52, 0]


def test_a_name_for_several_ranks():
    cards = solve(OneCard(False)).opening_values()["card"]
    assert texts(cards[cards > 9]) == ["10 to A"]
    assert pd.Series([0, 1], cards).loc[["10 to A", "2 to 9"]].tolist() == [1, 0]
    with pytest.raises(TypeError, match="'10 to A' is neither above nor below 'Q'"):
        cards.gt("Q")
