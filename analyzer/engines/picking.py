"""Which solver serves a question."""

from functools import lru_cache
from typing import Literal

from analyzer.cards.kinds import Stock
from analyzer.engines import recursion_limit
from analyzer.engines.engine import Engine
from analyzer.engines.lattice import LatticeEngine
from analyzer.rules.flow import LONGEST_HAND, START, Flow
from analyzer.support.checks import TooLargeError

EngineName = Literal["recursion", "lattice"]


def engine_for(
    flow: Flow, stock: Stock, name: EngineName | None = None, root: int = START
) -> Engine:
    """The engine named. Otherwise the lattice, unless the recursion suits better or it can't."""
    if name not in (None, "recursion", "lattice"):
        raise ValueError(f"engine must be 'recursion', 'lattice' or None, not {name!r}")
    obstacle = _lattice_obstacle(flow, stock)
    if name == "lattice":
        if obstacle:
            raise ValueError(f"the lattice engine can't serve {obstacle}: leave engine out")
        return LatticeEngine(flow, stock, root)
    if name == "recursion" or obstacle or _states_hold_their_cards(flow):
        return _recursion(flow, stock, root)
    try:
        return LatticeEngine(flow, stock, root)
    except TooLargeError:
        if recursion_limit.within(flow, stock, root, recursion_limit.MOST_BRANCHES):
            return _recursion(flow, stock, root)
        raise


def _recursion(flow: Flow, stock: Stock, root: int) -> Engine:
    from analyzer.engines.recursion import RecursionEngine  # FLINT loads only if it is needed

    return RecursionEngine(flow, stock, root)


def _lattice_obstacle(flow: Flow, stock: Stock) -> str:
    if stock.put_back:
        return "an infinite shoe"
    if any(not flow.nodes[head].shortcut for head in flow.heads):
        return "a tail with no shortcut"
    if flow.heads and flow.kinds.allow_jokers and stock.counts[-1]:
        return "jokers together with a shortcut"
    return ""


@lru_cache(maxsize=16)
def _states_hold_their_cards(flow: Flow) -> bool:
    """Whether the rules are large, yet each state is met with only a few sets of cards.

    The lattice would pair every state with every set, as for a side bet on three whole cards.
    """
    links = sum(len(node.after) for node in flow.nodes)
    if links < 50_000:
        return False
    ample = Stock((LONGEST_HAND,) * len(flow.kinds))
    return recursion_limit.within(flow, ample, START, min(8 * links, recursion_limit.MOST_BRANCHES))
