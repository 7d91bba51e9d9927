"""Pays that the rules work out, in a formula and in a search."""

from dataclasses import dataclass, replace
from fractions import Fraction

import pytest
import sympy

from analyzer import Choose, Draw, Game, Settle, Shoe, Wager, ev_formula, evaluate, find_pay, solve
from analyzer.games import HiLo, RedDog


@dataclass(frozen=True, kw_only=True)
class TwoPays(Game):
    high: Fraction = Fraction(2)
    low: Fraction = Fraction(1)

    def start(self):
        return "deal"

    def step(self, state):
        return Draw(self.end)

    def end(self, card):
        return (
            Settle("Win", pay=self.high if card > 11 else self.low) if card > 8 else Settle("Lose")
        )

    def wagers(self):
        return {"main": Wager({"Lose": -1})}


@dataclass(frozen=True, kw_only=True)
class Longshot(Game):
    """Fold, or draw for an ace that pays twice `bonus`. At 1 it is not worth the draw."""

    bonus: Fraction = Fraction(1)

    def start(self):
        return "choose"

    def step(self, state):
        if state == "choose":
            return Choose({"Fold": Settle("Fold"), "Draw": "draw"}, cell={"at": "start"})
        return Draw(
            lambda card: Settle("Ace", pay=2 * self.bonus) if card == 14 else Settle("Lose")
        )

    def wagers(self):
        return {"main": Wager({"Fold": Fraction(-1, 2), "Lose": -1})}


@dataclass(frozen=True, kw_only=True)
class Seesaw(Game):
    """A larger `share` pays more for Left, and less for Right. It is fair at 1/2 and at 3."""

    share: Fraction = Fraction(2)

    def start(self):
        return "choose"

    def step(self, state):
        if state == "choose":
            return Choose(
                {play: play for play in ("Left", "Middle", "Right")}, cell={"at": "start"}
            )
        return Draw(lambda card: Settle(state if card > 11 else "Lose"))

    def wagers(self):
        fair = Fraction(10, 3)
        left, right = fair + self.share - 3, fair + Fraction(1, 2) - self.share
        return {"main": Wager({"Left": left, "Middle": 3, "Right": right, "Lose": -1})}


@dataclass(frozen=True, kw_only=True)
class Guess(TwoPays):
    """A call that the other cards decide, before the two pays. `least` is no pay."""

    least: int = 12

    def step(self, state):
        if state == "deal":
            return Draw(lambda card: card)
        if isinstance(state, int):
            return Choose({"Fold": Settle("Fold"), "Draw": "draw"}, cell={"at": "start"})
        return Draw(self.end)

    def end(self, card):
        pay = self.high if card >= self.least else self.low
        return Settle("Win", pay=pay) if card > 8 else Settle("Lose")

    def wagers(self):
        return {"main": Wager({"Lose": -1, "Fold": Fraction(-1, 13)})}


@pytest.mark.parametrize("high", [2, 1, 3])
def test_each_pay_of_one_outcome_has_its_symbol(high):
    assert ev_formula(solve(TwoPays(high=high))) == sympy.sympify("(3 * high + 3 * low - 7) / 13")


@pytest.mark.parametrize("high", [1, 2])
def test_equal_pays_are_told_apart_under_the_results_own_play(high):
    game, shoe = Guess(high=high), Shoe.decks(1)
    best, other = solve(game, shoe), replace(game, high=7, low=5)
    formula = ev_formula(best)
    assert sorted(map(str, formula.free_symbols)) == ["high", "low"]
    assert formula.subs({"high": 7, "low": 5}) == evaluate(other, best.strategy, shoe).ev


@pytest.mark.slow
def test_a_pay_beside_a_cap_and_pays_in_a_list_have_their_symbols():
    assert ev_formula(solve(HiLo(calls=2, cap=5))) == sympy.Symbol("payback") - 1
    formula = ev_formula(solve(RedDog(spread_pays=[5, 4, 2, 1])))
    assert formula == ev_formula(solve(RedDog()))
    assert len(formula.free_symbols) == 5


@pytest.mark.parametrize(
    ("game", "pay", "roots"),
    [
        (Longshot(), "bonus", [6]),
        (Seesaw(), "share", [Fraction(1, 2), 3]),
        (TwoPays(high=1), "high", [Fraction(4, 3)]),
        (TwoPays(), "low", [Fraction(1, 3)]),
        (HiLo(calls=2, cap=5), "payback", [1]),
    ],
)
def test_a_fair_pay_is_found(game, pay, roots):
    assert find_pay(game, pay) in roots


def test_a_pay_that_curves_is_refused():
    class Squared(TwoPays):
        def end(self, card):
            return Settle("Win", pay=self.high**2) if card > 8 else Settle("Lose")

    for ask in (lambda: find_pay(Squared(), "high"), lambda: ev_formula(solve(Squared()))):
        with pytest.raises(ValueError, match="not linear in high"):
            ask()


def test_a_pay_that_a_cap_bends_has_a_root_but_no_formula():
    class Capped(TwoPays):
        def end(self, card):
            return Settle("Win", pay=min(self.high, 4)) if card > 8 else Settle("Lose")

    assert find_pay(Capped(high=9), "high") == Fraction(7, 6)
    for high in (2, 9):
        with pytest.raises(ValueError, match="not linear in high"):
            ev_formula(solve(Capped(high=high)))


def test_a_cap_that_gives_an_edge_is_found():
    cap = find_pay(HiLo(calls=2, cap=5), "cap", house_edge=0.1)
    assert solve(HiLo(calls=2, cap=cap)).house_edge == Fraction(1, 10)
