"""Best play's EV with glimpses: a backward pass for each way in which `solve` lays a game out.

A glimpse comes only with a card, so the value of a choice that starts the hand is its blind one.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial

import numpy as np

from analyzer.cards.kinds import Stock
from analyzer.engines.cut.engine import CutEngine, raise_the_cut
from analyzer.engines.engine import Arrival
from analyzer.engines.infinite import tail_exits
from analyzer.engines.lattice import LatticeEngine
from analyzer.engines.lattice.sweep import Place
from analyzer.engines.picking import engine_for
from analyzer.engines.sparse.positions import Positions, tables_of
from analyzer.rules.flow import START, Flow
from analyzer.studies.protection.dealer import AfterCard, OneCardLater
from analyzer.studies.protection.sums import BLIND, Glimpse, Sums, Values, rivals
from analyzer.support.arrays import Array
from analyzer.support.checks import TooLargeError

LATEST_FIRST_CUT = 8  # cards


def glimpser(flow: Flow, stock: Stock, pays: Array, keenest: Glimpse) -> Callable[[Glimpse], float]:
    """A function that gives the EV for a glimpse. Any tails are priced here, once for all calls.

    Their error is bounded for the `keenest` glimpse, and so for any that tells less or is rarer.
    """
    if stock.put_back:
        return _Infinite(flow, stock, pays).ev
    front = _front(flow, stock)
    later = OneCardLater(front.flow, front.arrivals)
    values: list[Array] = []
    if later.arrivals:

        def largest_mean(errors: list[Array]) -> float:
            return front.ev(np.zeros_like(pays), later.spread(errors), keenest)

        # Each try costs a pass, and a cut before the end of the player's hand is seldom enough.
        deepest = sum(stock.counts) - min(int(left[:, 0].sum()) for _, left in later.arrivals)
        first = min(deepest, LATEST_FIRST_CUT)
        tails = raise_the_cut(front.flow, stock, later.arrivals, pays, largest_mean, first)
        values = tails.values(pays)
    return partial(front.ev, pays, later.spread(values))


def _front(flow: Flow, stock: Stock) -> "_Lattice | _Sparse":
    """The hand as far as its tails, laid out as `solve` would have it."""
    engine = engine_for(flow, stock)
    front = engine.front if isinstance(engine, CutEngine) else engine
    if isinstance(front, LatticeEngine):
        return _Lattice(front)
    if front is engine:
        try:
            return _Sparse(front.flow, stock, frozenset())
        except TooLargeError:  # Dealing each play's first card can make a walk too long.
            if not flow.with_tails.heads:
                raise
    return _Sparse(flow.with_tails, stock, flow.with_tails.heads)


def _with_no_card(flow: Flow, number: int, pays: Array) -> float:
    """The value of a node once the shoe is empty, which leaves nothing to glimpse."""
    node = flow.nodes[number]
    if node.ending is not None:
        return float(pays[node.ending])
    onward = node.after if node.plays else () if node.empty is None else (node.empty,)
    return max((_with_no_card(flow, after, pays) for after in onward), default=0.0)


class _Lattice:
    """A short hand, worked back a layer at a time."""

    def __init__(self, engine: LatticeEngine) -> None:
        self.flow, self.arrivals = engine.flow, engine.arrivals()
        self._sweep, self._heads = engine.sweep, engine.heads
        self._rivals_at = cache(partial(rivals, self.flow))

    def ev(self, pays: Array, tails: Sequence[AfterCard], glimpse: Glimpse) -> float:
        ev = 0.0
        for index, part in enumerate(self._sweep.parts):
            start = START if part.opening is None else self.flow.nodes[START].after[part.opening]
            entered = [{start}, *({node for _, node in each.exits} for each in part.programs)]
            below: dict[int, Array] = {}
            for depth, program in reversed(list(enumerate(part.programs))):
                at_heads = (tails[self._heads.index(Place(index, depth, n))] for n in program.tails)
                in_tails = {key: values for each in at_heads for key, values in each.items()}
                here = glimpse if depth or part.opening is not None else BLIND
                below = self._layer(index, depth, entered[depth], pays, below, in_tails, here)
            ev += below[start][0] * part.ways / part.out_of
        return float(ev)

    def _layer(
        self,
        index: int,
        depth: int,
        entered: set[int],
        pays: Array,
        below: dict[int, Array],
        in_tails: AfterCard,
        glimpse: Glimpse,
    ) -> dict[int, Array]:
        """The value of each node by which a layer is entered, given those of the layer below."""
        flow, sweep, part = self.flow, self._sweep, self._sweep.parts[index]
        width, cards = sweep.layers[depth].width, part.cards_left(depth)
        if not cards:
            return {n: np.full(width, _with_no_card(flow, n, pays)) for n in entered}

        def worth(columns: slice, kind: int, node: int) -> Array:
            if (ending := flow.nodes[node].ending) is not None:
                return pays[ending : ending + 1]
            if (kind, node) in in_tails:
                return in_tails[kind, node][columns]
            if node in below:
                return below[node].take(sweep.layers[depth + 1].into[kind, columns])
            return np.zeros(1)  # The shoe has no such card.

        values = {node: np.empty(width) for node in entered}
        for columns, _ in sweep.chunks(part, depth):
            shares = sweep.left(part, depth, columns).clip(min=0) / cards
            sums = Sums(self._rivals_at, shares, partial(worth, columns))
            for node in entered:
                values[node][columns] = sums.value(node, glimpse)
        return values


class _Sparse:
    """A long hand, worked back a stage at a time. The nodes `ends` are not dealt to."""

    def __init__(self, flow: Flow, stock: Stock, ends: frozenset[int]) -> None:
        played = frozenset(after for number in flow.choices for after in flow.nodes[number].after)
        self.flow = flow
        self._positions = positions = Positions(flow, stock, START, ends=ends, unlisted=played)
        self.arrivals = [arrival for _, arrival in positions.arrivals]
        self._listed = [each.deals.chances(each.left) for each in positions.listed]

    def ev(self, pays: Array, tails: Sequence[AfterCard], glimpse: Glimpse) -> float:
        positions, values = self._positions, Values(self._positions.size, glimpse)
        values.settle(slice(len(pays)), pays)
        for listed, chances in zip(positions.listed, self._listed, strict=True):
            values.settle(listed.numbers, pays[listed.deals.endings] @ chances)
        for (numbers, arrival), amounts in zip(positions.arrivals, tails, strict=True):
            if arrival.left.any():
                values.draw(numbers, arrival.left, self._after_head(arrival, pays, amounts))
            else:
                values.settle(numbers, np.array([_with_no_card(self.flow, arrival.head, pays)]))
        for stage in reversed(positions.stages):
            if stage.depth == positions.cards:
                ends = [_with_no_card(self.flow, node, pays) for node in stage.nodes]
                values.settle(stage.numbers, np.array(ends))
            elif stage.is_choice:
                values.choose(stage.numbers, stage.left, stage.after)
            else:
                values.draw(stage.numbers, stage.left, values.after_card[stage.after])
        return float(values.blind[positions.start])

    def _after_head(self, arrival: Arrival, pays: Array, amounts: AfterCard) -> Array:
        """The value after each card of a tail's first draw, as [position, kind]."""
        onward = np.zeros(arrival.left.T.shape)
        for kind, after in enumerate(self.flow.nodes[arrival.head].after):
            ending = self.flow.nodes[after].ending
            onward[:, kind] = amounts.get((kind, after), 0) if ending is None else pays[ending]
        return onward


