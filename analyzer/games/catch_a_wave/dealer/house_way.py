"""How the dealer calls and when she stands."""

from functools import lru_cache
from typing import NamedTuple

from analyzer.games.calls import HI, LOW, is_right


class HouseWay(NamedTuple):
    """The dealer's rules, which part the ranks into a low, a middle and a high band."""

    lowest: int  # the lowest rank on which she stands
    highest: int  # the highest rank on which she stands
    higher_to: int  # the highest rank on which she calls higher

    def survives(self, card: int, dealt: int) -> bool:
        """Whether the dealer's call on `card` is right when the card `dealt` comes."""
        return is_right(HI if card <= self.higher_to else LOW, card, dealt)

    def stands(self, card: int) -> bool:
        """Whether the dealer stands on a card that she has drawn."""
        return self.lowest <= card <= self.highest

    @lru_cache(maxsize=256)  # noqa: B019 (a few small tuples)
    def opens(self, up: int) -> tuple[bool, ...]:
        """For each rank, deuces first, whether the dealer's first call, on `up`, wins on it."""
        return tuple(self.survives(up, dealt) for dealt in range(2, 15))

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
