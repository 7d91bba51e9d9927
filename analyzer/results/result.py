"""The one result type: a distribution of endings, from which every figure and table derives."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from math import perm
from typing import TYPE_CHECKING, NoReturn, Protocol

from analyzer.cards.kinds import Stock
from analyzer.cards.shoe import Shoe
from analyzer.engines.cells import CellFigures
from analyzer.engines.engine import Analysis, Number, add
from analyzer.engines.possible import largest_possible
from analyzer.frames import summaries
from analyzer.frames.card_names import kind_names
from analyzer.frames.columns import Precision
from analyzer.results import summary
from analyzer.results.bounds import Bound, rounding_error, widest
from analyzer.results.figures import Figures, gather
from analyzer.results.liability import liability_table
from analyzer.rules.flow import Cell, Flow
from analyzer.rules.heading import heading
from analyzer.rules.pays import Pay
from analyzer.rules.rulebook import Pays, Rulebook, no_such_wager
from analyzer.strategies.players import Strategy, own_chart
from analyzer.strategies.solved import Solved

if TYPE_CHECKING:
    import pandas as pd


class Findings(Protocol):
    """What a result is made from: a solver's analysis, or a simulation's tally."""

    def chances(self) -> Sequence[Number]:
        """The chance of each ending."""

    def mean(self, pays: Pays) -> Number:
        """The mean of some pays, of which there is one for each ending."""

    @property
    def cells(self) -> dict[Cell, CellFigures]:
        """The figures of each cell that a hand can reach."""

    @property
    def computed(self) -> Analysis:
        """An engine's analysis of the same strategy, for what dealing alone can't tell."""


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
        self, rules: Rulebook, shoe: Shoe, strategy: Strategy, kind: Precision, findings: Findings
    ) -> None:
        self.game, self.shoe, self.strategy, self.kind = rules.game, shoe, strategy, kind
        self.rules, self.findings = rules, findings
        self._aces_low, self._boxes = self.game.aces_low is True, self.game.boxes
        self._game_heading = heading(self.game)
        # The chart is taken now, as a strategy may later be given another. A solution's chart is
        # slow to make and never changes, so that one waits.
        self._chart = None if isinstance(strategy, Solved) else own_chart(strategy)

    @property
    def outcomes(self) -> dict[str, Number]:
        """The probability of each outcome, in the order of the main bet's pays."""
        rules, never = self.rules, Fraction(0) if self.kind == "exact" else 0.0
        chances: dict[str, Number] = dict.fromkeys(rules.wagers[rules.main].pays, never)
        for ending, chance in zip(rules.flow.endings, self.findings.chances(), strict=True):
            chances[ending.outcome] = chances.get(ending.outcome, never) + chance
        return chances

    @property
    def wagers(self) -> dict[str, WagerResult]:
        """Each wager's own figures, by name: "main", and "tie" for the Tie bet."""
        return _Wagers({name: WagerResult(self, name) for name in self.rules.wagers})

    @property
    def distribution(self) -> dict[Fraction, Number]:
        """The probability of each net result of all the wagers."""
        return gather(zip(self.rules.pays, self.findings.chances(), strict=True))

    @property
    def ev(self) -> Number:
        """The mean net result of all the wagers, per unit of the main bet."""
        return self._ev

    @cached_property
    def bound(self) -> Bound:
        """The parts of `error_bound`, which decide how many places are printed."""
        return _bound_of(self, self.rules.flow, self.rules.pays, self._cut_error(self.rules.pays))

    @property
    def widest_bound(self) -> Bound:
        """One bound that holds for `ev`, and for each wager's own."""
        return widest(each.bound for each in (self, *self.wagers.values()))

    @property
    def initial_stake(self) -> Fraction:
        """What is staked on all the wagers before the first card, per unit of the main bet."""
        return sum((wager.stake for wager in self.rules.wagers.values()), Fraction(0))

    @property
    def average_stake(self) -> Number:
        """The mean of what is staked on all the wagers by the end of a hand, raises included."""
        return self.initial_stake - 1 + self.wagers[self.rules.main].average_stake

    @property
    def largest_possible_payout(self) -> Fraction:
        """The largest net win of all the wagers, under any legal play, that this shoe can deal.

        >>> from analyzer import CardSharks, solve
        >>> best = solve(CardSharks(cash_out=(None,) * 5 + (2.9,)))
        >>> best.largest_payout, best.largest_possible_payout
        (Fraction(29, 10), Fraction(3, 1))
        """
        return largest_possible(self.rules.flow, self._stock, self.rules.pays)

    def liability(self, limits: Pay | Mapping[str, Pay], boxes: int | None = None) -> pd.DataFrame:
        """The most that a round can cost the table: a row for each wager, and one for them all.

        `limits` is the largest first stake on a box: one number, or a dict by wager. `boxes` is the
        game's own by default. `liability` is `per_box` on every box, and `at_once` says whether the
        shoe can deal that in one round. If it is "no" or "unknown", the figure is an upper bound.

        >>> from analyzer import CatchAWave, solve
        >>> solve(CatchAWave(), exact=False).liability(100)
          wager  limit  per_box  boxes  liability at_once
        0  main  100.0    600.0      4     2400.0     yes
        """
        boxes = self._boxes if boxes is None else boxes
        return liability_table(self.rules, self._stock, limits, boxes)

    def return_table(
        self, wager: str | None = None, *, exact: bool = False, grouped: bool | None = None
    ) -> pd.DataFrame:
        """A wager's return table, the main bet's by default. See `WagerResult.return_table`."""
        figures = self.wagers[self.rules.wager_named(wager)]
        return figures.return_table(exact=exact, grouped=grouped)

    def strategy_table(self) -> pd.DataFrame:
        """A row for each cell of the chart, empty where no legal play reaches. In floats.

        `play` is the chart's, and `margin` its mean lead over the next best. `changed` is how often
        the cards already seen make the strategy play otherwise. `reached` is the cell's chance.
        """
        from analyzer.results.tables import strategy_table

        chart = self.strategy.chart if isinstance(self.strategy, Solved) else self._chart
        return self._limited(strategy_table(self.rules.flow, self.findings.cells, chart))

    def play_values(self) -> pd.DataFrame:
        """Each play's mean EV in each cell, with this strategy to follow. In floats.

        The cell's fields are the index. A play is NaN where it is illegal, or no hand can come.

        >>> from analyzer import CardSharks, solve
        >>> solve(CardSharks()).play_values().loc["Call 6", "K"].dropna().round(3).to_dict()
        {'Hi': 1.15..., 'Low': 2.69...}
        """
        from analyzer.results.tables import play_values

        return self._limited(play_values(self.rules.flow, self.findings.cells))

    def opening_values(self) -> pd.DataFrame:
        """This strategy's `ev` by opening cards, with each opening's `probability`. In floats.

        An opening is the cards dealt before the first choice, or the end of the hand. The player's
        are under `card` and the dealer's under `dealer`, numbered if there are several.

        >>> from analyzer import CatchAWave, solve
        >>> solve(CatchAWave(), exact=False).opening_values().head(2).round(4)
          card dealer  probability      ev
        0    2      2       0.0057  0...
        1    2      3       0.0059  0...
        """
        from analyzer.results.openings import opening_table

        kinds = self.rules.flow.kinds
        names = kind_names(kinds, self._aces_low, self.shoe.jokers > 0)
        return self._limited(opening_table(self.findings.computed, kinds, names))

    def __repr__(self) -> str:
        return summaries.text(self._heading, self._summary())

    def _repr_html_(self) -> str:
        return summaries.html(self._heading, self._summary())

    @cached_property
    def _ev(self) -> Number:
        return self.findings.mean(self.rules.pays)

    def _cut_error(self, pays: Pays) -> float:
        return self.findings.computed.cut_error(pays) if self.kind == "float" else 0.0

    @cached_property
    def _wagers_cut_errors(self) -> dict[str, float]:
        return {name: self._cut_error(nets) for name, nets in self.rules.nets.items()}

    def _limited(self, table: pd.DataFrame) -> pd.DataFrame:
        """A table of an engine's figures, which even a simulation has, with the EV's places."""
        cut = self.findings.computed.cut_error(self.rules.pays)
        return Bound(self.bound.rounding, cut).limit(table)

    @property
    def _heading(self) -> str:
        return f"{self._game_heading}, {self.shoe}: {summary.KINDS[self.kind]}"

    @property
    def _stock(self) -> Stock:
        return self.rules.flow.stock(self.shoe)

    @property
    def _deals(self) -> tuple[str, int] | None:
        """The name and total of a return table's column of counts, if it has one."""
        flow, shoe = self.rules.flow, self.shoe
        if self.kind != "exact" or shoe.is_infinite or flow.heads:
            return None
        # A dealer who may run out of cards can play from a shoe shorter than her longest hand.
        return "combinations", perm(shoe.size, min(flow.cards_needed(), shoe.size))

    def _summary(self) -> summaries.Summary:
        raised = can_raise(self.rules)
        if len(self.rules.wagers) == 1:
            return summary.of_one(self, raised)
        return summary.of_several(self.rules, self.wagers, self, raised)


