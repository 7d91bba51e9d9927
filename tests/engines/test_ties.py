"""Of equal plays every engine makes the first, in floats too, and a small true lead still wins."""

from fractions import Fraction
from random import Random

import pytest

from analyzer import CardSharks, Choose, Draw, Rank, Settle, Shoe, Wager
from analyzer.engines.picking import engine_for
from analyzer.rules.rulebook import Rulebook
from tests.cases import RIPPLE
from tests.engines.test_random_games import Scripted

PLAYS = "ABCD"
SEVENTHS = [Fraction(n, 7) for n in (1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233)]
PAYS = {
    "ordinary": [pay / 10 - 1 for pay in SEVENTHS],
    "cancelling": [sign * pay for pay in SEVENTHS[:6] for sign in (1, -1)],
    "jackpots": [-1, *(pay * 10**9 for pay in SEVENTHS[1:])],
    "all large": [sign * pay * 10**9 for pay in SEVENTHS[:6] for sign in (1, -1)],
    "all tiny": [pay / 10**15 for pay in SEVENTHS],
}


def shuffled_pays(pays, bonuses=(0,) * 12):
    """After a first card, each play gives the same twelve pays to the other ranks, in its order.

    So on a full deck the plays are equal, but floats add each up differently. The last play's
    pays are raised by `bonuses`.
    """
    random, table = Random(1), {"Pair": 0}
    steps = {repr("deal"): Draw(lambda first: first)}
    for first in Rank:
        plays = {play: (first, play) for play in PLAYS}
        steps[repr(first)] = Choose(plays, cell={"card": first})
        for play in PLAYS:
            table |= {f"{play} {n}": pays[n] + bonuses[n] * (play == "D") for n in range(12)}
            others = random.sample([rank for rank in Rank if rank != first], 12)
            ends = {rank: Settle(f"{play} {n}") for n, rank in enumerate(others)}
            steps[repr((first, play))] = Draw((ends | {first: Settle("Pair")}).get)
    return Scripted("deal", steps, {"main": Wager(table)})


def assert_engines_choose_as_the_recursion(game, shoe):
    """Compare the chances and the cells, exactly and in floats. Return the recursion's cells."""
    rules = Rulebook(game)

    def analyse(name, exact):
        engine = engine_for(rules.flow, rules.flow.stock(shoe), name)
        return engine.analyse(rules.pays, None, exact)

    plain = analyse("recursion", True)
    for name in ("lattice", "sparse"):
        assert analyse(name, True).chances() == plain.chances()
        floats = analyse(name, False)
        assert floats.chances() == pytest.approx(plain.chances(), abs=1e-12)
        assert floats.cells.keys() == plain.cells.keys()
        for cell, true in plain.cells.items():
            found = floats.cells[cell]
            assert found.reach == pytest.approx(true.reach, abs=1e-12)
            assert found.shares == pytest.approx(true.shares, abs=1e-12)
            assert found.values == pytest.approx(true.values, rel=1e-12, abs=1e-12 * true.unit)
            assert found.best == true.best
            assert (found.margin(true.best) == 0) == (true.margin(true.best) == 0)
    return plain.cells.values()


@pytest.mark.parametrize("size", PAYS)
def test_of_equal_plays_the_first_is_made(size):
    cells = assert_engines_choose_as_the_recursion(shuffled_pays(PAYS[size]), Shoe.decks(1))
    assert [(cell.best, cell.shares[0], cell.margin(0)) for cell in cells] == [(0, 1, 0)] * 13


def test_plays_that_pay_differently_can_be_equal_too():
    hair = Fraction(1, 10**20)  # So many digits send the lattice to its referee.
    game = shuffled_pays(PAYS["ordinary"], [hair, -hair] + [0] * 10)
    cells = assert_engines_choose_as_the_recursion(game, Shoe.decks(1))
    assert [cell.shares[0] for cell in cells] == [1] * 13


@pytest.mark.parametrize("size", PAYS)
def test_a_lead_in_the_twelfth_digit_is_no_tie(size):
    game = shuffled_pays(PAYS[size], [max(PAYS[size]) / 10**12] * 12)
    cells = assert_engines_choose_as_the_recursion(game, Shoe.decks(1))
    assert [(cell.best, cell.shares[3], cell.margin(3) > 0) for cell in cells] == [(3, 1, 1)] * 13


@pytest.mark.parametrize("game", [CardSharks(levels=(2, 1), pays=(1, 3)), RIPPLE])
def test_the_shipped_games_break_their_ties_alike_on_a_mirrored_shoe(game):
    assert_engines_choose_as_the_recursion(game, Shoe([2, 0, 1, 0, 1, 0, 2, 0, 1, 0, 1, 0, 2]))
