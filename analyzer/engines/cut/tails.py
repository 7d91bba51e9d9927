"""The two passes over a tail's blocks: values and their errors backward, and chances forward."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache

import numpy as np

from analyzer.cards.kinds import Stock
from analyzer.engines.cut.blocks import Block, Blocks
from analyzer.engines.cut.put_back import PutBack, Row
from analyzer.engines.engine import Arrival
from analyzer.engines.sparse.merging import Merge
from analyzer.rules.flow import Flow
from analyzer.support.arrays import Array
from analyzer.support.work import tracked

AT_ONCE = 1 << 14  # So many sets are put back together, which keeps the work in cache.

ByMerge = dict[Merge, Row]
"""An amount for each block of a layer, by draw and then by set."""


class CutTails:
    """The tails that some hands come to, dealt properly until `cut` cards are gone.

    Each answer has an array for each arrival, with an entry for each of its shoes.
    """

    def __init__(self, flow: Flow, stock: Stock, arrivals: Sequence[Arrival], cut: int) -> None:
        self.blocks = Blocks(flow, stock, arrivals, cut)
        self._draws, self._endings = self.blocks.draws, len(flow.endings)
        self._errors: dict[bytes, list[Array]] = {}

    def values(self, pays: Array) -> list[Array]:
        """The mean pay."""
        return self._backward(pays, lambda put_back, _: put_back.values(pays))

    def errors(self, pays: Array) -> list[Array]:
        """The most by which each of `values` can be wrong for having put cards back."""

        @cache
        def span(draw: int) -> float:
            return float(np.ptp(pays[self._draws.endings_after(draw)]))

        def at_cut(put_back: PutBack, draws: list[int]) -> Row:
            repeats = put_back.repeats()
            return {draw: span(draw) * repeats[draw] for draw in draws}

        if (key := pays.tobytes()) not in self._errors:
            self._errors[key] = self._backward(np.zeros_like(pays), at_cut)
        return self._errors[key]

    def _backward(self, pays: Array, at_cut: Callable[[PutBack, list[int]], Row]) -> list[Array]:
        layers, found = self.blocks.layers, [np.zeros(0)] * len(self.blocks.arrivals)
        below: ByMerge = {}
        for depth in _tracked(range(len(layers))[::-1]):
            below = {
                m: self._dealt(block, depth, pays, below) for m, block in layers[depth].items()
            }
            for merge, block in layers[depth].items():
                for sets, put_back in self._put_back(block):
                    amounts = at_cut(put_back, block.draws)
                    for draw in block.draws:
                        below[merge][draw][sets] = amounts[draw]
            for index, (at, draw, entry) in enumerate(self.blocks.arrivals):
                if at == depth:
                    found[index] = np.zeros(len(entry.real))
                    values = below[self._draws.merges[draw]][draw]
                    found[index][entry.real] = values[entry.places[entry.real]]
        return found

    def _dealt(self, block: Block, depth: int, pays: Array, below: ByMerge) -> Row:
        """Each draw's mean over the next card, given the next layer's amounts."""
        nodes, cards = self._draws.nodes, self.blocks.cards - depth
        if not cards:
            return {n: np.full(block.width, pays[self._if_empty(n)]) for n in block.draws}
        values = {draw: np.zeros(block.width) for draw in block.draws}
        shares = block.left() / cards if block.sources else ()
        for (row, after), sources in block.sources.items():
            if (ending := nodes[after].ending) is None:
                merge = self._draws.merges[after]
                term = shares[row] * below[merge][after][block.into[row, merge]]
            elif pays[ending]:
                term = shares[row] * pays[ending]
            else:
                continue
            for draw in sources:
                values[draw] += term
        return values

    def chances(self, weights: Sequence[Array]) -> Array:
        """The chance of each of the flow's endings, given the chance of each arrival's shoes."""
        layers, chances = self.blocks.layers, np.zeros(self._endings)

        def blank(depth: int) -> ByMerge:
            blocks = layers[depth].items() if depth < len(layers) else ()
            return {m: {n: np.zeros(block.width) for n in block.draws} for m, block in blocks}

        here = blank(0)
        for depth in _tracked(range(len(layers))):
            for (at, draw, entry), weight in zip(self.blocks.arrivals, weights, strict=True):
                if at == depth:
                    reached = here[self._draws.merges[draw]][draw]
                    _add(reached, entry.places[entry.real], weight[entry.real])
            below = blank(depth + 1)
            for merge, block in layers[depth].items():
                for sets, put_back in self._put_back(block):
                    ends = put_back.chances({n: each[sets] for n, each in here[merge].items()})
                    chances[list(ends)] += list(ends.values())
                self._deal_on(block, depth, here[merge], below, chances)
            here = below
        return chances

    def _deal_on(self, block: Block, depth: int, here: Row, below: ByMerge, chances: Array) -> None:
        """Pass a block's chances on to the next layer, and to the endings."""
        cards = self.blocks.cards - depth
        for draw in () if cards else block.draws:
            chances[self._if_empty(draw)] += here[draw].sum()
        shares = block.left() * ~block.put_back / cards if block.sources else ()
        for (row, after), sources in block.sources.items():
            dealt = shares[row] * sum(here[draw] for draw in sources)
            if (ending := self._draws.nodes[after].ending) is None:
                merge = self._draws.merges[after]
                _add(below[merge][after], block.into[row, merge], dealt)
            else:
                chances[ending] += dealt.sum()

    def _put_back(self, block: Block) -> Iterator[tuple[Array, PutBack]]:
        """The sets of a block whose cards are put back, some at a time, with their equations."""
        every = np.flatnonzero(block.put_back)
        draws = self._draws.with_all_after(block.draws) if len(every) else []
        for start in range(0, len(every), AT_ONCE):
            sets = every[start : start + AT_ONCE]
            yield sets, PutBack(self._draws.nodes, draws, block.kinds, block.left(sets))

    def _if_empty(self, draw: int) -> int:
        """The ending of a draw from an empty shoe. One that names none is never really reached."""
        nodes = self._draws.nodes
        return nodes[nodes[draw].empty or 0].ending or 0


def _add(totals: Array, places: Array, amounts: Array) -> None:
    totals += np.bincount(places, amounts, len(totals))


def _tracked(depths: range) -> Iterable[int]:
    return tracked(depths, len(depths), "cards", show=True)
