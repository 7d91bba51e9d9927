"""How the dealer calls and when she stands."""

from functools import lru_cache
from typing import NamedTuple

from analyzer.games.calls import HI, LOW, is_right


class HouseWay(NamedTuple):
    """The dealer's rules, which part the ranks into a low, a middle and a high band."""

    lowest: int  # the lowest rank on which she stands
    highest: int  # the highest rank on which she stands
    higher_to: int  # the highest rank on which her first call is higher
    most_cards: int | None = None  # She stands on any rank once she has so many cards.

    def call(self, card: int, hers: int) -> str:
        """The dealer's call on `card`, when she has `hers` cards."""
        return HI if (card <= self.higher_to if hers == 1 else card < self.lowest) else LOW

    def stands(self, card: int, hers: int) -> bool:
        """Whether the dealer stands after a right call, on `card` and with `hers` cards."""
        return self.lowest <= card <= self.highest or hers == self.most_cards

    @lru_cache(maxsize=256)  # noqa: B019 (a few small tuples)
    def opens(self, up: int) -> tuple[bool, ...]:
        """For each rank, deuces first, whether the dealer's first call, on `up`, wins on it."""
        return tuple(is_right(self.call(up, 1), up, dealt) for dealt in range(2, 15))

    @property
    def low(self) -> slice:
        """The ranks below those on which the dealer stands, as a slice of a shoe's counts."""
        return slice(0, self.lowest - 2)

    @property
    def middle(self) -> slice:
        """The ranks on which the dealer stands, as a slice of a shoe's counts."""
        return slice(self.lowest - 2, self.highest - 1)

    @property
    def high(self) -> slice:
        """The ranks above those on which the dealer stands, as a slice of a shoe's counts."""
        return slice(self.highest - 1, 13)
