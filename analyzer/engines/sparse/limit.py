"""The limit on a game's real work, and words for what makes a game pass it."""

from collections.abc import Mapping

import numpy as np

from analyzer.engines.sparse.merging import Merge
from analyzer.rules.flow import Flow
from analyzer.rules.parameters.values import members
from analyzer.support.arrays import Array
from analyzer.support.checks import TooLargeError, brief
from analyzer.support.wording import counted, either

MOST_BRANCHES = 30_000_000
SOONER = "or end the player's choices sooner"


def too_large(
    flow: Flow, merges: Mapping[int, Merge], nodes: Array, depth: int, most: int
) -> TooLargeError:
    """`nodes` has the node of each position after `depth` cards, where the count was stopped."""
    positions = np.bincount(nodes, minlength=1)
    busiest = int(positions.argmax())
    kinds = len(set(merges.get(busiest, range(len(flow.kinds)))))
    if busiest in flow.tail_draws:
        rule = "the draws have no limit, and tell"
        has_shortcut = all(flow.nodes[head].shortcut for head in flow.heads)
        remedy = SOONER if has_shortcut else "or give those draws a shortcut"
    elif busiest in merges:
        rule = f"the last choice is followed by up to {flow.longest[busiest]} draws, which tell"
        remedy = "or leave out a side bet that needs them"
    else:
        rule = f"a choice may still come among up to {flow.longest[busiest]} draws, which tell"
        remedy = SOONER
    states = [flow.nodes[number].state for number in np.flatnonzero(positions)]
    return TooLargeError(
        f"this game and shoe have more than the limit of {most:,} branches. After "
        f"{counted(depth, 'card')} there are {counted(len(nodes), 'position')}, in "
        f"{counted(len(states), 'state')} such as {brief(flow.nodes[busiest].state)}. There {rule} "
        f"{counted(kinds, 'kind')} of card apart. Keep out of the state whatever tells cards apart "
        f"and bears on no pay{_fields(states, flow.nodes[busiest].state)}, {remedy}"
    )


def _fields(states: list[object], example: object) -> str:
    """The fields in which states like this one differ, those with the most values first."""
    alike = [members(state) or {} for state in states if type(state) is type(example)]
    keys = list(members(example) or {})
    names = getattr(example, "_fields", keys)
    counts = {
        name if isinstance(name, str) else f"item {name}": len({each.get(key) for each in alike})
        for name, key in zip(names, keys, strict=True)
    }
    varied = sorted((name for name in counts if counts[name] > 1), key=lambda name: -counts[name])
    words = [f"{name} has {counts[name]:,} values" for name in varied[:3]]
    return f" (here {either(words, 'and')})" if words else ""
