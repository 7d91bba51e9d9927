"""A counting study's figures, the counts fitted to it, and stopping and resuming it."""

import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config

from analyzer import (
    CardSharks,
    Draw,
    Game,
    Risk,
    Settle,
    Shoe,
    Wager,
    count_study,
    effects_of_removal,
    evaluate,
    fit_count,
    load_strategy,
    published_strategy,
    save_strategy,
    simple_chart,
    solve,
)
from analyzer.games import RideTheBus
from analyzer.publishing.tables import verdict
from analyzer.studies.counting.betting import bankroll, measures, per_round
from analyzer.studies.counting.dealing import Dealer
from analyzer.studies.counting.tags import search, triggers
from tests.cases import RIPPLE, SHORT_TIE

DECK = Shoe.decks(1)
EVEN = CardSharks(levels=(2,), pays=("4/5",))
HIGH_LOW = (1,) * 6 + (0,) + (-1,) * 6


def small(game=EVEN, shoe=DECK, **options):
    return count_study(game, shoe, **{"shoes": 12, "seed": 1, "workers": 1} | options)


@pytest.fixture(scope="module")
def study():
    return small(shoes=120)


def test_each_round_is_priced_from_the_cards_unseen():
    (rounds,) = small(SHORT_TIE, shoes=1, burn=3, players=2, penetration=0.6).dealt()
    assert rounds.dealt[0] == 3
    assert list(rounds.left.sum(axis=0)) == list(52 - rounds.dealt + 3)
    assert rounds.dealt[-1] < 31 <= rounds.dealt[-1] + 12
    assert np.diff(rounds.dealt).min() >= 4
    for left, priced in zip(rounds.left.T, rounds.best.T, strict=True):
        wagers = solve(SHORT_TIE, Shoe(left)).wagers.values()
        assert list(priced) == pytest.approx([wager.ev for wager in wagers], abs=1e-12)


def test_flat_bet_ev_is_total_ev_over_total_rounds(study):
    prices = np.hstack([rounds.best[0] for rounds in study.dealt()])
    assert (study.flat_bet_ev, study.rounds) == (pytest.approx(prices.mean()), len(prices))
    wins = study.summary().set_index(["play", "betting"])["units_per_100"]["best"] / 100
    assert wins["spread"] == pytest.approx(np.where(prices > 0, 8 * prices, prices).mean())
    assert wins["sit out"] == pytest.approx(prices.clip(min=0).mean())
    for table in (study.by_depth(), study.by_true_count(HIGH_LOW)):
        assert np.average(table["ev"], weights=table["rounds"]) == pytest.approx(prices.mean())


def test_the_headline_compares_the_hands_played_with_their_prices(study):
    gaps = np.hstack([rounds.played[0] - rounds.best[0] for rounds in study.dealt()])
    figures = study.headline().set_index("figure")["value"]
    assert figures["played_less_priced"] == pytest.approx(gaps.mean())


def test_errors_are_clustered_by_shoe():
    # Ten like rounds in each shoe tell no more than one.
    means = np.random.default_rng(1).normal(size=50)
    mean, error, rounds = per_round((10 * mean, 10) for mean in means)
    assert (mean, error, rounds) == pytest.approx((means.mean(), means.std(ddof=1) / 50**0.5, 500))


def test_a_shallower_cut_is_the_study_that_would_have_been_dealt():
    deep, half = small(), small(penetration=0.5)
    assert deep.at(0.5).summary().equals(half.summary())
    row = deep.by_penetration().query("cut == 26 and betting == 'flat'")
    assert row["units_per_100"].item() == pytest.approx(100 * half.flat_bet_ev)


def test_the_deepest_cut_keeps_the_counter_within_the_limit(study):
    def win(penetration):
        return study.at(penetration).summary()["units_per_100"][1]

    limit = win(0.5)
    deepest = study.deepest_cut(limit + 1e-9)
    assert win(deepest) <= limit + 1e-9 < win(deepest + 1 / 52)
    assert (study.deepest_cut(-1000), study.deepest_cut(1000)) == (0, 0.75)


