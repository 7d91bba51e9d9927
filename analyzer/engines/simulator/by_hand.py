"""Rounds played in Python, straight from the game's own steps. Any strategy can be dealt so."""

from collections import Counter
from collections.abc import Iterator
from itertools import repeat
from typing import cast

import numpy as np

from analyzer.cards.card import Card
from analyzer.cards.kinds import Stock
from analyzer.cards.shoe import Shoe
from analyzer.engines.player import Hands, Player
from analyzer.rules.flow import Flow
from analyzer.rules.game import Game
from analyzer.rules.round import Round
from analyzer.support.arrays import Array

Tally = Counter[tuple[int, ...]]
"""Rounds, by the ending of each box."""


def play_round(
    game: Game,
    flow: Flow,
    player: Player,
    cards: Iterator[int],
    left: Array,
    boxes: int,
    put_back: bool = False,
) -> list[int]:
    """Each box's ending. `cards` are kinds. `left`, the cards unseen, is kept up to date."""
    kinds = flow.kinds

    def next_card() -> Card | None:
        kind = next(cards, None)
        if kind is None:
            return None
        if not put_back:
            left[kind] -= 1
        return kinds.examples[kind]

    round_ = Round(game, next_card, boxes)
    play_out(round_, flow, player, left, put_back)
    return [flow.ending_of(box.state) for box in round_.boxes]


def play_out(round_: Round, flow: Flow, player: Player, left: Array, put_back: bool) -> None:
    """Make every play of a round, whose dealing must keep `left` up to date."""
    kinds = flow.kinds
    while box := round_.turn:
        node = flow.node_of(box.state)
        seen = np.zeros(len(kinds), np.int64)
        for card in () if put_back else box.cards + round_.dealer[: box.dealers]:
            seen[kinds.of(cast(Card, card))] += 1
        hand = Hands(kinds, Stock(tuple((left + seen).tolist()), put_back), seen[:, None])
        round_.play(flow.nodes[node].plays[player.answer(node, hand)])


def deal_by_hand(
    game: Game,
    flow: Flow,
    player: Player,
    shoe: Shoe,
    boxes: int,
    random: np.random.Generator,
    rounds: int,
) -> Tally:
    cards, stock = flow.kinds.unshuffled(shoe).tolist(), flow.stock(shoe)

    def shuffled() -> Iterator[int]:
        """The same cards as the kernels would draw from these random numbers."""
        for size in repeat(len(cards)) if stock.put_back else range(len(cards), 0, -1):
            i = int(random.random() * size)
            cards[i], cards[size - 1] = cards[size - 1], cards[i]
            yield cards[size - 1]

    return Counter(
        tuple(
            play_round(
                game, flow, player, shuffled(), np.array(stock.counts), boxes, stock.put_back
            )
        )
        for _ in range(rounds)
    )
