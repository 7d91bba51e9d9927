"""Whole random games, against a brute-force walk. Their states nest, and look alike."""

from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analyzer import Card, Choose, Draw, Game, Settle, Shoe, Wager, evaluate, simulate, solve
from tests import walk
from tests.cases import examples, shoes
from tests.engines.test_simulator import assert_agrees


class Hi(NamedTuple):
    mark: object


class Lo(NamedTuple):
    mark: object


@dataclass(frozen=True)
class Boxed:
    inside: object


# These all compare equal, and so do any two that are wrapped alike.
MARKS = [1, True, 1.0, Fraction(1)]
TUPLES = [Hi, Lo, lambda mark: (mark,)]
WRAPS = [lambda x: x, lambda x: ("call", x), lambda x: frozenset({x}), Boxed]
OUTCOMES = "ABCD"

RANK_VIEWS = [int, lambda rank: rank > 8, lambda rank: rank % 3, lambda rank: 0]
CARD_VIEWS = [
    lambda card: card.is_red,
    lambda card: card.suit,
    lambda card: card.rank > 7,
    lambda card: (card.rank % 4, card.is_red),
    str,
]


class Scripted(Game):
    """A game whose steps are looked up by the repr of the state, which shows every type."""

    def __init__(self, first, steps, bets):
        self.first, self.steps, self.bets = first, steps, bets

    def start(self):
        return self.first

    def step(self, state):
        return self.steps[repr(state)]

    def wagers(self):
        return self.bets


def scripted(random, levels, suits=False, jokers=False):
    """Each level is a few choices or a few draws, which lead on to any later level."""

    def pay():
        return Fraction(random.randint(-3, 6), random.choice([1, 1, 2, 3]))

    def ending():
        if not suits:
            return Settle(random.choice(OUTCOMES))
        stake, worked_out = random.choice([1, 1, 2, "5/2"]), random.choice([None, None, pay()])
        return Settle(random.choice(OUTCOMES), stake=stake, pay=worked_out)

    def draw(onward):
        whole = jokers or (suits and random.random() < 0.7)
        view, cards = random.choice(RANK_VIEWS), range(2, 15)
        if whole:
            view, cards = random.choice(CARD_VIEWS), walk.DECK
        table, on_joker = {view(card): onward() for card in cards}, onward()
        return Draw(lambda c: on_joker if whole and c.is_joker else table[view(c)], suits=whole)

    def any_of(nearest, later):
        return random.choice([*nearest, *nearest, *later, ending()])

    steps, later, nearest = {}, [], []
    for level, kind in enumerate(reversed(levels)):
        wraps = random.choices(WRAPS, k=2)
        marks = {repr(m): m for m in (random.choice(TUPLES)(random.choice(MARKS)) for _ in "abc")}
        states = [(level, wraps[0](wraps[1](mark))) for mark in marks.values()]
        onward = partial(any_of, nearest, later)
        for number, state in enumerate(states):
            plays = {f"Play {n}": onward() for n in range(random.randint(1, 3))}
            choice = Choose(plays, cell={"level": level, "spot": number})
            steps[repr(state)] = draw(onward) if kind == "d" else choice
        later, nearest = later + nearest, states
    bets = {"main": Wager({outcome: pay() for outcome in OUTCOMES})}
    if random.random() < 0.5:
        stake = random.choice([0, 1, "1/2"])
        bets["side"] = Wager({outcome: pay() for outcome in OUTCOMES}, stake=stake)
    return Scripted(nearest[0], steps, bets)


def assert_every_engine_gives(expected, game, shoe):
    for engine, other in ("recursion", "sparse"), ("sparse", "lattice"), ("lattice", "recursion"):
        best = solve(game, shoe, engine=engine)
        assert best.distribution == expected
        assert evaluate(game, best.strategy, shoe, engine=other).distribution == expected
    for engine in ("lattice", "sparse"):
        floats = solve(game, shoe, exact=False, engine=engine)
        assert floats.ev == pytest.approx(best.ev, abs=1e-12)
        assert floats.distribution == pytest.approx(expected, abs=1e-12)
    assert_agrees(simulate(game, best.strategy, shoe, hands=20_000, seed=1), best)


randoms = st.randoms(use_true_random=True)


@examples(300)
@given(randoms, st.sampled_from(["dcd", "cdcd", "dcdcd", "ddccd", "dcdcdcd", "dc"]), shoes(4, 8))
def test_a_random_game_equals_the_walk(random, levels, shoe):
    game = scripted(random, levels)
    expected = walk.distribution(game, walk.ranks_of(shoe), remember=False)
    assert_every_engine_gives(expected, game, shoe)


@pytest.mark.slow
@examples(80)
@given(randoms, st.sampled_from(["dcd", "cdcd", "ddc", "dcdcd"]), st.integers(0, 2))
def test_a_random_suited_game_equals_a_walk_over_real_decks(random, levels, jokers):
    game = scripted(random, levels, suits=True, jokers=bool(jokers))
    gone = random.sample(walk.DECK, random.choice([0, 0, 5, 40]))
    decks = random.choice([1, 1, 2]) if levels.count("d") < 3 else 1
    cards = list(walk.DECK * decks) + [Card("joker")] * jokers
    for card in gone:
        cards.remove(card)
    shoe = Shoe.decks(decks, jokers=jokers).without(gone, suits=True)
    assert_every_engine_gives(walk.distribution(game, tuple(cards)), game, shoe)


@examples(60)
@given(randoms, st.integers(0, 1))
def test_a_random_game_with_cards_put_back_equals_the_walk(random, jokers):
    game = scripted(random, "dcdcd", suits=True, jokers=bool(jokers))
    shoe, cards = Shoe.infinite(jokers=jokers), walk.DECK + (Card("joker"),) * jokers
    best = solve(game, shoe)
    assert best.distribution == walk.distribution(game, cards, put_back=True)
    assert_agrees(simulate(game, best.strategy, shoe, hands=20_000, seed=1), best)
