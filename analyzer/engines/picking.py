"""Picking the solver that serves a game and a shoe."""

from contextlib import suppress
from functools import lru_cache
from math import comb
from typing import Literal, get_args

from analyzer.cards.kinds import Stock
from analyzer.engines.engine import Engine
from analyzer.engines.lattice import LatticeEngine
from analyzer.engines.sparse import SparseEngine, within
from analyzer.rules.flow import LONGEST_HAND, START, Flow
from analyzer.support.checks import TooLargeError
from analyzer.support.wording import either

EngineName = Literal["recursion", "lattice", "sparse"]

# A lattice of so many positions is solved sooner than another engine could be weighed.
SMALL_LATTICE = 10_000_000
BRANCH = 50  # One branch of the sparse engine takes as long as so many positions of the lattice.
MOST_WEIGHED = 10_000_000  # So many branches take about a second to count.


def engine_for(
    flow: Flow, stock: Stock, name: EngineName | None = None, root: int = START
) -> Engine:
    """The engine named, or with no name the quickest that can serve this game and shoe."""
    if name not in (None, *(names := get_args(EngineName))):
        raise ValueError(f"engine must be {either([*map(repr, names), 'None'])}, not {name!r}")
    if name == "recursion" or (name is None and stock.put_back):
        # The recursion is imported late, so that FLINT loads only if it is needed.
        from analyzer.engines.recursion import RecursionEngine

        return RecursionEngine(flow, stock, root)
    obstacle = _lattice_obstacle(flow, stock)
    if name and (stock.put_back or (name == "lattice" and obstacle)):
        raise ValueError(f"the {name} engine can't serve {obstacle}: leave engine out")
    if name == "lattice":
        return LatticeEngine(flow, stock, root)
    if name is None and not obstacle and not is_sparse(flow):
        with suppress(TooLargeError):
            return LatticeEngine(flow, stock, root)
    return SparseEngine(flow, stock, root)


def _lattice_obstacle(flow: Flow, stock: Stock) -> str:
    """What keeps the lattice from serving this game and shoe, in words, or "" if nothing does."""
    if stock.put_back:
        return "an infinite shoe"
    if any(not flow.nodes[head].shortcut for head in flow.heads):
        return "a tail with no shortcut"
    if flow.heads and flow.kinds.allow_jokers and stock.counts[-1]:
        return "jokers together with a shortcut"
    return ""


@lru_cache(maxsize=16)
def is_sparse(flow: Flow) -> bool:
    """Whether most of the lattice would be waste, as it pairs every state with every set of cards.

    That is judged once for the rules, on a shoe that never runs short.
    """
    if flow.heads:
        return False
    kinds, nodes, pairs = len(flow.kinds), {START}, 0
    for depth in range(flow.longest[START]):
        draws = [n for n in flow.through_choices(nodes) if flow.nodes[n].draws]
        pairs += len(draws) * comb(depth + kinds - 1, depth)
        nodes = {after for number in draws for after in flow.nodes[number].after}
    ample = Stock((LONGEST_HAND,) * kinds)
    return pairs > SMALL_LATTICE and within(flow, ample, min(pairs // BRANCH, MOST_WEIGHED))
