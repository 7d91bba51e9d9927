"""The definition of best play, as a memoized recursion. Every faster engine is held equal to it.

A *position* is a node of the rules, with the cards that are left. Its value is

- the pay, if the hand is settled;
- the largest of its plays' values, if it is a choice;
- the mean over the next card, if it is a draw.

Take one call at even money, from a shoe of 2, 8, K and A. On the 8, Hi wins on two of the three
cards left, and is worth 2/3 - 1/3 = 1/3. Low is worth -1/3, so the choice is worth 1/3. The K is
worth 1/3 too, and the 2 and the A are sure wins. The game is worth (1 + 1/3 + 1/3 + 1) / 4.

>>> from analyzer import CardSharks, Shoe, solve
>>> game = CardSharks(levels=(1,), pays=(1,), switch=(False,))
>>> solve(game, Shoe([1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1]), engine="recursion").ev
Fraction(2, 3)

The recursion takes no shortcut: it deals a dealer's cards one by one. Its numbers are FLINT's
fractions, which are quicker than Python's.
"""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np
from flint import fmpq

from analyzer.cards.kinds import Stock
from analyzer.engines.cells import CellFigures, CellSums
from analyzer.engines.engine import Analysis, Engine, Number, Position, add
from analyzer.engines.infinite import tail_exits
from analyzer.engines.player import Hands, Player
from analyzer.engines.sparse.limit import MOST_BRANCHES
from analyzer.engines.sparse.positions import Positions
from analyzer.engines.tolerance import unit_of
from analyzer.rules.flow import MOST_STEPS, START, Cell, Flow
from analyzer.rules.rulebook import Pays
from analyzer.support.arrays import Array
from analyzer.support.checks import TooLargeError

SURE = fmpq(1)


class Recursion:
    """The value of every position met, under best play or following a player.

    With `try_all` every legal play is valued, and not only the one that is made.
    """

    def __init__(self, engine: Engine, pays: Pays, player: Player | None, try_all: bool) -> None:
        self.flow, self.player, self.try_all = engine.flow, player, try_all
        self.pays = [fmpq(pay.numerator, pay.denominator) for pay in pays]
        self.exits = tail_exits(self.flow, engine.stock) if engine.stock.put_back else {}
        # Each position is entered after all those that it leads to.
        self.values: dict[Position, fmpq] = {}
        self.plays: dict[Position, int] = {}
        self.start = engine.root, engine.stock
        self.value(self.start)

    def value(self, position: Position) -> fmpq:
        """The EV of the rest of the hand from a position."""
        node = self.flow.nodes[position[0]]
        if node.ending is not None:
            return self.pays[node.ending]
        if position not in self.values:
            if node.plays:
                values = []
                for option in self.options(position) if self.try_all else []:
                    values.append(self.value(option))
                self.plays[position] = self.choose(position, values)
            mean = fmpq(0)
            for chance, onward in self.branches(position):
                mean += chance * self.value(onward)
            self.values[position] = mean
        return self.values[position]

    def choose(self, position: Position, values: list[fmpq]) -> int:
        """The play made at a choice: the player's, or with no player the first of the best."""
        if self.player is None:
            return values.index(max(values))
        node, left = position
        return self.player.play(node, Hands.one(self.flow.kinds, self.start[1], left))

    def options(self, position: Position) -> list[Position]:
        """The position that each legal play leads to."""
        node, left = position
        return [(after, left) for after in self.flow.nodes[node].after]

    def branches(self, position: Position) -> list[tuple[fmpq, Position]]:
        """The positions that the hand can go to next, each after its chance."""
        number, left = position
        node, cards = self.flow.nodes[number], sum(left.counts)
        if node.plays:
            return [(SURE, (node.after[self.plays[position]], left))]
        if number in self.exits:  # This tail might cycle for ever, as its cards are put back.
            return [(chance, (end, left)) for end, chance in self.exits[number].items()]
        if not cards and node.empty is not None:
            return [(SURE, (node.empty, left))]
        return [(fmpq(n, cards), (node.after[kind], rest)) for kind, n, rest in left.deals()]

    def reach(self, every_play: bool = False) -> tuple[dict[Position, fmpq], list[fmpq]]:
        """The chance of each position and of each ending, pushed forward from the start.

        With `every_play`, a choice passes its whole chance to each of its plays.
        """
        positions: dict[Position, fmpq] = defaultdict(fmpq)
        endings = [fmpq(0)] * len(self.pays)

        def arrive(position: Position, chance: fmpq) -> None:
            if (ending := self.flow.nodes[position[0]].ending) is None:
                positions[position] += chance
            else:
                endings[ending] += chance

        arrive(self.start, SURE)
        for position in filter(positions.__contains__, reversed(self.values)):
            if every_play and position in self.plays:
                for onward in self.options(position):
                    arrive(onward, positions[position])
            else:
                for chance, onward in self.branches(position):
                    arrive(onward, positions[position] * chance)
        return positions, endings


