"""The simulator's compiled loops.

Cards are dealt by a shuffle that stops early: each is picked from those still in the shoe, and
swapped to just behind them. A node's number is at least 0, and a settled hand is written ~ending,
which is below 0.
"""

from typing import NamedTuple

import numpy as np

from analyzer.support.arrays import Array
from analyzer.support.jit import jit


class StepTables(NamedTuple):
    """A flow as arrays by node. A choice whose play is fixed is passed over."""

    start: int
    after: Array  # [node, kind or play]
    empty: Array
    is_choice: Array
    is_dealers_card: Array
    is_dealers_turn: Array
    used_up: int  # the cards that a draw takes from the shoe: 1, or 0 if it is put back


class Book(NamedTuple):
    """A strategy's play for every hand: the lattice's playbook and layers, laid end to end."""

    plays: Array
    first_play: Array  # [node, depth]: where that choice's columns start in `plays`
    into: Array  # [column, kind]: the column that one more card leads to, a layer down
    first_column: Array  # [depth]: where that layer's columns start in `into`
    first_depth: int  # -1 if the first card opens a part, and so is in no column


@jit
def _draw(random: np.random.Generator, shoe: Array, left: int) -> int:
    """Draw one of the first `left` cards of the shoe at random, and swap it behind the rest."""
    i, last = np.uint32(random.random() * left), np.uint32(left - 1)
    card: int = shoe[i]
    shoe[i] = shoe[last]
    shoe[last] = card
    return card


@jit
def deal_hands(
    random: np.random.Generator, shoe: Array, steps: StepTables, hands: int, tally: Array
) -> None:
    """Deal hands to one box whose every play is fixed, and count their endings in `tally`."""
    after, empty = steps.after, steps.empty
    for _ in range(hands):
        node, left = steps.start, len(shoe)
        while node >= 0 and left:
            node = after[np.uint32(node), _draw(random, shoe, left)]
            left -= steps.used_up
        tally[~node if node < 0 else ~empty[node]] += 1


@jit
def deal_rounds(
    random: np.random.Generator, shoe: Array, steps: StepTables, book: Book, endings: Array
) -> None:
    """Deal rounds to any number of boxes, and fill in `endings[box, round]`.

    At the table every box is dealt in before the first is played. Here each box is dealt and played
    in one go, up to the dealer's turn. That changes no chance: the shuffle makes every order of the
    cards equally likely, so it doesn't matter which unseen card is handed out first, provided that
    no play depends on another box's cards. A strategy that watches the table is dealt by hand.
    """
    start, after, empty, is_choice, is_dealers_card, is_dealers_turn, used_up = steps
    plays, first_play, into, first_column, first_depth = book
    boxes, layers = len(endings), len(first_column)
    her_cards = np.empty(max(len(shoe), 128), np.uint8)
    # Each box waits at a node, and has met so many of the dealer's cards.
    waits_at, has_met = np.empty((2, boxes), np.int64)
    for round_ in range(endings.shape[1]):
        left, she_has = len(shoe), 0
        for finishing in (False, True):
            for box in range(boxes):
                node, met, depth, column = start, 0, first_depth, 0
                if finishing:  # No choice remains, so the column is of no more use.
                    node, met, depth = waits_at[box], has_met[box], layers
                while node >= 0 and (finishing or not is_dealers_turn[node]):
                    if is_choice[node]:
                        node = after[node, plays[first_play[node, depth] + column]]
                        continue
                    shared = is_dealers_card[node] and boxes > 1
                    if shared and met < she_has:
                        card = her_cards[met]
                    elif left:
                        card = _draw(random, shoe, left)
                        left -= used_up
                        if shared:
                            her_cards[she_has] = card
                            she_has += 1
                    else:
                        node = empty[node]
                        break
                    if shared:
                        met += 1
                    if 0 <= depth < layers - 1:
                        column = into[first_column[depth] + column, card]
                    depth += 1
                    node = after[node, card]
                waits_at[box], has_met[box] = node, met
        for box in range(boxes):
            endings[box, round_] = ~waits_at[box]
