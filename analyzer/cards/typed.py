"""Cards as people type them."""

import re
from collections.abc import Iterable

from analyzer.cards.card import JOKER, Card, Face
from analyzer.cards.ranks import Rank

Word = str | int | Card
Cards = Word | Iterable[Word]


def words(cards: Cards) -> list[Word]:
    """Split typed text at spaces and commas."""
    if isinstance(cards, str):
        return list(re.findall(r"[^\s,;]+", cards))
    return list(cards) if isinstance(cards, Iterable) else [cards]


def read_card(word: Word, suits: bool = False) -> Face:
    """A whole card, or without `suits` its rank. A joker is read either way."""
    if suits or str(word).strip().casefold() in ("joker", "🃏"):
        return word if isinstance(word, Card) else Card(str(word))
    return word.rank if isinstance(word, Card) else Rank.parse(word)


def read_cards(cards: Cards, suits: bool = False) -> list[Face]:
    return [read_card(word, suits) for word in words(cards)]


def read_ranks(cards: Cards) -> list[Rank]:
    faces = read_cards(cards)
    if JOKER in faces:
        raise ValueError("a joker has no rank: leave it out")
    return [Rank.parse(face) for face in faces]