class _Infinite:
    """A game on an infinite shoe, where a position is just a node."""

    def __init__(self, flow: Flow, stock: Stock, pays: Array) -> None:
        self._tables, self._left = tables_of(flow, True), np.array([stock.counts]).T
        self._known = pays[self._tables.ending]  # Only the endings' and the tails' are used.
        for draw, exits in tail_exits(flow, stock).items():
            self._known[draw] = sum(float(p) * self._known[end] for end, p in exits.items())
        # Nodes that have as many steps to go are valued together. The heads come first.
        steps = flow.fold(lambda _: 0, lambda later: 1 + max(later), lambda _, each: 1 + max(each))
        stages = defaultdict[tuple[int, bool], list[int]](list)
        for number in flow.order:
            if (node := flow.nodes[number]).after:
                stages[steps[number], bool(node.plays)].append(number)
        self._stages = [(np.array(stages[key]), key[1]) for key in sorted(stages)]

    def ev(self, glimpse: Glimpse) -> float:
        tables, values = self._tables, Values(len(self._known), glimpse)
        values.settle(slice(None), self._known)
        for nodes, is_choice in self._stages:
            if is_choice:
                values.choose(nodes, self._left, tables.plays_at(nodes))
            else:
                onward = values.after_card[tables.after[nodes, : len(self._left)]]
                values.draw(nodes, self._left, onward)
        return float(values.blind[START])
