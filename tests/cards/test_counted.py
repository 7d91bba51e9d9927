"""Cards, counts and tags that come with labels mean what the labels say."""

from collections import Counter
from decimal import Decimal
from fractions import Fraction

import pandas as pd
import pytest

from analyzer import CardSharks, CatchAWave, Rank, Shoe, advise, solve_many
from analyzer.strategies.count import read_tags

DECK = Shoe.decks(1)
GAME = CardSharks(levels=(2,), pays=(1,), switch=(False,))
NAMES = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
KINGS_AND_EIGHTS = [
    {"K": 3, "8": 2, "A": 0},
    Counter("KKK88"),
    Counter([Rank.KING] * 3 + [8] * 2),
    pd.Series({"K": 3, "8": 2}),
    pd.Series({"king": 3.0, "8": 2.0}),
    pd.Series(list("K8K8K")).value_counts(),
    pd.Series([13, 8, 13, 8, 13]).value_counts(),
]


@pytest.mark.parametrize("counts", KINGS_AND_EIGHTS)
def test_counts_go_by_their_labels(counts):
    assert Shoe(counts).counts == (0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 3, 0)
    assert DECK.without(counts).counts == (4, 4, 4, 4, 4, 4, 2, 4, 4, 4, 4, 1, 4)
    assert advise(GAME, "8", DECK, seen=counts) == advise(GAME, "8", DECK, seen="K K K 8 8")


@pytest.mark.parametrize(
    "cards",
    [
        pd.Series([13, 8]),
        pd.Series(["K", "8"], index=[5, 9]),
        pd.Series([13, 8], index=[0, 40]),
        pd.Series({"first": "K", "second": 8}),
        {"K", "8"},
        "Ks8h",
        ["k♠8♥"],
    ],
)
def test_a_column_of_cards_is_still_a_list(cards):
    assert DECK.without(cards).counts == (4, 4, 4, 4, 4, 4, 3, 4, 4, 4, 4, 3, 4)


def test_a_series_with_the_default_index_is_a_list():
    assert Shoe(pd.Series(range(13))).counts == read_tags(pd.Series(range(13))) == (*range(13),)


def test_labels_with_suits_give_a_shoe_that_knows_them():
    shoe = Shoe({"Ks": 2, "K♥": 1, "joker": 1})
    assert [shoe.count(card, suits=True) for card in ("Ks", "Kh", "Kd", "joker")] == [2, 1, 0, 1]
    assert eval(repr(shoe)) == shoe
    assert shoe.without({"Ks": 2, "joker": 1}, suits=True) == Shoe({"Kh": 1})
    assert not Shoe({"K": 3}).knows_suits


def test_cards_with_suits_may_be_run_together():
    assert DECK.without("KsQh10d", suits=True) == DECK.without("K♠ Q♥ T♦", suits=True)
    assert advise(GAME, "3sKh") == advise(GAME, "3 K")


def test_a_typed_suit_is_heeded():
    assert [DECK.count(card) for card in ("K♠", "ks", "[K♠]", "K", "kings")] == [1, 1, 1, 4, 4]
    shoe = DECK.without("K♠ 7h")
    assert [shoe.count(card) for card in ("K♠", "K♥", "K", "7h")] == [0, 1, 3, 0]
    assert shoe == DECK.without({"Ks": 1, "7h": 1}) == DECK.without("K♠ 7h", suits=True)


def test_one_bare_card_leaves_a_shoe_that_knows_ranks_alone():
    for shoe in (DECK.without("K♠ 7"), DECK.without("7").without("K♠")):
        assert (shoe, shoe.knows_suits) == (DECK.without("K 7"), False)
    assert Shoe({"Ks": 1, "Kh": 1, "Q": 2}) == Shoe({"K": 2, "Q": 2})


@pytest.mark.parametrize("typed", ["[ 5d, 9d ]", "[5d 9d]", "(5d)(9d)", "['5d', '9d']", "{5d9d}"])
def test_cards_may_stand_in_brackets(typed):
    assert DECK.without(typed) == DECK.without("5d 9d")
    assert advise(GAME, typed) == advise(GAME, "5 9")


