"""Input that is huge or endless is answered with little work, or refused before it starts."""

import zipfile
from fractions import Fraction
from itertools import combinations, count, product, repeat
from math import factorial

import numpy as np
import openpyxl
import pytest

from analyzer import (
    CardSharks,
    CatchAWave,
    Choose,
    CountStrategy,
    Deviation,
    Draw,
    Game,
    Settle,
    Shoe,
    TooLargeError,
    Wager,
    advise,
    compare,
    design_tie_table,
    load_strategy,
    save_strategy,
    simple_chart,
    solve,
    solve_many,
)
from analyzer.files.opening import CHART_LIMITS, read_sheets
from analyzer.games import HiLo
from analyzer.games.card_sharks import tie_search
from analyzer.games.card_sharks.rules import tie_outcome
from analyzer.rules.pays import exact, spell
from analyzer.support.checks import MOST_UNLISTED, listed

SHORT, DECK = CardSharks(levels=(3,), pays=(2,)), Shoe.decks(1)


@pytest.mark.parametrize("values", [range(1, 10**9), range(1, 10**30), count(1)])
def test_huge_and_endless_lists_are_refused(values):
    for call in (
        lambda: compare(values),
        lambda: compare(SHORT, {"pays[0]": values}),
        lambda: compare(SHORT, shoes=values),
        lambda: design_tie_table(SHORT, 0.05, decks=values),
        lambda: solve_many(SHORT, values),
        lambda: CardSharks(levels=values),
    ):
        with pytest.raises(TooLargeError, match="entries"):
            call()


@pytest.mark.parametrize(
    ("call", "each"),
    [
        (DECK.without, "K"),
        (Shoe.infinite().without, "K"),
        (Shoe, 4),
        (lambda cards: advise(SHORT, cards), "K"),
        (lambda cards: advise(SHORT, "7", seen=cards), "K"),
        (lambda cards: advise(CatchAWave(), "7", dealer=cards), "K"),
        (lambda cards: CountStrategy(simple_chart(SHORT), {cards: 1}, []), "K"),
        (
            lambda deviations: CountStrategy(simple_chart(SHORT), [0] * 13, deviations),
            Deviation(("Call 1", 8), "Low", below=0),
        ),
        (lambda plays: Choose({"Go": 1}, cell={"n": 1}, announced=plays), "Stop"),
        (lambda plays: Choose({"Go": 1}, cell={"n": 1}, discards=plays), "Stop"),
    ],
)
def test_endless_cards_and_plays_are_refused(call, each):
    values = repeat(each, 2 * MOST_UNLISTED)  # which has an end, so that a failure does too
    with pytest.raises(TooLargeError, match="entries"):
        call(values)
    assert next(values) == each


def test_cards_may_come_from_an_iterator_or_a_set():
    assert DECK.without(iter("KQ")) == DECK.without({"K", "Q"}) == DECK.without(range(12, 14))


def test_no_more_is_taken_from_an_iterator_than_shows_it_too_long():
    values = count()
    with pytest.raises(TooLargeError):
        compare(SHORT, {"pays[0]": values})
    assert next(values) == 10_001
    assert listed("n", range(3), "", most=3) == listed("n", iter(range(3)), "", most=3) == (0, 1, 2)


def test_a_real_list_may_be_of_any_length():
    assert len(listed("shoes", [DECK] * (MOST_UNLISTED + 1), "")) == MOST_UNLISTED + 1
    assert len(listed("shoes", repeat(DECK, MOST_UNLISTED), "")) == MOST_UNLISTED


@pytest.mark.parametrize(
    "pay",
    ["1e-3000", -1e-300, "1e-999999999", "0." + "3" * 10**5, 1 + Fraction(1, 10**4300), 10**5000],
    ids=range(6),
)
def test_a_pay_too_small_or_too_long_is_refused(pay):
    with pytest.raises(TooLargeError, match="wave_pays"):
        CatchAWave(wave_pays=pay)


def test_a_pay_as_long_as_every_order_of_24_decks_is_read_and_printed():
    pay = 6 + Fraction(1, factorial(24 * 52))
    assert exact("pay", spell(CatchAWave(wave_pays=pay).wave_pays)) == pay


@pytest.mark.slow
def test_a_tie_table_out_of_reach_or_too_large_is_refused():
    long = CardSharks(levels=(60,), pays=(1,))
    with pytest.raises(ValueError, match="they give from"):
        design_tie_table(SHORT, -50, decks=[1])
    with pytest.raises(TooLargeError):
        design_tie_table(long, 0.05, pays=range(5), order="never falling")


