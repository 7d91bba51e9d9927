"""`check` passes every shipped game, and notices a fault in each thing that it looks at."""

from fractions import Fraction

import pytest

from analyzer import Shoe, check
from analyzer.engines.lattice import engine, floats
from analyzer.engines.simulator import compiled
from analyzer.games import SHIPPED
from tests.cases import SHORT
from tests.engines.test_shortcuts import TIE_PUSHES

SLOW = {n: pytest.param(SHIPPED[n], marks=pytest.mark.slow) for n in ("hilo", "catch-a-wave")}


@pytest.mark.parametrize("game", [SLOW.get(name, game) for name, game in SHIPPED.items()])
def test_every_shipped_game_holds(game):
    found = check(game())
    assert found["holds"].dtype == bool
    assert found["holds"].all(), found.to_string()
    assert set(found["check"]) >= {
        "recursion against lattice",
        "exact against float",
        "probabilities sum to 1",
        "simulator against exact",
    }


def failing(game=SHORT):
    found = check(game, Shoe.decks(1), hands=10**5)
    return set(found["check"][~found["holds"]])


def test_a_faulty_shortcut_fails_its_row_and_raises_nothing():
    assert "exact shortcut against its steps" in failing(TIE_PUSHES)


def test_wrong_play_in_the_lattice_fails(monkeypatch):
    monkeypatch.setattr(engine, "best_in_integers", lambda sweep, pays: sweep.blank_playbook())
    assert failing() == {"recursion against lattice", "exact against float"}


def test_a_lost_chance_fails(monkeypatch):
    right = engine.exact_chances
    less = 1 - Fraction(1, 10**30)
    monkeypatch.setattr(engine, "exact_chances", lambda *given: [p * less for p in right(*given)])
    assert failing() == {"recursion against lattice", "probabilities sum to 1"}


def test_a_drifting_float_fails(monkeypatch):
    def drifting(*given):
        playbook, ev = right(*given)
        return playbook, ev + 1e-10

    right = floats.best_play
    monkeypatch.setattr(floats, "best_play", drifting)
    assert failing() == {"exact against float"}


def test_a_simulator_that_puts_cards_back_fails(monkeypatch):
    right = compiled.StepTables
    monkeypatch.setattr(compiled, "StepTables", lambda **given: right(**given)._replace(used_up=0))
    assert failing() == {"simulator against exact"}
