"""A table of variants prices the rules that it labels."""

from dataclasses import dataclass

import pytest

from analyzer import Shoe, compare, solve
from analyzer.rules.parameters.paths import vary
from tests.cases import SHORT, SHORT_TIE, OneCard

DECK = Shoe.decks(1)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        *(("pays[1]", other) for other in ("pays[-1]", "pays[01]", "pays.1", "pays[ 1 ]")),
        ("pays[0]", "pays[-0]"),
        ("tie_bet.ace[2]", "tie_bet[ace].-1"),
        ("tie_bet.stake", " tie_bet.stake"),
    ],
)
def test_two_paths_to_one_rule_are_refused(one, other):
    with pytest.raises(ValueError, match=r"the same rule.*give it once"):
        compare(SHORT_TIE, {one: [3], other: [4]})


@pytest.mark.parametrize("path", ["pays[1:]", "pays[−1]", "pays[1", ""])
def test_a_path_is_never_guessed(path):
    with pytest.raises(ValueError, match="there is no rule"):
        vary(SHORT, {path: 3})


@pytest.mark.parametrize("order", [1, -1])
def test_a_whole_is_labelled_with_its_changed_part(order):
    rules = dict([("pays", [(0, 2), (1, 2)]), ("pays[1]", [5])][::order])
    table = compare(SHORT, rules, shoes=[DECK], workers=1)
    assert list(table["pays"]) == [(0, 5), (1, 5)]
    for pays, ev in zip(table["pays"], table["ev_exact"], strict=True):
        assert solve(vary(SHORT, {"pays": pays}), DECK).ev == ev


def test_a_rule_named_like_a_column_keeps_its_label():
    @dataclass(frozen=True)
    class Mine(OneCard):
        cards: int = 1

    table = compare(Mine(), {"cards": [2]}, shoes=[DECK], workers=1)
    assert (table["rule_cards"][0], table["cards"][0]) == (2, 52)
