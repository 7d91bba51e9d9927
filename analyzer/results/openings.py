"""The EV by opening: the cards dealt before the first choice, a tail, or the end of the hand.

Where the openings would be too many, one also ends once a card has left no choice to come.
"""

from collections import defaultdict
from itertools import compress
from typing import NamedTuple

import pandas as pd

from analyzer.cards.kinds import Kinds, Stock
from analyzer.engines.engine import Analysis, Position
from analyzer.engines.picking import engine_for
from analyzer.engines.sparse.merging import merges
from analyzer.frames.card_columns import card_column
from analyzer.frames.card_labels import CardLabel
from analyzer.frames.columns import DECIMAL, frame
from analyzer.rules.flow import START, Flow
from analyzer.support.checks import TooLargeError

MOST_OPENINGS = 500_000

Hand = tuple[int, ...]
"""A hand is the kinds of its cards, in the order dealt."""


class Opening(NamedTuple):
    """The player's and the dealer's first cards, the node that they lead to, and what is left."""

    own: Hand
    dealers: Hand
    node: int
    left: Stock
    ways: int  # The opening's chance is `ways` over `out_of`.
    out_of: int


def count_openings(flow: Flow, stock: Stock) -> int:
    """The most openings that a game can have. A short shoe may not hold the cards for them all."""
    return _count(flow, stock, _early_ends(flow, stock))


def _count(flow: Flow, stock: Stock, ends: set[int]) -> int:
    """The most openings that there are, if an opening also stops at each node in `ends`."""
    openings: dict[int, int] = {}
    for number in flow.order:
        later = flow.onward(number) if flow.nodes[number].draws and number not in ends else ()
        openings[number] = sum(openings[n] for n in compress(later, stock.counts)) or 1
    return openings[START]


def _early_ends(flow: Flow, stock: Stock) -> set[int]:
    """The draws at which openings stop early. There are none unless openings are too many."""
    if _count(flow, stock, set()) <= MOST_OPENINGS:
        return set()
    return {number for number in merges(flow) if flow.nodes[number].draws} - {START}


def opening_table(analysis: Analysis, kinds: Kinds, names: dict[int, CardLabel]) -> pd.DataFrame:
    """The table that `Result.opening_values` gives: each opening's chance and EV.

    `kinds` are the rules' own. A strategy may tell more cards apart, and those are averaged.
    """
    ends = _early_ends(analysis.flow, analysis.stock)
    openings = _deal(analysis.flow, analysis.stock, ends)
    values = _values(analysis, [(opening.node, opening.left) for opening in openings], ends)
    in_order = list(names)
    index = {
        finer: in_order.index(kinds.of(card) or 0)
        for finer, card in enumerate(analysis.flow.kinds.examples)
        if analysis.stock.counts[finer]
    }
    alike = defaultdict[tuple[Hand, Hand], list[tuple[Opening, float]]](list)
    for opening, value in zip(openings, values, strict=True):
        cards = tuple(index[k] for k in opening.own), tuple(index[k] for k in opening.dealers)
        alike[cards].append((opening, value))

    words = list(names.values())
    blank = CardLabel("", aces_low=words[0].aces_low)
    most_own, most_dealers = (max(map(len, hands)) for hands in zip(*alike, strict=True))

    def spell(hand: Hand, most: int) -> list[CardLabel]:
        return [words[card] for card in hand] + [blank] * (most - len(hand))

    rows = []
    for own, hers in sorted(alike):
        # The weights are whole numbers, as a long opening's chance may be too small for a float.
        valued = alike[own, hers]
        ways, out_of = sum(opening.ways for opening, _ in valued), valued[0][0].out_of
        ev = sum(opening.ways / ways * value for opening, value in valued)
        rows.append((*spell(own, most_own), *spell(hers, most_dealers), ways / out_of, ev))
    columns = [*_columns("card", most_own), *_columns("dealer", most_dealers)]
    formats = {"probability": DECIMAL, "ev": DECIMAL}
    table = frame(rows, "float", [*columns, *formats], formats=formats, headings={"ev": "EV"})
    for place, name in enumerate(columns):
        table[name] = card_column([row[place] for row in rows], words[0].aces_low)
    return table


def _values(analysis: Analysis, positions: list[Position], ends: set[int]) -> list[float]:
    """The EV from each position onward.

    An engine may have kept no value at an early end, so each of those is priced by itself.
    """
    kept = [(node, left) for node, left in positions if node not in ends]
    values = dict(zip(kept, analysis.values(kept), strict=True))
    for node, left in set(positions) - values.keys():
        rest = engine_for(analysis.flow, left, root=node).analyse(analysis.pays, None, exact=False)
        values[node, left] = float(rest.mean(analysis.pays))
    return [values[position] for position in positions]


def _columns(name: str, cards: int) -> list[str]:
    return [name] if cards == 1 else [f"{name}_{n}" for n in range(1, cards + 1)]


def _deal(flow: Flow, stock: Stock, ends: set[int]) -> list[Opening]:
    """Every opening that the stock can deal. A game with too many is refused."""
    if (count := _count(flow, stock, ends)) > MOST_OPENINGS:
        raise TooLargeError(
            f"this game has up to {count:,} openings, and the limit is {MOST_OPENINGS:,}: "
            "read its return_table() instead, or use a shoe with fewer kinds of card"
        )
    openings, dealing = [], [Opening((), (), START, stock, 1, 1)]
    while dealing:
        own, dealers, number, left, ways, out_of = so_far = dealing.pop()
        if not flow.nodes[number].draws or number in flow.heads or number in ends:
            openings.append(so_far)
            continue
        node, cards = flow.nodes[number], sum(left.counts)
        for kind, count, rest in left.deals():
            hands = (own, (*dealers, kind)) if node.dealer else ((*own, kind), dealers)
            dealing.append(Opening(*hands, node.after[kind], rest, ways * count, out_of * cards))
    return openings
