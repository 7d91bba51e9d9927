"""Plays too close for floats, beside a shortcut, are resolved exactly and without a cliff."""

from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analyzer import CatchAWave, Shoe, solve
from analyzer.engines.lattice import referee
from analyzer.games.catch_a_wave.dealer.shortcut import DealerShortcut
from tests.cases import examples, tables, waves


@examples(25)
@given(tables(waves(), most=9), st.sampled_from([1e-11, 0.02, 0.3]), st.booleans())
def test_whatever_is_left_in_doubt_is_resolved_as_the_recursion_would(table, margin, alike):
    """A wide margin sends clear choices there too, so that every way of resolving is used."""
    game, shoe = table
    game = replace(game, wave_pays=game.wave_pays + Fraction(1, 10**30))  # no value is coarse
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(referee, "MARGIN", margin)
        if not alike:
            patch.setattr(DealerShortcut, "alike", lambda *_: None)
        assert solve(game, shoe).outcomes == solve(game, shoe, engine="recursion").outcomes


@pytest.mark.parametrize(
    "rules", [{"wave_pays": 4}, {"wave_pays": 9}, {"wave_pays": 10**12}, {"tie_wins": True}]
)
def test_true_ties_are_proved_without_pricing_a_tail(rules, monkeypatch):
    game = CatchAWave(**{"wave_cards": 5, "wave_pays": "3.000000000000000000001"} | rules)
    shoe = Shoe.decks(2)
    priced, price = [], DealerShortcut.exact

    def counting(shortcut, arrivals, cards):
        priced.append(cards)
        return price(shortcut, arrivals, cards)

    monkeypatch.setattr(DealerShortcut, "exact", counting)
    exact, floats = solve(game, shoe), solve(game, shoe, exact=False)
    assert not [cards for cards in priced if 50 < cards < 104]  # the chances take the whole shoe
    assert floats.outcomes == pytest.approx(exact.outcomes, abs=1e-12)  # the same choice of equals