def test_a_tie_bettor_pays_for_the_main_bet_too():
    study = small(SHORT_TIE, wager="tie", spread=4)
    main, tie = np.hstack([rounds.best for rounds in study.dealt()])
    expected = [main + tie, main + np.where(tie > 0, 4, 1) * tie, (main + tie).clip(min=0)]
    assert list(study.summary()["units_per_100"][:3]) == pytest.approx(100 * np.mean(expected, 1))


def test_the_trades_measures():
    found = measures(0.01, 4.0001)
    assert found == pytest.approx({"desirability_index": 5, "score": 25, "n0": 40_000})


def test_a_small_edge_gets_the_diffusion_formulas_bankroll():
    assert bankroll(0.01, {-2.0: 40, 2.0: 60}, np.exp(-2), seed=1) == pytest.approx(399.99)


@pytest.mark.parametrize("luck", [0.8, 1, 1.3])
def test_a_large_edge_gets_the_bankroll_that_is_enough(luck):
    # Ride the Bus, for which the formula asks 73.
    played = {-1.0: 83174, 1.0: 3846, 2.0: 7240, 19.0: 5740 * luck}
    assert bankroll(0.4421, played, 0.05, seed=1) == pytest.approx(56, abs=luck != 1)


def test_a_bankroll_needs_an_edge_and_a_loss_to_go_by():
    assert bankroll(0, {-1.0: 1, 1.0: 1}, 0.05, seed=1) == np.inf
    assert np.isnan(bankroll(0.1, {1.0: 3}, 0.05, seed=1))


def test_the_charts_bankroll_goes_by_the_charts_own_wins():
    found = int(small(RideTheBus(), shoes=2, penetration=0.04).summary()["bankroll"][3])
    risk = Risk(evaluate(RideTheBus(), simple_chart(RideTheBus())))
    assert risk.risk_of_ruin(found).value <= 0.05 < risk.risk_of_ruin(found - 1).value


def test_a_studys_bankroll_is_that_of_its_bet():
    game = replace(EVEN, pays=(3,))
    found = small(game, shoes=40, penetration=0.04).summary()["bankroll"][0]
    risk = Risk(solve(game, DECK))
    assert risk.risk_of_ruin(int(found)).value <= 0.05 < risk.risk_of_ruin(int(found) - 1).value


def test_effects_of_removal_under_a_chart_add_up_and_solved_again_do_not():
    effects = effects_of_removal(EVEN, DECK)
    assert abs(effects["fixed_chart"].sum()) < 1e-13 < 1e-4 < effects["solved_again"].sum()
    change = solve(EVEN, DECK.without("5")).ev - solve(EVEN, DECK).ev
    assert effects["solved_again"][3] == pytest.approx(change)


def test_effects_of_removal_under_a_count_are_the_same_for_mirrored_ranks():
    count = published_strategy(EVEN)
    effects = effects_of_removal(EVEN, DECK, strategy=count)["fixed_chart"].to_numpy()
    assert effects == pytest.approx(effects[::-1])
    change = evaluate(EVEN, count, DECK.without("5")).ev - evaluate(EVEN, count, DECK).ev
    assert effects[3] == pytest.approx(change)
    lopsided = effects_of_removal(EVEN, DECK, strategy=count.chart)["fixed_chart"]
    assert lopsided[0] > 0 > lopsided[12]
    with pytest.raises(ValueError, match="nothing to count"):
        effects_of_removal(EVEN, Shoe.infinite())


class Red(Game):
    def start(self):
        return "deal"

    def step(self, state):
        return Draw(lambda c: Settle("Win" if not c.is_joker and c.is_red else "Loss"), suits=True)

    def wagers(self):
        return {"main": Wager({"Win": 1, "Loss": -1})}


def test_effects_of_removal_keep_suits_and_jokers():
    effects = effects_of_removal(Red(), Shoe.decks(1, jokers=1)).set_index("card")["fixed_chart"]
    assert len(effects) == 53
    assert effects["K♥"] == pytest.approx(-2 / 52 + 1 / 53)
    assert effects["K♠"] == effects.iloc[-1] == pytest.approx(1 / 53)