@pytest.mark.parametrize("batch", [7, tie_search.BATCH])
@pytest.mark.parametrize("edge", [0.3, -2, -20])
def test_tie_tables_for_a_target_in_a_gap_are_those_of_a_full_search(monkeypatch, batch, edge):
    monkeypatch.setattr(tie_search, "BATCH", batch)
    pays, chances = [1, 2, 3, 5, 8, 10, 20, 10**5], solve(SHORT, DECK).outcomes
    ties = [float(chances[tie_outcome(call, ace)]) for ace in (False, True) for call in (1, 2, 3)]
    misses = sorted(
        abs(1 - sum((pay + 1) * p for pay, p in zip(a + b, ties, strict=True)) - edge)
        for a, b in product(combinations(pays, 3), repeat=2)
        if all(high > low for low, high in zip(a, b, strict=True))
    )
    tables = tie_search.Tables(pays, calls=3, gap=1, topped=False)
    found = tables.nearest(np.array(ties), edge, 20)
    assert list(abs(1 - tables.back[found] @ ties - edge)) == pytest.approx(misses[:20])


def workbook_with(path, notes):
    chart = simple_chart(SHORT)
    book = openpyxl.load_workbook(save_strategy(chart, path))
    for row, column in notes:
        book.active.cell(row, column, "a note")
    book.save(path)
    return chart


@pytest.mark.parametrize(
    ("notes", "last_row"), [(3, 2000), pytest.param(199, 1_048_576, marks=pytest.mark.slow)]
)
def test_notes_in_the_far_corners_of_a_sheet_are_passed_over(tmp_path, notes, last_row):
    path = tmp_path / "chart.xlsx"
    chart = workbook_with(path, [*((row, 16_384) for row in range(1, notes + 1)), (last_row, 1)])
    assert load_strategy(path, SHORT) == chart
    (sheet,) = read_sheets(path)
    assert sum(map(len, sheet.rows.values())) < 300


def test_a_sheet_that_spans_too_many_cells_is_refused(tmp_path, monkeypatch):
    limits = CHART_LIMITS._replace(cells=1000)
    monkeypatch.setattr("analyzer.files.opening.CHART_LIMITS", limits)
    workbook_with(tmp_path / "chart.xlsx", [(r, c) for r in range(20, 80) for c in range(1, 20)])
    with pytest.raises(TooLargeError, match="1,000 cells"):
        load_strategy(tmp_path / "chart.xlsx", SHORT)


def test_a_workbook_that_inflates_hugely_is_refused(tmp_path):
    path = save_strategy(simple_chart(SHORT), tmp_path / "chart.xlsx")
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", "<c/>" * 10**6)
    with pytest.raises(TooLargeError, match="unpacks to"):
        load_strategy(path, SHORT)


class Chain(Game):
    """A card, then choices that both lead on, and at last a bet on the next card."""

    def __init__(self, choices):
        self.choices = choices

    def start(self):
        return 0

    def step(self, n):
        if n == 0:
            return Draw(lambda card: 1)
        if n < self.choices:
            return Choose({"Left": n + 1, "Right": n + 1}, cell={"n": n})
        if n == self.choices:
            return Choose({"Fold": Settle("Lose"), "Bet": n + 1}, cell={"n": n})
        return Draw(lambda card: Settle("Win" if card > 8 else "Lose"))

    def wagers(self):
        return {"main": Wager({"Win": 1, "Lose": -1})}


def test_a_hand_is_followed_through_the_longest_chain_of_choices():
    assert advise(Chain(697), "2" + " left" * 3, shoe=DECK).values["Left"] == Fraction(-1, 17)
    with pytest.raises(TooLargeError, match="700"):
        solve(Chain(2000), DECK)


def test_the_longest_chain_of_choices_is_solved_by_the_recursion():
    assert solve(Chain(697), DECK, engine="recursion").ev == solve(Chain(3), DECK).ev


@pytest.mark.parametrize(
    "counts", [[1, 2] * 3 + [0] * 7, pytest.param([1, 2] * 6 + [1], marks=pytest.mark.slow)]
)
def test_a_pay_of_many_digits_gives_what_the_recursion_gives(counts):
    game, shoe = CardSharks(levels=(2, 1), pays=(1 + Fraction(1, 7**300), 3)), Shoe(counts)
    assert solve(game, shoe).outcomes == solve(game, shoe, engine="recursion").outcomes


def test_many_long_pays_get_no_tally_each(monkeypatch):
    monkeypatch.delattr("analyzer.engines.lattice.engine.best_by_referee")
    game, shoe = HiLo(calls=3, payback=1 - Fraction(1, 7**20)), Shoe([1] * 13)
    assert solve(game, shoe).ev == solve(game, shoe, engine="recursion").ev
