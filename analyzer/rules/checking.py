"""Finishing a flow: find its tails, check that every hand ends, and lay out its cells."""

from collections import defaultdict
from graphlib import CycleError

from analyzer.cards.ranks import Rank
from analyzer.rules.flow import LONGEST_HAND, MOST_STEPS, START, Cell, Flow, ends_first, reach
from analyzer.rules.hidden import check_hidden_cards
from analyzer.support.checks import TooLargeError


def checked(flow: Flow, aces_low: bool) -> Flow:
    """Fill in a new flow's heads, cells and labels, and return it, unless its rules are faulty."""
    _find_heads(flow)
    _measure(flow)
    _check_tails(flow)
    _check_dealers_turn(flow)
    _lay_out_cells(flow, aces_low)
    check_hidden_cards(flow)
    return flow


def _find_heads(flow: Flow) -> None:
    """Find the heads, which are the nodes at which tails start.

    A draw with a shortcut is a head. So is a draw that allows for an empty shoe, if from there the
    hand can cycle and meets no choice.
    """
    nodes = flow.nodes
    flow.heads = frozenset(number for number, node in enumerate(nodes) if node.shortcut)
    if not flow.heads and all(node.empty is None for node in nodes):
        return
    met = flow.reachable([START])
    if open_ended := {number for number in met - flow.heads if nodes[number].empty is not None}:
        graph = {number: flow.onward(number) for number in met}
        before = defaultdict[int, list[int]](list)
        for number, onward in graph.items():
            for after in onward:
                before[after].append(number)
        cycling = open_ended.difference(ends_first(graph))
        flow.heads |= cycling - reach(flow.choices, before.__getitem__)
    flow.heads &= flow.reachable([START])


def _measure(flow: Flow) -> None:
    """Refuse a game that cycles outside its tails, or whose longest hand is past the limits."""
    try:
        steps = flow.fold(
            end=lambda _: 0,
            choose=lambda later: 1 + max(later),
            draw=lambda _, later: 1 + max(later),
        )
    except CycleError as error:
        raise ValueError(
            f"the game has no end: state {flow.nodes[error.args[1][0]].state!r} can lead back to "
            "itself. Count the rounds in the state. A dealer with no card limit needs "
            "empty=Settle(...) on each of her draws"
        ) from None
    if flow.longest[START] > LONGEST_HAND or steps[START] > MOST_STEPS:
        raise TooLargeError(
            f"the longest hand has {flow.longest[START]} cards, and {steps[START]:,} cards and "
            f"choices together. The limits are {LONGEST_HAND} and {MOST_STEPS}: shorten it"
        )


def _check_tails(flow: Flow) -> None:
    """Refuse a tail that has a choice, or a draw that does not allow for an empty shoe.

    A shortcut knows endings only by their outcomes, so with one, no two may share an outcome.
    """
    named: dict[str, int] = {}
    for number in flow.reachable(flow.heads, through_tails=True):
        node = flow.nodes[number]
        if node.plays:
            raise ValueError(
                f"state {node.state!r} is a choice after a shortcut, or in a game with no end: "
                "only draws may follow a shortcut, or cycle"
            )
        if node.draws and (node.empty is None or flow.nodes[node.empty].ending is None):
            raise ValueError(
                f"state {node.state!r} draws in a tail, where the shoe may run out: "
                "give its Draw empty=Settle(...)"
            )
        if node.ending is not None and any(flow.nodes[head].shortcut for head in flow.heads):
            outcome = flow.endings[node.ending].outcome
            if named.setdefault(outcome, node.ending) != node.ending:
                raise ValueError(
                    f"a shortcut names outcomes, and {outcome!r} follows one with two stakes or "
                    "pays: give each its own name"
                )


def _check_dealers_turn(flow: Flow) -> None:
    """Refuse a choice that comes once the dealer's turn has begun."""
    starts = (number for number, node in enumerate(flow.nodes) if node.dealers_turn)
    for number in flow.reachable(starts):
        if flow.nodes[number].plays:
            raise ValueError(
                f"state {flow.nodes[number].state!r} is a choice in the dealer's turn: "
                "set dealers_turn only once the player has finished"
            )


def _lay_out_cells(flow: Flow, aces_low: bool) -> None:
    """List the cells, and the labels of each field, in the order of a chart.

    Numbers and ranks come first, in their own order. Text follows, in the order of play.
    """
    cells: dict[Cell, tuple[str, ...]] = {}
    for number in reversed(flow.order):
        node = flow.nodes[number]
        if node.plays and cells.setdefault(node.cell, node.plays) != node.plays:
            raise ValueError(
                f"state {node.state!r} offers {node.plays}, but another state in its cell offers "
                f"{cells[node.cell]}: give them different cells"
            )
    met = dict.fromkeys(label for cell in cells for label in cell)
    first_met = {label: index for index, label in enumerate(met)}

    def order(label: str | int) -> tuple[bool, int]:
        if isinstance(label, str):
            return True, first_met[label]
        return False, label.aces_low if aces_low and isinstance(label, Rank) else int(label)

    flow.cells = {cell: cells[cell] for cell in sorted(cells, key=lambda c: list(map(order, c)))}
    flow.labels = [sorted(set(labels), key=order) for labels in zip(*flow.cells, strict=True)]
