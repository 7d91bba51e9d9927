"""Dealt hands follow the exact chances, on one box or several, and a seed fixes them."""

from collections import Counter
from functools import cache, partial
from itertools import permutations
from math import sqrt

import numpy as np
import pytest
from hypothesis import given

from analyzer import (
    CardSharks,
    CatchAWave,
    Rank,
    Shoe,
    advise,
    evaluate,
    published_strategy,
    simple_chart,
    simulate,
    simulate_boxes,
    solve,
)
from analyzer.engines.simulator import deal
from analyzer.rules.round import Round
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.players import player_for
from tests.cases import RIPPLE, SHORT, examples, slow, tables


def assert_agrees(run, exact):
    for outcome, chance in exact.outcomes.items():
        error = sqrt(chance * (1 - chance) / run.hands)
        assert abs(run.outcomes[outcome] - chance) <= 5 * error + bool(chance) * 2 / run.hands


@examples(30)
@given(tables(most=12) | tables(most=60))
def test_dealt_outcomes_follow_the_exact_distribution(table):
    game, shoe = table
    for strategy in (solve(game, shoe).strategy, simple_chart(game, shoe)):
        run = simulate(game, strategy, shoe, hands=50_000, seed=3)
        assert_agrees(run, evaluate(game, strategy, shoe))


def test_a_count_is_dealt_as_it_is_priced():
    game, shoe = CardSharks(), Shoe([1] * 6 + [6] + [1] * 6)
    run = simulate(game, published_strategy(), shoe, hands=10**6, seed=1)
    assert_agrees(run, evaluate(game, published_strategy(), shoe))


@pytest.mark.parametrize("hands", [2000, slow(20_000)])
def test_a_function_is_dealt_as_it_is_priced(hands):
    def wary(at):
        return "Stay" if at.left.count(at.card) > 1 else "Hi" if at.card < 8 else "Low"

    shoe = Shoe([2, 3] * 6 + [1])
    assert_agrees(simulate(RIPPLE, wary, shoe, hands=hands, seed=1), evaluate(RIPPLE, wary, shoe))


def test_a_seed_gives_one_result_on_any_number_of_threads():
    best = solve(SHORT).strategy
    one, three, other = (
        simulate(SHORT, best, hands=500_001, seed=seed, threads=threads)
        for seed, threads in ((7, 1), (7, 3), (8, 1))
    )
    assert one.outcomes == three.outcomes != other.outcomes
    assert (one.kind, one.seed, one.hands) == ("simulated", 7, 500_001)
    assert one.return_table()["hands"].iloc[:-1].sum() == 500_001


def test_a_drawn_seed_is_kept():
    run = simulate(SHORT, simple_chart(SHORT), hands=1000)
    assert simulate(SHORT, run.strategy, hands=1000, seed=run.seed).outcomes == run.outcomes


def test_the_standard_error_is_the_scatter_between_seeds():
    chart = simple_chart(SHORT)
    runs = [simulate(SHORT, chart, hands=2000, seed=seed) for seed in range(200)]
    assert np.std([run.ev for run in runs]) == pytest.approx(runs[0].standard_error, rel=0.15)


@pytest.mark.parametrize("solved", [False, True])
def test_the_compiled_order_of_dealing_is_equivalent_to_the_tables(solved):
    """Every order of a shoe through `Round`, against the kernel: both boxes' endings together."""
    game, cards = CatchAWave(wave_cards=3, wave_pays=2), (2, 3, 3, 7, 9, 13, 14)
    shoe, rules = Shoe([cards.count(rank) for rank in range(2, 15)]), Rulebook(game)
    chart = simple_chart(game, shoe)
    strategy = solve(game, shoe).strategy if solved else chart

    def play(round_):
        box = round_.turn
        if not solved:
            return chart[*box.step.cell.values()]
        return advised(tuple(box.cards), round_.dealer[0])

    advised = cache(lambda hand, up: advise(game, hand, shoe, dealer=up).play)
    expected = Counter()
    for order in permutations(map(Rank, cards)):
        round_ = Round(game, partial(next, iter(order), None), boxes=2)
        while round_.turn:
            round_.play(play(round_))
        expected[tuple(rules.flow.endings.index(box.ending) for box in round_.boxes)] += 1 / 5040
    rounds, player = 10**6, player_for(strategy, rules)
    dealt = sum(
        deal(game, rules.flow, player, shoe, boxes=2, rounds=rounds, seed=1, threads=1), Counter()
    )
    assert set(dealt) == set(expected)
    for endings, p in expected.items():
        assert abs(dealt[endings] / rounds - p) < 4.5 * sqrt(p * (1 - p) / rounds)


