"""The default rules in words give every pay."""

from fractions import Fraction

import pytest

from analyzer import Draw, Game, Settle, Wager


class OneCard(Game):
    def __init__(self, settle, suits=False, **wagers):
        self.settle, self.suits, self.bets = settle, suits, wagers

    def start(self):
        return "deal"

    def step(self, state):
        return Draw(self.settle, suits=self.suits)

    def wagers(self):
        return self.bets


def rungs(card):
    return Settle("Win", pay=Fraction(card - 11, 3)) if card > 11 else Settle("Lose")


def ace_bonus(card):
    return Settle("Win", pay=5 if card == "A" else None) if card > 8 else Settle("Lose")


@pytest.mark.parametrize(
    ("settle", "pays", "words"),
    [
        (rungs, {"Lose": -1}, "Lose, -1; Win, 1/3, 2/3 or 1"),
        (rungs, {"Win": 9, "Lose": -1}, "Win, 1/3, 2/3 or 1; Lose, -1"),  # no hand is paid 9
        (ace_bonus, {"Win": 1, "Push": 0, "Lose": -1}, "Win, 1 or 5; Push, 0; Lose, -1"),
    ],
)
def test_pays_that_the_rules_work_out_are_given_for_the_main_bet_alone(settle, pays, words):
    side = Wager({"Win": 2, "Lose": 2}, lines={"Win": "Any", "Lose": "Any"})
    assert OneCard(settle, main=Wager(pays), side=side).describe() == [
        f"Net result of the main bet, per unit: {words}.",
        "Net result of the side bet, per unit: Any, 2.",
    ]


def test_many_pays_are_given_by_their_ends():
    def settle(card):
        return Settle("Over", pay=Fraction(card.rank, 20 if card.is_red else -20))

    (words,) = OneCard(settle, suits=True, main=Wager({})).describe()
    assert words.endswith("Over, one of 26 pays from -0.7 to 0.7.")
