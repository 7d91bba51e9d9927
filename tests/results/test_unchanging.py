"""A result never changes, whatever is done to what it hands out, or to its game."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from copy import copy, deepcopy
from fractions import Fraction
from functools import partial

import mpmath
import pytest

from analyzer import (
    Choose,
    CountStrategy,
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
FEW = Shoe({2: 2, 5: 2, 8: 2, 13: 2})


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
    lambda game: solve(game, FEW, engine="recursion"),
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


PLAYED = [
    partial(evaluate, shoe=FEW),
    partial(evaluate, shoe=FEW, exact=False),
    partial(evaluate, shoe=FEW, engine="recursion"),
    partial(simulate, shoe=FEW, hands=300, seed=1),
]
LIMIT = 0


def hi_if(at, limit):
    if "Keep" in at.plays:
        return "Keep"
    return "Hi" if at.card + at.left.count(2) < limit else "Low"


def by_a_global(at):
    return hi_if(at, LIMIT)


class Limited:
    limit = 9

    def __call__(self, at):
        return hi_if(at, self.limit)


def tables(result):
    made = result.strategy_table(), result.play_values(), result.opening_values()
    return [result.ev, *(table.to_csv() for table in made)]


@pytest.mark.parametrize("ask", PLAYED)
def test_a_function_s_variables_may_move_on(ask, monkeypatch):
    limit, limits, player = 9, [9], Limited()
    player.limit = 9
    monkeypatch.setitem(globals(), "LIMIT", 9)
    functions = [lambda at: hi_if(at, limit), lambda at: hi_if(at, *limits), by_a_global, player]
    results, right = [ask(SHORT, each) for each in functions], tables(ask(SHORT, player))
    limit = limits[0] = player.limit = globals()["LIMIT"] = 4
    assert [tables(result) for result in results] == [right] * 4
    assert tables(ask(SHORT, player)) != right


@pytest.mark.parametrize("ask", PLAYED)
def test_a_variable_that_only_other_plays_lead_to_is_kept_too(ask):
    def after_a_switch(at):
        return hi_if(at, limit if at.decision == "Call 1" and at.seen.size > 1 else 9)

    limit = 9
    result, right = ask(SHORT, after_a_switch), tables(ask(SHORT, after_a_switch))
    limit = 4
    assert tables(result) == right != tables(ask(SHORT, after_a_switch))


@pytest.mark.parametrize("ask", PLAYED)
def test_a_function_that_changes_in_a_way_that_cannot_be_kept_is_refused(ask, monkeypatch):
    result = ask(SHORT, Limited())
    monkeypatch.setattr(Limited, "limit", 4)
    with pytest.raises(ValueError, match="no longer plays as it did"):
        result.strategy_table()
    monkeypatch.undo()
    assert tables(result) == tables(ask(SHORT, Limited()))


def test_a_function_s_result_can_be_pickled(monkeypatch):
    monkeypatch.setitem(globals(), "LIMIT", 9)
    result = evaluate(SHORT, by_a_global, DECK)
    assert tables(pickle.loads(pickle.dumps(result))) == tables(result)


def test_a_count_may_be_given_another_chart():
    count = CountStrategy(simple_chart(SHORT), [0] * 12 + [1], [])
    result, right = evaluate(SHORT, count, DECK), tables(evaluate(SHORT, count, DECK))
    count.chart = count.chart.replace({("Call 1", 2): "Low"})
    assert tables(result) == right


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


def test_decimals_never_touch_mpmath_s_precision_and_so_are_right_on_threads(monkeypatch):
    best = solve(SHORT_TIE, DECK)
    alone = {digits: best.decimals(digits) for digits in (5, 500)}
    monkeypatch.setattr(type(mpmath.mp), "dps", property(lambda _: 15, spy(type(mpmath.mp).dps)))
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(best.decimals, [5, 500] * 20)) == [alone[5], alone[500]] * 20


def spy(setting):
    def set_unless_shared(context, value):
        assert context is not mpmath.mp
        setting.fset(context, value)

    return set_unless_shared


@pytest.mark.parametrize("again", [copy, deepcopy, lambda n: pickle.loads(pickle.dumps(n))])
@pytest.mark.parametrize("digits", [3, 30, 5000])
def test_a_copy_of_a_decimal_is_equal_to_it(again, digits):
    for figure in solve(SHORT_TIE, DECK).decimals(digits).values():
        assert again(figure) == figure
        assert str(again(figure)) == str(figure)
