"""Float play under pays of very different sizes."""

from dataclasses import replace
from fractions import Fraction

import pytest

from analyzer import CardSharks, CatchAWave, Shoe, TieBet, Wager, advise, simple_chart, solve
from tests.cases import SHORT

ONE_ACE = Shoe([4] * 12 + [1])
PLAIN = CardSharks(tie_bet=TieBet(non_ace=[1] * 6, ace=[1] * 6))
JACKPOT = CardSharks(tie_bet=TieBet(non_ace=[1] * 6, ace=[1] * 5 + [10**12]))


@pytest.mark.slow
def test_a_jackpot_that_cannot_be_won_changes_nothing():
    exact, floats = solve(JACKPOT, ONE_ACE), solve(JACKPOT, ONE_ACE, exact=False)
    assert f"{float(exact.ev):.6f}" == "-0.554964"
    assert floats.ev == pytest.approx(exact.ev, abs=1e-12)
    assert floats.outcomes == pytest.approx(exact.outcomes, abs=1e-12)
    assert floats.strategy.chart == solve(PLAIN, ONE_ACE).strategy.chart
    assert simple_chart(JACKPOT, ONE_ACE) == simple_chart(PLAIN, ONE_ACE)
    assert advise(JACKPOT, "8 keep", ONE_ACE, exact=False).best == ("Low",)


class Repriced(CardSharks):
    """A short game in which some outcomes are paid otherwise."""

    def __init__(self, scale=1, **changes):
        super().__init__(levels=SHORT.levels, pays=SHORT.pays)
        vars(self).update(scale=scale, changes=changes)

    def wagers(self):
        pays = {name: pay * self.scale for name, pay in SHORT.wagers()["main"].pays.items()}
        for word, pay in self.changes.items():
            pays |= {name: pay for name in pays if name.endswith(f", {word}")}
        return {"main": Wager(pays)}


@pytest.mark.parametrize("shoe", [ONE_ACE, Shoe.decks(1), Shoe([30] * 12 + [2])])
@pytest.mark.parametrize(
    "game",
    [
        Repriced(ace=-(10**12)),
        Repriced(ace=10**12),
        Repriced(scale=10**11),
        Repriced(scale=Fraction(1, 10**20)),
        replace(SHORT, pays=(10**12, 10**12)),
        CatchAWave(wave_cards=4, wave_pays=10**12),
    ],
)
def test_the_stated_bound_holds_for_any_pays(game, shoe):
    exact, floats = solve(game, shoe), solve(game, shoe, exact=False)
    size = sum(abs(net) * chance for net, chance in exact.distribution.items())
    assert abs(floats.ev - exact.ev) <= 1e-12 * min(1 + size, 10 * size)
