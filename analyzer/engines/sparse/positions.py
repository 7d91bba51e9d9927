"""Every position that a hand can come to, found a card at a time and numbered.

From a shoe of 2, 8, 8 and K, one call has a position before any card, three choices after the first
card, and six draws that those choices lead to. They make three *stages*. A stage leads only to
later ones, so values are found from the last stage back, and chances from the first stage on.

The flow's endings take the first numbers, and the positions follow.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from analyzer.cards.kinds import Stock
from analyzer.cards.shoe import Counts
from analyzer.engines.engine import Arrival
from analyzer.engines.sparse.deals import Deals, Lists
from analyzer.engines.sparse.limit import MOST_BRANCHES, too_large
from analyzer.engines.sparse.merging import merged, merges
from analyzer.rules.flow import START, Flow
from analyzer.support.arrays import Array, each_once, numbered
from analyzer.support.checks import TooLargeError

# Other work is counted in the branches that would take as long: a layer, a step in making a list, a
# product in pricing one, and one count of a new stock.
LAYER, LIST_STEP, LIST_PRODUCTS, COUNTS = 2000, 3, 1 / 30, 1 / 3


class NodeTables:
    """A flow as arrays by node. If `plain`, no kinds are merged and no deals are listed."""

    def __init__(self, flow: Flow, plain: bool) -> None:
        self.flow, nodes = flow, flow.nodes
        self.merges = {} if plain else merges(flow)
        unmerged = tuple(range(len(flow.kinds)))
        met = [unmerged, *(self.merges.get(number, unmerged) for number in range(len(nodes)))]
        self.different, self.merge = list(dict.fromkeys(met)), np.array(numbered(met)[1:])
        self.ending = np.array([-1 if n.ending is None else n.ending for n in nodes], np.int32)
        self.empty = np.array([node.empty or 0 for node in nodes])
        width = max(len(flow.kinds), *(len(node.after) for node in nodes))
        self.after = np.zeros((len(nodes), width), np.int32)
        self.plays = np.array([len(node.plays) for node in nodes])
        for number, node in enumerate(nodes):  # A short row is filled out with its first entry.
            if node.after:
                self.after[number] = node.after + node.after[:1] * (width - len(node.after))
        in_a_row = flow.fold(lambda _: 0, lambda later: 1 + max(later), lambda *_: 0)
        self.choices_in_a_row = np.array([in_a_row.get(n, 0) for n in range(len(nodes))])
        self.lists = Lists(flow, self.merges)

    def plays_at(self, choices: Array) -> Array:
        """The node that each play of some choices leads to, as [choice, play]."""
        return self.after[choices, : self.plays[choices].max(initial=0)]


tables_of = lru_cache(maxsize=8)(NodeTables)


@dataclass
class Stage:
    """Some choices, or some draws, all with so many cards gone. They are sorted by node."""

    depth: int
    is_choice: bool
    numbers: slice
    nodes: Array
    stocks: Array  # [kind, stock]: all that are met at this depth
    stock: Array  # each position's, among those
    after: Array = field(init=False)  # [position, play or kind]: the number that it leads to

    @property
    def left(self) -> Array:
        """The cards left at each of the stage's positions, as [kind, position]."""
        return self.stocks[:, self.stock]

    def by_node(self) -> Iterator[tuple[int, slice]]:
        """Each node of the stage, with the stretch of positions that are at it."""
        return _runs(self.nodes)


@dataclass
class Listed:
    """The positions at one draw whose deals are listed."""

    deals: Deals
    numbers: Array
    left: Array  # [kind, position]


