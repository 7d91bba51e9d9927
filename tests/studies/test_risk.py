"""Totals, return bands and the risk of ruin, against walks worked out apart."""

from collections import Counter
from fractions import Fraction
from math import comb, log

import numpy as np
import pytest

from analyzer import Risk, TooLargeError
from analyzer.results.figures import Figures


class Bet(Figures):
    kind = "exact"
    distribution = None

    def __init__(self, chances):
        self.distribution = {Fraction(net): Fraction(p) for net, p in chances.items()}


COIN = Bet({-1: "2/5", 1: "3/5"})
UNEVEN = Bet({-2: "1/5", "-1/2": "1/5", 1: "2/5", "5/2": "1/5"})
HAIR = Fraction(1, 3**2000)  # a thousand digits, as find_pay may return
ODD = Bet({-1: "1/2", 1: "1/4", 1 + HAIR: "1/4"})


def paying(top):
    return Bet({-1: "16/25", 1: "23/100", top: "13/100"})


def ruin_by_walk(bet, bankroll, hands):
    alive, worst = Counter({Fraction(bankroll): 1.0}), -min(bet.distribution)
    for _ in range(hands):
        before, alive = alive, Counter()
        for money, chance in before.items():
            for net, p in bet.distribution.items():
                if money + net >= worst:
                    alive[money + net] += chance * float(p)
    return 1 - alive.total()


def test_the_result_after_some_hands_is_binomial():
    table = Risk(COIN).after(20)
    assert list(table["net"]) == list(range(-20, 21, 2))
    exact = [comb(20, wins) * 0.6**wins * 0.4 ** (20 - wins) for wins in range(21)]
    assert list(table["probability"]) == pytest.approx(exact, abs=1e-14)


def test_a_million_hands_keep_their_mean_and_variance():
    table = Risk(UNEVEN).after(10**6)
    mean = table["net"] @ table["probability"]
    assert mean == pytest.approx(10**6 * UNEVEN.ev)
    assert (table["net"] - mean) ** 2 @ table["probability"] == pytest.approx(
        10**6 * UNEVEN.variance, rel=1e-5
    )


def test_bands_are_real_where_they_can_be_and_say_when_not():
    real = Risk(COIN).return_bands([10], confidence=0.9).iloc[0]
    assert (real["low"], real["high"], real["method"]) == (0.6, 1.6, "real distribution")
    few, many = Risk(ODD).return_bands([10, 10**10]).to_dict("records")
    assert (few["method"], many["method"]) == ("real distribution", "normal approximation")
    assert many["high"] - 1 == pytest.approx(1.96e-5, rel=1e-3)
    with pytest.raises(TooLargeError):
        Risk(ODD).after(10**10)


def test_the_volatility_index():
    assert Risk(COIN).volatility_index() == pytest.approx(1.6449 * 0.96**0.5, rel=1e-4)


def test_gamblers_ruin():
    assert Risk(COIN).risk_of_ruin(10) == (pytest.approx((2 / 3) ** 10), "real distribution")
    assert Risk(Bet({-1: "1/2", 1: "1/2"})).risk_of_ruin(10**6).value == 1
    assert Risk(Bet({0: "1/2", 1: "1/2"})).risk_of_ruin(0).value == 0
    assert Risk(COIN).risk_of_ruin(0.5, hands=1).value == 1


@pytest.mark.parametrize("bet", [COIN, UNEVEN])
def test_ruin_equals_a_walk(bet):
    for hands in (1, 3, 40):
        assert Risk(bet).risk_of_ruin(6, hands).value == pytest.approx(ruin_by_walk(bet, 6, hands))
    assert Risk(bet).risk_of_ruin(6).value == pytest.approx(Risk(bet).risk_of_ruin(6, 3000).value)


def test_approximations_to_ruin_are_named_and_near():
    # By reflection, a fair coin's walk reaches -n twice as often as it ends below -n.
    ends = Risk(Bet({-1: "1/2", 1: "1/2"})).after(10**7)
    real = 2 * ends["probability"][ends["net"] < -3001].sum()
    rough = Risk(ODD).risk_of_ruin(3001, 10**7)
    assert rough == (pytest.approx(real, rel=1e-3), "Brownian approximation")
    thin = Risk(Bet({-1: "0.4999", 1: "0.25", 1 + HAIR: "0.2501"})).risk_of_ruin(3000)
    assert thin == (pytest.approx((4999 / 5001) ** 3000, rel=1e-3), "Lundberg's approximation")


def is_near(found, real):
    return found.method == "simulated" and abs(found.value - real) < 4 * found.standard_error < 0.03


def test_a_long_shot_is_simulated_and_says_how():
    # One win outlasts the hands, so ruin is to lose the first 50,000. Brownian motion gives 0.88.
    bet = Bet({-1: 1 - Fraction("1e-5"), 99_000 + HAIR: "1e-5"})
    found = Risk(bet).risk_of_ruin(50_000, 10**5 + 40_000)
    assert is_near(found, (1 - 1e-5) ** 50_000)
    assert f"standard_error={found.standard_error}, runs={found.runs}, seed=1)" in repr(found)
    again, other = (Risk(bet, seed=seed).risk_of_ruin(50_000, 140_000) for seed in (1, 2))
    assert found == again != other


def test_an_edge_with_a_small_bankroll_is_not_taken_for_brownian_motion():
    real = Risk(Bet({-1: "0.495", 1: "0.505"})).risk_of_ruin(2).value
    bet = Bet({-1: "0.495", 1: "0.25", 1 + HAIR: "0.255"})
    assert is_near(Risk(bet).risk_of_ruin(2, 500_000), real)