class TestCounts:
    def test_betting_triggers_are_put_in_words(self, study):
        system = fit_count(study, play_tags=HIGH_LOW, one_count=True, shoes=4, workers=1)
        sides = {"below": [5, -2, np.nan, np.nan], "above": [-3, 4, 1, np.nan]}
        bets = system.bets.assign(**sides, needs=["both", "either", "either", "either"])
        assert replace(system, bets=bets).lines[-5:] == [
            "For betting, use the same count.",
            "With 0 % to 19 % of the shoe dealt, bet big at a true count above −3 and below 5.",
            "With 19 % to 38 % of the shoe dealt, bet big at a true count below −2 or above 4.",
            "With 38 % to 56 % of the shoe dealt, bet big at a true count above 1.",
            "With 56 % to 75 % of the shoe dealt, never bet big.",
        ]
        other = replace(system, bet_tags=(1,) + (0,) * 11 + (-1,))
        assert "For betting, count +1 for 2; −1 for A." in other.lines
        saved = load_strategy(save_strategy(other, "count.txt"), EVEN)
        assert saved.lines == system.strategy.lines

    def test_one_count_can_serve_both_play_and_betting(self, study):
        system = fit_count(study, one_count=True, shoes=40, workers=1)
        assert system.play_tags == system.bet_tags == system.strategy.tags
        assert system.earnings["verdict"][1] == "wins"
        given = fit_count(study, play_tags=system.play_tags, one_count=True, shoes=40, workers=1)
        assert given.earnings.equals(system.earnings)
        with pytest.raises(ValueError, match="two sets"):
            fit_count(study, play_tags=HIGH_LOW, bet_tags=[0] * 13, one_count=True)

    def test_triggers_may_be_two_sided(self):
        counts = np.arange(-6, 6.5, 0.5)
        (trigger,) = triggers((abs(counts - 1) - 2.25)[:, None], counts)
        assert (trigger.below, trigger.above) == (-1, 3)

    def test_the_search_finds_planted_tags_that_have_no_correlation(self):
        left = np.random.default_rng(1).multivariate_hypergeometric([16] * 13, 100, 3000).T
        running = np.array(HIGH_LOW) @ left
        assert search((abs(running) - 6.5)[:, None], left, 1, [np.arange(13)]) == HIGH_LOW

    def test_a_fitted_count_earns_part_of_what_tracking_does_on_other_shoes(self, study):
        system = fit_count(study, workers=1)
        assert not set(system.fitted_shoes) & set(system.measured_shoes)
        assert sum(system.play_tags) == 0 == sum(system.bet_tags)
        assert system.earnings["share"].between(0.3, 1).all()
        assert (system.earnings["verdict"] != "earns nothing").all()

    def test_a_useless_count_is_said_to_earn_nothing(self, study):
        system = fit_count(study, play_tags=[1] * 13, bet_tags=[0] * 13, shoes=20, workers=1)
        assert system.earnings["verdict"][0] == "earns nothing"

    def test_a_gain_within_two_standard_errors_earns_nothing(self, study):
        fits = (
            fit_count(study, play_tags=HIGH_LOW, one_count=True, shoes=n, workers=1)
            for n in range(4, 14)
        )
        rows = pd.concat(fit.earnings for fit in fits)
        errors = rows["gain"] / rows["gain_standard_error"]
        assert errors.between(1, 2).any()
        assert errors.between(2, 3).any()
        assert list(rows["verdict"] != "earns nothing") == list(errors > 2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"penetration": 75}, "between 0 and 1"),
        ({"penetration": 0.99}, "at most 0.942"),
        ({"burn": 50}, "no round is dealt"),
        ({"shoes": 0}, "at least 1"),
        ({"wager": "tie"}, "no wager 'tie'"),
        ({"spread": 0}, "spread"),
        ({"workers": 0}, "workers"),
    ],
)
def test_bad_parameters_leave_no_file(options, message):
    with pytest.raises(ValueError, match=message):
        small(path="study.sqlite", **options)
    assert not Path("study.sqlite").exists()


