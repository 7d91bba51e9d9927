"""Refusing rules in which best play would look at a card that may be face down.

The engines show the player every card that is dealt. That is right for the player's own cards, and
for any that is declared face up. Another card of the dealer's is taken as face up only if the cell
of the next choice shows it.

Say that the dealer has a 5 in one hand and a king in another, that all else is the same, and that
both come to one cell. If they do not play on alike, the cell leaves out something that matters. If
they do, the cell may be showing all that matters, as where tens and kings both count 10. But if no
cell tells any of her cards from another, the card is as good as burned, and best play would still
gain by knowing that it has left the shoe.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import cache

from analyzer.rules.flow import Flow, Node, alike_groups

Twins = tuple[int, ...]
"""The nodes of some hands that differ only by one card of the dealer's. Several may be at one."""

IF_UP = "If it is face up, put it in the cell, or give its Draw face_up=True"
IF_DOWN = (
    "If it is face down, deal it when it is turned up; if it is burned, leave it out. "
    "Neither changes any chance"
)


def check_hidden_cards(flow: Flow) -> None:
    """Refuse a flow in which a choice follows a card that may be face down."""
    nodes = flow.nodes
    doubtful = [number for number in flow.order if _may_be_face_down(nodes[number])]
    if not doubtful or not flow.choices:
        return
    groups = cache(lambda: alike_groups(nodes, list(map(_step, nodes))))

    def follow(hands: Iterable[int]) -> tuple[bool, bool]:
        """Follow each of some hands to its next choice, and return two answers.

        The first is whether the player can ever tell two of them apart. The second is whether two
        of them ever come to one cell.
        """
        by_look = defaultdict[Hashable, list[int]](list)
        for number in sorted(filter(flow.meets_choice.get, hands)):
            by_look[nodes[number].cell, nodes[number].dealer].append(number)
        found = [follow_twins(tuple(twins)) for twins in by_look.values() if len(twins) > 1]
        return _ever([(len(by_look) > 1, False), *found])

    @cache
    def follow_twins(twins: Twins) -> tuple[bool, bool]:
        """Answer as `follow` does, for hands that so far look the same to the player."""
        first = twins[0]
        if not nodes[first].plays:
            by_card = zip(*(nodes[number].after for number in twins), strict=True)
            return _ever(map(follow, by_card))
        for other in twins:
            if other != first and groups()[other] != groups()[first]:
                raise ValueError(
                    f"states {nodes[first].state!r} and {nodes[other].state!r} share a cell, and "
                    "differ only by a card of the dealer's, which best play would see. "
                    f"{IF_UP}. {IF_DOWN}"
                )
        return False, True

    for draw in (nodes[number] for number in doubtful if flow.meets_choice[number]):
        if draw.face_up is False:
            raise ValueError(
                f"state {draw.state!r} deals a card with face_up=False before a choice, and best "
                f"play would see it. {IF_DOWN}"
            )
        is_shown, shares_a_cell = follow(draw.after)
        if shares_a_cell and not is_shown:
            raise ValueError(
                f"state {draw.state!r} deals a card of the dealer's that the next choice's cell "
                f"leaves out, and best play would see it. {IF_UP}. {IF_DOWN}"
            )


def _may_be_face_down(node: Node) -> bool:
    """Whether a node's card is declared face down, or is the dealer's and is not declared."""
    return node.dealer if node.face_up is None else not node.face_up


def _ever(answers: Iterable[tuple[bool, bool]]) -> tuple[bool, bool]:
    """Join several pairs of answers from `follow`: each is yes if it is yes in any pair."""
    told_apart, together = zip(*answers, strict=True)
    return any(told_apart), any(together)


def _step(node: Node) -> Hashable:
    """What happens at a node, leaving aside where it leads."""
    return node.ending, node.plays