def test_a_band_that_a_jackpot_skews_is_simulated():
    # Jackpots are Poisson with a mean of 10, whose band is 4 to 17. The normal one is 3.8 to 16.2.
    rare = Fraction("1e-11")
    bet = Bet({-1: "1/2", 1 + HAIR: Fraction(1, 2) - rare, 10**11: rare})
    low, high, method = Risk(bet).return_bands([10**12]).loc[0, ["low", "high", "method"]]
    assert (low, high) == pytest.approx((1.4, 2.7), abs=1e-4)
    assert method.startswith("simulated: 100,000 runs, seed 1, standard error")


def test_a_bet_that_always_loses_is_not_followed_hand_by_hand():
    risk = Risk(Bet({-1: 1}))
    found = [risk.risk_of_ruin(10**9, hands).value for hands in (10**9 - 1, 10**9, 10**12)]
    assert found == [0, 1, 1]
    either = Risk(Bet({-2: "1/2", -1: "1/2"}))
    assert [either.risk_of_ruin(10**6, n).value for n in (600_000, 700_000, 10**12)] == [0, 1, 1]


@pytest.mark.parametrize("top", ["3.12345678", 3 - HAIR, 3 + HAIR])
@pytest.mark.parametrize(("bankroll", "hands"), [(1, 2), (3, 5), (4, 20)])
def test_ruin_in_a_few_hands_is_real_whatever_the_pays(top, bankroll, hands):
    real = pytest.approx(ruin_by_walk(paying(top), bankroll, hands), rel=1e-12)
    assert Risk(paying(top)).risk_of_ruin(bankroll, hands) == (real, "real distribution")


def test_simulated_ruin_is_near_a_walk():
    bet = Bet({-1: "1/2"} | {Fraction(n * n, 1009) + HAIR: "1/100" for n in range(1, 51)})
    alive = np.eye(1, 50_000, 3 * 1009)[0]  # in 1009ths, which the hairs never add up to
    for _ in range(30):
        moved = sum(
            np.roll(alive, int(net * 1009)) * float(p) for net, p in bet.distribution.items()
        )
        alive = np.concatenate([moved[:40_000], np.zeros(10_000)])
        alive[35_000] += moved[40_000:45_000].sum()  # too far ahead to be ruined in time
    assert is_near(Risk(bet).risk_of_ruin(4, 30), 1 - alive.sum())


@pytest.mark.parametrize("top", ["4.14", "7"])
@pytest.mark.parametrize(("bankroll", "hands"), [(3, None), (50, None), (8, 200), (20, 10**9)])
def test_a_hair_more_pay_leaves_the_risk_as_it_was(top, bankroll, hands):
    real = Risk(paying(top)).risk_of_ruin(bankroll, hands)
    assert real.method == "real distribution"
    assert is_near(Risk(paying(Fraction(top) + HAIR)).risk_of_ruin(bankroll, hands), real.value)


@pytest.mark.parametrize("top", ["2.99999", 3 - HAIR])
def test_a_hair_less_pay_does_not_cover_a_hand(top):
    real, of_three = (Risk(paying(pay)).risk_of_ruin(4, 150) for pay in ("2.99", 3))
    found = Risk(paying(top)).risk_of_ruin(4, 150)
    assert is_near(found, real.value)
    assert not is_near(found, of_three.value)


def test_totals_of_long_pays_are_real_when_few():
    bet, totals = paying(Fraction(22, 7) + HAIR), Counter({0: 1})
    for _ in range(6):
        before, totals = totals, Counter()
        for total, chance in before.items():
            totals.update({total + net: chance * p for net, p in bet.distribution.items()})
    table = Risk(bet).after(6)
    assert (table.attrs["kind"], table.attrs["method"]) == ("float", "real distribution")
    assert list(table["net"]) == [float(total) for total in sorted(totals)]
    assert list(table["probability"]) == pytest.approx([totals[t] for t in sorted(totals)])
    two_pays = Risk(Bet({-1: "1/2", 1 + HAIR: "1/2"})).after(10**6)
    assert two_pays.attrs["method"] == "real distribution"
    assert two_pays["probability"].max() == pytest.approx((2 / np.pi / 10**6) ** 0.5)


def test_bands_on_a_grid_are_near_the_real_ones():
    real, rough = (
        Risk(paying(Fraction("3.14") + extra)).return_bands([1000, 10**5]) for extra in (0, HAIR)
    )
    assert set(real["method"]) == {"real distribution"}
    assert set(rough["method"]) == {"grid approximation"}
    for end in ("low", "high"):
        assert list(rough[end] - rough["expected"]) == pytest.approx(
            list(real[end] - real["expected"]), rel=1e-3
        )


def test_a_jackpot_does_not_coarsen_the_runs_that_miss_it():
    usual, rare = paying("3.14"), Fraction(1, 10**9)
    chances = {net: p * (1 - rare) for net, p in usual.distribution.items()}
    risk = Risk(Bet(chances | {10**9 + HAIR: rare}))
    rough, real = (each.return_bands([1000]).iloc[0] for each in (risk, Risk(usual)))
    assert list(rough[["low", "high"]]) == pytest.approx(list(real[["low", "high"]]), abs=1e-4)
    table = risk.after(1000)
    assert table.attrs["method"] == "grid approximation"
    assert table["probability"][table["net"] > 10**8].sum() == pytest.approx(1e-6, rel=1e-3)


def test_the_kelly_stake_maximises_growth():
    assert Risk(COIN).kelly_stake() == pytest.approx(0.2)
    assert Risk(Bet({-1: "2/5", 1 + HAIR: "3/5"})).kelly_stake() == pytest.approx(0.2)

    def growth(stake):
        return sum(p * log(1 + stake * net) for net, p in UNEVEN.distribution.items())

    best = Risk(UNEVEN).kelly_stake()
    assert growth(best - 1e-4) < growth(best) > growth(best + 1e-4)