class TestResultsFile:
    def test_finished_shoes_are_not_dealt_again(self, monkeypatch):
        small(shoes=5, path="study.sqlite")
        dealt, deal = [], Dealer.deal
        monkeypatch.setattr(Dealer, "deal", lambda *a: dealt.append(a[-1]) or deal(*a))
        resumed = small(path="study.sqlite", seed=None)
        assert dealt == list(range(5, 12))
        assert resumed.summary().equals(small().summary())

    @pytest.mark.parametrize(
        "other",
        [
            {"seed": 2},
            {"burn": 0},
            {"penetration": 0.5},
            {"shoe": Shoe.decks(2)},
            {"game": SHORT_TIE},
        ],
    )
    def test_other_parameters_are_refused(self, other):
        small(shoes=1, path="study.sqlite")
        before = Path("study.sqlite").read_bytes()
        with pytest.raises(ValueError, match="other parameters"):
            small(path="study.sqlite", **other)
        assert Path("study.sqlite").read_bytes() == before

    def test_other_files_are_left_alone(self):
        Path("notes.txt").write_text("my notes\n" * 100)
        with pytest.raises(ValueError, match="name another file"):
            small(path="notes.txt")
        assert Path("notes.txt").read_text() == "my notes\n" * 100

    def test_format_1_opens(self, monkeypatch):
        monkeypatch.setattr(Dealer, "deal", None)
        with closing(sqlite3.connect("old.sqlite")) as db:
            db.executescript((Path(__file__).parent / "study-format-1.sql").read_text())
        stored = small(shoes=2, penetration=0.25, path="old.sqlite")
        assert (stored.rounds, stored.flat_bet_ev) == (8, pytest.approx(-0.010764256593))

    @pytest.mark.slow
    @pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
    @pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
    def test_a_stopped_study_goes_on_where_it_was(self, stop):
        rules = "--set", "levels=2", "--set", "pays=4/5", "--decks", "1", "--seed", "1"
        options = "--shoes", "100000", "--workers", "1", "--results", "study.sqlite"
        command = sys.executable, "-m", "analyzer", "count", "card-sharks", *rules, *options

        def saved():
            with suppress(sqlite3.Error), closing(sqlite3.connect("study.sqlite")) as db:
                return db.execute("SELECT count(*) FROM shoes").fetchone()[0]
            return 0

        listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # even in a background job
        with subprocess.Popen(
            command, stderr=subprocess.PIPE, text=True, preexec_fn=listen
        ) as process:
            while process.poll() is None and not (Path("study.sqlite").exists() and saved() > 3):
                time.sleep(0.05)
            process.send_signal(getattr(signal, stop))
            errors = process.communicate()[1]
        assert "Traceback" not in errors
        assert stop == "SIGKILL" or (process.returncode, "Stopped" in errors) == (130, True)
        shoes = saved() + 3
        assert shoes > 6
        assert (
            small(shoes=shoes, path="study.sqlite").summary().equals(small(shoes=shoes).summary())
        )


@pytest.mark.slow
def test_a_seed_gives_one_result_on_any_number_of_workers():
    assert small(workers=2).summary().equals(small().summary())


@pytest.mark.slow
def test_the_same_call_runs_on_a_dask_cluster():
    from distributed import Client, LocalCluster

    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **options) as cluster, Client(cluster) as client:
        with parallel_config(backend="dask"):
            spread = small(workers=None)
        used = client.run(lambda: "analyzer.studies.counting.dealing" in sys.modules)
    assert any(used.values())
    assert spread.summary().equals(small().summary())


@pytest.mark.parametrize("sign", [1, -1])
def test_a_trigger_may_lie_outside_two_counts_or_between_them(sign):
    counts = np.arange(-5.5, 6)
    gains = np.where(abs(counts) < 2, sign, -sign)[:, None]
    best = (4, 2, -2, True) if sign == 1 else (8, -2, 2, False)
    assert triggers(gains, counts, between=True) == [best]


def test_a_small_verdict_is_written_whole(tmp_path):
    wave = replace(RIPPLE, wave_cards=2)
    files = verdict.files(tmp_path, 1, [verdict.Case(EVEN, 1, 8, 8), verdict.Case(wave, 1, 4, 4)])
    assert f"{100 * small(shoes=8).flat_bet_ev:+.4f} ±" in files["README.md"]
    assert len(files["verdict.csv"].splitlines()) == 1 + 2 * 2 * 6
