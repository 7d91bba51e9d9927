"""Labels and ranges as people write them. Those that fold alike are still different cells."""

from pathlib import Path

import pytest

from analyzer import (
    CardSharks,
    Chart,
    Choose,
    Draw,
    Game,
    PocketStrategy,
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


@pytest.mark.parametrize(
    ("text", "ranks"),
    [
        ("5-10", "5 6 7 8 9 10"),
        ("5 – T", "5 6 7 8 9 10"),
        ("9+", "9 10 J Q K A"),
        ("T", "10"),
        ("sixes", "6"),
        ("3 or less, 7, and Q or higher", "2 3 7 Q K A"),
        ("2, 4 to 6 or ace", "2 4 5 6 A"),
    ],
)
def test_a_sentence_and_a_chart_read_labels_alike(text, ranks):
    game = CardSharks(levels=(2,), pays=(1,), switch=(False,))
    pocket = PocketStrategy(game, [f"At Call 1-2, call Hi on {text}.", "Call Low."])
    others = [f"*,{card},Low" for card in pocket.table() if card not in ranks.split()]
    rows = ["decision,card,play", f'Call 1-2,"{text}",Hi', *others]
    Path("mine.csv").write_text("\n".join(rows), "utf-8")
    for table in (pocket.table(), load_chart("mine.csv", game).table()):
        assert [card for card in table if set(table[card]) == {"Hi"}] == ranks.split()


@pytest.mark.parametrize("text", ["5♠", "5 or", "5 or 11", "5,"])
def test_a_sentence_is_never_read_in_part(text):
    with pytest.raises(ValueError, match="is not a line of"):
        PocketStrategy(CardSharks(), [f"Switch on {text}.", "Keep.", "Call Hi."])
