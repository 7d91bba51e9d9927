"""The positions of a game's tails as far as a cut, found a card at a time.

A *block* is some draws that tell the same kinds apart, with all the sets of so many cards gone that
come to any of them. After her first call, Catch a Wave's dealer tells eight kinds apart: 2, 3, 4,
the cards that she stands on, J, Q, K and A. So with 14 cards gone she has one block, of some
100,000 sets, where the 13 ranks would make 10 million.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from itertools import accumulate
from operator import mul

import numpy as np

from analyzer.cards.kinds import Stock
from analyzer.engines.cut.put_back import can_end
from analyzer.engines.engine import Arrival
from analyzer.engines.sparse.merging import Merge, merged, merges
from analyzer.rules.flow import Flow, alike_groups, links, reach
from analyzer.support.arrays import Array, each_once
from analyzer.support.checks import TooLargeError
from analyzer.support.work import tracked

MOST_POSITIONS = 100_000_000  # A set counts once for each of its block's draws, and for each kind.
BLOCK = 5_000  # Making a block takes as long as so many positions do.


class Draws:
    """A flow's tails, in which the draws that play on alike are one draw."""

    def __init__(self, flow: Flow) -> None:
        tails, firsts = set(flow.tail_draws), dict[int, int]()
        steps = [
            ("ending", node.ending) if number in tails or node.ending is not None else number
            for number, node in enumerate(flow.nodes)
        ]
        groups = alike_groups(flow.nodes, list(steps))
        self.same = [firsts.setdefault(group, number) for number, group in enumerate(groups)]
        self.nodes = [
            node._replace(after=tuple(self.same[after] for after in node.after))
            for node in flow.nodes
        ]
        self.flow = replace(
            flow, nodes=self.nodes, heads=frozenset(self.same[n] for n in flow.heads)
        )
        self.merges = merges(self.flow)
        self.endings_after = cache(self._endings_after)

    def _endings_after(self, draw: int) -> list[int]:
        """The endings that can follow a draw, those of an empty shoe among them."""
        onward = reach([draw], lambda n: links(self.nodes[n], self.nodes[n].after))
        return [ending for n in onward if (ending := self.nodes[n].ending) is not None]

    def with_all_after(self, draws: Iterable[int]) -> list[int]:
        """Some draws and all that they lead to, each after those that it leads to, if it can be."""
        order: list[int] = []
        seen, stack = set[int](), [(draw, False) for draw in draws]
        while stack:
            number, is_done = stack.pop()
            if is_done:
                order.append(number)
            elif number not in seen and self.nodes[number].draws:
                seen.add(number)
                stack += [(number, True), *((n, False) for n in self.nodes[number].after)]
        return order


draws_of = lru_cache(maxsize=8)(Draws)


@dataclass(eq=False)
class Block:
    """Some draws with one merge, and the sets of one size that come to them."""

    kinds: list[int]  # the first of each merged kind
    counts: Array  # [merged kind]: in the whole shoe
    taken: Array  # [merged kind, set]
    draws: list[int]
    put_back: Array  # [set]: whether its cards are put back from here
    # The draws that a merged kind leads to each node from. It is empty if no set is dealt to.
    sources: dict[tuple[int, int], list[int]] = field(default_factory=dict)
    # For a merged kind and the merge of a later block, each set's place there with that card added.
    into: dict[tuple[int, Merge], Array] = field(default_factory=dict)

    @property
    def width(self) -> int:
        return len(self.put_back)

    def left(self, sets: Array | slice = slice(None)) -> Array:
        """The cards left, as [merged kind, set]."""
        left: Array = self.counts[:, None] - self.taken[:, sets]
        return left


@dataclass
class Entry:
    """Some sets of cards that enter a block, and the places that they are found to have there."""

    draws: Iterable[int]
    codes: Array
    places: Array  # This has room for all the sets that were offered, and is filled in later.
    real: Array  # This marks those among them that the shoe can deal, which alone have codes.


