"""The lattice's passes, put together as an engine."""

from collections.abc import Sequence
from math import lcm

import numpy as np

from analyzer.cards.kinds import Stock
from analyzer.engines.cells import CellFigures
from analyzer.engines.engine import Analysis, Engine, Number, Position
from analyzer.engines.lattice.backward import Floats, best_in_integers
from analyzer.engines.lattice.cells import cell_figures
from analyzer.engines.lattice.chances import exact_chances, float_chances
from analyzer.engines.lattice.forward import ask_everywhere, prepare
from analyzer.engines.lattice.layers import find_columns
from analyzer.engines.lattice.referee import best_by_referee
from analyzer.engines.lattice.sweep import Choices, Sweep
from analyzer.engines.lattice.tails import TailValues, tail_values
from analyzer.engines.lattice.values import values_at
from analyzer.engines.player import Player
from analyzer.engines.shortcuts import by_shortcut, rank_counts, require_agreement
from analyzer.rules.flow import START, Cell, Flow
from analyzer.rules.rulebook import Pays
from analyzer.support.arrays import Array

UNNOTED = 3  # the last layers, in which float best play notes its choices only if they are wanted


class LatticeEngine(Engine):
    """Serves a finite shoe of any size, if each of the game's tails has a shortcut."""

    def __init__(self, flow: Flow, stock: Stock, root: int = START) -> None:
        super().__init__(flow, stock, root)
        self.sweep = Sweep(flow, stock, root)
        self._priced: dict[Pays, tuple[Array, TailValues]] = {}

    def check_exact(self) -> None:
        self.check_exact_size()
        if self.flow.heads:
            require_agreement(self.flow, exact=True)

    def check_exact_size(self) -> None:
        parts, flow = self.sweep.parts, self.flow
        heads = {head for part in parts for program in part.programs for head in program.tails}
        for shortcut, _ in by_shortcut(flow, sorted(heads)):
            shortcut.check_exact(rank_counts(flow, self.stock.counts), flow.longest[self.root] - 1)

    def analyse(self, pays: Pays, player: Player | None, exact: bool) -> Analysis:
        if exact:
            self.check_exact()
        return _Analysis(self, pays, player, exact)

    def choices_of(self, player: Player) -> tuple[Choices, Player | None]:
        """A player's choices; and the player again, if a forward pass has yet to ask for some."""
        known = player.source
        same = isinstance(known, _Analysis) and known.flow is self.flow and known.root == self.root
        if isinstance(known, _Analysis) and same and known.stock == self.stock:
            return known.choices, None
        return prepare(self.sweep, player)

    def in_floats(self, pays: Pays) -> tuple[Array, TailValues]:
        """Some pays, and the tails' values under them. Tails are costly, so these are kept."""
        if pays not in self._priced:
            floats = np.array(pays, float)
            self._priced[pays] = floats, tail_values(self.sweep, floats)
        return self._priced[pays]


def _few_and_long(pays: Pays) -> bool:
    """Whole numbers carry every digit of the pays, while the referee keeps a tally for each pay."""
    return len(set(pays)) <= 32 and lcm(*(pay.denominator for pay in pays)) > 10**15


class _Analysis(Analysis):
    """Exact figures are all found at once. In floats an EV is much quicker, so the rest waits."""

    def __init__(
        self,
        engine: LatticeEngine,
        pays: Pays,
        player: Player | None,
        exact: bool,
        unnoted: int = UNNOTED,
    ) -> None:
        super().__init__(engine, pays, exact)
        self._engine, self._sweep = engine, engine.sweep
        self._chances: Sequence[Number] | None = None
        self._ask: Player | None = None
        self._ev: float | None = None
        self._noted = len(self._sweep.layers)  # the layers whose choices are in `_choices`
        if player is not None:
            self._choices, self._ask = engine.choices_of(player)
        elif not exact:
            self._find_best(max(self._noted - unnoted, 0))
        elif self.flow.heads or _few_and_long(pays):
            self._choices = best_by_referee(self._sweep, pays, *engine.in_floats(pays))
        else:
            self._choices = best_in_integers(self._sweep, pays)
        if exact:
            self._chances = exact_chances(self._sweep, self._choices, self._ask)
        else:
            ask_everywhere(self._sweep, self._choices, self._ask)

    def _find_best(self, layers: int) -> None:
        from analyzer.engines.lattice import floats  # Numba loads only if it is needed

        priced = self._engine.in_floats(self.pays)
        self._choices, ev = floats.best_play(self._sweep, *priced, layers)
        self._noted, self._ev = layers, ev if self._ev is None else self._ev  # to its last bit

    @property
    def choices(self) -> Choices:
        if self._noted < len(self._sweep.layers):
            self._find_best(len(self._sweep.layers))
        return self._choices

    def chances(self) -> Sequence[Number]:
        if self._chances is None:
            self._chances = float_chances(self._sweep, self.choices)
        return self._chances

    def mean(self, pays: Pays) -> Number:
        if self._ev is not None and pays == self.pays:
            return self._ev
        if self._chances is not None:
            return super().mean(pays)
        from analyzer.engines.lattice import floats

        return floats.mean(self._sweep, *self._engine.in_floats(pays), self.choices)

    def find_cells(self, afterwards: Analysis | None = None) -> dict[Cell, CellFigures]:
        floats = Floats(*self._engine.in_floats(self.pays))
        then = afterwards.choices if isinstance(afterwards, _Analysis) else self.choices
        return cell_figures(self._sweep, floats, self.choices, self._ask, then)

    def values(self, positions: Sequence[Position]) -> list[float]:
        floats = Floats(*self._engine.in_floats(self.pays))
        return values_at(self._sweep, floats, self.choices, positions)

    def recall(self, node: int, seen: Array) -> Array:
        plays = np.full(seen.shape[1], -1, np.int8)
        for index, part in enumerate(self._sweep.parts):
            depth = int(seen[:, 0].sum()) - (part.opening is not None)
            if 0 <= depth < len(part.programs) and node in part.programs[depth].choices:
                taken = seen - (np.arange(len(seen)) == part.opening)[:, None]
                known = ((taken >= 0) & (taken <= np.array(part.counts)[:, None])).all(axis=0)
                if depth >= self._noted and known.tolist() == [True]:
                    return self._solve_from(node, seen)
                columns = find_columns(self._sweep.layers, taken[:, known])
                choices = self._choices if depth < self._noted else self.choices
                plays[known] = choices[index][depth][part.programs[depth].choices[node], columns]
                break
        return plays

    def _solve_from(self, node: int, seen: Array) -> Array:
        """One late choice is far quicker solved by itself than noted with all the others."""
        left = Stock(tuple((self.stock.counts - seen[:, 0]).tolist()))
        rest = _Analysis(LatticeEngine(self.flow, left, node), self.pays, None, False, unnoted=0)
        return rest.recall(node, 0 * seen)
