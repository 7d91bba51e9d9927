"""Refusing rules in which best play would look at the dealer's face-down card.

The engines show the player every card that is dealt, and a choice's cell says what the player goes
by. Say that the dealer is dealt a 5 in one hand and a king in another, and that all else is the
same. If both hands come to one cell, and yet do not play on alike, her card is hidden from the
player but not from the solver.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cache

from analyzer.rules.flow import Flow, Node, alike_groups

Twins = frozenset[int]
"""The nodes of some hands that differ only by one card of the dealer's."""


def check_hidden_cards(flow: Flow) -> None:
    draws = [number for number in flow.order if flow.nodes[number].dealer]
    if not draws or not flow.choices:
        return
    chooses_later = flow.fold(lambda _: False, lambda _: True, lambda _, later: any(later))
    groups = cache(lambda: alike_groups(flow.nodes, list(map(_step, flow.nodes))))
    met: set[Twins] = set()

    def split(numbers: tuple[int, ...]) -> Iterator[Twins]:
        """Hands that the player can tell apart are twins no longer."""
        by_look = defaultdict[Hashable, set[int]](set)
        for number in filter(chooses_later.get, numbers):
            by_look[flow.nodes[number].cell, flow.nodes[number].dealer].add(number)
        fresh = {frozenset(twins) for twins in by_look.values() if len(twins) > 1} - met
        met.update(fresh)
        return iter(fresh)

    for draw in filter(chooses_later.get, draws):
        waiting = list(split(flow.nodes[draw].after))
        while waiting:
            first, *others = twins = sorted(waiting.pop())
            if not flow.nodes[first].plays:
                for after in zip(*(flow.nodes[number].after for number in twins), strict=True):
                    waiting += split(after)
            elif unlike := [number for number in others if groups()[number] != groups()[first]]:
                raise ValueError(
                    f"states {flow.nodes[first].state!r} and {flow.nodes[unlike[0]].state!r} share "
                    "a cell, and differ only by a card of the dealer's, which best play would "
                    "see. If it is face up, put it in the cell. If it is face down, deal it when "
                    "it is turned up, which changes no chance"
                )


def _step(node: Node) -> Hashable:
    return node.ending, node.plays
