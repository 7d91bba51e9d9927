"""A shortcut is only a speed-up, and is held to the steps that it stands for."""

from dataclasses import dataclass, replace
from itertools import combinations

import pytest

from analyzer import CatchAWave, Draw, Settle, Shoe, advise, check, evaluate, simulate, solve
from analyzer.engines.shortcuts import small_shoes
from analyzer.games.catch_a_wave.dealer.shortcut import DealerShortcut
from analyzer.games.catch_a_wave.rules import DealerDrawing
from analyzer.rules.compiling import flow_of
from analyzer.rules.round import Round
from analyzer.support.checks import TooLargeError
from tests.cases import RIPPLE

DECK, SMALL = Shoe.decks(1), Shoe([2, 1, 0, 1, 0, 0, 2, 1, 0, 1, 0, 1, 1])


def variant(change, **rules):
    """Catch a Wave, with each of the dealer's draws changed."""

    @dataclass(frozen=True, init=False)
    class Variant(CatchAWave):
        def step(self, state):
            step = super().step(state)
            return change(state, step) if isinstance(state, DealerDrawing) else step

    return Variant(**{"wave_cards": 4, "wave_pays": 2} | rules)


def pushing(when):
    def change(state, step):
        def after(card):
            return Settle("Push") if when(state, card) else step.after(card)

        return replace(step, after=after)

    return change


TIE_PUSHES = variant(pushing(lambda state, card: card == state.card), wave_cards=5, wave_pays=3)


@pytest.mark.parametrize(
    "ask",
    [
        lambda game: solve(game, DECK),
        lambda game: solve(game, DECK, exact=False),
        lambda game: evaluate(game, lambda at: "Stay", DECK),
        lambda game: advise(game, "8", DECK, dealer="6"),
    ],
)
def test_a_shortcut_that_the_steps_have_left_behind_is_refused(ask):
    with pytest.raises(ValueError, match=r"shortcut at state DealerDrawing\(held=\d.*differs"):
        ask(TIE_PUSHES)


@pytest.mark.parametrize(
    "when",
    [
        lambda state, card: card == state.card == 14 and state.hers > 1,
        lambda state, card: (state.held, state.card, card) == (3, 9, 4),
        lambda state, card: state.hers == 7 and 5 <= card <= 10,
    ],
)
def test_a_difference_in_one_corner_is_found(when):
    with pytest.raises(ValueError, match="differs from the game's steps"):
        solve(variant(pushing(when), wave_cards=7), DECK, exact=False)


def test_each_form_of_a_shortcut_is_tested():
    class WrongInFloats(DealerShortcut):
        def floats(self, starts, taken):
            return ((names, chances * 0.999) for names, chances in super().floats(starts, taken))

    def change(state, step):
        own = step.shortcut
        return replace(step, shortcut=own and WrongInFloats(own.house_way, own.outcomes))

    game = variant(change)
    found = check(game, DECK, hands=1000).set_index("check")["holds"]
    assert found["exact shortcut against its steps"]
    assert not found["float shortcut against its steps"]
    with pytest.raises(ValueError, match="differs"):
        solve(game, DECK)


def test_the_small_shoes_hold_every_tie_and_every_pair():
    shoes = small_shoes(flow_of(RIPPLE))
    assert all(any(shoe[rank] > 1 for shoe in shoes) for rank in range(13))
    assert all(any(shoe[a] and shoe[b] for shoe in shoes) for a, b in combinations(range(13), 2))


def test_the_recursion_and_the_simulator_follow_the_steps():
    best = solve(TIE_PUSHES, SMALL, engine="recursion")
    assert best.ev < solve(CatchAWave(wave_cards=5, wave_pays=3), SMALL).ev
    run = simulate(TIE_PUSHES, best.strategy, SMALL, hands=10**5, seed=1)
    assert abs(run.ev - best.ev) < 4 * run.standard_error


def test_without_its_shortcut_a_game_gives_the_same_answer_on_a_small_shoe():
    plain = variant(lambda state, step: Draw(step.after, dealer=True, empty=step.empty))
    assert solve(plain, SMALL).outcomes == solve(RIPPLE, SMALL).outcomes


@pytest.mark.slow
def test_a_long_tail_with_no_shortcut_is_told_to_ask_for_floats():
    plain = variant(lambda state, step: Draw(step.after, dealer=True, empty=step.empty))
    for engine in (None, "sparse"):
        with pytest.raises(TooLargeError, match="exact=False"):
            solve(plain, Shoe.decks(8), engine=engine)


@pytest.mark.parametrize(
    ("change", "waits"),
    [
        (lambda state, step: replace(step, shortcut=None), True),
        (lambda state, step: replace(step, dealers_turn=None), True),  # said by its shortcut alone
        (lambda state, step: replace(step, dealers_turn=False), False),
    ],
)
def test_whose_turn_it_is_is_said_apart_from_the_shortcut(change, waits):
    round_ = Round(variant(change), iter([6, 8, 9, 10]).__next__, boxes=2)
    round_.play("Stay")
    assert len(round_.dealer) == (1 if waits else 2)
