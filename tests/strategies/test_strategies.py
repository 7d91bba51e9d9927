"""Each kind of strategy is played as it says, and a bad one is named."""

from dataclasses import FrozenInstanceError, replace
from fractions import Fraction
from zlib import crc32

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analyzer import (
    CardSharks,
    Chart,
    CountStrategy,
    Deviation,
    Shoe,
    evaluate,
    published_strategy,
    simple_chart,
    simulate,
    solve,
    solve_many,
)
from analyzer.rules.compiling import flow_of
from tests import walk
from tests.cases import RIPPLE, SHORT, examples, tables


def whim(salt, cell, left, plays):
    return plays[crc32(repr((salt, list(cell.values()), left)).encode()) % len(plays)]


@pytest.mark.slow
@examples(50)
@given(tables(most=9), st.integers(0, 99))
def test_any_function_is_priced_as_a_walk_follows_it_and_never_beats_best_play(table, salt):
    game, shoe = table

    def follow(step, left):
        counts = tuple(left.count(rank) for rank in range(2, 15))
        return whim(salt, step.cell, counts, list(step.plays))

    def function(at):
        return whim(salt, at.cell, at.left.counts, at.plays)

    result = evaluate(game, function, shoe)
    assert result.distribution == walk.distribution(game, walk.ranks_of(shoe), follow)
    assert result.outcomes == evaluate(game, function, shoe, engine="recursion").outcomes
    best = solve(game, shoe)
    assert result.ev <= best.ev == evaluate(game, best.strategy, shoe).ev
    assert evaluate(game, result.strategy, shoe, exact=False).ev == pytest.approx(
        result.ev, abs=1e-12
    )


@pytest.mark.slow
@examples(15)
@given(tables(most=9))
def test_no_change_of_one_cell_improves_the_simple_chart(table):
    game, shoe = table
    chart = simple_chart(game, shoe)
    ev = evaluate(game, chart, shoe).ev
    for cell in list(chart)[:: len(chart) // 25 + 1]:
        for play in flow_of(game).cells[cell]:
            assert evaluate(game, chart.replace({cell: play}), shoe).ev <= ev


def test_the_published_strategy_is_its_description():
    def described(at):
        if "Switch" in at.plays:
            return "Switch" if 5 <= at.card <= 11 else "Keep"
        low, high = sum(at.left.counts[:6]), sum(at.left.counts[7:])
        return "Hi" if at.card < 8 or (at.card == 8 and high >= low) else "Low"

    shoe = Shoe([1, 0, 2, 1, 1, 0, 4, 1, 0, 2, 1, 0, 1])
    game = CardSharks()
    assert (
        evaluate(game, published_strategy(), shoe).outcomes
        == evaluate(game, described, shoe).outcomes
    )


def test_a_count_acts_on_both_sides_of_its_triggers():
    chart, tags, shoe = (
        simple_chart(RIPPLE),
        [1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, -2],
        Shoe.decks(1),
    )
    cell = (2, 8, 7)

    def described(at):
        if (here := tuple(at.cell.values())) != cell:
            return chart[here]
        running = sum(
            (tag - Fraction(1, 13)) * n for tag, n in zip(tags, at.seen.counts, strict=True)
        )
        count = running * 52 / at.left.size
        return "Low" if count > 0.5 or count < -0.4 else chart[cell]

    counted = CountStrategy(chart, tags, [Deviation(cell, "low", above=0.5, below=-0.4)])
    ev = evaluate(RIPPLE, counted, shoe).ev
    assert ev == evaluate(RIPPLE, described, shoe).ev
    assert ev != evaluate(RIPPLE, chart, shoe).ev
    halves = [tag / 2 for tag in tags]
    halved = CountStrategy(chart, halves, [Deviation(cell, "low", above=0.25, below=-0.2)])
    assert evaluate(RIPPLE, halved, shoe).ev == ev


class TestASolutionIsFrozen:
    game = CardSharks(levels=(1,), pays=(1,), switch=(False,))
    low, high = (
        Shoe([5, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1]),
        Shoe([1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 5]),
    )

    def test_it_makes_the_plays_that_it_was_solved_for(self):
        frozen = evaluate(self.game, solve(self.game, self.low).strategy, self.high)
        by_hand = Chart(
            self.game, {("Call 1", 2): "Hi", ("Call 1", 8): "Low", ("Call 1", "A"): "Low"}
        )
        assert (
            frozen.ev == evaluate(self.game, by_hand, self.high).ev < solve(self.game, self.high).ev
        )

    def test_it_plays_sensibly_on_ranks_that_its_shoe_lacked(self):
        frozen = evaluate(self.game, solve(self.game, self.low).strategy, Shoe.decks(1))
        assert frozen.ev == solve(self.game, Shoe.decks(1)).ev

    @pytest.mark.slow
    def test_it_follows_its_chart_where_its_shoe_could_not_reach(self):
        small, large = Shoe([1] * 13), Shoe.decks(1)
        best = solve(SHORT, small).strategy

        walked = walk.walker(SHORT, remember=True)
        states = {node.cell: node.state for node in flow_of(SHORT).nodes}

        def described(at):
            cell, left = tuple(at.cell.values()), [1 - n for n in at.seen.counts]
            if min(left) < 0:
                return best.chart[cell]
            plays, cards = SHORT.step(states[cell]).plays, walk.ranks_of(Shoe(left))
            return max(plays, key=lambda play: walk.mean(SHORT, walked(plays[play], cards)))

        assert evaluate(SHORT, best, large).outcomes == evaluate(SHORT, described, large).outcomes

    def test_it_serves_other_pays(self):
        shoe, richer = Shoe.decks(1), replace(RIPPLE, wave_pays=9)
        best = solve(RIPPLE, shoe)
        frozen = evaluate(richer, best.strategy, shoe)
        assert frozen.outcomes == best.outcomes
        assert frozen.ev < solve(richer, shoe).ev


@pytest.mark.parametrize("ask", [evaluate, simulate])
@pytest.mark.parametrize(
    ("strategy", "message"),
    [
        (lambda at: "Stay", r"\(decision: Switch 1, card: .*'Stay' is not a legal play"),
        (lambda at: None, "None is not a legal play"),
        (Chart(SHORT, {}), "chart has no play for"),
        ("best", "strategy must be"),
    ],
)
def test_a_bad_strategy_is_named(ask, strategy, message):
    with pytest.raises((ValueError, TypeError), match=message):
        ask(SHORT, strategy)


def test_a_situation_is_read_only():
    def meddle(at):
        at.plays = ()

    with pytest.raises(FrozenInstanceError):
        evaluate(SHORT, meddle)


def test_a_batch_keeps_its_order_on_any_threads_and_names_a_bad_shoe():
    shoes = [Shoe.decks(1).without([rank] * 3) for rank in range(2, 15)]
    one, many = (solve_many(RIPPLE, shoes, threads=threads) for threads in (1, 4))
    assert one.equals(many)
    assert list(one["ev"]) == [solve(RIPPLE, shoe, exact=False).ev for shoe in shoes]
    with pytest.raises(ValueError, match=r"shoes\[1\]: the shoe is too short"):
        solve_many(RIPPLE, [[4] * 13, [0] * 13])
