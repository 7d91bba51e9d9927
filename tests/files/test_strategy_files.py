"""Pocket and count strategies, as files and as cards."""

import csv
import html
import re
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.axes import Axes

from analyzer import (
    CardSharks,
    Chart,
    CountStrategy,
    Deviation,
    PocketStrategy,
    Shoe,
    count_study,
    evaluate,
    fit_count,
    load_chart,
    load_strategy,
    published_strategy,
    report,
    save_strategy,
    simple_chart,
    solve,
    strategy_card,
    to_markdown,
)
from tests.cases import RIPPLE, SHORT, examples
from tests.files.test_chart_layouts import Spots

DECK = Shoe.decks(1)
HABIT = "On an 8, call the side with more cards left, or Hi if they are level."
POCKET = PocketStrategy(
    SHORT, ["At Switch 1, switch on 5 to J.", "Keep.", HABIT, "Call Hi on 2, 3 or 5.", "Call Low."]
)

# Format 1 of each file, which every later release must open.
POCKET_1 = f"""\
analyzer pocket strategy format 1: Card Sharks
Use the first line that fits, and whose play is on offer.
1. At Switch 1, switch on 5 to J.
2. Keep.
3. {HABIT}
4. Call Hi on 2, 3 or 5.
5. Call Low.
"""
COUNT_1 = """\
analyzer count strategy format 1: Card Sharks
Count +1 for 2 to 7; −1 for 9 to A.
The true count is the running count for each 52 cards unseen.
Call Low on 8 at a true count below 0.

analyzer chart format 1: Card Sharks (card runs across)
decision,2,3,4,5,6,7,8,9,10,J,Q,K,A
Call 1,Hi,Hi,Hi,Hi,Hi,Hi,Hi,Low,Low,Low,Low,Low,Low
"""
ONE_CALL = CardSharks(levels=(1,), pays=(1,), switch=(False,))


def written(text, encoding="utf-8"):
    Path("mine.txt").write_bytes(text.encode(encoding))
    return "mine.txt"


def parts(count):
    return count.chart, count.tags, sorted(count.deviations, key=lambda each: each.cell)


@pytest.mark.parametrize("name", ["s.txt", "s.csv", "s.xlsx"])
def test_each_comes_back_as_it_was_saved(name):
    assert load_strategy(save_strategy(POCKET, name), SHORT) == POCKET == load_chart(name, SHORT)
    count = published_strategy(SHORT)
    assert parts(load_strategy(save_strategy(count, name), SHORT)) == parts(count)


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text,
        lambda text: "My notes\n\n" + text.replace("\n", "\r\n\r\n").upper(),
        lambda text: "".join(f'"{line}";;\n' for line in text.splitlines()),
        lambda text: text.replace(". ", ".\t").replace(".\n", "\n"),
    ],
)
def test_a_pocket_file_of_format_1_as_people_edit_it(edit):
    assert load_strategy(written(edit(POCKET_1)), SHORT).table().equals(POCKET.table())


@pytest.mark.parametrize("name", ["halves.txt", "halves.csv", "halves.xlsx"])
def test_half_points_come_back(chart, name):
    tags = (0.5, 1, 1, 1.5, 1, 0.5, 0, -0.5, -1, -1, -1, -1, 0.5)
    assert load_strategy(save_strategy(CountStrategy(chart, tags, []), name), RIPPLE).tags == tags


def test_a_count_file_of_format_1():
    for text in (COUNT_1, COUNT_1.replace("−", "-").lower()):
        assert parts(load_strategy(written(text), ONE_CALL)) == parts(published_strategy(ONE_CALL))


TRIGGER = "Call Low on 8 at a true count below 0.\n"
BETTING = [
    "For betting, count +1 for 2, 3 and 4; −1 for A.",
    "The true count is the running count for each 52 cards unseen, "
    "each card's tag being taken less their mean of 2/13.",
    "With 0 % to 19 % of the shoe dealt, bet big at a true count above −3 and below 5.",
]


@pytest.mark.parametrize(
    "text",
    [
        "My count\n" + COUNT_1.partition("\n")[2],
        COUNT_1.replace(TRIGGER, "") + TRIGGER,
        TRIGGER + COUNT_1.replace(TRIGGER, ""),
        COUNT_1.replace(TRIGGER, "").replace("Low\n", "Low,," + TRIGGER),
        COUNT_1.replace(TRIGGER, "For betting, use the same count.\n" + TRIGGER),
        COUNT_1.replace(TRIGGER, "For betting, use the same count. " + TRIGGER),
        COUNT_1.replace("\n" + TRIGGER, " " + TRIGGER),
        COUNT_1.replace("Call Low on", "Call lower on"),
        COUNT_1.replace("Call Low on", "Call L on"),
        COUNT_1.replace("2 to 7", "2-7").replace("9 to A", "9, T, J+"),
    ],
)
def test_a_counts_sentences_are_heeded_wherever_they_stand(text):
    assert parts(load_strategy(written(text), ONE_CALL)) == parts(published_strategy(ONE_CALL))


