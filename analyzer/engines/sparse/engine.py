"""The recursion's two passes, done a stage of positions at a time.

Exact work is in whole numbers, as in the lattice: a value is multiplied by the number of ordered
deals of all the cards that the longest hand could still take, which is called the *scale*.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from math import lcm, log2

import numpy as np

from analyzer.cards.kinds import Stock
from analyzer.engines.cells import CellFigures, CellSums
from analyzer.engines.engine import Analysis, Arrival, Front, Number, Position
from analyzer.engines.player import Hands, Player
from analyzer.engines.sparse.limit import MOST_BRANCHES
from analyzer.engines.sparse.positions import Positions, Stage
from analyzer.engines.tolerance import TOLERANCE, unit_of
from analyzer.rules.flow import START, Cell, Flow
from analyzer.rules.rulebook import Pays
from analyzer.support.arrays import Array
from analyzer.support.checks import TooLargeError

UNASKED = -1
MOST_BITS = 8 * 10**9  # All the exact values together may take so many bits.


class SparseEngine(Front):
    """The engine for long hands. It serves any game on a finite shoe, if its positions are few."""

    def __init__(
        self,
        flow: Flow,
        stock: Stock,
        root: int = START,
        most: int = MOST_BRANCHES,
        walks_tails: bool = True,
    ) -> None:
        """It is refused past `most` branches. Unless it `walks_tails`, it must be given `tails`."""
        super().__init__(flow, stock, root)
        ends = frozenset() if walks_tails else flow.heads
        self.positions = Positions(flow, stock, root, most=most, ends=ends)
        self._priced: dict[Pays, list[Array]] = {}

    def arrivals(self) -> list[Arrival]:
        return [arrival for _, arrival in self.positions.arrivals]

    def largest_mean(self, amounts: Sequence[Array]) -> float:
        nothing = np.zeros(len(self.flow.endings))
        values = self.in_floats.backward(nothing, lambda _, each: each.argmax(axis=1), amounts)
        return float(values[self.positions.start])

    def tail_values(self, pays: Pays) -> list[Array]:
        """The value of each arrival. Tails are costly, so these are kept."""
        if self.tails and pays not in self._priced:
            self._priced[pays] = self.tails.values(np.array(pays, float))
        return self._priced.get(pays, [])

    def check_exact(self) -> None:
        positions = self.positions
        if positions.size * positions.deepest * log2(positions.cards + 1) / 2 > MOST_BITS:
            raise TooLargeError(
                f"a hand can take {positions.deepest:,} cards from this shoe, which makes its "
                "exact figures too long: use exact=False, or fewer decks"
            )

    def analyse(self, pays: Pays, player: Player | None, exact: bool) -> Analysis:
        return _SparseAnalysis(self, pays, player, self.in_integers if exact else self.in_floats)

    def plays_of(self, player: Player) -> Array:
        """A player's play by position, at each choice that the player can come to."""
        return _SparseAnalysis(self, (), player, self.in_floats).made

    @cached_property
    def in_floats(self) -> "_Passes":
        return _Passes(self.positions, exact=False)

    @cached_property
    def in_integers(self) -> "_Passes":
        self.check_exact()
        return _Passes(self.positions, exact=True)


