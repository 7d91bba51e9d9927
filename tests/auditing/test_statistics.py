"""Each of the audit's statistics, on a log that is simple enough to work out another way."""

from itertools import permutations
from random import Random

import numpy as np
import pandas as pd
import pytest
from mpmath import betainc, gammainc

from analyzer import CardSharks, Shoe, advise, audit
from analyzer.auditing.evidence.chance import TRIALS, Swings
from analyzer.auditing.pricing import RoundPricer
from analyzer.auditing.tracing import Tracer
from analyzer.auditing.verdicts import Judge
from analyzer.games import DragonTiger
from tests.cases import RIPPLE
from tests.casino import NAMES

ONE_CALL = CardSharks(levels=(1,), pays=(1,), switch=(False,))
DECK, INFINITE = Shoe.decks(1), Shoe.infinite()
RANKS = list(NAMES)


def tickets(hands):
    """A note for each hand, which shows that two alike are not one row pasted twice."""
    return [f"ticket no. {n} of the day" for n in range(len(hands))]


def calls(pairs):
    """A log of one-call hands, in which the player calls Hi up to an 8, and Low above it."""
    hands = [(f"{NAMES[a]} {NAMES[b]}", "Hi" if a <= 8 else "Low") for a, b in pairs]
    return pd.DataFrame(hands, columns=["player", "plays"]).assign(ticket=tickets(hands))


def shifted(*shifts):
    """Pairs of cards, 13 for each shift, in which every rank comes equally often."""
    return [(rank, RANKS[(n + shift) % 13]) for shift in shifts for n, rank in enumerate(RANKS)]


def finding(question, log, shoe, game=ONE_CALL):
    return audit(game, log, shoe, threads=1).findings().set_index("question").loc[question]


def near(chance, times=1):
    """A multiple of a chance, within three standard errors of its simulation."""
    return pytest.approx(times * chance, abs=times * 3 * (chance * (1 - chance) / TRIALS) ** 0.5)


def test_the_ranks_p_value_is_pearsons_and_is_doubled_only_beside_a_second_test():
    pairs = shifted(1, 6, 1) + [(14, 13)] * 11
    counts = np.bincount(np.ravel(pairs))[2:]
    squares = ((counts - counts.mean()) ** 2 / counts.mean()).sum()
    pearson = float(gammainc(12 / 2, squares / 2, regularized=True))
    assert 0.005 < pearson < 0.01
    found = finding("cards", calls(pairs), INFINITE)
    assert (found["p_value"], found["flagged"]) == (pytest.approx(2 * pearson), False)
    no_plays = pd.DataFrame(pairs, columns=["player", "dealer"]).map(NAMES.get)
    no_plays["ticket"] = tickets(pairs)
    found = finding("cards", no_plays, INFINITE, DragonTiger())
    assert (found["p_value"], found["flagged"]) == (pytest.approx(pearson), True)


def test_a_rank_is_due_by_the_cards_that_were_left():
    """Each pair of aces from one deck had 4/52 + 3/51 of an ace due, and not twice 4/52."""
    assert "78 times for 5 expected" in finding("cards", calls([(14, 14)] * 39), DECK)["detail"]


@pytest.mark.parametrize(("shifts", "side"), [((6, 6, 1), "more"), ((0, 1, 6), "fewer")])
def test_luck_is_tested_either_way_and_the_favour_of_the_cards_is_doubled_again(shifts, side):
    pairs, by_wins = shifted(*shifts), [1.0]
    for card, _ in pairs:
        right = max(14 - card, card - 2) / 13
        by_wins = np.convolve(by_wins, [1 - right, right])
    wins = sum(b > a if a <= 8 else b < a for a, b in pairs)
    tail = min(by_wins[: wins + 1].sum(), by_wins[wins:].sum())
    assert finding("luck", calls(pairs), INFINITE)["p_value"] == near(tail, times=2)
    cards = finding("cards", calls(pairs), INFINITE)
    assert cards["p_value"] == near(tail, times=4)
    assert f"{abs(wins - 3 * 120 / 13):.0f} {side} favoured it" in cards["detail"]