def test_a_released_seed_keeps_its_result():
    deck = Shoe.decks(1)

    def wary(at):
        return "Stay" if at.left.count(at.card) > 2 else "Hi" if at.card < 8 else "Low"

    def bold(at):
        return "Stay" if 5 <= at.card <= 10 else "Hi" if at.card < 8 else "Low"

    for game, strategy, hands, won in [
        (SHORT, simple_chart(SHORT, deck), [1294, 432, 102, 6, 437, 111, 10, 414, 171, 23], None),
        (SHORT, published_strategy(SHORT), [1257, 433, 103, 6, 385, 131, 12, 466, 181, 26], None),
        (RIPPLE, solve(RIPPLE, deck).strategy, [693, 93, 479, 119, 334, 993, 289], 1668),
        (RIPPLE, wary, [0, 0, 1031, 60, 1871, 32, 6], -3949),
        (RIPPLE, bold, [157, 131, 899, 315, 1111, 256, 131], -434),
    ]:
        run = simulate(game, strategy, deck, hands=3000, seed=5)
        assert [round(3000 * p) for p in run.outcomes.values()] == hands
        if won:
            boxes = simulate_boxes(game, strategy, deck, bets=(1, 2, 5), rounds=2000, seed=5)
            assert round(2000 * boxes.ev) == won


class TestBoxes:
    game = CatchAWave()

    @pytest.fixture(scope="class")
    @classmethod
    def chart(cls):
        return simple_chart(cls.game, Shoe.decks(2))

    @pytest.fixture(scope="class")
    @classmethod
    def ev(cls, chart):
        return float(evaluate(cls.game, chart, Shoe.decks(2)).ev)

    @pytest.mark.parametrize("bets", [(1,), (1, 5), (2, 1, 3), (1, 1, 1, 25)])
    def test_a_charts_ev_per_box_does_not_depend_on_the_number_of_boxes(self, chart, ev, bets):
        shoe = Shoe.decks(2)
        run = simulate_boxes(self.game, chart, shoe, bets=bets, rounds=2 * 10**6, seed=1)
        boxes = run.boxes()
        assert (abs(boxes["ev_per_unit"] - ev) < 4 * boxes["standard_error_per_unit"]).all()
        assert abs(run.ev - ev * sum(bets)) < 4 * run.standard_error
        assert run.largest_payout == 6 * sum(bets)

    def test_boxes_that_always_stay_share_one_fate(self, chart):
        timid = chart.replace(dict.fromkeys(chart, "Stay"))
        run = simulate_boxes(self.game, timid, bets=(1, 3), rounds=10**4, seed=1)
        (alone, together), _ = run.covariance().to_numpy()
        assert together == pytest.approx(3 * alone)
        assert run.standard_error == pytest.approx(run.boxes()["standard_error"].sum())

    @pytest.mark.slow
    def test_the_compiled_round_agrees_with_the_one_played_by_hand(self, chart):
        fast, slow = (
            simulate_boxes(self.game, strategy, bets=(1, 1), rounds=rounds, seed=1)
            for strategy, rounds in ((chart, 10**6), (lambda at: chart[*at.cell.values()], 20_000))
        )
        assert np.allclose(fast.covariance(), slow.covariance(), atol=0.1)
        assert fast.covariance().iloc[0, 1] > 0.2

    @pytest.mark.parametrize("bets", [(), (1,) * 5, (1, 0), (1, -1)])
    def test_bad_bets_are_refused(self, chart, bets):
        with pytest.raises(ValueError, match="bet"):
            simulate_boxes(self.game, chart, bets=bets)