class _Passes:
    """The backward and forward passes, in whole numbers or in floats, where every scale is 1."""

    def __init__(self, positions: Positions, exact: bool) -> None:
        self.positions, self.exact, self.endings = positions, exact, len(positions.flow.endings)
        self.dtype = object if exact else float
        self.scale = np.ones(positions.deepest + 1, self.dtype)  # by depth
        for depth in reversed(range(positions.deepest) if exact else []):
            self.scale[depth] = self.scale[depth + 1] * max(positions.cards - depth, 1)
        self.listed = []  # for each list: [ending, position], its chance times the scale
        for listed in positions.listed:
            if exact:
                depth = positions.cards - listed.left.sum(axis=0)
                ways = listed.deals.ways(listed.left) * self.scale[depth + listed.deals.cards]
            else:
                ways = listed.deals.chances(listed.left)
            self.listed.append((listed.deals.endings, listed.numbers, ways))

    def backward(
        self, pays: Array, decide: Callable[[Stage, Array], Array], tails: Sequence[Array]
    ) -> Array:
        """Each position's value. `decide` gives a stage's plays, from their values."""
        values = np.zeros(self.positions.size, self.dtype)
        for endings, numbers, ways in self.listed:
            values[numbers] = pays[endings] @ ways
        for (arrived, _), amounts in zip(self.positions.arrivals, tails, strict=True):
            values[arrived] = amounts
        for stage in reversed(self.positions.stages):
            values[: self.endings] = pays * self._scale_after(stage)
            onward = values[stage.after]
            if stage.is_choice:
                values[stage.numbers] = onward[np.arange(len(onward)), decide(stage, onward)]
            else:
                values[stage.numbers] = (self._cards(stage) * onward).sum(axis=1)
        values[: self.endings] = pays
        return values

    def forward(self, follow: Callable[[Stage, Array], Array]) -> Array:
        """The ways to come to each position, and to each ending on the first scale.

        `follow` is told which of a stage's choices are reached, and marks the plays to follow.
        """
        ways, ended = np.zeros(self.positions.size, self.dtype), np.zeros(self.endings, self.dtype)
        ways[self.positions.start] = 1
        for stage in self.positions.stages:
            here = ways[stage.numbers]
            shares = follow(stage, here != 0) if stage.is_choice else self._cards(stage)
            taken = np.nonzero((here != 0)[:, None] & (shares != 0))  # positions, and branches
            np.add.at(ways, stage.after[taken], here[taken[0]] * shares[taken])
            ended += ways[: self.endings] * self._scale_after(stage)
            ways[: self.endings] = 0
        for endings, numbers, listed in self.listed:
            ended[endings] += listed @ ways[numbers]
        ways[: self.endings] += ended
        return ways

    def _scale_after(self, stage: Stage) -> Number:
        scale: Number = self.scale[stage.depth + (not stage.is_choice)]
        return scale

    def _cards(self, draws: Stage) -> Array:
        """The weight of each kind in some draws, as [position, kind]: its count, or its chance.

        An empty shoe has one way to go on, which is put under the first kind.
        """
        cards = self.positions.cards - draws.depth
        left: Array = draws.left.T if cards else np.eye(1, len(draws.stocks), dtype=int)
        left = np.broadcast_to(left, draws.after.shape)
        return left.astype(object) if self.exact else left / max(cards, 1)


