"""The lattice's passes, put together as an engine."""

from collections.abc import Sequence
from functools import cached_property
from math import lcm

import numpy as np

from analyzer.cards.kinds import Stock
from analyzer.engines.cells import CellFigures
from analyzer.engines.engine import Analysis, Arrival, Front, Number, Position
from analyzer.engines.lattice.backward import Floats, best_in_integers
from analyzer.engines.lattice.cells import cell_figures, values_at
from analyzer.engines.lattice.chances import exact_chances, float_chances
from analyzer.engines.lattice.forward import ask_everywhere, prepare
from analyzer.engines.lattice.kept import KeptValues
from analyzer.engines.lattice.layers import find_columns
from analyzer.engines.lattice.referee import best_by_referee
from analyzer.engines.lattice.sweep import Place, Playbook, Sweep
from analyzer.engines.lattice.tails import TailValues, ending_chances, tail_values
from analyzer.engines.player import Player
from analyzer.engines.shortcuts import by_shortcut, rank_counts, require_agreement
from analyzer.rules.flow import START, Cell, Flow
from analyzer.rules.rulebook import Pays
from analyzer.support.arrays import Array

# In so many last layers, best play in floats notes its plays only once they are wanted.
UNNOTED = 3


class LatticeEngine(Front):
    """The engine for short hands. It serves any finite shoe, if each tail has a shortcut."""

    def __init__(self, flow: Flow, stock: Stock, root: int = START) -> None:
        super().__init__(flow, stock, root)
        self.sweep = Sweep(flow, stock, root)
        self._priced: dict[tuple[float, ...], TailValues] = {}

    def check_exact(self) -> None:
        self.check_exact_size()
        if self.flow.heads:
            require_agreement(self.flow, exact=True)

    def check_exact_size(self) -> None:
        """Raise `TooLargeError` if some shortcut can't price this shoe's tails exactly."""
        parts, flow = self.sweep.parts, self.flow
        heads = {head for part in parts for program in part.programs for head in program.tails}
        for shortcut, _ in by_shortcut(flow, sorted(heads)):
            shortcut.check_exact(rank_counts(flow, self.stock.counts), flow.longest[self.root] - 1)

    def analyse(self, pays: Pays, player: Player | None, exact: bool) -> Analysis:
        if exact:
            self.check_exact()
        if player is None and exact:
            return _Exact(self, pays, self._exactly_best(pays))
        if player is None:
            return _BestInFloats(self, pays, noted=max(len(self.sweep.layers) - UNNOTED, 0))
        playbook, ask = self.playbook_of(player)
        if exact:
            return _Exact(self, pays, playbook, ask)
        ask_everywhere(self.sweep, playbook, ask)
        return _InFloats(self, pays, playbook, ask)

    def best_with_values(self, pays: Pays) -> Analysis:
        return _BestInFloats(self, pays, 0, KeptValues(self.sweep, *self.in_floats(pays)))

    def chart_mean(self, plays: bytes, pays: Pays) -> float:
        """The EV of a player who never varies, given their play by node, for one of many shoes."""
        from analyzer.engines.lattice import floats

        return floats.chart_mean(self.sweep, *self.in_floats(pays), plays)

    def playbook_of(self, player: Player) -> tuple[Playbook, Player | None]:
        """A player's playbook, and the player too if a forward pass must yet ask for plays."""
        known, here = player.repeats, (self.flow, self.stock, self.root)
        if isinstance(known, _InFloats) and (known.flow, known.stock, known.root) == here:
            return known.playbook(), None
        return prepare(self.sweep, player)

    def in_floats(self, pays: Pays) -> tuple[Array, TailValues]:
        """Some pays as floats, and the tails' values under them, which are costly and so kept."""
        floats = tuple(map(float, pays))  # Floats are far quicker to hash than fractions.
        if floats not in self._priced:
            self._priced[floats] = self._tail_values(np.array(floats))
        return np.array(floats), self._priced[floats]

    def _tail_values(self, pays: Array) -> TailValues:
        if self.tails:
            return dict(zip(self.heads, self.tails.values(pays), strict=True))
        return tail_values(self.sweep, pays)

    def tail_chances(self, reached: TailValues) -> Array:
        """The chance of each ending by way of a tail, given that of coming to each."""
        if self.tails:
            never = (np.zeros(self.sweep.layers[place.depth].width) for place in self.heads)
            return self.tails.chances(list(map(reached.get, self.heads, never)))
        return ending_chances(self.sweep, reached)

    @cached_property
    def heads(self) -> list[Place]:
        """The place of each of `arrivals`."""
        return [
            Place(index, depth, head)
            for index, part in enumerate(self.sweep.parts)
            for depth, program in enumerate(part.programs)
            for head in program.tails
        ]

    def arrivals(self) -> list[Arrival]:
        sweep = self.sweep
        return [
            Arrival(head, sweep.left(sweep.parts[part], depth, slice(None)))
            for part, depth, head in self.heads
        ]

    def largest_mean(self, amounts: Sequence[Array]) -> float:
        from analyzer.engines.lattice import floats

        nothing, at_heads = np.zeros(len(self.flow.endings)), zip(self.heads, amounts, strict=True)
        return floats.best_play(self.sweep, nothing, dict(at_heads), 0, None)[1]

    def _exactly_best(self, pays: Pays) -> Playbook:
        # Whole numbers carry every digit of the pays, while the referee keeps a tally for each pay.
        few_and_long = len(set(pays)) <= 32 and lcm(*(pay.denominator for pay in pays)) > 10**15
        if self.flow.heads or few_and_long:
            return best_by_referee(self.sweep, pays, *self.in_floats(pays))
        return best_in_integers(self.sweep, pays)


