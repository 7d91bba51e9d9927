"""The practice table as a teacher: a shoe dealt to its cut card, the count, and a strategy."""

from collections import Counter

import pytest

from analyzer import CountStrategy, Deviation, PocketStrategy, Shoe, advise, simple_chart, solve
from analyzer.games import DragonTiger, RideTheBus
from analyzer.practice.standing import shoe_notes
from analyzer.practice.table import Table
from analyzer.practice.view import view
from tests.cases import RIPPLE, SHORT, SHORT_TIE
from tests.practice.practising import dealt

DECK = Shoe.decks(1)
TAGS = {"2 3 4 5 6 7": 1, "9 10 J Q K A": -1}


def new(game=SHORT, shoe=DECK, **options):
    usual = {"bankroll": 10**4, "chips": [5], "minimum": 1, "maximum": 5, "seed": 2}
    return Table(game, shoe, **usual | options)


def deal(table, boxes=(0,)):
    for box in boxes:
        for wager in table.wagers:
            table.touch(box, wager)
    table.deal()


def choices(table, hands):
    """Play as the coach marks, giving at each choice every card shown so far."""
    gone = []
    for _ in range(hands):
        deal(table)
        while table.playing:
            yield [card.rank for card in (*gone, *dealt(table))]
            table.play(table.recommended[0])
        gone += dealt(table)


def percent_in(text):
    side, number, _ = text.split()
    return {"Player": 1, "House": -1}[side] * float(number)


def test_down_a_shoe_the_edge_and_the_ledger_follow_the_cards_left():
    table = new(SHORT_TIE, penetration=0.5)
    table.ask_edge()
    gone, shuffles, expected, given_away = [], 0, 0, 0
    for hand in range(16):
        left, notes = DECK.without(gone), dict(shoe_notes(table))
        alone, both = solve(SHORT, left).ev, solve(SHORT_TIE, left).ev
        assert notes["Cards left"] == str(52 - len(gone))
        assert (notes["Shuffled"] == "Just now") == (not gone)
        assert percent_in(notes["Edge before the bet"]) == pytest.approx(100 * alone, abs=0.0051)
        assert percent_in(notes["With an equal Tie bet"]) == pytest.approx(50 * both, abs=0.0051)
        deal(table)
        assert dict(shoe_notes(table))["Edge before the bet"] == notes["Edge before the bet"]
        exact = advise(SHORT_TIE, [dealt(table)[0].rank], DECK, seen=gone).values
        assert table.advice.values == pytest.approx({play: 5 * ev for play, ev in exact.items()})
        first = ("Keep", "Switch")[hand % 2]
        table.play(first)
        while table.playing:
            table.play(table.advice.play)
        expected += 5 * both
        given_away += 5 * (max(exact.values()) - exact[first])
        gone += [card.rank for card in dealt(table)]
        if len(gone) >= 26:
            gone, shuffles = [], shuffles + 1
    coach = table.coach
    assert shuffles > 1
    assert (coach.ledger.expected, -coach.ledger.mistakes) == pytest.approx((expected, given_away))
    assert expected - given_away + coach.ledger.luck == pytest.approx(table.balance - 10**4)


@pytest.mark.slow
@pytest.mark.parametrize(("game", "boxes"), [(RIPPLE, (0, 1, 2, 3)), (RideTheBus(), (0,))])
def test_no_card_comes_twice_before_the_shuffle(game, boxes):
    table, shoes = new(game, penetration=0.6), [Counter()]
    while len(shoes) < 3:
        deal(table, boxes)
        while table.playing:
            table.play(table.advice.play)
        shoes[-1].update(dealt(table))
        if shoes[-1].total() >= 31:
            shoes.append(Counter())
        assert dict(shoe_notes(table))["Cards left"] == str(52 - shoes[-1].total())
    assert {times for shoe in shoes for times in shoe.values()} == {1}
    assert list(shoes[0]) != list(shoes[1])


@pytest.mark.parametrize("point", [1, 0.5])
def test_the_count_is_shown_only_on_request_and_takes_in_the_hand(point):
    table = new(penetration=0.85, count={ranks: point * tag for ranks, tag in TAGS.items()})
    assert [label for label, _ in shoe_notes(table)] == ["Cards left", "Cut card", "Shuffled"]
    table.ask_edge()
    counts = set()
    for shown in choices(table, 8):
        notes = {label: text.replace("−", "-") for label, text in shoe_notes(table)}
        running = point * (sum(rank < 8 for rank in shown) - sum(rank > 8 for rank in shown))
        assert float(notes["Running count"]) == running
        true = running * 52 / (52 - len(shown))
        assert float(notes["True count"]) == pytest.approx(true, abs=0.051)
        counts.add(running)
    assert len(counts) > 3


