"""Games that only the sparse engine can serve at full size, and that engine against the walk."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import analyzer
from analyzer import (
    CardSharks,
    Choose,
    Draw,
    Game,
    Rank,
    Settle,
    Shoe,
    TooLargeError,
    Wager,
    advise,
    check,
    evaluate,
    simple_chart,
    simulate,
    simulate_boxes,
    solve,
    solve_many,
)
from analyzer.cards.kinds import Stock
from analyzer.engines.picking import engine_for
from analyzer.engines.sparse import SparseEngine, deals, positions
from analyzer.practice.table import Table
from analyzer.rules.compiling import flow_of
from tests import walk
from tests.cases import examples
from tests.engines.test_random_games import OUTCOMES, RANK_VIEWS, Scripted, randoms
from tests.engines.test_simulator import assert_agrees
from tests.long_games import AndarBahar, Blackjack, CyclingAndarBahar

DECK = Shoe.decks(1)


@pytest.mark.parametrize("written", [AndarBahar, CyclingAndarBahar])
def test_andar_bahar(written):
    best = solve(written())
    assert (best.ev, solve(written(side="Bahar")).ev) == (Fraction(-179, 8330), Fraction(-25, 833))
    assert best.opening_values()["ev"].tolist() == pytest.approx([-179 / 8330] * 13)
    assert solve_many(written(), [DECK])["ev"][0] == pytest.approx(-179 / 8330, abs=1e-13)
    assert_agrees(simulate(written(), best.strategy, hands=10**5, seed=1), best)


def test_blackjack_has_the_ev_of_an_analyzer_written_for_it():
    """Eric Farmer's, with splitting turned off, agrees to 15 places, here and at eight decks."""
    assert solve(Blackjack(), DECK).ev == Fraction(-8156063521025297, 2445657885231561000)


@pytest.mark.slow
def test_blackjack_has_that_analyzers_ev_at_eight_decks():
    assert round(solve(Blackjack()).ev, 15) == Fraction("-0.010009458851097")


def test_a_long_game_is_kept_from_the_lattice_even_where_that_could_serve():
    for game, is_sparse in (CardSharks(), False), (Blackjack(), True):
        flow = flow_of(game)
        engine = engine_for(flow, Stock((2,) * len(flow.kinds)))
        assert isinstance(engine, SparseEngine) == is_sparse


@pytest.mark.slow
def test_every_answer_serves_blackjack():
    game = Blackjack()
    best, chart = solve(game, DECK, exact=False), simple_chart(game, DECK)
    plays = [chart[2, hand, 6] for hand in ("hard 7", "hard 11", "hard 13")]
    assert plays == ["Hit", "Double", "Stand"]
    assert 0 < best.ev - evaluate(game, chart, DECK, exact=False).ev < 1e-3
    openings = best.opening_values()
    assert openings["probability"] @ openings["ev"] == pytest.approx(best.ev, abs=1e-12)
    advice = advise(game, "9 7", DECK, dealer="9")
    cell = best.opening_values().query("card_1 == '9' and card_2 == '7' and dealer_1 == '9'")
    assert advice.values["Hit"] == pytest.approx(cell["ev"].item(), abs=1e-12)
    assert_agrees(simulate(game, best.strategy, DECK, hands=10**6, seed=1), best)


@pytest.mark.slow
@pytest.mark.parametrize("game", [AndarBahar(), CyclingAndarBahar(), Blackjack()])
def test_a_long_game_is_checked_reported_counted_and_played(game, tmp_path):
    found = check(game)
    assert found["holds"].all(), found.to_string()
    assert "recursion against sparse" in set(found["check"])
    analyzer.report(game, out=tmp_path / "page.html", hands=10**4)
    assert f"{float(solve(game).house_edge):.4%}"[:-1] in (tmp_path / "page.html").read_text()
    table = Table(game, game.usual_shoe(), bankroll=99, chips=[1], minimum=1, maximum=9, seed=1)
    table.touch(0, "main")
    table.deal()
    while table.playing:
        table.play(table.advice.play)
    assert (table.hands, table.coach.ledger.mistakes) == (1, 0)
    assert table.coach.ledger.expected == pytest.approx(solve(game).ev)
    if isinstance(game, Blackjack):
        study = analyzer.count_study(game, Shoe.decks(2), shoes=1, penetration=0.2, workers=1)
        assert study.rounds > 1


class Dealer(NamedTuple):
    mark: int
    total: int
    cards: int


