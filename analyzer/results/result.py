"""The one result type: a distribution of endings, from which every figure and table derives."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from math import perm
from typing import TYPE_CHECKING, NoReturn, Protocol

from analyzer.cards.shoe import Shoe
from analyzer.engines.cells import CellFigures
from analyzer.engines.engine import Number, add
from analyzer.results import summary
from analyzer.results.figures import Figures, Kind, gather
from analyzer.rules.flow import Cell
from analyzer.rules.game import Game
from analyzer.rules.rulebook import Pays, Rulebook, no_such_wager
from analyzer.strategies.players import Strategy, own_chart

if TYPE_CHECKING:
    import pandas as pd


class Findings(Protocol):
    """What a result is made from: a solver's analysis, or a simulation's tally."""

    def chances(self) -> Sequence[Number]: ...

    def mean(self, pays: Pays) -> Number: ...

    @property
    def cells(self) -> dict[Cell, CellFigures]: ...


class Result(Figures):
    """What a strategy earns in a game on a shoe, from `solve`, `evaluate` or `simulate`.

    Its own figures are for all wagers together, per unit of the main bet. `wagers` has each
    wager's figures, per unit of its own stake. `kind` is "exact", "float" or "simulated".
    A result never changes: each dict or table that it gives is a new one.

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
        strategy: Strategy,
        kind: Kind,
        *,
        rules: Rulebook,
        findings: Findings,
    ) -> None:
        self.game, self.shoe, self.strategy, self.kind = game, shoe, strategy, kind
        self._rules, self._findings = rules, findings

    @property
    def outcomes(self) -> dict[str, Number]:
        """The probability of each outcome, in the order of the main bet's pays."""
        rules, never = self._rules, Fraction(0) if self.kind == "exact" else 0.0
        chances: dict[str, Number] = dict.fromkeys(rules.wagers[rules.main].pays, never)
        for ending, chance in zip(rules.flow.endings, self._findings.chances(), strict=True):
            chances[ending.outcome] = chances.get(ending.outcome, never) + chance
        return chances

    @property
    def wagers(self) -> dict[str, WagerResult]:
        """Each wager's own figures, by name: "main", and "tie" for the Tie bet."""
        return _Wagers({name: WagerResult(self, name) for name in self._rules.wagers})

    @property
    def distribution(self) -> dict[Fraction, Number]:
        """The probability of each net result of all the wagers."""
        return gather(zip(self._rules.pays, self._findings.chances(), strict=True))

    @property
    def ev(self) -> Number:
        """The mean net result of all the wagers, per unit of the main bet."""
        return self._ev

    @property
    def initial_stake(self) -> Fraction:
        """What is staked on all the wagers before the first card, per unit of the main bet."""
        return sum((wager.stake for wager in self._rules.wagers.values()), Fraction(0))

    @property
    def average_stake(self) -> Number:
        """The mean of what is staked on all the wagers by the end of a hand, raises included."""
        return self.initial_stake - 1 + self.wagers[self._rules.main].average_stake

    def return_table(self, wager: str | None = None, *, exact: bool = False) -> pd.DataFrame:
        """A wager's return table, the main bet's by default. See `WagerResult.return_table`."""
        return self.wagers[self._rules.wager_named(wager)].return_table(exact=exact)

    def strategy_table(self) -> pd.DataFrame:
        """A row for each cell of the chart, empty where no legal play reaches. In floats.

        `play` is the chart's, and `margin` its mean lead over the next best. `changed` is how often
        the cards already seen make the strategy play otherwise. `reached` is the cell's chance.
        """
        from analyzer.results.tables import strategy_table

        return strategy_table(self._rules.flow, self._findings.cells, own_chart(self.strategy))

    def __repr__(self) -> str:
        return summary.text(self._heading, self._summary())

    def _repr_html_(self) -> str:
        return summary.html(self._heading, self._summary())

    @cached_property
    def _ev(self) -> Number:
        return self._findings.mean(self._rules.pays)

    @property
    def _heading(self) -> str:
        shoe = Shoe.infinite() if self.shoe is None else self.shoe
        return f"{self._rules.name}, {shoe}: {summary.KINDS[self.kind]}"

    @property
    def _deals(self) -> tuple[str, int] | None:
        """The name and total of a return table's column of counts, if it has one."""
        flow, shoe = self._rules.flow, self.shoe
        if self.kind != "exact" or shoe is None or shoe.is_infinite or flow.heads:
            return None
        return "combinations", perm(shoe.size, flow.cards_needed())

    def _summary(self) -> dict[str, Figures]:
        wagers = self.wagers
        return {"all wagers": self, **wagers} if len(wagers) > 1 else {**wagers}


def rules_of(result: Result) -> Rulebook:
    """The game as it stood when the result was made."""
    return result._rules


def findings_of(result: Result) -> Findings:
    return result._findings


class _Wagers(dict[str, "WagerResult"]):
    def __missing__(self, name: str) -> NoReturn:
        raise KeyError(no_such_wager(self, name))


class WagerResult(Figures):
    """One wager's figures, per unit of its own stake.

    >>> from analyzer import CardSharks, Shoe, TieBet, solve
    >>> tie = TieBet(non_ace=[15], ace=[15], stake=0)
    >>> game = CardSharks(levels=(1,), pays=(1,), tie_bet=tie)
    >>> solve(game, Shoe.decks(1)).wagers["tie"].house_edge
    Fraction(1, 17)
    """

    def __init__(self, result: Result, name: str) -> None:
        # No reference back to the result, so that its large tables don't outlive it.
        self.kind, self._rules, self._name = result.kind, result._rules, name
        self._chances, self._deals = result._findings.chances(), result._deals

    @property
    def distribution(self) -> dict[Fraction, Number]:
        """The probability of each net result."""
        return gather(zip(self._rules.nets[self._name], self._chances, strict=True))

    @property
    def average_stake(self) -> Number:
        """The mean of what is staked by the end of a hand. Only the main bet is ever raised."""
        endings = zip(self._rules.flow.endings, self._chances, strict=True)
        return 1 + add((self._rules.terms(self._name, e)[1] - 1) * p for e, p in endings)

    def return_table(self, *, exact: bool = False) -> pd.DataFrame:
        """outcome, pays, combinations, probability, 1 in N and return, then a total ending in EV.

        Floats by default, to be read. With `exact=True` an exact result gives Fractions. A game
        whose dealer has no card limit has no combinations, and a simulation counts hands instead.
        A bet that can be raised also has its final `stake`, on which `pays` is paid.
        """
        from analyzer.results.tables import return_lines, return_table

        if exact and self.kind != "exact":
            raise ValueError(f"this result is {self.kind}: solve or evaluate with exact=True")
        lines = return_lines(self._rules, self._name, self._chances)
        return return_table(lines, self._deals, self.kind, exact)

    def __repr__(self) -> str:
        return summary.text(summary.KINDS[self.kind], {"wager": self})