def test_cards_that_go_against_the_plays_are_flagged():
    found = finding("cards", calls(shifted(0, 0, 1)), INFINITE)
    assert found["detail"].startswith("The cards go against the plays")


def test_a_log_counts_as_a_trial_so_that_no_p_value_is_zero():
    assert finding("luck", calls(shifted(*[6] * 6)), INFINITE)["p_value"] == 2 / (1 + TRIALS)


def coins(*stakes, came_to):
    swings = Swings()
    swings.add(np.full((len(stakes), 2), 0.5), np.outer(stakes, [1, -1]))
    swings.came_to(came_to)
    return swings


def test_each_tail_is_taken_in_the_reading_that_is_least_remarkable():
    swings = coins(1, 1, 1, 1, came_to=[4, 2])
    assert (swings.total, *swings.tails()) == (2, 1, near(5 / 16))
    swings = coins(1, 1, 1, 1, came_to=[-4, -2])
    assert (swings.total, *swings.tails()) == (-2, near(5 / 16), 1)


def test_a_small_swing_adds_nothing_to_the_evidence_of_large_ones():
    assert coins(10, 10, 1, came_to=[21]).either_way() == near(1 / 4, times=2)


@pytest.mark.parametrize(("tie", "best", "worst"), [("K K", "Low", "Hi"), ("3 3", "Hi", "Low")])
def test_the_expected_win_takes_untold_plays_at_their_best(tie, best, worst):
    def win(plays):
        log = pd.DataFrame({"player": [tie], "dealer": "5", "plays": plays})
        return audit(RIPPLE, log, DECK).expected_win.mean

    assert win("") == win(best) > win(worst)


def after_one_hand(plays):
    """Ten shoes, each with a play on an 8. Two low cards have left five, and two high the rest."""
    firsts = [("2 3", "Hi")] * 5 + [("K Q", "Low")] * 5
    rows = [
        (shoe, number, *hand)
        for shoe, (first, play) in enumerate(zip(firsts, plays.split(), strict=True))
        for number, hand in enumerate([first, ("8 9", play)], 1)
    ]
    return pd.DataFrame(rows, columns=["shoe", "round", "player", "plays"])


@pytest.mark.parametrize(
    ("plays", "chance"),
    [
        ("Hi Hi Hi Hi Hi Low Low Low Low Low", 1 / 1024),
        ("Hi Hi Hi Hi Low Hi Low Low Low Low", 56 / 1024),  # 8 or more heads in 10 tosses
        ("Low Low Low Low Low Hi Hi Hi Hi Hi", 1),
        ("Low " * 10, 1),
    ],
)
def test_the_plays_p_value_is_that_of_a_coin_tossed_for_each_shoe(plays, chance):
    found = finding("plays", after_one_hand(plays), DECK)
    assert (found["p_value"], found["flagged"]) == (near(chance), chance < 0.01)


def test_the_bets_p_value_is_that_of_every_order_of_the_shoes_on_the_likeliest_spot():
    """Only the second round of each shoe has an edge or a bet that differs from other shoes'."""
    firsts = ["2 A", "3 J", "4 Q", "5 9", "6 7", "7 8", "8 8"]
    bets = np.array([[70, 2], [3, 9], [80, 4], [2, 30], [6, 20], [5, 40], [4, 5000]])
    rows = [
        row
        for shoe, (first, stakes) in enumerate(zip(firsts, bets, strict=True))
        for row in [*[(shoe, 1, 1, first)] * 2, *((shoe, 2, bet, "2 3") for bet in stakes)]
    ]
    log = pd.DataFrame(rows, columns=["shoe", "round", "bet", "player"]).assign(plays="Hi")
    found = audit(ONE_CALL, log, Shoe.decks(2), threads=1)
    edges = found.rounds()["edge"][1::2].to_numpy()
    sizes = [spot.argsort().argsort() for spot in (*bets.T, bets.sum(axis=1))]
    highest = np.array([np.corrcoef(each, sizes)[0, 1:].max() for each in permutations(edges)])
    _, _, p_value, detail = found.findings().iloc[1]
    assert p_value == near((highest >= highest[0] - 1e-9).mean())
    assert f"lists in place 2 has a correlation of {highest[0]:.2f}" in detail
    named = audit(ONE_CALL, log.assign(box=[1, 4] * 14), Shoe.decks(2), threads=1)
    assert "on box 4 has" in named.findings()["detail"][1]


