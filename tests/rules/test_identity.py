"""States and games that compare equal, and yet are not the same."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

import pytest

from analyzer import Choose, Draw, Game, Settle, Shoe, Wager, advise, simulate, solve

DECK = Shoe.decks(1)
EVEN = {"main": Wager({"Win": 1, "Lose": -1})}


class Hi(NamedTuple):
    card: int


class Lo(NamedTuple):
    card: int


@dataclass(frozen=True)
class Boxed:
    inside: object


def call(higher, card):
    return Draw(lambda new: Settle("Win" if new != card and (new > card) == higher else "Lose"))


class OneCall(Game):
    def __init__(self, hi, lo):
        self.hi, self.lo = hi, lo

    def start(self):
        return "deal"

    def step(self, state):
        if state == "deal":
            return Draw(lambda card: card)
        if isinstance(state, int):
            return Choose({"Hi": self.hi(state), "Lo": self.lo(state)}, cell={"card": state})
        card = next(card for card in range(2, 15) if state == self.hi(card))
        return call("Hi" in repr(state) or "True" in repr(state), card)

    def wagers(self):
        return EVEN


@pytest.mark.parametrize(
    ("hi", "lo"),
    [
        (Hi, Lo),
        (lambda card: ("call", Hi(card)), lambda card: ("call", Lo(card))),
        (lambda card: (card, True), lambda card: (card, 1)),
        (lambda card: frozenset({Hi(card)}), lambda card: frozenset({Lo(card)})),
        (lambda card: Boxed((Hi(card),)), lambda card: Boxed((Lo(card),))),
    ],
)
def test_states_that_only_compare_equal_stay_apart(hi, lo):
    game = OneCall(hi, lo)
    for engine in ("recursion", "lattice"):
        assert solve(game, DECK, engine=engine).ev == Fraction(99, 221)
    assert advise(game, "K", DECK).play == "Lo"
    run = simulate(game, lambda at: "Lo" if at.card > 8 or not at.left else "Hi", DECK, hands=2000)
    assert run.ev > 0.3


@dataclass(frozen=True)
class Fixed(Game):
    guess: object
    unseen: int = field(default=0, compare=False)

    def start(self):
        return "deal"

    def step(self, state):
        return call(isinstance(self.guess, Hi), self.guess.card + self.unseen)

    def wagers(self):
        return EVEN


def test_games_that_only_compare_equal_are_compiled_apart():
    games = Fixed(Hi(4)), Fixed(Lo(4)), Fixed(Hi(4), unseen=1)
    assert games[0] == games[1] == games[2]
    assert [solve(game).ev * 13 for game in games] == [7, -9, 5]