@pytest.mark.parametrize("name", ["s.txt", "s.csv", "s.xlsx"])
def test_betting_sentences_survive_loading_and_saving(name):
    text = COUNT_1.replace(TRIGGER, TRIGGER + "\n".join(BETTING) + "\n")
    again = load_strategy(save_strategy(load_strategy(written(text), ONE_CALL), name), ONE_CALL)
    assert save_strategy(again, "again.txt").read_text("utf-8") == text


def with_notes(text, name, note):
    """A file with a note beside each sentence, and one on a row of its own."""
    sentences, _, chart = text.partition("\n\n")
    title, *lines = sentences.splitlines()
    rows = [[title, "Notes"], *([line, note] for line in lines), ["", "see above"]]
    rows += csv.reader(chart.splitlines())
    if name.endswith(".xlsx"):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(name)
    else:
        with Path(name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter="," if name.endswith(".csv") else "\t").writerows(rows)
    return name


@pytest.mark.parametrize("name", ["s.txt", "s.csv", "s.xlsx"])
@pytest.mark.parametrize("note", ["easy, and worth a lot.", "the low cards", "10"])
def test_notes_beside_the_sentences_are_passed_over(name, note):
    assert load_strategy(with_notes(POCKET_1, name, note), SHORT) == POCKET
    text = COUNT_1.replace(TRIGGER, TRIGGER + "\n".join(BETTING) + "\n")
    count = load_strategy(with_notes(text, name, note), ONE_CALL)
    assert save_strategy(count, "again.txt").read_text("utf-8") == text


@pytest.mark.parametrize(
    ("text", "game", "note", "message"),
    [
        (POCKET_1, SHORT, "Call Low on 5.", "would change the play"),
        (POCKET_1, SHORT, "Otherwise, call Hi.", "its own row"),
        (COUNT_1, ONE_CALL, "Call Low on 5.", "would change the play"),
        (COUNT_1, ONE_CALL, "Read Hi as Low", "would be read as"),
    ],
)
def test_a_note_beside_a_sentence_cannot_change_the_play(text, game, note, message):
    with pytest.raises(ValueError, match=message):
        load_strategy(with_notes(text, "s.xlsx", note), game)


@pytest.mark.parametrize("name", ["s.txt", "s.csv", "s.xlsx"])
def test_a_labels_full_stop_does_not_end_a_sentence(name):
    game = Spots([("Jr.",), ("Sr.",), ("a",), ("b",)], ["Go", "Stop"])
    pocket = PocketStrategy(game, ["Choose Go when spot is Jr., Sr. or a.", "Choose Stop."])
    assert load_strategy(save_strategy(pocket, name), game) == pocket


def test_a_chart_with_a_suit_sign_is_marked_for_excel():
    game = Spots([("♠",), ("♥",)], ["Go", "Stop"])
    chart = Chart(game, {("♠",): "Go", ("♥",): "Stop"})
    assert save_strategy(chart, "s.csv").read_text("utf-8").startswith("\ufeff")
    assert load_strategy("s.csv", game) == chart


def test_a_pocket_file_may_have_a_new_title():
    assert load_strategy(written("Mine\n" + POCKET_1.partition("\n")[2]), SHORT) == POCKET


