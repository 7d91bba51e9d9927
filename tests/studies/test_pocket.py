"""Pocket strategies: found, read back by separate code, and taken wherever a chart goes."""

import re
import subprocess
import sys
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import pytest

from analyzer import (
    CardSharks,
    CatchAWave,
    Chart,
    PocketStrategy,
    Shoe,
    evaluate,
    pocket_curve,
    pocket_strategy,
    published_strategy,
    simple_chart,
    simulate,
    solve,
)
from tests.cases import RIPPLE, SHORT, OneCard

ROOT = Path(__file__).parents[2]
DECK = Shoe.decks(1)
CARDS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]


def wave_chart(game, lines):
    """Catch a Wave's sentences as a player reads them, with nothing of the library's reader."""
    helds = [str(held) for held in range(1, game.wave_cards)]

    def meant(pattern, line, every):
        found = re.search(pattern, line)
        if not found:
            return every
        if " to " in found[1]:
            first, last = found[1].split(" to ")
            return every[every.index(first) : every.index(last) + 1]
        listed = re.split(", | or ", found[1])
        assert len(listed) <= 3
        return listed

    plays = {}
    for line in lines:
        play = re.search("stay|Hi|Low", line, re.I)[0]
        for cell in product(
            meant("^With (.*) cards?,", line, helds),
            meant(r" on (.*?)(?: when|\.$)", line, CARDS),
            meant(r"dealer shows (.*)\.$", line, CARDS),
        ):
            plays.setdefault(cell, play)
    return Chart(game, plays)


@pytest.fixture(scope="module")
def curve():
    return pocket_curve(RIPPLE, DECK, lines=4)


def test_the_printed_sentences_give_the_same_ev_when_read_by_separate_code(curve):
    for lines, edge, _, found in curve.itertuples(index=False):
        assert len(found.lines) <= lines
        by_hand = evaluate(RIPPLE, wave_chart(RIPPLE, found.lines), DECK)
        assert by_hand.ev == found.result.ev
        assert float(by_hand.house_edge) == edge


def test_more_lines_never_do_worse_and_the_curve_is_what_each_search_gives(curve):
    assert curve["house_edge"].is_monotonic_decreasing
    assert (curve["cost"] > 0).all()
    assert pocket_strategy(RIPPLE, DECK, lines=3) == curve["strategy"][2]


def test_two_lines_are_the_best_of_all_that_split_the_players_card(curve):
    for card, (low, high) in product(CARDS[3:9], [("Hi", "Low"), ("Hi", "Stay"), ("Stay", "Low")]):
        chart = wave_chart(RIPPLE, [f"{low} on 2 to {card}.", f"{high}."])
        assert (
            evaluate(RIPPLE, chart, DECK, exact=False).house_edge > curve["house_edge"][1] - 1e-12
        )


def test_a_habit_is_found_and_played_as_its_sentence_says():
    found = pocket_strategy(SHORT, DECK, lines=5)
    assert sum("side with more cards left" in line for line in found.lines) == 1
    assert found.result.ev > evaluate(SHORT, simple_chart(SHORT, DECK), DECK).ev
    lines = ["Switch on 5 to J", "keep", *SHORT.pocket_habits(), "CALL HI ON 2 TO 7.", "Call Low."]
    own = PocketStrategy(SHORT, lines)
    assert (
        evaluate(SHORT, own, DECK).outcomes
        == evaluate(SHORT, published_strategy(SHORT), DECK).outcomes
    )
    dealt = (
        simulate(SHORT, s, DECK, hands=10**4, seed=1) for s in (own, published_strategy(SHORT))
    )
    assert next(dealt).outcomes == next(dealt).outcomes
    assert own.table().loc["Call 1"].tolist() == ["Hi"] * 6 + ["Line 3"] + ["Low"] * 6


def test_any_game_gets_sentences():
    found = pocket_strategy(OneCard(), lines=8)
    assert found.lines in (
        ["Choose One card when card is 2 to 8.", "Otherwise, choose Stand."],
        ["Choose Stand when card is 9 to A.", "Otherwise, choose One card."],
    )
    assert found.result.ev == solve(OneCard()).ev


@dataclass(frozen=True, init=False)
class Pointless(CardSharks):
    def wagers(self):
        main = super().wagers()["main"]
        return {"main": type(main)(dict.fromkeys(main.pays, 0))}


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: pocket_strategy(SHORT, DECK, lines=1), "no 1 line found.*allow more"),
        (lambda: pocket_strategy(SHORT, lines=0), "at least 1"),
        (lambda: pocket_strategy(SHORT, lines=31), "at most 30"),
        (lambda: pocket_strategy(CatchAWave(), Shoe.decks(100)), "exact=False"),
        (lambda: pocket_strategy(Pointless(levels=(1,), pays=(1,))), "same value"),
        (lambda: PocketStrategy(RIPPLE, ["Stay on 5 to 10."]), r"no line fits \(held: 1, card: 2"),
        (lambda: PocketStrategy(RIPPLE, ["Stay on 10 to 5."]), "runs backwards"),
        (lambda: PocketStrategy(RIPPLE, ["Stay on 11."]), "not a line of Catch a Wave"),
        (lambda: PocketStrategy(RIPPLE, ["Stay unless the dealer shows 6."]), "write it like"),
        (lambda: PocketStrategy(RIPPLE, "Stay."), "must be a list"),
    ],
)
def test_what_cannot_be_done_is_named(ask, message):
    with pytest.raises((TypeError, ValueError), match=message):
        ask()


@pytest.mark.slow
def test_the_edges_that_a_plain_local_search_reached_are_beaten():
    assert pocket_strategy(CardSharks(), lines=5).result.house_edge <= 0.017777
    wave = CatchAWave()
    found = pocket_curve(wave, lines=12, exact=False).set_index("lines")["strategy"]
    for lines, edge in ((5, 0.00990), (8, 0.00493), (12, 0.00382)):
        by_hand = evaluate(wave, wave_chart(wave, found[lines].lines))
        assert by_hand.house_edge < edge
        assert by_hand.ev == evaluate(wave, found[lines]).ev


@pytest.mark.slow
def test_another_process_finds_the_same_sentences(curve):
    code = f"from analyzer import *; print(pocket_strategy({RIPPLE!r}, {DECK!r}, lines=4).lines)"
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.strip() == str(curve["strategy"][3].lines)
