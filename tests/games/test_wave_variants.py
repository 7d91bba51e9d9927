"""Catch a Wave with other pays: a few lines each, exact at 8 decks, and put in words."""

from fractions import Fraction

import pytest

from analyzer import CatchAWave, Shoe, Wager, find_pay, solve
from tests import walk
from tests.cases import slow


class EvenMoney(CatchAWave):
    def showdown_pays(self, held, hers):
        return min(super().showdown_pays(held, hers), 1)


class Bonus(CatchAWave):
    def showdown_pays(self, held, hers):
        if hers is None and held >= 5:
            return held - 3
        return super().showdown_pays(held, hers)


class LoseTheDifference(CatchAWave):
    def showdown_pays(self, held, hers):
        return Fraction(held, 2) if hers is None else held - hers


class TieInTheTable(CatchAWave):
    def wagers(self):
        return {"main": Wager({**super().wagers()["main"].pays, "Tie": 0})}


EDGES = [(EvenMoney(), "2.7721%"), (CatchAWave(tie_pays=0), "-11.3697%"), (Bonus(), "-0.7627%")]


@pytest.mark.parametrize(("game", "edge"), EDGES)
@pytest.mark.parametrize("exact", [False, slow(True)])
def test_the_house_edge_at_eight_decks(game, edge, exact):
    assert f"{float(solve(game, exact=exact).house_edge):.4%}" == edge


@pytest.mark.parametrize(
    "game", [slow(Bonus(wave_cards=6, wave_pays=-1)), LoseTheDifference(wave_cards=4, wave_pays=-1)]
)
def test_the_closed_form_gives_what_dealing_her_cards_gives(game):
    shoe = Shoe([1, 1, 1, 0, 1, 0, 1, 0, 0, 1, 1, 1, 1])
    expected = walk.distribution(game, walk.ranks_of(shoe))
    assert solve(game, shoe, engine="lattice").distribution == expected
    assert solve(game, shoe, exact=False).distribution == pytest.approx(expected)
    assert len(expected) > 4


@pytest.mark.parametrize(
    ("game", "words"),
    [
        (CatchAWave(), "as many pushes, and one with more wins the difference to 1."),
        (EvenMoney(), "as many pushes, and one with more wins 1 to 1."),
        (Bonus(), "wins 1 to 1 with 1 to 4 cards, wins 2 to 1 with 5 cards and wins 3 to 1 with 6"),
        (CatchAWave(tie_pays=0), "(a tie) ends it too, and it pushes."),
        (TieInTheTable(), "(a tie) ends it too, and it pushes."),
        (LoseTheDifference(wave_cards=3), "loses 19 times its bet with 1 against 20 or more"),
    ],
)
def test_the_rules_in_words_follow_the_pays(game, words):
    assert words in " ".join(game.describe())


def test_outcomes_that_pay_alike_keep_their_usual_line():
    shoe = Shoe.decks(1)
    even, usual, bonus = (
        solve(g(), shoe, exact=False).return_table() for g in (EvenMoney, CatchAWave, Bonus)
    )
    assert even["outcome"].tolist() == usual["outcome"].tolist()
    assert bonus.set_index("outcome")["pays"]["Dealer fails, against 6 cards"] == 3


def test_the_ties_pay_is_a_field_like_any_other():
    game, shoe = CatchAWave(wave_cards=3, wave_pays=0), Shoe.decks(1)
    fair = find_pay(game, "tie_pays", shoe=shoe)
    assert solve(CatchAWave(wave_cards=3, wave_pays=0, tie_pays=fair), shoe).ev == 0
    with pytest.raises(ValueError, match="drop tie_pays or tie_wins"):
        CatchAWave(tie_wins=True, tie_pays=0)
