"""Laying a variant beside a game, to see what the very same hands are paid in each.

Their endings need not answer one for one. If a king wins `high` and a nine wins `low`, and both are
1, the game has one winning ending. A variant with `high=2` has two. The paired flow has an ending
for each pair that a hand can come to: (win 1, win 2) and (win 1, win 1).
"""

from dataclasses import replace
from typing import NamedTuple

from analyzer.rules.flow import START, Flow, Node


class Paired(NamedTuple):
    """A flow that follows a game and its variant at once, with an ending for each pair."""

    flow: Flow  # The flow's nodes have the game's own states.
    # Each ending of the flow is one of the game's and one of the variant's.
    endings: list[tuple[int, int]]


def paired(ours: Flow, theirs: Flow) -> Paired | None:
    """Pair a game's flow with a variant's, or give None if they can't be paired.

    They can't if some hand takes another course in the variant, with other draws or other plays.
    """
    if ours is theirs:
        return Paired(ours, [(ending, ending) for ending in range(len(ours.endings))])
    if ours.kinds.allow_jokers != theirs.kinds.allow_jokers:
        return None
    ours, theirs = ours.split(theirs.kinds), theirs.split(ours.kinds)
    pairs, numbers = [(START, START)], {(START, START): START}

    def number_of(pair: tuple[int, int]) -> int:
        if pair not in numbers:
            numbers[pair] = len(pairs)
            pairs.append(pair)
        return numbers[pair]

    nodes, endings = [], dict[tuple[int, int], int]()
    for our_number, their_number in pairs:  # The list grows as new pairs are met.
        node, other = ours.nodes[our_number], theirs.nodes[their_number]
        if _course(node) != _course(other):
            return None
        node = node._replace(after=tuple(map(number_of, zip(node.after, other.after, strict=True))))
        if node.empty is not None and other.empty is not None:
            node = node._replace(empty=number_of((node.empty, other.empty)))
        if node.ending is not None and other.ending is not None:
            node = node._replace(
                ending=endings.setdefault((node.ending, other.ending), len(endings))
            )
        nodes.append(node)
    flow = replace(
        ours,
        nodes=nodes,
        numbers={},
        endings=[ours.endings[ending] for ending, _ in endings],
        heads=frozenset(number for (our, _), number in numbers.items() if our in ours.heads),
    )
    return Paired(flow, list(endings))


def _course(node: Node) -> tuple[object, ...]:
    """What must be the same at two nodes for a hand to take the same course through both."""
    return node.draws, node.plays, node.dealer, node.empty is None
