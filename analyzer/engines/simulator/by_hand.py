"""Rounds played in Python, straight from the game's own steps. Any strategy can be dealt so."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import cast

import numpy as np

from analyzer.cards.card import Card
from analyzer.cards.kinds import Kinds, Stock
from analyzer.cards.shoe import Shoe
from analyzer.engines.player import Hands, Player
from analyzer.rules.flow import Flow
from analyzer.rules.game import Game
from analyzer.rules.round import Round

Tally = Counter[tuple[int, ...]]
"""A tally counts rounds by the ending of each of their boxes."""


class CountedShoe:
    """A shoe that deals `cards` in order, and keeps in `left` the count of each kind still unseen.

    `stock` has the counts before the first card. If its cards are put back, they never change.
    """

    def __init__(self, kinds: Kinds, stock: Stock, cards: Iterable[Card]) -> None:
        self.left, self.put_back = np.array(stock.counts), stock.put_back
        self._kinds, self._cards = kinds, iter(cards)

    @classmethod
    def of_kinds(cls, kinds: Kinds, stock: Stock, order: Iterable[int]) -> "CountedShoe":
        """A shoe whose order is given by kind. Each kind is dealt as its first card."""
        return cls(kinds, stock, (kinds.examples[kind] for kind in order))

    def deal(self) -> Card | None:
        """Deal the next card and count it off. An empty shoe gives None."""
        if (card := next(self._cards, None)) and not self.put_back:
            self.left[self._kinds.of(card)] -= 1
        return card


def play_round(game: Game, flow: Flow, player: Player, shoe: CountedShoe, boxes: int) -> Round:
    """Deal one round, and have the player play every box. The shoe must count by `flow.kinds`."""
    kinds, round_ = flow.kinds, Round(game, shoe.deal, boxes)
    while box := round_.turn:
        node = flow.node_of(box.state)
        seen = np.zeros(len(kinds), np.int64)
        for card in () if shoe.put_back else box.cards + round_.dealer[: box.dealers]:
            seen[kinds.of(cast(Card, card))] += 1
        hand = Hands(kinds, Stock(tuple((shoe.left + seen).tolist()), shoe.put_back), seen[:, None])
        round_.play(flow.nodes[node].plays[player.answer(node, hand)])
    return round_


def deal_by_hand(
    game: Game,
    flow: Flow,
    player: Player,
    shoe: Shoe,
    boxes: int,
    random: np.random.Generator,
    rounds: int,
) -> Tally:
    """Play so many rounds in Python, each from a freshly shuffled shoe, and tally them."""
    cards, stock = flow.kinds.unshuffled(shoe).tolist(), flow.stock(shoe)

    def shuffled() -> Iterator[int]:
        """Yield the same cards as the kernels would draw from these random numbers."""
        for size in repeat(len(cards)) if stock.put_back else range(len(cards), 0, -1):
            i = int(random.random() * size)
            cards[i], cards[size - 1] = cards[size - 1], cards[i]
            yield cards[size - 1]

    tally: Tally = Counter()
    for _ in range(rounds):
        fresh = CountedShoe.of_kinds(flow.kinds, stock, shuffled())
        round_ = play_round(game, flow, player, fresh, boxes)
        tally[tuple(flow.ending_of(box.state) for box in round_.boxes)] += 1
    return tally