def with_a_long_dealer(random, most_cards):
    """Two cards, each followed by a choice. She then draws to a total, by values of her own.

    With no `most_cards` her hand may cycle, as some cards are worth nothing.
    """
    steps, target = {}, random.randint(2, 7)

    def ending():
        return Settle(random.choice(OUTCOMES), stake=random.choice([1, 1, 2]))

    def draw(onward, **options):
        view = random.choice(RANK_VIEWS)
        table = {view(rank): onward() for rank in Rank}
        return Draw(lambda rank: table[view(rank)], **options)

    for mark in range(3):
        worth = [0, 1, 1, 2, 3][: mark + 3]  # by her total too, so later draws tell more apart
        values = [{rank: random.choice(worth) for rank in Rank} for _ in "ab"]
        ends = [ending() for _ in range(target + 3)]

        def after(state, rank, values=values, ends=ends):
            total, cards = (
                state.total + values[state.total % 2][rank],
                state.cards + bool(most_cards),
            )
            if total >= target or cards == most_cards:
                return ends[total]
            return Dealer(state.mark, total, cards)

        for state in (Dealer(mark, t, n) for t in range(target) for n in range(most_cards or 1)):
            steps[repr(state)] = Draw(partial(after, state), dealer=True, empty=ends[0])
        for turn in (1, 2):
            plays = {"Stand": Dealer(random.randrange(3), 0, 0), "Fold": ending()}
            plays |= {"Hit": "second"} if turn == 1 else {}
            steps[repr((turn, mark))] = Choose(plays, cell={"turn": turn, "mark": mark})
    steps["'first'"] = draw(lambda: (1, random.randrange(3)))
    steps["'second'"] = draw(lambda: random.choice([(2, 0), (2, 1), Dealer(2, 0, 0), ending()]))
    pays = {outcome: Fraction(random.randint(-3, 4), 2) for outcome in OUTCOMES}
    return Scripted("first", steps, {"main": Wager(pays)})


def real_cards(random, size):
    cards = sorted(card.rank for card in random.sample(walk.DECK, size))
    return tuple(cards), Shoe(Counter(cards))


@pytest.mark.slow
@examples(40)
@given(randoms, st.sampled_from([None, 3, 6, 9]))
def test_a_random_game_with_a_long_dealer_equals_the_walk(random, most_cards):
    game, (cards, shoe) = with_a_long_dealer(random, most_cards), real_cards(random, 11)
    best, plain = solve(game, shoe, engine="sparse"), solve(game, shoe, engine="recursion")
    assert best.distribution == walk.distribution(game, cards)
    pd.testing.assert_frame_equal(best.strategy_table(), plain.strategy_table(), atol=1e-12)
    assert solve(game, shoe, exact=False, engine="sparse").ev == pytest.approx(best.ev, abs=1e-12)

    def by_the_deuces(at):  # which the dealer may not tell from other cards
        return at.plays[at.left.count(2) % len(at.plays)]

    def follow(choice, left):
        return list(choice.plays)[left.count(Rank.TWO) % len(choice.plays)]

    followed = evaluate(game, by_the_deuces, shoe, engine="sparse")
    assert followed.distribution == walk.distribution(game, cards, follow)


@pytest.mark.slow
@examples(4)
@given(randoms)
def test_a_random_dealer_equals_the_walk_over_a_whole_deck(random):
    game = with_a_long_dealer(random, 4)
    expected = walk.distribution(game, walk.ranks_of(DECK))
    assert solve(game, DECK, engine="sparse").distribution == expected


@pytest.mark.slow
def test_a_dealer_whose_list_is_too_long_is_dealt_a_card_first(monkeypatch):
    shoe = Shoe([0, 0, 9, 0, 9, 0, 0, 0, 9, 0, 0, 0, 9])
    listed = solve(Blackjack(), shoe, engine="sparse").outcomes
    monkeypatch.setattr(deals, "MOST_ENTRIES", 1000)
    monkeypatch.setattr(positions, "tables_of", positions.NodeTables)  # which keeps no list
    assert solve(Blackjack(), shoe, engine="sparse").outcomes == listed


def test_the_lists_numbers_may_pass_64_bits():
    shoe, game = Shoe.decks(10_000), CardSharks(levels=(1,), pays=(1,), switch=(False,))

    class Flush(Game):
        def start(self):
            return 0

        def step(self, reds):
            onward = reds + 1 if reds < 7 else Settle("Win")
            return Draw(lambda card: onward if card.is_red else Settle("Lose"), suits=True)

        def wagers(self):
            return {"main": Wager({"Win": 200, "Lose": -1})}

    for each in (game, Flush()):
        assert solve(each, shoe, engine="sparse").ev == solve(each, shoe, engine="lattice").ev


@pytest.mark.slow
def test_several_boxes_of_a_long_game_each_earn_what_one_does():
    class ThreeBoxes(Blackjack):
        boxes = 3

    best = solve(ThreeBoxes(), Shoe.decks(2), exact=False)
    run = simulate_boxes(ThreeBoxes(), best.strategy, best.shoe, bets=(1, 1, 1), seed=1)
    assert abs(run.ev - 3 * best.ev) < 4 * run.standard_error


class Drawing(NamedTuple):
    total: int
    cards: int


@dataclass(frozen=True)
class SumOfThirty(Game):
    def start(self):
        return Drawing(0, 0)

    def step(self, state):
        if state.cards == 30:
            return Settle("Win" if state.total > 240 else "Lose")
        return Draw(lambda card: Drawing(state.total + card, state.cards + 1))

    def wagers(self):
        return {"main": Wager({"Win": 1, "Lose": -1})}


@pytest.mark.slow
def test_a_game_that_is_too_large_is_told_which_rule_makes_it_so():
    with pytest.raises(TooLargeError, match=r"up to \d+ draws.*13 kinds.*total has \d+ values"):
        solve(SumOfThirty())


def test_the_sparse_engine_needs_a_finite_shoe():
    with pytest.raises(ValueError, match="sparse engine can't serve an infinite shoe"):
        solve(AndarBahar(), Shoe.infinite(), engine="sparse")
