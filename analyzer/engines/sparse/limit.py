"""The limit on the sparse engine's work, and the error that says why a game is past it."""

from collections.abc import Mapping

import numpy as np

from analyzer.engines.sparse.merging import Merge
from analyzer.rules.exploring import parts_that_vary
from analyzer.rules.flow import Flow
from analyzer.support.arrays import Array
from analyzer.support.checks import TooLargeError, brief
from analyzer.support.wording import counted, either

MOST_BRANCHES = 30_000_000
SOONER = "or end the player's choices sooner"


def too_large(
    flow: Flow, merges: Mapping[int, Merge], nodes: Array, depth: int, most: int
) -> TooLargeError:
    """The error for a game with more than `most` branches, which names the rule to blame.

    `nodes` has the node of each position after `depth` cards, where the count was stopped.
    """
    positions = np.bincount(nodes, minlength=1)
    busiest = int(positions.argmax())
    kinds = len(set(merges.get(busiest, range(len(flow.kinds)))))
    if busiest in flow.tail_draws:
        rule = "the draws have no limit, and tell"
        has_shortcut = all(flow.nodes[head].shortcut for head in flow.heads)
        remedy = SOONER if has_shortcut else "or leave engine out, and give exact=False"
    elif busiest in merges:
        rule = f"the last choice is followed by up to {flow.longest[busiest]} draws, which tell"
        remedy = "or leave out a side bet that needs them"
    else:
        rule = f"a choice may still come among up to {flow.longest[busiest]} draws, which tell"
        remedy = SOONER
    states = [flow.nodes[number].state for number in np.flatnonzero(positions)]
    example = flow.nodes[busiest].state
    parts = parts_that_vary(state for state in states if type(state) is type(example))
    here = f" (here {either(parts, 'and')})" if parts else ""
    return TooLargeError(
        f"this game and shoe have more than the limit of {most:,} branches. After "
        f"{counted(depth, 'card')} there are {counted(len(nodes), 'position')}, in "
        f"{counted(len(states), 'state')} such as {brief(example)}. There {rule} "
        f"{counted(kinds, 'kind')} of card apart. Keep out of the state whatever tells cards apart "
        f"and bears on no pay{here}, {remedy}"
    )
