"""A shoe: how many cards of each rank are left to deal."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from analyzer.cards.ranks import RANKS, Cards, Rank, parse_cards
from analyzer.support.checks import listed, whole

MOST_DECKS = 10_000

Counts = tuple[int, ...]


@dataclass(frozen=True, init=False)
class Shoe:
    """Thirteen counts, deuces first.

    >>> shoe = Shoe.decks(1).without("K 8 8")
    >>> shoe
    Shoe([4, 4, 4, 4, 4, 4, 2, 4, 4, 4, 4, 3, 4])
    >>> shoe.size, shoe.count("8")
    (49, 2)
    """

    counts: Counts

    def __init__(self, counts: Iterable[int]) -> None:
        given = listed("a shoe's counts", counts, "[4] * 13 (for whole decks, use Shoe.decks)")
        if len(given) != len(RANKS):
            raise ValueError(
                f"a shoe needs 13 counts, deuces first, not {len(given)}: "
                "write 0 for a rank that is missing"
            )
        if not all(type(count) is int and 0 <= count <= 4 * MOST_DECKS for count in given):
            given = tuple(
                whole(f"the count of rank {rank}", count, 0, 4 * MOST_DECKS)
                for rank, count in zip(RANKS, given, strict=True)
            )
        object.__setattr__(self, "counts", given)

    @classmethod
    def decks(cls, decks: int) -> "Shoe":
        """A fresh shoe of whole 52-card decks."""
        return cls([4 * whole("decks", decks, 1, MOST_DECKS)] * len(RANKS))

    @property
    def size(self) -> int:
        """The number of cards."""
        return sum(self.counts)

    def count(self, card: str | int) -> int:
        """The number of cards of one rank."""
        return self.counts[Rank.parse(card) - 2]

    def without(self, cards: Cards) -> "Shoe":
        """This shoe with some cards taken out."""
        counts = list(self.counts)
        for rank, number in Counter(parse_cards(cards)).items():
            if number > counts[rank - 2]:
                raise ValueError(
                    f"cannot take {number} of rank {rank} from a shoe that holds "
                    f"{counts[rank - 2]}: check the cards, or use more decks"
                )
            counts[rank - 2] -= number
        return Shoe(counts)

    def __len__(self) -> int:
        return self.size

    def __repr__(self) -> str:
        return f"Shoe.decks({self._decks})" if self._decks else f"Shoe({list(self.counts)})"

    def __str__(self) -> str:
        if self._decks:
            return f"{self._decks} deck{'s' * (self._decks > 1)}"
        return f"{self.size} card{'s' * (self.size != 1)} ({','.join(map(str, self.counts))})"

    @property
    def _decks(self) -> int:
        decks = self.counts[0] // 4
        return decks if set(self.counts) == {4 * decks} else 0


def less(counts: Counts, index: int) -> Counts:
    """The counts after one card is dealt; `index` 0 is the deuce."""
    return (*counts[:index], counts[index] - 1, *counts[index + 1 :])
