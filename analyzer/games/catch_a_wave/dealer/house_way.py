"""How the dealer calls and when she stands."""

from functools import lru_cache
from typing import NamedTuple

from analyzer.games.calls import HI, LOW, is_right


class HouseWay(NamedTuple):
    lowest: int  # she stands from this rank
    highest: int  # to this one
    higher_to: int  # and calls higher on cards up to this one

    def survives(self, card: int, dealt: int) -> bool:
        return is_right(HI if card <= self.higher_to else LOW, card, dealt)

    def stands(self, card: int) -> bool:
        return self.lowest <= card <= self.highest

    @lru_cache(maxsize=256)  # noqa: B019 (a few small tuples)
    def opens(self, up: int) -> tuple[bool, ...]:
        """For each rank, deuces first, whether her first call wins on it."""
        return tuple(self.survives(up, dealt) for dealt in range(2, 15))

    # The three bands, as positions in a shoe's counts.

    @property
    def low(self) -> slice:
        return slice(0, self.lowest - 2)

    @property
    def middle(self) -> slice:
        return slice(self.lowest - 2, self.highest - 1)

    @property
    def high(self) -> slice:
        return slice(self.highest - 1, 13)
