"""Many shoes, priced in floats by the quickest route that serves.

1. A short game with no choice: its list of deals, for all the shoes at once.
2. A player who never varies, where enough shoes will repay its making: one polynomial.
3. Anything else: an engine for each shoe, which the players share. If such a player has no
   polynomial, the lattice runs only the plays that they make.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from analyzer.cards.kinds import Kinds, Stock
from analyzer.engines.engine import Analysis, Number
from analyzer.engines.lattice import LatticeEngine
from analyzer.engines.picking import engine_for
from analyzer.engines.player import Player
from analyzer.engines.sparse.deals import Deals
from analyzer.engines.sparse.positions import tables_of
from analyzer.rules.flow import START, Flow
from analyzer.rules.rulebook import Pays, Rulebook
from analyzer.support.arrays import Array
from analyzer.support.work import threaded


class Price(NamedTuple):
    """The EVs of one shoe, for each of a pricer's players."""

    evs: Array  # [player, wager]: per unit of that wager's stake
    best: Analysis | None = None  # best play, if it was priced and the game has a choice
    cut_error: float = 0.0  # the most that a cut tail adds to the error of any EV, or of their sum


class Pricer:
    """A pricer of shoe after shoe for the same players, among whom None stands for best play.

    `thousands` says that enough shoes will come to repay the work of preparing a fixed chart.

    >>> from analyzer import CardSharks, Shoe
    >>> pricer = Pricer(Rulebook(CardSharks()), [None])
    >>> stocks = [pricer.flow.stock(Shoe.decks(decks)) for decks in (4, 8)]
    >>> [round(float(price.evs[0, 0]), 4) for price in pricer.prices(stocks)]
    [-0.0115, -0.0209]
    """

    def __init__(
        self, rules: Rulebook, players: Sequence[Player | None], thousands: bool = False
    ) -> None:
        self.rules, self.players, self.flow = rules, players, rules.flow
        for player in filter(None, players):
            self.flow = self.flow.split(player.sees)
        flow = self.flow
        self._deals = None if flow.choices else tables_of(flow, False).lists.at(START)
        self._polynomials = {}
        self._plays = {p: _fixed_plays(flow, p) for p in filter(None, players) if thousands}
        if thousands and flow.choices and not flow.heads:
            # The import is late because it loads Numba.
            from analyzer.engines.lattice.polynomial import polynomial_of

            nets = list(rules.nets.values())
            self._polynomials = {p: polynomial_of(flow, p, nets) for p in filter(None, players)}

    @classmethod
    def in_passes(cls, rules: Rulebook, chart: Player) -> list["Pricer"]:
        """A pricer for each pass over thousands of shoes, to price best play and then a chart.

        A polynomial gets a pass of its own, in which it stays in the processor's cache. A chart
        with no polynomial shares best play's pass, and so its engines.
        """
        alone = cls(rules, [chart], thousands=True)
        if alone._polynomials.get(chart):
            return [cls(rules, [None]), alone]
        return [cls(rules, [None, chart], thousands=True)]

    def stocks(self, counts: Array, kinds: Kinds) -> list[Stock]:
        """A stock for each shoe of `counts[kind, shoe]`, regrouped from `kinds` to the flow's."""
        return [Stock(tuple(each)) for each in self.flow.kinds.regroup(counts, kinds).T.tolist()]

    def prices(self, stocks: Sequence[Stock], threads: int = 1) -> Iterable[Price]:
        """A price for each shoe, in order. Each shoe must pass `Flow.check_shoe`."""
        if self._deals and stocks and not any(stock.put_back for stock in stocks):
            return self._all_at_once(self._deals, stocks)
        if threads == 1 or any(player.runs_python for player in filter(None, self.players)):
            return map(self._price, stocks)
        return threaded(self._price, stocks, threads)

    def _price(self, stock: Stock) -> Price:
        engine, evs, best, cut = engine_for(self.flow, stock), [], None, 0.0
        for player in self.players:
            if player and not stock.put_back and (polynomial := self._polynomials.get(player)):
                evs.append(polynomial.values(stock.counts))
            elif (
                player and isinstance(engine, LatticeEngine) and (plays := self._plays.get(player))
            ):
                evs.append(self._by_wager(partial(engine.chart_mean, plays)))
            else:
                analysis = engine.analyse(self.rules.pays, player, exact=False)
                evs.append(self._by_wager(analysis.mean))
                cut = max(map(analysis.cut_error, [self.rules.pays, *self.rules.nets.values()]))
                if player is None and self.flow.choices:
                    best = analysis
        return Price(np.array(evs), best, cut)

    def _by_wager(self, mean: Callable[[Pays], Number]) -> list[float]:
        """Each wager's EV. The main bet's is the total less the side bets', which saves a pass."""
        rules, sides = self.rules, []
        main = float(mean(rules.pays))
        for name, wager in list(rules.wagers.items())[1:]:
            sides.append(float(mean(rules.nets[name])))
            main -= float(wager.stake) * sides[-1]
        return [main, *sides]

    def _all_at_once(self, deals: Deals, stocks: Sequence[Stock]) -> Iterator[Price]:
        """Price all the shoes of a game with no choice from its list of deals."""
        nets = np.array(list(self.rules.nets.values()), float)[:, deals.endings]
        evs = nets @ deals.chances(np.transpose([stock.counts for stock in stocks]))
        return map(Price, np.stack([evs.T] * len(self.players), axis=1))


def _fixed_plays(flow: Flow, player: Player) -> bytes | None:
    """A player's play at each node, or None unless every choice has one that never varies."""
    plays = [player.fixed_play(n) if node.plays else 0 for n, node in enumerate(flow.nodes)]
    return None if None in plays else bytes(play or 0 for play in plays)


def wager_evs(rules: Rulebook, player: Player | None, counts: Array, kinds: Kinds) -> Array:
    """One player's EVs as [wager, shoe], for the shoes of `counts[kind, shoe]`."""
    pricer = Pricer(rules, [player])
    return np.transpose([price.evs[0] for price in pricer.prices(pricer.stocks(counts, kinds))])
