"""Cards as people give them: typed, listed or counted."""

import re
from collections.abc import Iterable, Mapping, Set
from typing import Any

from analyzer.cards.card import JOKER, Card, Face
from analyzer.cards.labels import Pairs, as_whole, counts_of_cards
from analyzer.cards.ranks import Rank
from analyzer.cards.spellings import JOKER_SPELLINGS, RANK_FIRST, SUIT_FIRST, SUIT_SIGN
from analyzer.support.checks import bounded, whole

MOST_DECKS = 10_000
MOST_OF_A_RANK = 4 * MOST_DECKS

Word = str | int | Card
Cards = Word | Iterable[Word] | Mapping[Any, int]

_WRAPPING = " []{}()'\""


def words(cards: Cards) -> list[Word]:
    """Split text at spaces, commas and brackets, and between cards with suits, as in KsQh10d."""
    given: Iterable[Word]
    if isinstance(cards, str):
        pieces = re.split(r"[\s,;\[\](){}]", cards)
        given = [word for piece in pieces if (word := piece.strip(_WRAPPING))]
    else:
        given = bounded("the cards", cards) if isinstance(cards, Iterable) else [cards]
    return [card for word in given for card in _apart(word)]


def _apart(word: Word) -> list[Word]:
    """The cards with suits that are run together in a word, or else the word itself."""
    for spelling in (RANK_FIRST, SUIT_FIRST):
        if isinstance(word, str) and word and not spelling.sub("", word):
            return [card[0] for card in spelling.finditer(word)]
    return [word]


def read_card(word: Word, suits: bool | None = None) -> Face:
    """The card that a word names: whole if the word has a suit, and otherwise its rank.

    `suits=True` demands the suit, and `suits=False` drops it.
    """
    if isinstance(word, str):
        word = word.strip(_WRAPPING)
        if turned := SUIT_FIRST.fullmatch(word):
            word = turned[2] + turned[1]
    if suits is None:
        suits = _has_suit(word)
    if suits or str(word).strip().upper() in JOKER_SPELLINGS:
        return word if isinstance(word, Card) else Card(str(word))
    return word.rank if isinstance(word, Card) else Rank.parse(word)


def _has_suit(word: Word) -> bool:
    """Whether a word names a suit. The s of "Ks" is a suit, and that of "kings" is not."""
    text = str(word).strip()
    return bool(RANK_FIRST.fullmatch(text) or SUIT_SIGN.search(text))


def read_cards(cards: Cards, suits: bool | None = None) -> list[Face]:
    """Cards as a list. Where they come with counts, each is in the list so many times."""
    if (pairs := counts_of_cards("the cards", cards)) is None:
        return [read_card(word, suits) for word in words(cards)]
    counts = read_counts(pairs)
    return [card for face, n in counts.items() if n for card in [read_card(face, suits)] * n]


def read_hand(hand: Cards) -> list[Word]:
    """The words of a hand, in order. Counts and sets are refused, since they have no order."""
    if counts_of_cards("the hand", hand) is not None or (isinstance(hand, Set) and len(hand) > 1):
        raise TypeError(
            'counts and sets have no order: give the hand as it was dealt, such as "7 K 3"'
        )
    return words(hand)


def read_dealt(cards: Cards, suits: bool | None) -> list[Face]:
    """The dealer's cards, in order. Counts and sets are refused, unless the cards are all alike."""
    faces = read_cards(cards, suits)
    has_order = not isinstance(cards, Set) and counts_of_cards("the cards", cards) is None
    if len(set(faces)) > 1 and not has_order:
        raise TypeError(
            "counts and sets have no order: give the dealer's cards as they were dealt, "
            'such as "6 K"'
        )
    return faces


def read_counts(pairs: Pairs) -> dict[Face, int]:
    """The count under each label: a whole card if the label has a suit, and otherwise a rank."""
    counts: dict[Face, int] = {}
    named: dict[Rank | None, list[tuple[Face, Word]]] = {}
    for label, count in pairs:
        face = read_label(label)
        rank = face if isinstance(face, Rank) else None if face.is_joker else face.rank
        for other, its_label in named.setdefault(rank, []):
            if isinstance(face, Rank) or isinstance(other, Rank) or face == other:
                raise ValueError(
                    f"the labels {its_label!r} and {label!r} count the same cards: keep one"
                )
        named[rank].append((face, label))
        if isinstance(count, float) and count != count:
            raise ValueError(f"the count of {label!r} is missing: give 0, as fillna(0) does")
        counts[face] = whole(f"the count of {label!r}", as_whole(count), 0, MOST_OF_A_RANK)
    return counts


def read_label(label: Word) -> Face:
    """The card or the rank that the label of a count names."""
    try:
        return read_card(label)
    except ValueError:
        raise ValueError(
            f"the label {label!r} is not one card: write 2 to 10, T, J, Q, K or A, suit optional; "
            "or, if the labels mean nothing, give a plain list"
        ) from None


def read_ranks(cards: Cards) -> list[Rank]:
    """The ranks of some cards, without their suits. A joker is refused."""
    faces = read_cards(cards, suits=False)
    if JOKER in faces:
        raise ValueError("a joker has no rank: leave it out")
    return [Rank.parse(face) for face in faces]
