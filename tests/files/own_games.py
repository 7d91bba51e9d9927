"""A user's games in a module of their own, with fields of every type and annotations as text."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from enum import Enum, Flag, IntEnum, StrEnum
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from analyzer import Draw, Game, Rank, Settle, Wager

if TYPE_CHECKING:
    from numbers import Real

    from analyzer.rules.pays import Pay


class Ties(Enum):
    LOSE = 1
    PUSH = 2


class Side(StrEnum):
    HIGH = "hi"
    NEITHER = "none"


class Level(IntEnum):
    ONE = 1
    TWO = 2


class Extras(Flag):
    SWITCH = 1
    DOUBLE = 2


class Band(NamedTuple):
    lowest: Rank
    pay: Fraction


@dataclass(frozen=True)
class Bonus:
    pay: Fraction
    card: Rank = Rank.ACE


@dataclass(frozen=True)
class Shoe:
    """Named like one of the library's own."""

    burn: int = 1


class Plain(Game):
    def start(self):
        return "deal"

    def step(self, state):
        return Draw(lambda card: Settle("Win" if card > 8 else "Lose"))

    def wagers(self):
        return {"main": Wager({"Win": 1, "Lose": -1})}


class PlainWithPay(Plain):
    def __init__(self, pay=1):
        self.pay = pay


@dataclass(frozen=True)
class Everything(Plain):
    top: Fraction = Fraction(1)
    fee: Decimal = Decimal(0)
    card: Rank = Rank.TWO
    rate: float = 1.0
    cards: int = 1
    ties: Ties = Ties.LOSE
    side: Side | None = None
    level: Level = Level.ONE
    extras: Extras = Extras.SWITCH
    ladder: tuple[Fraction | None, ...] = ()
    pair: tuple[Rank, Decimal] = (Rank.TWO, Decimal(1))
    bands: Sequence[Band] = ()
    wild: frozenset[Rank] = frozenset()
    cap: Fraction | None = Fraction(5)
    pay: Pay = 1
    pays: tuple[Pay, ...] = ()
    bonus: Bonus | None = None
    bonuses: tuple[Bonus, ...] = (Bonus(Fraction(1)),)
    made: Bonus | None = field(default_factory=lambda: Bonus(Fraction(2)))
    label: str = ""
    remark: str | None = None
    mode: Literal["1", "2"] = "1"
    loose: Any = Fraction(1, 2)
    loose_ranks: tuple = (Rank.TWO,)
    unreadable: Real = Decimal(1)
    anything: object = None
    house: Shoe | None = None

    def wagers(self):
        return {"main": Wager({"Win": self.top * 2, "Lose": -1})}
