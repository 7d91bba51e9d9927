"""A study's rounds, dealt again from its seed and priced by brute force.

Averages can't do this. Prices that lag a round behind have the right mean, and the noise of a few
thousand hands hides almost any other fault.
"""

from fractions import Fraction
from functools import lru_cache

import numpy as np
import pytest

from analyzer import Choose, Rank, Settle, Shoe, count_study
from analyzer.rules.round import Round
from tests.cases import RIPPLE, SHORT

SHOE = Shoe([7, 0, 0, 0, 6, 0, 7, 0, 0, 0, 6, 0, 8])
SEED, BURN, CUT = 1, 2, 17


def without(cards, gone):
    left = list(cards)
    for card in gone:
        left.remove(card)
    return tuple(left)


@lru_cache(maxsize=None, typed=True)  # typed, since states of two classes can be equal tuples
def value(game, state, unseen):
    """The main bet's EV under best play."""
    step = state if isinstance(state, Settle) else game.step(state)
    if isinstance(step, Settle):
        return game.wagers()["main"].pays[step.outcome]
    if isinstance(step, Choose):
        return max(value(game, after, unseen) for after in step.plays.values())
    if not unseen:
        return value(game, step.empty, unseen)
    return sum(
        Fraction(unseen.count(card), len(unseen))
        * value(game, step.after(card), without(unseen, [card]))
        for card in set(unseen)
    )


def play(game, players, unseen, cards):
    """The first seat's result. Each seat knows the earlier rounds and its own hand."""
    table = Round(game, lambda: cards.pop(0) if cards else None, players)
    while box := table.turn:
        left = without(unseen, box.cards + table.dealer[: box.dealers])
        values = {p: value(game, after, left) for p, after in game.step(box.state).plays.items()}
        table.play(max(values, key=values.get))
    return game.wagers()["main"].pays[table.boxes[0].ending.outcome]


def rounds(game, players, number):
    """For each round: the cards dealt before it, the unseen counts, its price and its result."""
    random = np.random.default_rng(np.random.SeedSequence(SEED, spawn_key=(number,)))
    order = [Rank(card) for card in random.permutation(np.repeat(list(Rank), SHOE.counts))]
    burned, cards = order[:BURN], order[BURN:]
    while (dealt := SHOE.size - len(cards)) < CUT:
        unseen = tuple(sorted(burned + cards))
        price = value(game, game.start(), unseen)
        yield dealt, *map(unseen.count, Rank), price, play(game, players, unseen, cards)


@pytest.mark.parametrize(("game", "players"), [(SHORT, 1), (SHORT, 2), (RIPPLE, 3)])
@pytest.mark.slow
def test_each_price_and_each_result_is_that_of_the_round_dealt(game, players):
    options = {"penetration": CUT / SHOE.size, "burn": BURN, "players": players, "seed": SEED}
    shoes = list(count_study(game, SHOE, shoes=6, workers=1, **options).dealt())
    assert len(shoes) == 6
    for number, stored in enumerate(shoes):
        table = np.vstack([stored.dealt, stored.left, stored.best, stored.played]).T
        expected = np.array(list(rounds(game, players, number)), float)
        assert table == pytest.approx(expected, abs=1e-12)