class RecursionEngine(Engine):
    """The engine that runs the recursion. It serves any game, on a small or infinite shoe."""

    def __init__(self, flow: Flow, stock: Stock, root: int = START) -> None:
        if not stock.put_back and not _is_small(flow, stock, root):
            raise TooLargeError(
                f"the recursion would pass its limit of {MOST_BRANCHES // 10**6} million branches, "
                f"or {MOST_STEPS} steps in a hand: leave engine out, or use a smaller shoe"
            )
        super().__init__(flow, stock, root)

    def analyse(self, pays: Pays, player: Player | None, exact: bool) -> Analysis:
        return _RecursionAnalysis(self, pays, player, exact)


def _is_small(flow: Flow, stock: Stock, root: int) -> bool:
    """Whether the recursion would keep within its limits on branches and on steps in a hand."""
    try:
        return len(Positions(flow, stock, root, plain=True).stages) <= MOST_STEPS
    except TooLargeError:
        return False


class _RecursionAnalysis(Analysis):
    """The recursion's answers. They are always found exactly, and rounded if floats are wanted."""

    def __init__(self, engine: Engine, pays: Pays, player: Player | None, exact: bool) -> None:
        super().__init__(engine, pays)
        self.exact = exact
        self._engine, self._found = engine, Recursion(engine, pays, player, try_all=player is None)

    def chances(self) -> list[Number]:
        return [chance if self.exact else float(chance) for chance in self._chances]

    def mean(self, pays: Pays) -> Number:
        mean = add(pay * chance for pay, chance in zip(pays, self._chances, strict=True))
        return mean if self.exact else float(mean)

    @cached_property
    def _chances(self) -> list[Fraction]:
        return [Fraction(int(chance.p), int(chance.q)) for chance in self._found.reach()[1]]

    def find_cells(self, afterwards: Analysis | None = None) -> dict[Cell, CellFigures]:
        found, nodes, sums = self._found, self.flow.nodes, CellSums()
        if not found.try_all:
            found = Recursion(self._engine, self.pays, found.player, try_all=True)
        then = afterwards._found if isinstance(afterwards, _RecursionAnalysis) else found
        chances, anyhow = found.reach()[0], found.reach(every_play=True)[0]
        reached = {nodes[at[0]].cell for at in found.plays if at in chances}
        for position, play in found.plays.items():
            cell = nodes[position[0]].cell
            if weight := float((chances if cell in reached else anyhow).get(position, 0)):
                values = [weight * float(then.value(onward)) for onward in found.options(position)]
                sums.add(cell, values, [weight * (n == play) for n in range(len(values))])
        return sums.figures(reached, unit_of(self.pays))

    def values(self, positions: Sequence[Position]) -> list[float]:
        return [float(self._found.value(position)) for position in positions]

    def play_values(self, choice: int, left: Stock) -> list[float]:
        return self.values(self._found.options((choice, left)))

    def recall(self, node: int, seen: Array) -> Array:
        lefts = [self.stock] * seen.shape[1]
        if not self.stock.put_back:
            lefts = [Stock(tuple(left)) for left in (self.stock.counts - seen.T).tolist()]
        return np.array([self._found.plays.get((node, left), -1) for left in lefts], np.int8)
