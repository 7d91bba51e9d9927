"""The search for Tie tables whose edge, under best play for both wagers, is nearest a target.

Under one fixed play a table's return is a plain sum, and the nearest of millions are found at once.
But each table has its own best play, which takes a solve. So the search keeps every play that it
has met, forecasts each table's edge under the play that serves that table best, and solves the
tables whose forecasts are nearest. Each solve adds a play, and sharpens the forecasts.

Here a table is an array of indices into the pays: the non-ace row, then the ace row.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import chain, combinations, combinations_with_replacement
from math import comb
from typing import NamedTuple

import numpy as np

from analyzer.engines.engine import Engine
from analyzer.games.card_sharks.rules import tie_outcome
from analyzer.rules.rulebook import Rulebook
from analyzer.support.arrays import Array
from analyzer.support.checks import whole

MOST_ROWS = 1_000_000
BATCH = 1 << 18  # pairs of rows that are tried at a time
ROUNDS = 3  # The search aims so many times, each by the play of the best table so far.
SHORTLIST = 3000  # tables that each round adds to those that are forecast
SCOUTS = 4  # unusual tables that each round solves first, as their plays teach the most
SPARE = 5  # tables that are solved beyond those wanted, as a forecast can be a little out


class Tables:
    """Every table of the pays, in which each pay is `gap` or more steps above the one before.

    With `topped`, the last ace pay is the largest of the pays.
    """

    def __init__(self, pays: list[Fraction], calls: int, gap: int, topped: bool) -> None:
        self.pays, self.calls, self.gap = pays, calls, gap
        self.back = np.array(pays, float) + 1  # This is what a winning unit brings back.
        count = comb(len(pays) - 1, calls) if gap else comb(len(pays) + calls - 1, calls)
        whole("the number of ways to fill one row from those pays", count, 1, MOST_ROWS)
        choose = combinations if gap else combinations_with_replacement
        indices = chain.from_iterable(choose(range(len(pays) - gap), calls))
        self.plain = np.fromiter(indices, np.int32).reshape(-1, calls)
        self.aces = self.plain + gap
        if topped:
            self.aces = self.aces[self.aces[:, -1] == len(pays) - 1]
        self.meanest, self.richest = np.hstack([self.plain[[0, -1]], self.aces[[0, -1]]])

    def nearest(self, chances: Array, edge: float, most: int) -> Array:
        """The tables nearest an edge, if the ties had these chances whatever the table.

        With the ace rows sorted, each non-ace row tries partners upward from its ideal one, and
        downward. It drops out once they miss by more than the best tables found so far.
        """
        plain_chances, ace_chances = chances.reshape(2, -1)
        returns = self.back[self.aces] @ ace_chances
        by_return = np.argsort(returns, kind="stable")
        aces, returns = self.aces[by_return], returns[by_return]
        wanted = 1 - edge - self.back[self.plain] @ plain_chances
        # No partner returns less than the row's own twin, but for rounding.
        twins = self.back[self.plain + self.gap] @ ace_chances
        lowest = np.searchsorted(returns, twins * (1 - 1e-12))
        ideal = np.maximum(np.searchsorted(returns, wanted), lowest)
        plains, at = np.tile(np.arange(len(wanted)), 2), np.concatenate([ideal, ideal - 1])
        ways = np.repeat([1, -1], len(wanted))
        found, bound = np.empty((2, 0), int), np.inf
        while True:
            misses = np.abs(returns.take(at, mode="clip") - wanted[plains])
            hopeful = (lowest[plains] <= at) & (at < len(aces)) & (misses < bound)
            plains, at, ways, misses = (each[hopeful] for each in (plains, at, ways, misses))
            if not len(plains):
                return np.hstack([self.plain[found[0]], aces[found[1]]])
            # The most hopeful rows are tried first.
            now = np.argpartition(misses, min(BATCH, len(misses)) - 1)[:BATCH]
            run = np.arange(min(BATCH // len(now), len(aces)))
            tried = (at[now, None] + ways[now, None] * run).ravel()
            at[now] += ways[now] * len(run)
            pairs = np.stack([plains[now].repeat(len(run)), tried])
            pairs = pairs[:, (tried >= 0) & (tried < len(aces))]
            in_order = (aces[pairs[1]] >= self.plain[pairs[0]] + self.gap).all(axis=1)
            found = np.hstack([found, pairs[:, in_order]])
            miss = np.abs(returns[found[1]] - wanted[found[0]])
            kept = np.argsort(miss, kind="stable")[:most]
            found, bound = found[:, kept], miss[kept[-1]] if len(kept) == most else np.inf


class _Play(NamedTuple):
    """One way to play the game, known by the main bet's EV and the chance of each tie."""

    main_ev: float
    chances: Array  # of the ties, in a table's order