def test_tags_may_be_half_points():
    halves = (0.5, 1, 1, 1.5, 1, 0.5, 0, -0.5, -1, -1, -1, -1, -1)
    for given in (map(Fraction, halves), map(Decimal, halves), pd.Series(halves, NAMES)):
        assert repr(read_tags(given)) == repr(halves)


def test_tags_go_by_their_labels():
    tags = pd.Series(range(13), NAMES)
    assert read_tags(tags[::-1]) == (*range(13),)
    assert read_tags({"2s 3s": 1, "A": -1}) == (1, 1, *[0] * 10, -1)


def test_a_table_has_a_row_for_each_shoe():
    rows = [[*range(1, 14)], [5, *[1] * 12]]
    right = solve_many(GAME, [Shoe(row) for row in rows])
    table = pd.DataFrame(rows, columns=NAMES)
    for shoes in (pd.DataFrame(rows), table.iloc[:, ::-1], table.to_dict("records")):
        assert solve_many(GAME, shoes).equals(right)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Shoe({"10": 1, "T": 2}), "count the same cards"),
        (lambda: Shoe(pd.Series([1, 2], ["K", "K"])), "count the same cards"),
        (lambda: DECK.without({"K": 1, "Ks": 1}), "count the same cards"),
        (lambda: DECK.without("K♠ K♠ K♠"), "3 of the K♠ from a shoe that holds 1"),
        (lambda: DECK.without("Ks 7 Ks"), "2 of the K♠"),
        (lambda: DECK.without({"Ks": 2, "7": 1}), "2 of the K♠"),
        (lambda: DECK.without("Ks Kh K K K"), "5 of rank K"),
        (lambda: DECK.without("7").count("K♠"), "can't tell the K♠"),
        (lambda: advise(GAME, "Ks", DECK, seen="7 Ks"), "2 of the K♠"),
        (lambda: advise(GAME, "Ks", DECK.without("Ks")), "holds 0"),
        (lambda: advise(CatchAWave(), "6h", DECK, dealer="6h"), "2 of the 6♥"),
        (lambda: read_tags([0.25] * 13), "whole or half points"),
        (lambda: read_tags([float("nan")] * 13), "from -100 to 100"),
        (lambda: Shoe({"J Q K": 4}), "not one card"),
        (lambda: Shoe(pd.Series([4] * 13, range(1, 14))), "label 1 is not one card"),
        (lambda: Shoe({"joker": 1}, jokers=2), "counted twice"),
        (lambda: Shoe(pd.Series({"K": 1, "Q": None})), "missing"),
        (lambda: DECK.without({"K": -1}), "at least 0"),
        (lambda: DECK.without({"K": 1.5}), "whole number"),
        (lambda: Shoe(pd.DataFrame([[4] * 13])), "whole table"),
        (lambda: DECK.without(pd.DataFrame({"K": [3]})), "whole table"),
        (lambda: DECK.without(pd.Series({13: 3, 8: 2})), "to_dict"),
        (lambda: DECK.without(pd.Series({"K": "3"})), "to_dict"),
        (lambda: advise(GAME, Counter("3K")), "no order"),
        (lambda: advise(GAME, {"3", "K"}), "no order"),
        (lambda: advise(CatchAWave(), "3", dealer=Counter("6K")), "no order"),
        (lambda: advise(CatchAWave(), "3", dealer={"6": 0}), "dealer's card is missing"),
        (lambda: read_tags({"2 3": 1, "3": 2}), "two tags"),
        (lambda: read_tags({"5h": 1}), "leave the suit out"),
        (lambda: solve_many(GAME, pd.DataFrame([[4] * 13] * 13, NAMES)), r"table\.T"),
        (lambda: solve_many(GAME, pd.DataFrame({"count": [4] * 13})), r"shoes\[0\].*'count'"),
    ],
)
def test_what_is_ambiguous_is_refused(call, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        call()
