"""Kinds of card, which are what the engines deal.

A kind is a set of cards that nothing in play tells apart. A game of ranks has 13 kinds, a game of
red and black has 2, and only a game that needs both rank and suit has 52.

>>> colours = Kinds.by(card.is_red for card in DECK)
>>> colours.examples, colours.stock(Shoe.decks(1)).counts
((Card('2♠'), Card('2♥')), (26, 26))
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from math import comb
from typing import NamedTuple

import numpy as np

from analyzer.cards.card import DECK, DECK_INDEX, JOKER, Card
from analyzer.cards.ranks import RANKS
from analyzer.cards.shoe import NO_SUITS, Counts, Shoe, less, shoe_of_cards
from analyzer.support.arrays import Array, numbered


class Stock(NamedTuple):
    """A shoe as an engine sees it: a count for each kind, and whether dealt cards are put back."""

    counts: Counts
    put_back: bool = False

    def deals(self) -> Iterator[tuple[int, int, Stock]]:
        """Each kind that can come, how many cards of it there are, and what is then left."""
        for kind, count in enumerate(self.counts):
            if count:
                yield kind, count, self if self.put_back else Stock(less(self.counts, kind))

    def sets(self, largest: int) -> list[float]:
        """How many different sets of 0, 1, ... `largest` cards can be dealt, order aside."""
        kinds = len(self.counts)
        if min(self.counts) >= largest:
            return [comb(size + kinds - 1, size) for size in range(largest + 1)]
        sets = np.eye(1, largest + 1)[0]
        for count in self.counts:
            sets = np.convolve(sets, np.ones(min(count, largest) + 1))[: largest + 1]
        return list(sets)


@dataclass(frozen=True)
class Kinds:
    """A sorting of the cards into kinds.

    `of_card` has the kind of each of the 52 cards, and then of the joker, if it has one.
    """

    of_card: tuple[int, ...]

    @classmethod
    def by(cls, labels: Iterable[Hashable]) -> Kinds:
        """The kinds in which cards with equal labels go together, given a label for each card.

        The labels are in the order of the deck, and the kinds are numbered in that order too.
        """
        return cls(tuple(numbered(labels)))

    def __len__(self) -> int:
        return len(self.examples)

    @cached_property
    def examples(self) -> tuple[Card, ...]:
        """The first card of each kind."""
        cards = (*DECK, JOKER)
        return tuple(cards[self.of_card.index(kind)] for kind in range(max(self.of_card) + 1))

    @property
    def allow_jokers(self) -> bool:
        """Whether the joker has a kind."""
        return len(self.of_card) > len(DECK)

    @cached_property
    def need_suits(self) -> bool:
        """Whether some two cards of one rank are of different kinds."""
        return len({(card.rank, self.of(card)) for card in DECK}) > len(RANKS)

    def of(self, card: Card) -> int | None:
        """A card's kind. Only the joker may have none."""
        return None if card.is_joker and not self.allow_jokers else self.of_card[DECK_INDEX[card]]

    def split(self, other: Kinds) -> Kinds:
        """These kinds, split wherever the other ones tell two cards apart."""
        cards = (*DECK, JOKER)[: len(self.of_card)]
        return Kinds.by((self.of(card), other.of(card)) for card in cards)

    def regroup(self, counts: Array, finer: Kinds) -> Array:
        """Sum counts by finer kinds into counts by these. Kinds run along the first axis."""
        if finer == self:
            return counts
        sums = np.zeros((len(self), *counts.shape[1:]), counts.dtype)
        for card, count in zip(finer.examples, counts, strict=True):
            if (kind := self.of(card)) is not None:
                sums[kind] += count
        return sums

    def stock(self, shoe: Shoe) -> Stock:
        """A shoe counted by these kinds."""
        counts = [0] * len(self)
        for kind, count in zip(self.of_card, self._card_counts(shoe), strict=True):
            counts[kind] += count
        return Stock(tuple(counts), shoe.is_infinite)

    def unshuffled(self, shoe: Shoe) -> Array:
        """The kind of every card in the shoe, deuces first."""
        return np.repeat(np.array(self.of_card, np.uint8), self._card_counts(shoe))

    def shoe(self, counts: Counts) -> Shoe:
        """The shoe with these counts. The kinds must be the ranks, or the whole cards."""
        if self.allow_jokers:
            counts, jokers = counts[:-1], counts[-1]
        else:
            jokers = 0
        return shoe_of_cards(counts, jokers) if self.need_suits else Shoe(counts, jokers=jokers)

    def _card_counts(self, shoe: Shoe) -> Counts:
        """A shoe's count of each card that has a kind, unless it lacks suits that matter."""
        if self.need_suits and not shoe.knows_suits:
            raise ValueError(f"this game looks at suits, which the shoe doesn't know: {NO_SUITS}")
        return shoe.card_counts[: len(self.of_card)]


BY_RANK = Kinds.by(card.rank for card in DECK)
BY_CARD = Kinds.by(DECK)


def as_seen(kinds: Kinds) -> Kinds:
    """The kinds that a watcher tells apart: the ranks, and the suits too if those matter."""
    return kinds.split(BY_CARD if kinds.need_suits else BY_RANK)
