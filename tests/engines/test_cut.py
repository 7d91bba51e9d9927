"""A tail that is cut short stays within its proven bound of the truth."""

from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analyzer import CatchAWave, Draw, Game, Settle, Shoe, TooLargeError, Wager, evaluate, solve
from analyzer.engines.cut import CutEngine, blocks
from analyzer.engines.cut import engine as cutting
from analyzer.engines.lattice import LatticeEngine
from analyzer.engines.picking import engine_for
from analyzer.engines.sparse import SparseEngine
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.players import player_for
from tests.cases import examples, slow, tables, waves
from tests.engines.test_long_games import randoms, real_cards, with_a_long_dealer
from tests.long_games import AndarBahar, CyclingAndarBahar, NoShortcut

ROUNDING = 1e-12
FRONTS = [LatticeEngine, lambda flow, stock: SparseEngine(flow, stock, walks_tails=False)]


def cut_at(cut, game, shoe, front=LatticeEngine, strategy=None):
    """The analysis of a game with its tails cut there, and its proven bound."""
    rules = Rulebook(game)
    player = strategy and player_for(strategy, rules)
    flow = rules.flow.split(player and player.sees).with_tails
    found = CutEngine(front(flow, flow.stock(shoe)), cut=cut).analyse(rules.pays, player, False)
    return found, float(found.mean(rules.pays)), found.cut_error(rules.pays)


def check_every_cut(game, shoe, strategy=None):
    truth = evaluate(game, strategy, shoe) if strategy else solve(game, shoe)
    for cut in range(shoe.size + 1):
        both = [cut_at(cut, game, shoe, front, strategy) for front in FRONTS]
        for found, ev, bound in both:
            assert abs(ev - truth.ev) <= bound + ROUNDING
            assert sum(found.chances()) == pytest.approx(1, abs=ROUNDING)
            assert found.mean(found.pays) == pytest.approx(ev, abs=ROUNDING)  # now by its chances
        assert both[0][1:] == pytest.approx(both[1][1:], abs=ROUNDING)
    assert bound == 0
    assert found.chances() == pytest.approx(truth.findings.chances(), abs=ROUNDING)


@examples(30)
@given(randoms, st.sampled_from([None, None, 6]), st.booleans())
def test_a_random_dealer_lies_within_the_bound_at_every_cut(random, most_cards, counts_deuces):
    def by_the_deuces(at):
        return at.plays[at.left.count(2) % len(at.plays)]

    game, (_, shoe) = with_a_long_dealer(random, most_cards), real_cards(random, 9)
    check_every_cut(game, shoe, by_the_deuces if counts_deuces else None)


@pytest.mark.slow
@examples(15)
@given(tables(waves(any_dealer=True), most=9))
def test_a_random_wave_lies_within_the_bound_at_every_cut(table):
    check_every_cut(*table)


@dataclass(frozen=True)
class UntilAnAce(Game):
    """The example of the engine's docstring. An odd number of draws wins."""

    pays: int = 1

    def start(self):
        return True

    def step(self, is_odd):
        ace = Settle("Odd" if is_odd else "Even")
        return Draw(lambda card: ace if card == "A" else not is_odd, empty=Settle("Even"))

    def wagers(self):
        return {"main": Wager({"Odd": self.pays, "Even": -1})}


@pytest.mark.parametrize("front", FRONTS)
def test_the_bound_is_the_mean_number_of_pairs_over_the_cards_times_the_span(front):
    _, ev, bound = cut_at(0, UntilAnAce(), Shoe({"A": 2, "K": 2}), front)
    assert (ev, bound) == pytest.approx((2 / 3 - 1 / 3, 2 / 4 * 2))
    _, ev, bound = cut_at(0, UntilAnAce(pays=3), Shoe({"A": 200, "K": 200}), front)
    assert (ev, bound) == pytest.approx((2 - 1 / 3, 2 / 400 * 4))


def test_a_tail_that_could_never_end_with_cards_put_back_is_dealt_on():
    assert cut_at(0, UntilAnAce(), Shoe({"K": 5}))[1:] == (-1, 0)
    check_every_cut(CyclingAndarBahar(), Shoe({"A": 1, "K": 3, "2": 2}))


@pytest.mark.parametrize("decks", [slow(1), slow(8)])
def test_without_its_shortcut_catch_a_wave_has_the_known_fraction_within_the_bound(decks):
    found = solve(NoShortcut(), Shoe.decks(decks), exact=False)
    bound = found.findings.cut_error(found.rules.pays)
    assert 0 < abs(found.ev - solve(CatchAWave(), Shoe.decks(decks)).ev) <= bound <= 1e-7


@pytest.mark.slow
def test_the_cuts_of_a_separate_trial():
    """Its figures were found by another program, in plain NumPy."""
    _, ev, bound = cut_at(14, NoShortcut(), Shoe.decks(8))
    assert (f"{-ev:.9f}", f"{bound:.1e}") == ("0.002999766", "3.5e-07")


def test_a_short_wave_is_cut_of_its_own_accord_and_has_its_tables():
    game = NoShortcut(wave_cards=3, wave_pays=1)
    found, truth = solve(game, exact=False), solve(CatchAWave(**vars(game)), exact=False)
    assert 0 < abs(found.ev - truth.ev) <= found.findings.cut_error(found.rules.pays) <= 1e-7
    assert found.strategy.chart.table().equals(truth.strategy.chart.table())
    assert np.allclose(found.play_values(), truth.play_values(), atol=1e-5)
    assert np.allclose(found.opening_values()["ev"], truth.opening_values()["ev"], atol=1e-5)
    assert found.outcomes == pytest.approx(truth.outcomes, abs=1e-7)


def test_an_exact_answer_is_refused_with_the_way_to_a_float_one():
    with pytest.raises(TooLargeError, match=r"exact=False, or --float .* to about 0\.0000001"):
        solve(NoShortcut(wave_cards=3))


def test_a_game_that_can_be_walked_is_not_cut():
    for game in CyclingAndarBahar(), AndarBahar():
        flow = Rulebook(game).flow
        assert isinstance(engine_for(flow, flow.stock(Shoe.decks(1))), SparseEngine)


def test_a_bound_that_misses_the_aim_is_kept_only_up_to_a_limit(monkeypatch):
    game = NoShortcut(wave_cards=2, wave_pays=1)
    monkeypatch.setattr(cutting, "MOST_POSITIONS", 500_000)
    monkeypatch.setattr(cutting, "FEW_POSITIONS", 0)
    found = solve(game, exact=False)
    assert 1e-7 < found.findings.cut_error(found.rules.pays) <= 1e-5
    monkeypatch.setattr(cutting, "MOST_POSITIONS", 30_000)
    with pytest.raises(TooLargeError, match=r"within 0\.00001.* 8 kinds of card .* use simulate"):
        solve(game, exact=False)


def test_a_tail_that_must_be_dealt_on_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(blocks, "MOST_POSITIONS", 20_000)
    with pytest.raises(TooLargeError, match="can't be cut short"):
        cut_at(0, UntilAnAce(), Shoe({"K": 100}))