def test_a_rank_that_is_far_out_has_its_own_chance_beside_that_of_all_ranks():
    others = [rank for rank in RANKS[:-1] for _ in range(23)][4:]
    cards = Random(1).sample([14] * 40 + others, 312)
    log = pd.DataFrame({"player": cards[::2], "dealer": cards[1::2]}).map(NAMES.get)
    one = 2 * 13 * float(betainc(40, 312 - 40 + 1, 0, 1 / 13, regularized=True))
    assert 0.025 < one < 0.035
    found = finding("cards", log, INFINITE, DragonTiger())
    words = f"40 times for 24 expected, and some rank is that far out in about {100 * one:.2g} %"
    assert words in found["detail"]
    assert found["p_value"] > 0.2


def test_a_gain_is_measured_against_a_fresh_shoe_less_this_rounds_cards():
    earlier, shoe = ["2 3", "4 5", "2 6", "3 7", "4 9", "5 6", "2 7", "3 6"], Shoe.decks(1)
    hands = [*enumerate(earlier), (8, "J K"), (8, "Q A"), (8, "8 9")]
    log = pd.DataFrame(hands, columns=["round", "player"]).assign(shoe=1, plays="Hi")
    found = audit(ONE_CALL, log, shoe)
    tracer = Tracer(found.rules, found.log, shoe)
    last = RoundPricer(found.rules, tracer.unseen.full, [0]).price([*tracer.rounds()][-1])

    def values(*seen):
        return np.array([*advise(ONE_CALL, "8", shoe, seen=" ".join(seen)).values.values()], float)

    gains = values(*earlier, "J K Q A") - values("J K Q A")
    # Measured against a fresh shoe alone, the gain would be out by the second amount.
    assert abs(last.hands[2].decisions[0][0].gains - gains).max() < 0.04
    assert abs(values("J K Q A") - values()).min() > 0.07


def test_the_foresight_p_value_is_the_inverse_of_a_mean_likelihood_ratio():
    """Low on a 4 wins 2 times in 13. It is made five times here, and wins four."""
    log = pd.DataFrame({"player": ["4 2", "4 3", "4 K", "4 3", "4 2"], "plays": "Low"})
    ratio = np.mean([(1 - n + n * 13 / 2) ** 4 * (1 - n) for n in (0.999, 0.9, 0.6, 0.2)])
    found = finding("foresight", pd.concat([log, calls(shifted(6, 1))]), INFINITE)
    assert found["p_value"] == pytest.approx(1 / ratio)


def test_without_plays_a_calls_chance_is_among_the_cards_that_would_reveal_it():
    """A tie hides the call, so Low on a 4 wins on 2 of the 12 other ranks."""
    game = CardSharks(levels=(2,), pays=(1,), switch=(False,))
    log = pd.DataFrame({"player": ["4 2 2", "4 4", "4 3 3", "4 2 2", "4 4", "4 3 3"]})
    ratio = np.mean([(1 - n + n * 12 / 2) ** 4 for n in (0.999, 0.9, 0.6, 0.2)])
    assert finding("foresight", log, INFINITE, game)["p_value"] == pytest.approx(1 / ratio)


def test_a_flag_and_a_clean_result_must_both_hold_however_an_unread_hand_ended():
    swings = coins(*[1] * 8, came_to=[6])
    swings.leave_out(-2, 2)
    assert swings.tails()[1] == near(37 / 256)  # 6 or more heads in 8 tosses
    assert swings.tails(at_worst=True)[1] == near(1 / 256)


def test_among_many_patrons_a_p_value_takes_trials_enough_to_be_flagged():
    swings = coins(*[1] * 30, came_to=[30])
    assert swings.either_way() > 0.01 / 60 > Judge(0.01 / 60).simulated(swings.either_way)
