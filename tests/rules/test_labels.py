"""Labels that fold alike are still different cells."""

import pytest

from analyzer import (
    CardSharks,
    Chart,
    Choose,
    Draw,
    Game,
    Settle,
    Wager,
    evaluate,
    load_chart,
    published_strategy,
    save_chart,
    simple_chart,
    solve,
)


class TwoSpots(Game):
    def __init__(self, high, low):
        self.high, self.low = high, low

    def start(self):
        return "deal"

    def step(self, state):
        if state == "deal":
            return Draw(lambda card: card > 8)
        plays = {"Go": Settle("Win" if state else "Lose"), "go": Settle("Push")}
        return Choose(plays, cell={"spot": self.high if state else self.low})

    def wagers(self):
        return {"main": Wager({"Win": 1, "Push": 0, "Lose": -1})}


@pytest.mark.parametrize(
    ("high", "low"), [("A", "a"), ("2-4", "24"), (1, "1"), ("a b", "ab"), ("1 2", "12")]
)
def test_each_keeps_its_own_play(high, low):
    game = TwoSpots(high, low)
    chart = Chart(game, {high: "Go", low: "go"})
    assert dict(chart) == {(high,): "Go", (low,): "go"}
    assert (chart[high], chart[low]) == ("Go", "go")
    assert chart == simple_chart(game) == solve(game).strategy.chart
    assert evaluate(game, chart).ev == solve(game).ev
    if str(high) != str(low):
        assert load_chart(save_chart(chart, "chart.csv"), game) == chart


def test_a_spelling_that_fits_two_labels_is_refused():
    with pytest.raises(ValueError, match=r"'aB' is ambiguous.*exactly"):
        Chart(TwoSpots("AB", "ab"), {"aB": "Go"})


@pytest.mark.parametrize("label", ["Call 1-2", "Call 1 2", "call_1_2"])
def test_two_numbers_are_never_run_together(label):
    chart = published_strategy(CardSharks(levels=(12,), pays=(1,))).chart
    assert chart["call-12", 2] == "Hi"
    with pytest.raises(ValueError, match="unknown under 'decision'"):
        chart.replace({(label, 2): "Low"})
