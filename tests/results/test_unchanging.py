"""A result never changes, whatever is done to what it hands out, or to its game."""

from fractions import Fraction

import mpmath
import pytest

from analyzer import (
    Choose,
    Draw,
    Game,
    Settle,
    Shoe,
    Wager,
    advise,
    evaluate,
    simple_chart,
    simulate,
    simulate_boxes,
    solve,
)
from tests.cases import RIPPLE, SHORT, SHORT_TIE

DECK = Shoe([2, 1, 0] * 4 + [3])


class Changeable(Game):
    def __init__(self):
        self.bet = Wager({"Win": 1, "Lose": -1, "Fold": Fraction(-1, 2)})
        self.least = 0

    def start(self):
        return "deal"

    def step(self, state):
        if state == "deal":
            return Draw(lambda card: max(card, self.least))
        if isinstance(state, tuple):
            return Draw(lambda hers: Settle("Win" if state[0] > hers else "Lose"))
        return Choose({"Play": (state,), "Fold": Settle("Fold")}, cell={"card": state})

    def wagers(self):
        return {"main": self.bet}


ASKS = [
    lambda game: solve(game, DECK),
    lambda game: solve(game, DECK, exact=False),
    lambda game: solve(game, DECK, engine="recursion"),
    lambda game: evaluate(game, simple_chart(game), DECK),
    lambda game: simulate(game, simple_chart(game), DECK, hands=1000, seed=1),
]


def everything(result):
    tables = result.strategy_table().to_csv(), result.return_table().to_csv()
    return result.ev, result.outcomes, result.distribution, repr(result.strategy), *tables


@pytest.mark.parametrize("ask", ASKS)
def test_what_is_handed_out_is_a_copy(ask):
    result = ask(SHORT_TIE)
    assert type(result.outcomes) is dict
    result.outcomes["All calls right"] *= 100
    for handed in (result.distribution, result.wagers["tie"].distribution, result.wagers):
        handed.clear()
    assert everything(result) == everything(ask(SHORT_TIE))


@pytest.mark.parametrize("ask", ASKS)
def test_changing_the_game_leaves_an_old_result_alone(ask):
    game = Changeable()
    result = ask(game)
    game.bet.pays["Win"], game.least = Fraction(50), 9
    assert everything(result) == everything(ask(Changeable())) != everything(ask(game))


def test_advice_and_boxes_hand_out_copies_too():
    advice = advise(SHORT, "5", DECK)
    advice.values["Keep"] = 99
    assert advice == advise(SHORT, "5", DECK)
    run = simulate_boxes(RIPPLE, simple_chart(RIPPLE), bets=(1, 2), rounds=1000, seed=1)
    table = run.covariance()
    table.iloc[0, 0] = 99
    assert run.covariance().iloc[0, 0] < 10


def test_decimals_are_right_to_their_last_digit_and_leave_mpmath_alone():
    best = solve(SHORT_TIE, DECK)
    figures = best.decimals(50)
    assert mpmath.mp.dps == 15
    assert len(str(figures["standard_deviation"]).replace(".", "")) in (49, 50)
    with mpmath.workdps(80):
        for name in ("ev", "house_edge", "return_to_player", "hit_frequency", "variance"):
            exact = getattr(best, name)
            assert abs(mpmath.mpf(figures[name]) * exact.denominator / exact.numerator - 1) < 1e-50
        square = mpmath.mpf(figures["standard_deviation"]) ** 2
        assert abs(square * best.variance.denominator / best.variance.numerator - 1) < 1e-50
    assert all(isinstance(figure, mpmath.mpf) for figure in figures.values())
    with pytest.raises(ValueError, match="exact=True"):
        solve(SHORT, exact=False).decimals(50)
