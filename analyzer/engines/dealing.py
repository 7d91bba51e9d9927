"""The simulator's compiled loops.

Cards are dealt by a shuffle that stops early: each is drawn from the front of the array and swapped
to the back. A node's number is at least 0, and a settled hand is ~outcome.
"""

import numpy as np

from analyzer.support.arrays import Array
from analyzer.support.jit import jit


@jit
def _draw(random: np.random.Generator, shoe: Array, left: int) -> int:
    i, last = np.uint32(random.random() * left), np.uint32(left - 1)
    card: int = shoe[i]
    shoe[i] = shoe[last]
    shoe[last] = card
    return card


@jit
def hands(
    random: np.random.Generator,
    shoe: Array,
    after: Array,
    empty: Array,
    start: int,
    number: int,
    tally: Array,
) -> None:
    """One box, with a chart's plays already folded into `after`."""
    for _ in range(number):
        node, left = start, len(shoe)
        while node >= 0 and left:
            node = after[np.uint32(node), _draw(random, shoe, left)]
            left -= 1
        tally[~node if node < 0 else ~empty[node]] += 1


@jit
def rounds(
    random: np.random.Generator,
    shoe: Array,
    after: Array,
    empty: Array,
    start: int,
    kinds: Array,
    plays: Array,
    rows: Array,
    steps: Array,
    firsts: Array,
    opening: int,
    outcomes: Array,
) -> None:
    """Any number of boxes, looking up each play by the cards that its hand has taken.

    `kinds` says of each node whether it is a choice, the dealer's card, and the head of a tail.
    No play here depends on another box's cards, so each box is dealt and played in one go.
    """
    boxes = len(outcomes)
    hers = np.empty(len(shoe), np.uint8)
    nodes, met = np.empty((2, boxes), np.int64)
    for number in range(outcomes.shape[1]):
        left, dealt = len(shoe), 0
        for tails in (False, True):
            for box in range(boxes):
                node, shown = (nodes[box], met[box]) if tails else (start, 0)
                depth, column = len(firsts) if tails else -opening, 0
                while node >= 0 and (tails or not kinds[node, 2]):
                    if kinds[node, 0]:
                        node = after[node, plays[rows[node, depth] + column]]
                        continue
                    if kinds[node, 1] and shown < dealt:
                        card = hers[shown]
                    elif left:
                        card = _draw(random, shoe, left)
                        left -= 1
                        if kinds[node, 1]:
                            hers[dealt] = card
                            dealt += 1
                    else:
                        node = empty[node]
                        break
                    shown += kinds[node, 1]
                    if 0 <= depth < len(firsts) - 1:
                        column = steps[firsts[depth] + column, card]
                    depth += 1
                    node = after[node, card]
                nodes[box], met[box] = node, shown
        for box in range(boxes):
            outcomes[box, number] = ~nodes[box]