def _bound_of(figures: Figures, flow: Flow, pays: Pays, cut: float) -> Bound:
    """The bound on the EV of a result or a wager, which has these pays."""
    if figures.kind != "float":
        return Bound()
    size = add(abs(amount) * chance for amount, chance in figures.distribution.items())
    return Bound(rounding_error(flow, pays, float(size)), cut)


def can_raise(rules: Rulebook) -> bool:
    """Whether the main bet can end at another stake than its first."""
    return any(ending.stake != 1 for ending in rules.flow.endings)


class _Wagers(dict[str, "WagerResult"]):
    """A result's wagers by name. Asking for an unknown name raises an error that lists them."""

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
        # A wager keeps no reference to its result, so that the result's large tables can be freed.
        self.kind, self.rules, self._name = result.kind, result.rules, name
        self._chances, self._deals = result.findings.chances(), result._deals
        self._stock, self._cut = result._stock, result._wagers_cut_errors[name]

    @property
    def distribution(self) -> dict[Fraction, Number]:
        """The probability of each net result."""
        return gather(zip(self.rules.nets[self._name], self._chances, strict=True))

    @cached_property
    def bound(self) -> Bound:
        """The parts of `error_bound`, which decide how many places are printed."""
        return _bound_of(self, self.rules.flow, self.rules.nets[self._name], self._cut)

    @property
    def average_stake(self) -> Number:
        """The mean of what is staked by the end of a hand. Only the main bet is ever raised."""
        endings = zip(self.rules.flow.endings, self._chances, strict=True)
        return 1 + add((self.rules.terms(self._name, e)[1] - 1) * p for e, p in endings)

    @property
    def largest_possible_payout(self) -> Fraction:
        """The largest net win, under any legal play, that this shoe can deal. Raises count."""
        return largest_possible(self.rules.flow, self._stock, self.rules.nets[self._name])

    def return_table(self, *, exact: bool = False, grouped: bool | None = None) -> pd.DataFrame:
        """The wager's return table, with a line for each outcome and a total that ends in the EV.

        The columns are outcome, pays, combinations, probability, 1 in N and return.

        Figures are floats by default. With `exact=True` an exact result gives Fractions. A game
        whose dealer has no card limit has no combinations, and a simulation counts hands instead.
        A bet that can be raised also has its final `stake`, on which `pays` is paid.

        In floats, over 20 outcomes with one pay and stake share a line. `grouped=True` also sets an
        outcome with over 20 pays in bands, each at its mean pay. `grouped=False` keeps every line.
        """
        from analyzer.results.tables import by_terms, in_bands, return_lines, return_table

        if exact and self.kind != "exact":
            raise ValueError(f"this result is {self.kind}: solve or evaluate with exact=True")
        lines = return_lines(self.rules, self._name, self._chances)
        if grouped or (grouped is None and not exact):
            lines = by_terms(lines)
        if grouped:
            lines = in_bands(lines)
        return self.bound.limit(return_table(lines, self._deals, self.kind, exact))

    def __repr__(self) -> str:
        raised = self._name == self.rules.main and can_raise(self.rules)
        return summaries.text(summary.KINDS[self.kind], summary.of_one(self, raised))
