"""A shoe: the cards that are left to deal."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from analyzer.cards.card import DECK, DECK_INDEX, JOKER, SUITS, Card, Face, rank_of
from analyzer.cards.labels import labelled
from analyzer.cards.ranks import RANKS
from analyzer.cards.typed import (
    MOST_DECKS,
    MOST_OF_A_RANK,
    Cards,
    Word,
    read_card,
    read_cards,
    read_counts,
)
from analyzer.support.checks import flag, listed, whole
from analyzer.support.wording import counted

Counts = tuple[int, ...]


@dataclass(frozen=True, init=False, eq=False)
class Shoe:
    """The cards left to deal, as thirteen counts with the deuces first.

    A shoe of whole decks also knows its suits. Any shoe may hold jokers.

    A dict, Counter or labelled Series is read by its labels. If all have suits, so has the shoe.

    >>> Shoe({"K": 3, "2": 1})
    Shoe([1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 3, 0])
    >>> shoe = Shoe.decks(1).without("K 8 8")
    >>> shoe
    Shoe([4, 4, 4, 4, 4, 4, 2, 4, 4, 4, 4, 3, 4])
    >>> shoe.size, shoe.count("8")
    (49, 2)
    >>> Shoe.decks(1, jokers=2).without("K♠ 7h").count("K♠")
    0
    """

    counts: Counts
    jokers: int
    by_card: Counts | None = field(default=None, init=False)  # each card's, if suits are known
    is_infinite: bool = field(default=False, init=False)  # whether every card is put back

    def __init__(self, counts: Iterable[int] | Mapping[Any, int], *, jokers: int = 0) -> None:
        if (pairs := labelled("a shoe's counts", counts)) is not None:
            faces = read_counts(pairs)
            if JOKER in faces and jokers not in (0, faces[JOKER]):
                raise ValueError("the jokers are counted twice: leave out the label, or jokers=")
            jokers = faces.pop(JOKER, jokers)
            if faces and all(isinstance(face, Card) for face in faces):
                object.__setattr__(self, "by_card", _whole_cards(faces))
            counts = [sum(n for face, n in faces.items() if rank_of(face) == r) for r in RANKS]
        given = listed("a shoe's counts", counts, "[4] * 13 (for whole decks, use Shoe.decks)")
        if len(given) != len(RANKS):
            raise ValueError(
                f"a shoe needs 13 counts, deuces first, not {len(given)}: "
                "write 0 for a rank that is missing"
            )
        if not all(type(count) is int and 0 <= count <= MOST_OF_A_RANK for count in given):
            given = tuple(
                whole(f"the count of rank {rank}", count, 0, MOST_OF_A_RANK)
                for rank, count in zip(RANKS, given, strict=True)
            )
        object.__setattr__(self, "counts", given)
        object.__setattr__(self, "jokers", whole("jokers", jokers, 0, MOST_OF_A_RANK))

    @classmethod
    def decks(cls, decks: int, *, jokers: int = 0) -> "Shoe":
        """A fresh shoe of whole 52-card decks, and so many jokers in all."""
        return shoe_of_cards((whole("decks", decks, 1, MOST_DECKS),) * len(DECK), jokers)

    @classmethod
    def infinite(cls, *, jokers: int = 0) -> "Shoe":
        """A shoe in which every card is put back. Its counts are those of one deck."""
        shoe = cls.decks(1, jokers=jokers)
        object.__setattr__(shoe, "is_infinite", True)
        return shoe

    @property
    def knows_suits(self) -> bool:
        """Whether the shoe knows its cards' suits, as a game that looks at suits needs it to."""
        return self.by_card is not None

    @property
    def card_counts(self) -> Counts:
        """The count of each of the 52 cards, then of jokers. Unknown suits are all spades."""
        cards = self.by_card or tuple(n for count in self.counts for n in (count, 0, 0, 0))
        return *cards, self.jokers

    @property
    def size(self) -> int:
        """The number of cards, jokers included."""
        if self.is_infinite:
            raise ValueError("an infinite shoe has no size: use whole decks, such as Shoe.decks(6)")
        return sum(self.counts) + self.jokers

    def count(self, card: Word, *, suits: bool | None = None) -> int:
        """How many there are of a rank, such as "K", of one card, such as "K♠", or of jokers.

        `suits=True` demands that the card has a suit, and `suits=False` reads it as its rank.
        """
        return self._holds(read_card(card, None if suits is None else flag("suits", suits)))

    def without(self, cards: Cards, *, suits: bool | None = None) -> "Shoe":
        """This shoe with some cards taken out. An infinite shoe stays as it is.

        Once a card goes whose suit is not given, the shoe knows only its ranks. `suits=True`
        refuses such a card, and `suits=False` reads every card as its rank.
        A dict, Counter or labelled Series says how many of each card go.
        """
        faces = read_cards(cards, None if suits is None else flag("suits", suits))
        if self.is_infinite:
            return self
        ranks = Counter(rank_of(face) for face in faces if face != JOKER)
        named = Counter(face for face in faces if isinstance(face, Card))
        if not (self.knows_suits or suits):  # The shoe has only ranks and jokers to check.
            named = Counter({JOKER: named[JOKER]})
        gone: list[tuple[Face, int]] = [*named.items(), *ranks.items()]
        for face, number in gone:
            if number > self._holds(face):
                name = f"the {face}" if isinstance(face, Card) else f"rank {face}"
                raise ValueError(
                    f"cannot take {number} of {name} from a shoe that holds "
                    f"{self._holds(face)}: check the cards, or use more decks"
                )
        jokers = self.jokers - named[JOKER]
        if self.knows_suits and named.total() == len(faces):
            return shoe_of_cards(tuple(self._holds(card) - named[card] for card in DECK), jokers)
        return Shoe([self._holds(rank) - ranks[rank] for rank in RANKS], jokers=jokers)

    def _holds(self, face: Face) -> int:
        """How many the shoe holds of a rank, of a whole card or of jokers."""
        if not isinstance(face, Card):
            return self.counts[face - 2]
        if face.is_joker:
            return self.jokers
        if self.by_card is None:
            raise ValueError(f"this shoe can't tell the {face} from its rank: {NO_SUITS}")
        return self.by_card[DECK_INDEX[face]]

    def __eq__(self, other: object) -> bool:
        return self._identity == other._identity if isinstance(other, Shoe) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._identity)

    @property
    def _identity(self) -> tuple[object, ...]:
        """What two equal shoes have in common.

        Suits count only where they are uneven, so `Shoe([4] * 13)` equals `Shoe.decks(1)`.
        """
        return self.counts, self.jokers, self.is_infinite, self._missing_cards()

    def __len__(self) -> int:
        return self.size

    def __bool__(self) -> bool:
        return self.is_infinite or self.size > 0

    def __repr__(self) -> str:
        jokers = [f"jokers={self.jokers}"] if self.jokers else []
        if self.is_infinite:
            return f"Shoe.infinite({', '.join(jokers)})"
        if self.by_card and (missing := self._missing_cards()):
            decks = ", ".join([str(max(self.by_card)), *jokers])
            return f"Shoe.decks({decks}).without({missing!r})"
        if self._decks:
            return f"Shoe.decks({', '.join([str(self._decks), *jokers])})"
        return f"Shoe({', '.join([str(list(self.counts)), *jokers])})"

    def __str__(self) -> str:
        jokers = f" and {counted(self.jokers, 'joker')}" if self.jokers else ""
        if self.is_infinite:
            return f"infinite deck{jokers}"
        if self.by_card and (missing := self._missing_cards()):
            return f"{counted(max(self.by_card), 'deck', commas=False)}{jokers}, without {missing}"
        if self._decks:
            return counted(self._decks, "deck", commas=False) + jokers
        cards = counted(sum(self.counts), "card", commas=False)
        return f"{cards} ({','.join(map(str, self.counts))}){jokers}"

    @property
    def _decks(self) -> int:
        """The number of whole decks that these counts make, or 0 if they make no whole number."""
        decks = self.counts[0] // len(SUITS)
        return decks if set(self.counts) == {len(SUITS) * decks} else 0

    def _missing_cards(self) -> str:
        """The cards that the shoe lacks of whole decks, as text, or "" if suits are unknown."""
        if self.by_card is None:
            return ""
        decks = max(self.by_card)
        pairs = zip(DECK, self.by_card, strict=True)
        return " ".join(str(card) for card, count in pairs for _ in range(decks - count))


NO_SUITS = (
    "it knows ranks alone. Start from Shoe.decks(n), and give the suit of every card taken out, "
    'as in without("K♠ 7h") (in the command: --decks n --without Ks,7h)'
)


def shoe_of_cards(cards: Counts, jokers: int = 0) -> Shoe:
    """The shoe with so many of each of the 52 cards."""
    shoe = Shoe(_by_rank(cards), jokers=jokers)
    object.__setattr__(shoe, "by_card", cards)
    return shoe


def _by_rank(cards: Counts) -> list[int]:
    """The counts of the 52 cards, summed into the counts of the 13 ranks."""
    return [sum(cards[start : start + len(SUITS)]) for start in range(0, len(DECK), len(SUITS))]


def _whole_cards(faces: Mapping[Face, int]) -> Counts:
    """The count of each of the 52 cards, in the order of the deck."""
    return tuple(whole(f"the count of {card}", faces.get(card, 0), 0, MOST_DECKS) for card in DECK)


def less(counts: Counts, index: int) -> Counts:
    """The counts after one card is dealt from the count at `index`."""
    return (*counts[:index], counts[index] - 1, *counts[index + 1 :])
