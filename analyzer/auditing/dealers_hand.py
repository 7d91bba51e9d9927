"""The hands that the rules can give the dealer, whatever boxes are at the table.

A log often has one patron's box alone. The dealer may then have drawn for a box that we can't see.
In Catch a Wave, `A 7` is a hand of hers even if the logged box had lost, since another may have
stayed. `A 7 2` is not, since she stands on the 7 whoever is playing.
"""

from functools import cache

from analyzer.rules.flow import START, Flow, reach
from analyzer.rules.hands import Impossible
from analyzer.support.wording import counted

CAUSE = "The dealer's hand is not one that the rules give her"


class DealersHand:
    """Follows the dealer's cards for every box at once, whatever its own cards and plays."""

    def __init__(self, flow: Flow) -> None:
        self.nodes, self._after = flow.nodes, cache(self._find_after)
        self._waiting = cache(self._find_waiting)

    def check(self, kinds: tuple[int, ...]) -> None:
        """Raise `Impossible` unless some box can be settled by just these cards of the dealer's."""
        has, boxes = f"The dealer has {counted(len(kinds), 'card')}", frozenset([START])
        for dealt, kind in enumerate(kinds):
            if not (boxes := self._after(boxes, kind)):
                raise Impossible(f"{has}, but the rules deal her {dealt}", CAUSE)
        if all(self.nodes[box].dealer for box in self._waiting(boxes)):
            raise Impossible(f"{has}, and is due another", CAUSE)

    def _find_after(self, boxes: frozenset[int], kind: int) -> frozenset[int]:
        """The nodes to which her next card can take a box that is now at any of these."""
        waiting = (self.nodes[box] for box in self._waiting(boxes))
        return frozenset(node.after[kind] for node in waiting if node.dealer)

    def _find_waiting(self, boxes: frozenset[int]) -> list[int]:
        """The nodes at which boxes from these can be settled, or wait for the dealer's card."""
        nodes = self.nodes
        found = reach(boxes, lambda box: () if nodes[box].dealer else nodes[box].after)
        return [box for box in found if nodes[box].dealer or nodes[box].ending is not None]