class _PositionLayer:
    """The positions with so many cards gone. Each has a key, made of its node and its stock."""

    def __init__(self, tables: NodeTables, stocks: Array, nodes: Array, stock: Array) -> None:
        """From the positions that a card leads to, add those that their choices lead to."""
        self.tables, self.stocks, self.width = tables, stocks, stocks.shape[1]
        self.keys = self._keys(nodes, stock)
        for in_a_row in range(tables.choices_in_a_row[nodes].max(initial=0), 0, -1):
            choices = self.keys[tables.choices_in_a_row[self.keys // self.width] == in_a_row]
            nodes, stock = np.divmod(choices, self.width)
            onward = self._keys(tables.plays_at(nodes), stock[:, None])
            self.keys = each_once(np.concatenate([self.keys, onward]))
        self.numbers = np.zeros(len(self.keys), np.int32)

    def _keys(self, nodes: Array, stock: Array) -> Array:
        keys = nodes.astype(np.int64) * self.width + stock
        return each_once(keys[self.tables.ending[nodes] < 0])

    def numbers_of(self, nodes: Array, stock: Array) -> Array:
        """The number of each of some positions in this layer, or of its ending if it is settled."""
        numbers: Array = self.tables.ending[nodes]
        keys = nodes.astype(np.int64) * self.width + stock
        numbers[numbers < 0] = self.numbers[self.keys.searchsorted(keys[numbers < 0])]
        return numbers

    def find(self, node: int, left: Counts) -> int | None:
        """The number of one position, or None if no hand comes to it."""
        if left not in self._stock_index:
            return None
        key = node * self.width + self._stock_index[left]
        index = self.keys.searchsorted(key)
        return int(self.numbers[index]) if key in self.keys[index : index + 1] else None

    @cached_property
    def _stock_index(self) -> dict[Counts, int]:
        return {tuple(counts): index for index, counts in enumerate(self.stocks.T.tolist())}


class Positions:
    """Every position of a game and shoe, in stages. Too many are refused before any is priced."""

    def __init__(
        self,
        flow: Flow,
        stock: Stock,
        root: int,
        plain: bool = False,
        most: int = MOST_BRANCHES,
        ends: frozenset[int] = frozenset(),
        unlisted: frozenset[int] = frozenset(),
    ) -> None:
        self.flow, self.tables, self.cards = flow, tables_of(flow, plain), sum(stock.counts)
        self.size, self.branches, self._most = len(flow.endings), 0.0, most
        self.stages: list[Stage] = []
        # The positions at the nodes `ends` are not dealt to. They are listed here, by number.
        self._ends, self.arrivals = ends, list[tuple[slice, Arrival]]()
        self._unlisted = unlisted  # These draws are dealt one card, even if they have a list.
        self._layers: list[_PositionLayer] = []
        self._listed = defaultdict[Deals, list[tuple[Array, Array]]](list)

        shoe, nodes, first = np.array([stock.counts], np.int32).T, np.array([root]), np.array([0])
        draws = self._add(_PositionLayer(self.tables, shoe, nodes, first))
        self.start = int(self._layers[0].numbers_of(nodes, first)[0])
        while draws is not None:
            draws = self._deal(draws)

        # `deepest` is the most cards that a hand can take.
        self.listed, self.deepest = [], len(self._layers) - 1
        for deals, found in self._listed.items():
            numbers, left = map(np.hstack, zip(*found, strict=True))
            self.listed.append(Listed(deals, numbers, left))
            self.deepest = max(self.deepest, self.cards - int(left.sum(axis=0).min()) + deals.cards)

    @property
    def nodes(self) -> Array:
        """The node of each position, by its number. The endings have 0."""
        nodes = np.zeros(self.size, np.int32)
        for layer in self._layers:
            nodes[layer.numbers] = layer.keys // layer.width
        return nodes

    def find(self, node: int, left: Counts, by_card: bool = True) -> int | None:
        """The number of a position, or None if no hand comes to it.

        `by_card` says that a card led to it, and not a play. Only then are its kinds merged.
        """
        if (ending := self.flow.nodes[node].ending) is not None:
            return ending
        depth = self.cards - sum(left)
        if depth and by_card and (merge := self.tables.merges.get(node)):
            left = tuple(merged(np.array(left), merge).tolist())
        return self._layers[depth].find(node, left) if 0 <= depth < len(self._layers) else None

    def _add(self, layer: _PositionLayer) -> Stage | None:
        """Number a layer's positions, and make its stages. The draws are yet to be linked."""
        self._layers.append(layer)
        tables, depth = self.tables, len(self._layers) - 1
        nodes, stock = np.divmod(layer.keys, layer.width)
        self._spend(LAYER)

        def number_off(which: Array | slice) -> slice:
            numbers = slice(self.size, self.size + len(nodes[which]))
            layer.numbers[which], self.size = np.arange(numbers.start, numbers.stop), numbers.stop
            return numbers

        in_a_row = tables.choices_in_a_row[nodes]
        for node, which in _runs(nodes):
            # A last card is quicker dealt than listed.
            is_dealt = self.flow.longest.get(node) == 1 or node in self._unlisted
            if node in self._ends:
                numbers = number_off(which)
                self.arrivals.append((numbers, Arrival(node, layer.stocks[:, stock[which]])))
                in_a_row[which] = -1
            elif not is_dealt and (deals := tables.lists.at(node)):
                self._spend(LIST_STEP * deals.steps * (deals not in self._listed))
                self._spend(LIST_PRODUCTS * deals.sets * len(nodes[which]))
                number_off(which)
                self._listed[deals].append((layer.numbers[which], layer.stocks[:, stock[which]]))
                in_a_row[which] = -1
        stages = []
        for count in each_once(in_a_row[in_a_row >= 0])[::-1].tolist():
            which = in_a_row == count
            stages.append(
                Stage(depth, count > 0, number_off(which), nodes[which], layer.stocks, stock[which])
            )
        for stage in stages:
            if stage.is_choice:
                stage.after = layer.numbers_of(tables.plays_at(stage.nodes), stage.stock[:, None])
                self._spend(stage.after.size)
        self.stages += stages
        return stages[-1] if stages and not stages[-1].is_choice else None

    def _deal(self, draws: Stage) -> Stage | None:
        """Link some draws to the next layer, and give that layer's draws."""
        tables, kinds = self.tables, len(self.flow.kinds)
        self._spend(np.count_nonzero(draws.stocks, axis=0)[draws.stock].sum())
        draws.after = np.zeros((len(draws.nodes), kinds), np.int32)
        if draws.depth == self.cards:  # The shoe is empty.
            draws.after[:, 0] = tables.ending[tables.empty[draws.nodes]]
            return self._add(_PositionLayer(tables, draws.stocks, draws.nodes[:0], draws.stock[:0]))

        position, kind = np.nonzero(draws.left.T)
        nodes, stock = tables.after[draws.nodes[position], kind], np.zeros(len(kind), np.int32)
        # Many positions share a stock, so what a card leaves of it is worked out once.
        goes_on = tables.ending[nodes] < 0
        shape = len(tables.different), draws.stocks.shape[1], kinds
        dealt = tables.merge[nodes[goes_on]], draws.stock[position[goes_on]], kind[goes_on]
        codes, code = np.unique(np.ravel_multi_index(dealt, shape), return_inverse=True)
        self._spend(COUNTS * len(codes) * kinds)
        merge, before, card = np.unravel_index(codes, shape)
        left = draws.stocks[:, before]
        left[card, np.arange(len(card))] -= 1
        for index, which in _runs(merge):
            if index:
                left[:, which] = merged(left[:, which], tables.different[index])
        stocks, index_of = distinct(left)
        stock[goes_on] = index_of[code]

        layer = _PositionLayer(tables, stocks, nodes, stock)
        onward = self._add(layer)
        draws.after[position, kind] = layer.numbers_of(nodes, stock)
        return onward

    def _spend(self, branches: float) -> None:
        """Count some work, and refuse the game once it passes the limit."""
        self.branches += branches
        if self.branches > self._most:
            layer = self._layers[-1]
            nodes = layer.keys // layer.width
            raise too_large(self.flow, self.tables.merges, nodes, len(self._layers) - 1, self._most)


def within(
    flow: Flow, stock: Stock, branches: int, plain: bool = False, ends: frozenset[int] = frozenset()
) -> bool:
    """Whether a game and shoe take no more than so many branches, short of the nodes `ends`."""
    try:
        Positions(flow, stock, START, plain, branches, ends)
    except TooLargeError:
        return False
    return True


def _runs(values: Array) -> Iterator[tuple[int, slice]]:
    """Each of some sorted values, with the stretch that it fills."""
    starts = np.flatnonzero(np.diff(values, prepend=-1))
    ends = [*starts[1:].tolist(), len(values)]
    return zip(values[starts].tolist(), map(slice, starts.tolist(), ends), strict=False)


def distinct(stocks: Array) -> tuple[Array, Array]:
    """The different columns of counts, and each column's index among them.

    A column is read as one number, with a digit for each kind, which is quicker to sort.
    """
    codes, span = np.zeros(stocks.shape[1], np.int64), 1
    for counts in stocks if stocks.size else ():
        digits = counts - counts.min()
        base = int(digits.max()) + 1
        if span * base >= 2**63:
            codes, span = np.unique(codes, return_inverse=True)[1], len(codes)
        codes, span = codes * base + digits, span * base
    _, first, index = np.unique(codes, return_index=True, return_inverse=True)
    return stocks[:, first], index
