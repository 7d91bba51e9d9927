"""The one result type: a distribution of outcomes, from which every figure and table derives."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from math import perm
from typing import TYPE_CHECKING, NoReturn

from analyzer.cards.shoe import Shoe
from analyzer.engines.cells import CellFigures
from analyzer.results import summary
from analyzer.results.figures import Figures, Kind, Number, gather
from analyzer.rules.flow import Cell, Flow
from analyzer.rules.game import Game
from analyzer.rules.pays import Wager, net_pays
from analyzer.strategies.function import Playable

if TYPE_CHECKING:
    import pandas as pd


class Result(Figures):
    """What a strategy earns in a game on a shoe, from `solve`, `evaluate` or `simulate`.

    Its own figures are for all wagers together, per unit of the main bet. `wagers` has each
    wager's figures, per unit of its own stake. `kind` is "exact", "float" or "simulated".

    >>> from analyzer import CardSharks, Shoe, solve
    >>> best = solve(CardSharks(levels=(1,), pays=(1,), switch=(False,)), Shoe.decks(1))
    >>> best.kind, best.ev, best.outcomes["Tie on call 1, ace"]
    ('exact', Fraction(99, 221), Fraction(1, 221))
    >>> best.return_table()
               outcome  pays combinations  probability    1 in N    return
    0  All calls right   1.0         1920     0.723982  1.381250  0.723982
    1  Ends in level 1  -1.0          732     0.276018  3.622951 -0.276018
    2            Total   NaN         2652     1.000000       NaN  0.447964
    """

    def __init__(
        self,
        game: Game,
        shoe: Shoe | None,
        strategy: Playable,
        kind: Kind,
        *,
        _flow: Flow,
        _chances: Callable[[], Sequence[Number]],
        _cells: Callable[[], dict[Cell, CellFigures]],
        _ev: float | None = None,
    ) -> None:
        self.game, self.shoe, self.strategy, self.kind = game, shoe, strategy, kind
        self._flow, self._wagers = _flow, _flow.wagers(game)
        self._find_chances, self._find_cells, self._ev = _chances, _cells, _ev

    @cached_property
    def outcomes(self) -> Mapping[str, Number]:
        """The probability of each outcome, in the order of the main bet's pays."""
        found = dict(zip(self._flow.outcomes, self._find_chances(), strict=True))
        never = Fraction(0) if self.kind == "exact" else 0.0
        main = next(iter(self._wagers.values()))
        return {outcome: found.get(outcome, never) for outcome in main.pays}

    @cached_property
    def wagers(self) -> Mapping[str, WagerResult]:
        """Each wager's own figures, by name: "main", and "tie" for the Tie bet."""
        return _Wagers({name: WagerResult(self, wager) for name, wager in self._wagers.items()})

    @property
    def distribution(self) -> dict[Fraction, Number]:
        """The probability of each net result of all the wagers."""
        outcomes = self._flow.outcomes
        chances = (self.outcomes[outcome] for outcome in outcomes)
        return gather(zip(net_pays(self._wagers, outcomes), chances, strict=True))

    @property
    def ev(self) -> Number:
        """The mean net result of all the wagers, per unit of the main bet."""
        # The float engine knows this long before it knows the distribution.
        return super().ev if self._ev is None else self._ev

    def return_table(self, wager: str | None = None, *, exact: bool = False) -> pd.DataFrame:
        """A wager's return table, the main bet's by default. See `WagerResult.return_table`."""
        return self._wager(wager).return_table(exact=exact)

    def strategy_table(self) -> pd.DataFrame:
        """A row for each cell of the chart, empty where no legal play reaches. In floats.

        `play` is the chart's, and `margin` its mean lead over the next best. `changed` is how often
        the cards already seen make the strategy play otherwise. `reached` is the cell's chance.
        """
        from analyzer.results.tables import strategy_table

        return strategy_table(self._flow, self._cells, self.strategy)

    def __repr__(self) -> str:
        return summary.text(self._heading, self._summary())

    def _repr_html_(self) -> str:
        return summary.html(self._heading, self._summary())

    @cached_property
    def _cells(self) -> dict[Cell, CellFigures]:
        return self._find_cells()

    @property
    def _staked(self) -> Fraction:
        return sum((wager.stake for wager in self._wagers.values()), Fraction(0))

    @property
    def _heading(self) -> str:
        shoe = "infinite deck" if self.shoe is None else self.shoe
        return f"{self.game.name}, {shoe}: {summary.KINDS[self.kind]}"

    @property
    def _deals(self) -> tuple[str, int] | None:
        """The name and total of a return table's column of counts, if it has one."""
        if self.kind != "exact" or self.shoe is None or self._flow.in_tails():
            return None
        return "combinations", perm(self.shoe.size, self._flow.cards_needed())

    def _summary(self) -> dict[str, Figures]:
        return {"all wagers": self, **self.wagers} if len(self.wagers) > 1 else {**self.wagers}

    def _wager(self, name: str | None) -> WagerResult:
        return self.wagers[wager_name(self._wagers, name)]


class _Wagers(dict[str, "WagerResult"]):
    def __missing__(self, name: str) -> NoReturn:
        raise KeyError(_no_wager(self, name))


def _no_wager(wagers: Iterable[str], name: str) -> str:
    return f"this game has no wager {name!r}: it has {', '.join(map(repr, wagers))}"


def wager_name(wagers: Mapping[str, Wager], name: str | None) -> str:
    """A wager's checked name, or the main bet's."""
    if name is not None and name not in wagers:
        raise ValueError(_no_wager(wagers, name))
    return next(iter(wagers)) if name is None else name


class WagerResult(Figures):
    """One wager's figures, per unit of its own stake.

    >>> from analyzer import CardSharks, Shoe, TieBet, solve
    >>> tie = TieBet(non_ace=[15], ace=[15], stake=0)
    >>> game = CardSharks(levels=(1,), pays=(1,), tie_bet=tie)
    >>> solve(game, Shoe.decks(1)).wagers["tie"].house_edge
    Fraction(1, 17)
    """

    def __init__(self, result: Result, wager: Wager) -> None:
        # No reference back to the result: a cycle would keep its large tables past its use.
        self.kind, self._wager = result.kind, wager
        self._outcomes, self._deals = result.outcomes, result._deals

    @property
    def distribution(self) -> dict[Fraction, Number]:
        """The probability of each net result."""
        return gather((pay, self._outcomes.get(o, 0)) for o, pay in self._wager.pays.items())

    def return_table(self, *, exact: bool = False) -> pd.DataFrame:
        """outcome, pays, combinations, probability, 1 in N and return, then a total ending in EV.

        Floats by default, to be read. With `exact=True` an exact result gives Fractions. A game
        whose dealer has no card limit has no combinations, and a simulation counts hands instead.
        """
        from analyzer.results.tables import return_table

        if exact and self.kind != "exact":
            raise ValueError(f"this result is {self.kind}: solve or evaluate with exact=True")
        return return_table(self._wager, self._outcomes, self._deals, self.kind, exact)

    def __repr__(self) -> str:
        return summary.text(summary.KINDS[self.kind], {"wager": self})
