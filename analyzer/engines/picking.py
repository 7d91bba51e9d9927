"""Picking the solver that serves a game and a shoe."""

from contextlib import suppress
from functools import lru_cache, partial
from math import prod
from operator import mul
from typing import Literal, get_args

import numpy as np

from analyzer.cards.kinds import Stock
from analyzer.engines.cut import CutEngine
from analyzer.engines.cut.blocks import draws_of
from analyzer.engines.engine import Engine
from analyzer.engines.lattice import LatticeEngine
from analyzer.engines.sparse import SparseEngine, within
from analyzer.engines.sparse.limit import MOST_BRANCHES
from analyzer.engines.sparse.merging import merged
from analyzer.rules.flow import LONGEST_HAND, START, Flow
from analyzer.support.checks import TooLargeError
from analyzer.support.wording import either

EngineName = Literal["recursion", "lattice", "sparse"]

# A lattice of so many positions is solved sooner than another engine could be weighed.
SMALL_LATTICE = 10_000_000
BRANCH = 50  # One branch of the sparse engine takes as long as so many positions of the lattice.
MOST_WEIGHED = 10_000_000  # So many branches take about a second to count.
TRIAL = 500_000  # A walk that looks too long is given so many branches.
MOST_PAIRS = 50_000_000  # With more, the sparse engine serves a hand as far as its tails.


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
    if not stock.put_back and sum(stock.counts) < flow.longest[root] and flow.may_run_out:
        flow = flow.with_tails
    obstacle = _lattice_obstacle(flow, stock)
    if name and (stock.put_back or (name == "lattice" and obstacle)):
        raise ValueError(f"the {name} engine can't serve {obstacle}: leave engine out")
    if name == "lattice":
        return LatticeEngine(flow, stock, root)
    if name is None and not obstacle and not is_sparse(flow):
        with suppress(TooLargeError):
            return LatticeEngine(flow, stock, root)
    is_priced = flow.heads and not obstacle  # Its shortcuts leave nothing for a cut to save.
    if name or is_priced or not flow.with_tails.heads or root not in flow.with_tails.longest:
        return SparseEngine(flow, stock, root)
    return _walked_or_cut(flow, stock, root)


def _walked_or_cut(flow: Flow, stock: Stock, root: int) -> Engine:
    """The sparse engine, if it can walk the tails to their ends; and otherwise the cut engine.

    Finding that a walk is too long takes seconds. So where it looks to be, it gets a short trial.
    """
    tailed, is_endless = flow.with_tails, _is_endless(flow, stock)
    pairs = _pairs(tailed, stock, root)
    # A hand that is wide before its tails is too much for the walk, though not for the lattice.
    is_wide = MOST_BRANCHES / len(flow.kinds) < pairs <= MOST_PAIRS and not _is_waste(tailed)
    is_trial = is_endless or is_wide
    try:
        return SparseEngine(flow, stock, root, TRIAL if is_trial else MOST_BRANCHES)
    except TooLargeError as error:
        # Where the draws have a limit, the author may be able to shorten the walk.
        why = "" if is_trial or flow.heads else str(error)
    walk = partial(SparseEngine, flow, stock, root) if is_wide and not is_endless else None
    if pairs <= MOST_PAIRS and not _is_waste(tailed):
        with suppress(TooLargeError):
            return CutEngine(LatticeEngine(tailed, stock, root), walk, why=why)
    return CutEngine(SparseEngine(tailed, stock, root, walks_tails=False), walk, why=why)


def _is_endless(flow: Flow, stock: Stock) -> bool:
    """Whether the cards on which a tail goes on make far more sets than any walk could take."""
    if not flow.heads:
        return False
    draws, counts = draws_of(flow), np.array(stock.counts)
    merge = min((draws.merges[n] for n in draws.flow.tail_draws), key=lambda each: len(set(each)))
    alike = (draws.nodes[n] for n in draws.flow.tail_draws if draws.merges[n] == merge)
    goes_on = {kind for node in alike for kind in set(merge) if draws.nodes[node.after[kind]].draws}
    return prod((merged(counts, merge)[list(goes_on)] + 1).tolist()) > MOST_BRANCHES


def _pairs(flow: Flow, stock: Stock, root: int) -> float:
    """How many pairs of a draw and a set of cards the lattice would have, short of the tails."""
    draws = _draws_by_depth(flow, root)
    return float(sum(map(mul, draws, stock.sets(len(draws)))))


@lru_cache(maxsize=64)
def _draws_by_depth(flow: Flow, root: int) -> list[int]:
    """How many draws can come after 0, 1, ... cards, short of the tails."""
    nodes, counts = {root}, []
    while draws := [n for n in flow.through_choices(nodes) - flow.heads if flow.nodes[n].draws]:
        counts.append(len(draws))
        nodes = {after for number in draws for after in flow.nodes[number].after}
    return counts


def _lattice_obstacle(flow: Flow, stock: Stock) -> str:
    """What keeps the lattice from serving this game and shoe, in words, or "" if nothing does."""
    if stock.put_back:
        return "an infinite shoe"
    if not _has_every_shortcut(flow):
        return "a tail with no shortcut"
    if flow.heads and flow.kinds.allow_jokers and stock.counts[-1]:
        return "jokers together with a shortcut"
    return ""


@lru_cache(maxsize=16)
def _has_every_shortcut(flow: Flow) -> bool:
    return all(flow.nodes[head].shortcut for head in flow.heads)


def is_sparse(flow: Flow) -> bool:
    """Whether a game is better left to the sparse engine. One with a shortcut never is."""
    return not flow.heads and _is_waste(flow)


@lru_cache(maxsize=16)
def _is_waste(flow: Flow) -> bool:
    """Whether most of the lattice would be waste, as it pairs every state with every set of cards.

    That is judged once for the rules, on a shoe that never runs short, and short of the tails.
    """
    ample = Stock((LONGEST_HAND,) * len(flow.kinds))
    pairs = int(_pairs(flow, ample, START))
    most = min(pairs // BRANCH, MOST_WEIGHED)
    return pairs > SMALL_LATTICE and within(flow, ample, most, ends=flow.heads)