class Blocks:
    """`layers[depth][merge]` is a block. Making this refuses too many positions."""

    def __init__(self, flow: Flow, stock: Stock, arrivals: Sequence[Arrival], cut: int) -> None:
        self.draws, self.cut, self.size = draws_of(flow), cut, 0
        self._counts, self.cards = np.array(stock.counts), sum(stock.counts)
        self._entering = defaultdict[int, dict[Merge, list[Entry]]](lambda: defaultdict(list))
        self.arrivals = [self._arrive(arrival) for arrival in arrivals]
        self.layers: list[dict[Merge, Block]] = []
        for depth in tracked(range(self.cards + 1), None, "cards", show=True):
            if not self._entering:
                break
            entering = self._entering.pop(depth, {})
            self.layers.append({m: self._block(m, depth, each) for m, each in entering.items()})

    def _arrive(self, arrival: Arrival) -> tuple[int, int, Entry]:
        """The depth and the draw at which some hands come to a tail, and their entry there."""
        draw, real = self.draws.same[arrival.head], np.asarray(arrival.left.min(axis=0) >= 0)
        depth, merge = self.cards - int(arrival.left[:, 0].sum()), self.draws.merges[draw]
        taken = self._counts[:, None] - arrival.left[:, real]
        codes = _dot(self._digits(merge, depth)[0], taken)
        entry = Entry([draw], codes, np.zeros(len(real), np.int32), real)
        self._entering[depth][merge].append(entry)
        return depth, draw, entry

    def _digits(self, merge: Merge, depth: int) -> tuple[Array, list[int]]:
        """A set is coded as one number, with a digit for each merged kind.

        This gives what a card of each kind adds to the code, and each digit's base.
        """
        kinds, counts = sorted(set(merge)), merged(self._counts, merge)
        bases = [min(int(counts[kind]), depth) + 1 for kind in kinds]
        *digits, largest = accumulate(bases, mul, initial=1)
        by_kind = [digits[kinds.index(first)] for first in merge]
        return np.array(by_kind, np.int64 if largest < 2**63 else object), bases

    def _block(self, merge: Merge, depth: int, entries: list[Entry]) -> Block:
        kinds, draws = sorted(set(merge)), sorted({n for entry in entries for n in entry.draws})
        codes = each_once(np.concatenate([entry.codes for entry in entries]))
        self.size += BLOCK + len(codes) * (len(draws) + len(kinds))
        if self.size > 2 * MOST_POSITIONS:  # The engine aims lower, so this is a last guard.
            raise TooLargeError(
                f"the draws from state {self.draws.nodes[draws[0]].state!r} have over "
                f"{MOST_POSITIONS:,} positions within {depth} cards, and can't be cut short "
                "there: keep out of the state whatever tells cards apart and bears on no pay"
            )
        for entry in entries:
            entry.places[entry.real] = codes.searchsorted(entry.codes)
            entry.codes = codes[:0]  # They are no longer needed, and take much room.
        digits, bases = self._digits(merge, depth)
        taken = np.empty((len(kinds), len(codes)), np.int16)
        for row, kind, base in zip(taken, kinds, bases, strict=True):
            row[:] = codes // digits[kind] % base
        counts = merged(self._counts, merge)[kinds].astype(np.int32)
        block = Block(kinds, counts, taken, draws, np.zeros(len(codes), bool))
        if depth >= self.cut and depth < self.cards:
            onward = self.draws.with_all_after(draws)
            block.put_back = can_end(self.draws.nodes, onward, kinds, block.left())
        if depth < self.cards and not block.put_back.all():
            self._deal(block, depth)
        return block

    def _deal(self, block: Block, depth: int) -> None:
        """Enter in the next layer each set that is not put back, with each card that goes on."""
        nodes, onward = self.draws.nodes, defaultdict[tuple[int, Merge], set[int]](set)
        dealt = (block.left() > 0) & ~block.put_back
        for draw in block.draws:
            for row in np.flatnonzero(dealt.any(axis=1)).tolist():
                after = nodes[draw].after[block.kinds[row]]
                block.sources.setdefault((row, after), []).append(draw)
                if nodes[after].draws:
                    onward[row, self.draws.merges[after]].add(after)
        codes = {}
        for (row, merge), draws in onward.items():
            digits = self._digits(merge, depth + 1)[0][block.kinds]
            if merge not in codes:
                codes[merge] = _dot(digits, block.taken)
            block.into[row, merge] = places = np.zeros(block.width, np.int32)
            entry = Entry(draws, codes[merge][dealt[row]] + digits[row], places, dealt[row])
            self._entering[depth + 1][merge].append(entry)


def _dot(digits: Array, taken: Array) -> Array:
    """The code of each set. NumPy's own product is slow for whole numbers."""
    codes = np.zeros(taken.shape[1], digits.dtype)
    for digit, cards in zip(digits, taken, strict=True):
        codes += cards.astype(digits.dtype) * digit
    return codes
