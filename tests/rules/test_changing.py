"""The game that is priced is the game as it now stands."""

import sys
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from types import ModuleType

import pytest

from analyzer import CardSharks, CatchAWave, Rank, Shoe, load_rules, save_rules, solve
from analyzer.games import CasinoWar, HiLo, RedDog, RideTheBus

GAME = """
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
import numpy as np
import house
from analyzer import Draw, Game, Settle, Wager

BEAT, TABLE, ARRAY, ASKED = 0, {"beat": [0]}, np.zeros(1), []

def helper(beat=0):
    return beat

def closing(beat):
    def change(new):
        nonlocal beat
        beat = new
    return lambda: beat, change

closed, change = closing(0)

class Base(Game):
    inherited = 0

    @property
    def extra(self):
        return 0

    @staticmethod
    def fixed():
        return 0

@dataclass(frozen=True)
class Over(Base):
    win_pays: Fraction = Fraction(1)
    listed: list = None
    attribute = 0

    def start(self):
        return "deal"

    def step(self, state):
        return Draw(lambda card: Settle("Win" if card > self.beat() else "Lose"))

    def beat(self):
        import imported
        return (
            8 + BEAT + TABLE["beat"][0] + ARRAY[0] + helper() + closed() + house.BEAT
            + imported.BEAT + self.attribute + self.inherited + self.extra + self.fixed()
            + sum(self.listed)
        )

    def wagers(self):
        return {"main": Wager({"Win": self.win_pays, "Lose": -1})}

game = Over(listed=[0])
"""


@pytest.fixture
def notebook(monkeypatch):
    for name in ("house", "imported", "notebook"):
        monkeypatch.setitem(sys.modules, name, module := ModuleType(name))
        module.BEAT = 0
    exec(compile(GAME, "cell", "exec"), vars(module))
    return vars(module)


@pytest.mark.parametrize(
    "edit",
    [
        "BEAT = 3",
        "TABLE['beat'][0] = 3",
        "ARRAY[0] = 3",
        "def helper(): return 3",
        "helper.__defaults__ = (3,)",
        "change(3)",
        "house.BEAT = 3",
        "import imported; imported.BEAT = 3",
        "Over.attribute = 3",
        "Base.inherited = 3",
        "Base.extra.fget.__code__ = (lambda self: 3).__code__",  # as %autoreload does
        "Base.fixed.__code__ = (lambda: 3).__code__",
        "Over.beat = lambda self: 11",
        "game.listed.append(3)",
    ],
)
def test_a_change_to_anything_that_the_steps_use_is_priced(notebook, edit):
    before = solve(notebook["game"])
    assert solve(notebook["game"]).rules.flow is before.rules.flow
    exec(edit, notebook)
    assert (before.ev, solve(notebook["game"]).ev) == (Fraction(-1, 13), Fraction(-7, 13))


def test_a_game_that_holds_what_cannot_be_seen_into_is_read_afresh(notebook):
    notebook["house"].stream = (card for card in "AK")
    solve(notebook["game"])
    notebook["BEAT"] = 3
    assert solve(notebook["game"]).ev == Fraction(-7, 13)


def test_only_a_field_that_the_steps_read_is_compiled_again(notebook):
    for game, pay, rule in (
        (notebook["game"], {"win_pays": 2}, {"listed": [1]}),
        (CardSharks(levels=(1, 1)), {"pays": (1, 9)}, {"tie_wins": True}),
        (CatchAWave(wave_cards=2), {"wave_pays": 9}, {"tie_wins": True}),
    ):
        first, paid, ruled = (solve(replace(game, **new), exact=False) for new in ({}, pay, rule))
        assert first.rules.flow is paid.rules.flow is not ruled.rules.flow
        assert len({first.ev, paid.ev, ruled.ev}) == 3


@pytest.mark.parametrize(
    "read", [lambda game: game.beat, lambda game: vars(game)["beat"], lambda game: game.kept]
)
def test_a_field_is_seen_to_be_read_in_any_way(notebook, read):
    @dataclass(frozen=True)
    class Mine(notebook["Over"]):
        beat: int = 8
        pay_fields = ("beat",)  # which is not believed

        @cached_property
        def kept(self):
            return self.beat

        def step(self, state):
            return notebook["Draw"](
                lambda c: notebook["Settle"]("Win" if c > read(self) else "Lose")
            )

    assert [solve(Mine(beat=beat)).ev * 13 for beat in (8, 11)] == [-1, -7]


class Generous(CatchAWave):
    wave_cards, wave_pays = 3, 10


@dataclass(frozen=True, kw_only=True)
class Bonus(Generous):
    tie_wins = True
    bonus: Fraction = Fraction(1)
    on: tuple[Rank, ...] = field(default_factory=lambda: ["K"])


def test_a_subclass_sets_a_default_by_a_plain_attribute():
    deck = Shoe.decks(1)
    assert solve(Generous(), deck).ev == solve(CatchAWave(wave_cards=3, wave_pays=10), deck).ev
    assert (Bonus().tie_wins, Bonus(tie_wins=False).tie_wins) == (True, False)
    assert (Bonus().wave_pays, Bonus(wave_pays=6).wave_pays) == (10, 6)


def test_a_subclass_adds_a_field_as_any_game_does():
    game = Bonus(bonus="3:2", wave_pays=6.2)
    assert (game.bonus, game.wave_pays, game.on) == (Fraction(3, 2), Fraction(31, 5), (Rank.KING,))
    assert load_rules(save_rules(game, "bonus.toml"), Bonus) == game


def test_a_subclass_may_have_a_constructor_of_its_own():
    class Short(CatchAWave):
        def __init__(self, pays):
            super().__init__(wave_cards=3, wave_pays=pays)

    assert Short("31:5").wave_pays == Fraction(31, 5)


def test_every_game_reads_its_fields_alike():
    assert CasinoWar(second_tie_nets="3:2") == CasinoWar(second_tie_nets=1.5)
    assert solve(CasinoWar(second_tie_nets="3:2")).ev > solve(CasinoWar()).ev
    assert RedDog(spread_pays=[5, "9/2", 0.1]).spread_pays == (5, Fraction(9, 2), Fraction(1, 10))
    assert RideTheBus(returns=range(2, 6)).returns == (2, 3, 4, 5)
    assert repr(HiLo(payback="99:100")) == "HiLo(calls=6, skips=0, payback='0.99')"
    with pytest.raises(ValueError, match="tie_pays must be a finite number"):
        CasinoWar(tie_pays="lots")


def test_an_annotation_may_name_what_only_a_type_checker_imports(notebook):
    """From Python 3.14 that needs no quotes."""
    name = "Real" if sys.version_info >= (3, 14) else "'Real'"
    exec(f"@dataclass(frozen=True)\nclass Typed(Over):\n    extra_pays: {name} = 1", notebook)
    game = notebook["Typed"](listed=[0], win_pays="3:2")
    assert load_rules(save_rules(game, "rules.toml"), type(game)) == game
    assert solve(game).ev == Fraction(2, 13)