@pytest.mark.parametrize(
    ("text", "game", "message"),
    [
        (POCKET_1.replace("format 1", "format 2"), SHORT, "newer"),
        (POCKET_1.replace("more cards", "fewer cards"), SHORT, "or one of its habits"),
        (POCKET_1, RIPPLE, "not a line of Catch a Wave"),
        (POCKET_1.replace("5. Call Low.\n", ""), SHORT, "no line fits"),
        (COUNT_1.replace("below 0", "near 0"), ONE_CALL, "has no trigger"),
        (COUNT_1.replace("9 to A", "7 to A"), ONE_CALL, "two tags"),
        (COUNT_1.replace("below 0", "below 0 or below 2"), ONE_CALL, "has no trigger"),
        (COUNT_1 + "Call Low on 7 if the count is below 0.", ONE_CALL, "has no trigger"),
        (COUNT_1.partition("\n\n")[2] + TRIGGER, ONE_CALL, "needs one line of tags"),
        (COUNT_1 + "Count +1 for 2.", ONE_CALL, "needs one line of tags"),
        (COUNT_1.replace("52", "26"), ONE_CALL, "has no trigger"),
        (COUNT_1.replace("unseen.", "unseen, rounded down."), ONE_CALL, "has no trigger"),
        (COUNT_1.replace("Call Low", "For betting, the same; call Low"), ONE_CALL, "its own line"),
        (COUNT_1.replace("across)\n", "across),," + TRIGGER), ONE_CALL, "would change the play"),
        (POCKET_1.replace("Sharks\n", "Sharks,Call Low on 8.\n"), SHORT, "would change the play"),
        ("Call Low on 8.\n" + POCKET_1, SHORT, "would change the play"),
    ],
)
def test_a_fault_is_named(text, game, message):
    with pytest.raises(ValueError, match=f"mine.txt.*{message}"):
        load_strategy(written(text), game)


def test_a_trigger_that_fits_no_cell_is_refused():
    text = save_strategy(published_strategy(SHORT), "s.txt").read_text("utf-8")
    with pytest.raises(ValueError, match="fits no cell"):
        load_strategy(written(text.replace("Call Low on", "At Call 1, switch on")), SHORT)


@pytest.fixture(scope="module")
def chart():
    return simple_chart(RIPPLE, DECK)


counts = st.sampled_from([-2, 0, 1.5, 1 / 3, 1e-7])
deviations = st.builds(
    Deviation,
    st.tuples(st.integers(1, 2), st.integers(7, 10), st.integers(12, 14)),
    st.sampled_from(["Stay", "Hi"]),
    above=st.sampled_from([1, 1 / 3]),
    below=st.none() | counts,
)


@examples(50)
@given(
    tags=st.lists(st.integers(-4, 4).map(lambda halves: halves / 2), min_size=13, max_size=13),
    given=st.lists(deviations, unique=True),  # a repeated one is told once
)
def test_any_count_survives_its_sentences(chart, tags, given):
    count = CountStrategy(chart, tags, given)
    assert parts(load_strategy(save_strategy(count, "count.txt"), RIPPLE)) == parts(count)


@pytest.fixture
def drawn(monkeypatch):
    texts, write = [], Axes.text
    monkeypatch.setattr(Axes, "text", lambda *a, **k: texts.append(a[3]) or write(*a, **k))
    return lambda: " ".join(texts)


def test_a_pocket_strategy_gets_a_wallet_card(drawn):
    card = strategy_card(SHORT, DECK, out="card.svg", strategy=POCKET).read_text("utf-8")
    assert 'width="242.64pt" height="153pt"' in card
    assert all(line in drawn() for line in POCKET.lines)


def test_a_fitted_count_is_told_in_sentences(drawn):
    game = CardSharks(levels=(2,), pays=("4/5",))
    study = count_study(game, DECK, shoes=40, seed=1, workers=1)
    system = fit_count(study, play_tags=published_strategy().tags, workers=1)
    strategy_card(game, DECK, out="card.svg", strategy=system)
    assert all(line in drawn() for line in system.lines)
    assert sum("of the shoe dealt" in line for line in system.lines) == len(system.bets)
    assert parts(load_strategy(save_strategy(system, "s.csv"), game)) == parts(system.strategy)
    assert parts(load_strategy(written(to_markdown(system)), game)) == parts(system.strategy)


def test_a_cell_that_depends_on_the_other_cards_says_so(drawn):
    best = solve(SHORT, DECK).strategy
    assert best.table().loc["Call 3"].tolist() == ["Hi"] * 6 + ["Hi/Low"] + ["Low"] * 6
    assert HABIT in repr(best)
    strategy_card(SHORT, DECK, out="card.svg")
    assert "Hi/Low" in drawn()
    assert "depends on the other cards seen" in drawn()


@pytest.mark.parametrize("strategy", [POCKET, published_strategy(SHORT)])
def test_the_report_prices_a_strategy_and_can_be_remade(strategy):
    page = report(SHORT, DECK, out="first.html", hands=100, strategy=strategy).read_text("utf-8")
    assert all(html.escape(line) in page for line in strategy.lines)
    assert f"{abs(float(evaluate(SHORT, strategy, DECK).ev)) * 100:.4f} %" in page
    exec(html.unescape(re.findall("<pre>(.*?)</pre>", page, re.S)[0]), {})
    assert Path("report.html").read_text("utf-8") == page