class _SparseAnalysis(Analysis):
    """The sparse engine's answers, for a player or, with None, for best play."""

    def __init__(
        self, engine: SparseEngine, pays: Pays, player: Player | None, passes: _Passes
    ) -> None:
        super().__init__(engine, pays)
        self._engine, self._player, self._positions = engine, player, engine.positions
        self.made = np.full(engine.positions.size, UNASKED, np.int8)  # the play at each choice
        known, here = player and player.repeats, (self.flow, self.stock, self.root)
        if isinstance(known, _SparseAnalysis) and (known.flow, known.stock, known.root) == here:
            self.made[:] = known.made
        elif player is None:
            self._find_best(passes)
        reached = passes.forward(self._own_play)
        if engine.tails:
            at_heads = [reached[numbers] for numbers, _ in self._positions.arrivals]
            reached[: passes.endings] += engine.tails.chances(at_heads)
        ways, whole = reached[: passes.endings].tolist(), passes.scale[0]
        self._chances = [Fraction(n, whole) for n in ways] if passes.exact else ways

    def _find_best(self, passes: _Passes) -> None:
        """Note the first of the best plays at every choice. In floats, near ones are equal."""
        unit, denominator = unit_of(self.pays), lcm(*(pay.denominator for pay in self.pays))

        def first_best(stage: Stage, values: Array) -> Array:
            least = values.max(axis=1)
            if not passes.exact:
                least -= TOLERANCE * np.maximum(abs(least), unit)
            self.made[stage.numbers] = (values >= least[:, None]).argmax(axis=1)
            return self.made[stage.numbers]

        pays = [int(pay * denominator) if passes.exact else pay for pay in self.pays]
        if self.flow.choices:
            tails = self._engine.tail_values(self.pays)
            passes.backward(np.array(pays, passes.dtype), first_best, tails)

    def _own_play(self, stage: Stage, reached: Array) -> Array:
        """Mark the play that is made at each of a stage's choices, as [position, play]."""
        self._ask(stage, reached)
        marks: Array = self.made[stage.numbers, None] == np.arange(stage.after.shape[1])
        return marks

    def _every_play(self, stage: Stage, reached: Array) -> Array:
        """Mark every legal play at each of a stage's choices, as [position, play]."""
        self._ask(stage, reached)
        legal = self._positions.tables.plays[stage.nodes]
        marks: Array = legal[:, None] > np.arange(stage.after.shape[1])
        return marks

    def _ask(self, stage: Stage, reached: Array) -> None:
        """A player is asked only about hands that come up, and about each only once."""
        made = self.made[stage.numbers]
        for node, which in stage.by_node() if self._player else ():
            new = which.start + np.flatnonzero(reached[which] & (made[which] == UNASKED))
            if self._player and len(new):
                seen = np.array(self.stock.counts)[:, None] - stage.stocks[:, stage.stock[new]]
                hands = Hands(self.flow.kinds, self.stock, seen)
                fixed = self._player.fixed_play(node)
                made[new] = self._player.plays(node, hands) if fixed is None else fixed

    def chances(self) -> Sequence[Number]:
        return self._chances

    def find_cells(self, afterwards: Analysis | None = None) -> dict[Cell, CellFigures]:
        nodes, passes, sums = self.flow.nodes, self._engine.in_floats, CellSums()
        chances, anyhow = passes.forward(self._own_play), passes.forward(self._every_play)
        then = afterwards if isinstance(afterwards, _SparseAnalysis) else self
        passes.forward(then._every_play)
        values = then._values()
        every = np.arange(self._positions.size)
        choices = [
            (nodes[node], every[stage.numbers][which], stage.after[which])
            for stage in self._positions.stages
            if stage.is_choice
            for node, which in stage.by_node()
        ]
        reached = {node.cell for node, numbers, _ in choices if chances[numbers].any()}
        for node, numbers, after in choices:
            weight, plays = (chances if node.cell in reached else anyhow)[numbers], len(node.plays)
            made = np.bincount(self.made[numbers].clip(min=0), weight, plays)
            sums.add(node.cell, (weight @ values[after[:, :plays]]).tolist(), made.tolist())
        return sums.figures(reached, unit_of(self.pays))

    def values(self, positions: Sequence[Position]) -> list[float]:
        values = self._values()
        return [float(values[self._positions.find(node, left.counts)]) for node, left in positions]

    def play_values(self, choice: int, left: Stock) -> list[float] | None:
        if self._positions.find(choice, left.counts) is None:
            return None
        onward = self.flow.nodes[choice].after
        numbers = (self._positions.find(after, left.counts, by_card=False) for after in onward)
        return [float(self._kept_values[number]) for number in numbers]

    @cached_property
    def _kept_values(self) -> Array:
        return self._values()

    def recall(self, node: int, seen: Array) -> Array:
        lefts = (self.stock.counts - seen.T).tolist()
        numbers = (self._positions.find(node, tuple(left)) for left in lefts)
        return np.array([UNASKED if n is None else self.made[n] for n in numbers], np.int8)

    def _values(self) -> Array:
        """Each position's EV in floats, under the plays that are made."""
        pays, tails = np.array(self.pays, float), self._engine.tail_values(self.pays)
        passes = self._engine.in_floats
        return passes.backward(pays, lambda stage, _: self.made[stage.numbers], tails)
