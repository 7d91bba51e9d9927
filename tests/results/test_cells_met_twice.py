"""Charts for games in which a hand can meet one cell twice, against every other chart."""

from dataclasses import dataclass
from itertools import product
from random import Random

import pytest

from analyzer import (
    CardSharks,
    Chart,
    Choose,
    Draw,
    Game,
    Settle,
    Shoe,
    Wager,
    cost_of_errors,
    evaluate,
    pocket_strategy,
    simple_chart,
)

PLAYS = ("Stop", "Left", "Right")
SHOE = Shoe([8] * 3 + [0] * 10)


@dataclass(frozen=True)
class Twice(Game):
    """Always Stop wins 2, always Left 3, and always Right 1."""

    def start(self):
        return "first"

    def step(self, state):
        if state == "first":
            plays = {"Stop": Settle("2"), "Left": "left", "Right": "right"}
            return Choose(plays, cell={"at": "any"})
        if state in ("left", "right"):
            return Draw(lambda card: "034" if state == "left" else "501")
        return Choose(dict(zip(PLAYS, map(Settle, state), strict=True)), cell={"at": "any"})

    def wagers(self):
        return {"main": Wager({str(pay): pay for pay in range(6)})}


@dataclass(frozen=True)
class Maze(Game):
    """Up to three turns, with random pays. A cell shows only the last card: 2, 3 or higher."""

    seed: int

    def start(self):
        return ("", None)

    def step(self, state):
        path, card = state
        if card is None:
            return Draw(lambda card: (path, min(int(card), 4)))
        random = Random(f"{self.seed} {path} {card}")
        plays = {play: Settle(str(random.randrange(10))) for play in PLAYS}
        if len(path) < 2:
            plays |= {play: (path + play[0], None) for play in PLAYS[1:]}
        return Choose(plays, cell={"card": card})

    def wagers(self):
        return {"main": Wager({str(pay): pay for pay in range(10)})}


def test_the_one_best_play_is_found():
    assert dict(simple_chart(Twice())) == {("any",): "Left"}
    assert pocket_strategy(Twice(), lines=1).result.ev == 3
    for play, cost in (("Stop", 1), ("Right", 2)):
        error = cost_of_errors(Twice(), Chart(Twice(), {"any": play})).iloc[0]
        assert (error["better_play"], error["cost"]) == ("Left", pytest.approx(cost))


def every_chart(game):
    charts = {p: Chart(game, dict(enumerate(p, 2))) for p in product(PLAYS, repeat=3)}
    return charts, {plays: evaluate(game, chart, SHOE).ev for plays, chart in charts.items()}


def best_with_one_change(plays, evs):
    return max(ev for other, ev in evs.items() if sum(map(str.__ne__, plays, other)) <= 1)


@pytest.mark.parametrize(
    "seed", [0, 1, *(pytest.param(n, marks=pytest.mark.slow) for n in range(2, 8))]
)
def test_no_one_change_is_missed(seed):
    game = Maze(seed)
    charts, evs = every_chart(game)
    simple = tuple(simple_chart(game, SHOE).values())
    assert evs[simple] == best_with_one_change(simple, evs)
    assert pocket_strategy(game, SHOE, lines=3).result.ev >= evs[simple]
    for plays in Random(seed).sample(sorted(charts), 5):
        errors = cost_of_errors(game, charts[plays], SHOE)
        if best_with_one_change(plays, evs) > evs[plays]:
            assert errors["cost"][:-2].sum() > 0
        assert errors["cost"][:-1].sum() == pytest.approx(errors.attrs["gap"])


def test_of_two_equal_charts_the_simple_one_is_the_released_one():
    """Its mirror image is as good, but stored studies and published tables are priced by this."""
    chart = simple_chart(CardSharks())
    eights = [chart[f"Call {call}", 8] for call in range(1, 7)]
    assert eights == ["Hi", "Low", "Low", "Low", "Hi", "Hi"]