def test_the_coach_quotes_the_pocket_line_and_its_habit_sees_earlier_hands():
    (habit,) = SHORT.pocket_habits()
    lines = ["Keep.", habit, "Call Hi on 2 to 7.", "Otherwise, call Low."]
    shoe = Shoe([2] * 6 + [30] + [2] * 6)
    table = new(shoe=shoe, penetration=0.85, strategy=PocketStrategy(SHORT, lines), seed=3)
    met = set()
    for shown in choices(table, 12):
        lean = sum(rank < 8 for rank in shown) - sum(rank > 8 for rank in shown)
        if "Keep" in table.advice.values:
            wanted = "Keep", lines[0]
        elif shown[-1] == 8:
            wanted = "Hi" if lean >= 0 else "Low", habit
        else:
            wanted = ("Hi", lines[2]) if shown[-1] < 8 else ("Low", lines[3])
        assert (*table.recommended, table.taught.quote) == wanted
        met.add(wanted)
    assert {("Hi", habit), ("Low", habit), ("Keep", "Keep.")} < met
    assert (table.recommended, table.taught.quote) == ((), "")


def test_a_strategy_switches_the_coach_on_and_its_line_is_named_and_marked():
    lines = ["Call Hi on 2 to 4.", "Otherwise, stay."]
    table = new(RIPPLE, shoe=Shoe([0] * 7 + [9] * 6), strategy=PocketStrategy(RIPPLE, lines))
    deal(table, boxes=(1, 3))
    seen = view(table)
    assert seen["quote"] == "Box 2, line 2: Otherwise, stay."
    assert seen["strategy"] == [
        {"text": lines[0], "in_use": False},
        {"text": lines[1], "in_use": True},
    ]
    table.ask_coach()
    assert [line["in_use"] for line in view(table)["strategy"]] == [False, False]
    assert not new().coaching


def test_a_shuffle_is_announced_and_the_old_count_stays_until_the_next_deal():
    table = new(penetration=0.3, count=TAGS)
    table.ask_edge()
    shown = []
    while len(shown) < 16:
        assert view(table)["shuffle"] == ""
        deal(table)
        while table.playing:
            table.play(table.advice.play)
        shown += [card.rank for card in dealt(table)]
    count = sum(rank < 8 for rank in shown) - sum(rank > 8 for rank in shown)
    table.touch(0, "main")
    notes = dict(shoe_notes(table))
    assert "shuffled" in view(table)["shuffle"]
    assert int(notes["Before the shuffle"].replace("−", "-")) == count != 0
    assert notes["Running count"] == "0"
    table.deal()
    assert view(table)["shuffle"] == ""
    assert "Before the shuffle" not in dict(shoe_notes(table))


def test_a_counting_strategy_brings_its_count_and_deviates_by_it():
    chart = simple_chart(SHORT, DECK)
    cells = [cell for cell in chart if cell[0] == "Switch 1"]
    chart = chart.replace(dict.fromkeys(cells, "Keep"))
    strategy = CountStrategy(chart, TAGS, [Deviation(cell, "Switch", above=0) for cell in cells])
    table, met = new(penetration=0.85, strategy=strategy), set()
    table.ask_edge()
    for shown in choices(table, 8):
        if len(dealt(table)) == 1 and not table.boxes[0].plays:
            above = sum(rank < 8 for rank in shown) > sum(rank > 8 for rank in shown)
            assert table.recommended == ("Switch" if above else "Keep",)
            assert dict(shoe_notes(table))["True count"].startswith("+") == above
            met.add(above)
    assert met == {True, False}


def test_a_function_is_shown_its_own_hand_apart_from_the_table():
    situations = []

    def watch(situation):
        situations.append((situation.seen.size, situation.left.size))
        return "Stay"

    table = new(RIPPLE, strategy=watch)
    deal(table, boxes=(0, 1, 2))
    assert set(situations) == {(2, 48)}


def test_remarks_tell_the_strategy_from_best_play():
    contrary = PocketStrategy(SHORT, ["Keep.", "Call Low on 2 to 7.", "Call Hi."])
    remarks = {}
    for play in ("Hi", "Low"):
        table = new(shoe=Shoe([1] * 6 + [0] + [1] * 6), strategy=contrary)
        deal(table)
        table.play("Keep")
        (taught,), best = table.recommended, table.advice.play
        table.play(play)
        remarks[play] = table.remark
    assert remarks[best] == f"Last play: {best} was best play. The strategy plays {taught}."
    assert remarks[taught].startswith(f"Last play: {taught} follows the strategy, but cost ")


def test_a_gap_in_a_strategy_does_not_stop_the_hand():
    table = new(strategy=lambda situation: "Keep")
    deal(table)
    table.play("Keep")
    assert table.recommended == table.advice.best
    assert "the strategy has none here" in table.taught.quote


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"penetration": 75}, "between 0 and 1"),
        ({"penetration": 0.99}, "might not finish"),
        ({"game": RIPPLE, "penetration": 0.8}, "with 4 playing"),
        ({"shoe": Shoe.infinite(), "penetration": 0.5}, "nothing to count"),
        ({"shoe": Shoe.infinite(), "count": TAGS}, "nothing to count"),
        ({"count": [1, -1]}, "13 tags"),
        ({"strategy": "best"}, "strategy must be"),
        ({"strategy": PocketStrategy(RIPPLE, ["Stay."])}, "has no play for"),
        ({"game": DragonTiger(), "strategy": lambda situation: "Hi"}, "needs no strategy"),
    ],
)
def test_what_cannot_be_taught_is_refused_at_once(options, why):
    with pytest.raises((ValueError, TypeError), match=why):
        new(**options)