class _InFloats(Analysis):
    """A playbook's analysis in floats. An EV is much quicker than the chances, so those wait.

    `ask` is the player, if the playbook has only the hands that their own play leads to.
    """

    def __init__(
        self, engine: LatticeEngine, pays: Pays, playbook: Playbook, ask: Player | None = None
    ) -> None:
        super().__init__(engine, pays)
        self._engine, self._sweep, self._playbook, self._ask = engine, engine.sweep, playbook, ask
        self._chances: Sequence[Number] | None = None

    def playbook(self) -> Playbook:
        return self._playbook

    def chances(self) -> Sequence[Number]:
        if self._chances is None:
            self._chances = float_chances(self._sweep, self.playbook(), self._engine.tail_chances)
        return self._chances

    def mean(self, pays: Pays) -> Number:
        if self._chances is not None:
            return super().mean(pays)
        from analyzer.engines.lattice import floats  # The import is late because it loads Numba.

        return floats.mean(self._sweep, *self._engine.in_floats(pays), self.playbook())

    def find_cells(self, afterwards: Analysis | None = None) -> dict[Cell, CellFigures]:
        floats = Floats(*self._engine.in_floats(self.pays))
        then = afterwards if isinstance(afterwards, _InFloats) else self
        return cell_figures(self._sweep, floats, self.playbook(), self._ask, then.playbook())

    def values(self, positions: Sequence[Position]) -> list[float]:
        floats = Floats(*self._engine.in_floats(self.pays))
        return values_at(self._sweep, floats, self.playbook(), positions)

    def recall(self, node: int, seen: Array) -> Array:
        plays = np.full(seen.shape[1], -1, np.int8)
        cards = sum(seen[:, 0].tolist())
        for index, part in enumerate(self._sweep.parts):
            depth = cards - (part.opening is not None)
            if 0 <= depth < len(part.programs) and node in part.programs[depth].choices:
                taken = seen.copy()
                if part.opening is not None:
                    taken[part.opening] -= 1
                known = ((taken >= 0) & (taken <= np.array(part.counts)[:, None])).all(axis=0)
                if known.any():
                    plays[known] = self._look_up(Place(index, depth, node), taken[:, known])
                break
        return plays

    def _look_up(self, place: Place, taken: Array) -> Array:
        """The plays at a choice, for some sets of cards gone from its part's shoe."""
        choice = self._sweep.parts[place.part].programs[place.depth].choices[place.node]
        columns = find_columns(self._sweep.layers, taken)
        plays: Array = self._playbook.at(place.part, place.depth)[choice, columns]
        return plays


class _Exact(_InFloats):
    """A playbook's analysis with exact chances, found by the forward pass that asks the player."""

    def __init__(
        self, engine: LatticeEngine, pays: Pays, playbook: Playbook, ask: Player | None = None
    ) -> None:
        super().__init__(engine, pays, playbook, ask)
        self._chances = exact_chances(self._sweep, playbook, ask)


class _BestInFloats(_InFloats):
    """Best play's analysis in floats. Its EV is found at once.

    Its playbook has only the first `noted` layers, until a later play is wanted.
    """

    def __init__(
        self, engine: LatticeEngine, pays: Pays, noted: int, kept: KeptValues | None = None
    ) -> None:
        playbook, self._ev = _best_play(engine, pays, noted, kept)
        super().__init__(engine, pays, playbook)
        self._noted, self._kept = noted, kept

    def playbook(self) -> Playbook:
        if self._noted < (layers := len(self._sweep.layers)):
            self._playbook, _ = _best_play(self._engine, self.pays, layers)
            self._noted = layers
        return self._playbook

    def mean(self, pays: Pays) -> Number:
        return self._ev if pays == self.pays else super().mean(pays)

    def play_values(self, choice: int, left: Stock) -> list[float] | None:
        return self._kept.plays(choice, left) if self._kept else None

    def _look_up(self, place: Place, taken: Array) -> Array:
        if place.depth >= self._noted and taken.shape[1] == 1 and not self._engine.tails:
            # One late choice is far quicker solved by itself than noted with all the others.
            left = self._sweep.parts[place.part].counts - taken[:, 0]
            rest = LatticeEngine(self.flow, Stock(tuple(left.tolist())), place.node)
            alone = _BestInFloats(rest, self.pays, noted=len(rest.sweep.layers))
            return alone.recall(place.node, np.zeros_like(taken))
        if place.depth >= self._noted:
            self.playbook()  # This notes the plays of the remaining layers.
        return super()._look_up(place, taken)


def _best_play(
    engine: LatticeEngine, pays: Pays, noted: int, kept: KeptValues | None = None
) -> tuple[Playbook, float]:
    from analyzer.engines.lattice import floats

    return floats.best_play(engine.sweep, *engine.in_floats(pays), noted, kept)
