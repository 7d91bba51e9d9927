from collections import Counter
from fractions import Fraction
from math import comb, log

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
ODD = Bet({-1: "1/2", Fraction(10**12 + 1, 10**12 - 1): "1/2"})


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
    few, many = Risk(ODD).return_bands([10, 10**6]).to_dict("records")
    assert (few["method"], many["method"]) == ("real distribution", "normal approximation")
    assert many["high"] - 1 == pytest.approx(1.96e-3, rel=1e-3)
    with pytest.raises(TooLargeError):
        Risk(ODD).after(10**6)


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
    rough, real = (
        Risk(ODD).risk_of_ruin(50, 2000),
        Risk(Bet({-1: "1/2", 1: "1/2"})).risk_of_ruin(50, 2000),
    )
    assert rough == (pytest.approx(real.value, abs=0.02), "Brownian approximation")
    bound = Risk(Bet({-1: "2/5", "1.000001": "3/5"})).risk_of_ruin(10)
    assert bound.method == "Lundberg's upper bound"
    assert (2 / 3) ** 10 < bound.value < (2 / 3) ** 8.9


def test_the_kelly_stake_maximises_growth():
    assert Risk(COIN).kelly_stake() == pytest.approx(0.2)

    def growth(stake):
        return sum(p * log(1 + stake * net) for net, p in UNEVEN.distribution.items())

    best = Risk(UNEVEN).kelly_stake()
    assert growth(best - 1e-4) < growth(best) > growth(best + 1e-4)
