"""Games that users add. The one in docs/adding-a-game.md runs as a test too."""

from fractions import Fraction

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
    find_pay,
    infinite_deck,
    load_chart,
    load_rules,
    save_chart,
    save_rules,
    simple_chart,
    simulate,
    solve,
)
from tests.cases import OneCard


def made_of(step, start="start", pays=None):
    methods = {
        "start": lambda self: start,
        "step": lambda self, state: step(state),
        "wagers": lambda self: {"main": Wager(pays or {"Win": 1})},
    }
    return type("Faulty", (Game,), methods)()


def test_a_new_game_gets_every_engine_and_table():
    game, shoe = OneCard(), Shoe.decks(1)
    best = solve(game, shoe)
    assert best.ev == Fraction(24, 52) + Fraction(28, 52) * (Fraction(24 - 27, 51) - game.fee)
    assert solve(game, shoe, exact=False).ev == pytest.approx(float(best.ev), abs=1e-14)
    chart = load_chart(save_chart(simple_chart(game, shoe), "chart.csv"), game)
    assert evaluate(game, chart, shoe).ev == best.ev
    run = simulate(game, best.strategy, shoe, hands=10**5, seed=1)
    assert abs(run.ev - best.ev) < 4 * run.standard_error
    assert list(best.strategy_table()["play"]) == ["One card"] * 7 + ["Stand"] * 6
    assert best.return_table()["combinations"].iloc[-1] == 52 * 51
    assert advise(game, "K", shoe).values["Stand"] == 1
    assert infinite_deck(game).ev > 0
    assert solve(OneCard(wins=find_pay(game, "wins", shoe)), shoe).ev == 0
    assert load_rules(save_rules(OneCard(least=11, fee=1), "own.toml"), OneCard).least == 11


def test_a_pay_that_lowers_the_return_can_be_found_too():
    game = OneCard(wins=Fraction(1))
    fee = find_pay(game, "fee", house_edge=0)
    assert solve(OneCard(fee=fee)).ev == 0


def test_a_play_of_several_words_can_be_typed_in_a_hand():
    def step(state):
        if state == "start":
            return Choose({"Raise": Settle("Win"), "Raise 2x": "raised"}, cell={"at": state})
        return Choose({"Show": Settle("Win")}, cell={"at": state})

    assert advise(made_of(step), "raise 2x").play == "Show"


def test_a_game_with_no_choices_has_no_chart_file():
    game = made_of(lambda _: Draw(lambda _: Settle("Win")))
    with pytest.raises(ValueError, match="no choices"):
        save_chart(simple_chart(game), "chart.csv")


def test_a_game_that_is_not_frozen_is_read_afresh():
    rules = {"least": 9}
    game = made_of(
        lambda _: Draw(lambda c: Settle("Win" if c >= rules["least"] else "No")),
        pays={"Win": 1, "No": 0},
    )
    before = solve(game).ev
    rules["least"] = 14
    assert (before, solve(game).ev) == (Fraction(6, 13), Fraction(1, 13))


@pytest.mark.parametrize(
    ("game", "message"),
    [
        (made_of(lambda _: Choose({}, cell={"card": 2})), "state 'start' has no legal play"),
        (made_of(lambda _: Draw(lambda _: Settle("Oops"))), "'Oops', reached from state 'start'"),
        (made_of(lambda _: Draw(lambda _: "start")), "no end: state 'start'"),
        (made_of(lambda n: Draw(lambda _: n + 1), start=0), "no end.*last found is 121"),
        (made_of(lambda _: Choose({"Go": Settle("Win")}, cell=2)), "'start' has the cell 2"),
        (made_of(lambda _: Choose({"Go": Settle("Win")}, cell={"n": 7.0})), "a whole number"),
        (made_of(lambda _: None), "state 'start' gave None"),
        (made_of(lambda _: Draw(lambda _: None)), "state 'start' leads to None"),
        (made_of(lambda _: Draw(lambda card: [card])), "not hashable"),
    ],
)
def test_a_faulty_game_is_named_by_its_state(game, message):
    with pytest.raises((ValueError, TypeError), match=message):
        solve(game)
