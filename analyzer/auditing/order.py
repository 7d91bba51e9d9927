"""The order in which a round's cards were dealt, which a log gives only hand by hand.

The order is the table's: every box is dealt in, each is played in turn, and the dealer finishes.
"""

from collections.abc import Iterator
from typing import NamedTuple

from analyzer.auditing.unseen import Shown
from analyzer.rules.flow import START, Flow
from analyzer.rules.hands import Reading

DEALER = -1
Slot = tuple[int, int]
"""A slot is where a card lies: its box, or DEALER, and the number of cards there before it."""


class Step(NamedTuple):
    """One move of a reading, and the place of its card among the round's, or None for a play."""

    node: int
    branch: int  # the play made, or the kind of card dealt
    place: int | None


def in_order(
    flow: Flow, boxes: list[tuple[list[Shown], list[Reading]]], hers: list[Shown]
) -> tuple[list[Shown], list[int], list[list[list[Step]]]]:
    """A round's cards in the order dealt, given each box's cards and readings, and the dealer's.

    With them come, for each box, how many were out when its turn came, and each reading's steps.
    """
    order: list[Slot] = []
    for box, (cards, _) in enumerate(boxes):
        order += _opening(flow, box, cards, hers)
    moves = [[list(_moves(flow, box, r)) for r in each] for box, (_, each) in enumerate(boxes)]
    seen = []
    for box, (cards, readings) in enumerate(boxes):
        seen.append(len(set(order)))
        if not readings:
            order += ((box, n) for n in range(len(cards)))
        for node, _, slot in moves[box][0] if readings else ():
            if flow.nodes[node].dealers_turn:
                break
            order += [slot] if slot else []
    order += ((DEALER, n) for n in range(len(hers)))
    order += ((box, n) for box, (cards, _) in enumerate(boxes) for n in range(len(cards)))
    places = {slot: place for place, slot in enumerate(dict.fromkeys(order))}
    steps = [
        [[Step(node, branch, slot and places[slot]) for node, branch, slot in each] for each in own]
        for own in moves
    ]
    return [(hers if box == DEALER else boxes[box][0])[n] for box, n in places], seen, steps


def _moves(flow: Flow, box: int, reading: Reading) -> Iterator[tuple[int, int, Slot | None]]:
    """Each move of a reading, with the slot of the card that it deals, or None for a play."""
    used = {box: 0, DEALER: 0}
    for number, branch in reading.moves:
        if (node := flow.nodes[number]).plays:
            yield number, branch, None
        else:
            whose = DEALER if node.dealer else box
            yield number, branch, (whose, used[whose])
            used[whose] += 1


def _opening(flow: Flow, box: int, own: list[Shown], hers: list[Shown]) -> Iterator[Slot]:
    """The slots of the cards before a box's first choice, which even a faulty hand shows."""
    node, used = flow.nodes[START], {box: 0, DEALER: 0}
    while node.draws and not node.dealers_turn:
        whose, cards = (DEALER, hers) if node.dealer else (box, own)
        if used[whose] == len(cards):
            return
        yield whose, used[whose]
        node = flow.nodes[node.after[cards[used[whose]].kind]]
        used[whose] += 1