class TieSearch:
    """A search among Tie tables, in floats, that keeps the best play of each one it solves.

    `rules` have no Tie bet. There is an engine for each shoe, and the target is for the first.
    """

    def __init__(self, rules: Rulebook, engines: Sequence[Engine], tables: Tables) -> None:
        self.rules, self.engines, self.tables = rules, engines, tables
        calls = range(1, tables.calls + 1)
        self.ties = [tie_outcome(call, ace) for ace in (False, True) for call in calls]
        self.plays: dict[tuple[int, ...], _Play] = {}  # the best play of each table solved

    def edge(self, table: Array) -> float:
        """A table's house edge under its own best play."""
        return float(1 - self.tables.back[table] @ self._play(table).chances)

    def nearest(self, target: float, best: int) -> list[Array]:
        """The tables solved in a hunt for the `best`, nearest first, less any that seem beaten."""
        for_main = [self._solve(engine, {}) for engine in self.engines]
        shifts = np.array([play.chances - for_main[0].chances for play in for_main])
        listed = np.array([self.tables.meanest])
        self._play(self.tables.meanest)
        chances, aim = for_main[0].chances, target
        for _ in range(ROUNDS):
            more = self.tables.nearest(chances, aim, SHORTLIST)
            listed = np.unique(np.vstack([listed, more]), axis=0)
            back = self.tables.back[listed]
            # A table's edge drops by so much on the shoe that is best for the player.
            drops = (back @ shifts.T).max(axis=1)
            forecast = _Forecast(back, [for_main[0], *self.plays.values()])
            solved = np.array([tuple(table) in self.plays for table in listed.tolist()])
            for _ in range(SCOUTS):
                near = forecast.ranked(target, drops)[: 10 * (best + SPARE)]
                scout = near[self._strangeness(back[near], chances).argmax()]
                forecast.learn(self._play(listed[scout]))
                solved[scout] = True
            for _ in range(best + SPARE):
                leaders = forecast.ranked(target, drops)[: best + SPARE]
                if solved[leaders].all():
                    break
                hope = leaders[~solved[leaders]][0]
                forecast.learn(self._play(listed[hope]))
                solved[hope] = True
            order = forecast.ranked(target, drops)
            order = order[solved[order]]
            chances, aim = self._play(listed[order[0]]).chances, max(target, drops[order[0]])
        return [listed[n] for n in order if forecast.edges[n] >= drops[n]]

    def _strangeness(self, back: Array, chances: Array) -> Array:
        """How far some tables' returns are, line by line, from the most alike that was solved."""
        known = self.tables.back[np.array(list(self.plays))]
        return np.array([(np.abs(known - table) @ chances).min() for table in back])

    def _play(self, table: Array) -> _Play:
        """A table's best play on the target's shoe, which is solved only once."""
        key = tuple(table.tolist())
        if key not in self.plays:
            back = {tie: self.tables.pays[n] + 1 for tie, n in zip(self.ties, key, strict=True)}
            self.plays[key] = self._solve(self.engines[0], back)
        return self.plays[key]

    def _solve(self, engine: Engine, back: dict[str, Fraction]) -> _Play:
        """Best play when ties bring back so much more. The Tie bet's stake bears on no choice."""
        outcomes, main = [ending.outcome for ending in self.rules.flow.endings], self.rules.pays
        pays = tuple(pay + back.get(name, 0) for name, pay in zip(outcomes, main, strict=True))
        chances = np.array(engine.analyse(pays, None, exact=False).chances(), float)
        ties = chances[[outcomes.index(tie) for tie in self.ties]]
        return _Play(float(chances @ np.array(main, float)), ties)


class _Forecast:
    """Each table's edge under the known play that earns most from it and the main bet together."""

    def __init__(self, back: Array, plays: list[_Play]) -> None:
        self.back, self.earned, self.edges = back, np.full(len(back), -np.inf), np.zeros(len(back))
        for play in plays:
            self.learn(play)

    def learn(self, play: _Play) -> None:
        """Take in one more play, and use it for each table from which it earns the most so far."""
        edges = 1 - self.back @ play.chances
        better = play.main_ev - edges > self.earned
        self.edges[better], self.earned[better] = edges[better], play.main_ev - edges[better]

    def ranked(self, target: float, drops: Array) -> Array:
        """The tables' indexes, nearest to the target first.

        Those that the player beats on some shoe come last.
        """
        return np.lexsort((np.abs(self.edges - target), np.maximum(drops - self.edges, 0)))
