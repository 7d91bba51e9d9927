"""The dealer's closed form, offered to the engines as a shortcut."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from analyzer.cards.shoe import Counts
from analyzer.games.catch_a_wave.dealer.house_way import HouseWay
from analyzer.rules.shortcut import Arrivals, Shortcut
from analyzer.support.arrays import Array


@dataclass(frozen=True)
class DealerShortcut(Shortcut):
    """For states with `held`, the player's cards, and `card`, the dealer's first.

    The two forms load on first use, since FLINT and Numba are slow to import.
    """

    house_way: HouseWay
    showdown: Callable[[int, int | None], str]

    def _outcomes(self, held: int) -> list[str]:
        return [self.showdown(held, hers) for hers in (None, *range(2, held + 2))]

    def exact(self, arrivals: Sequence[Arrivals], size: int) -> Mapping[str, Fraction]:
        from analyzer.games.catch_a_wave.dealer.polynomials import chances

        totals: dict[str, Fraction] = defaultdict(Fraction)
        for held, hers, chance in chances(self.house_way, arrivals, size):
            totals[self.showdown(held, hers)] += chance
        return totals

    def floats(
        self, starts: Sequence[tuple[Any, Counts]], taken: Array
    ) -> Iterator[tuple[Sequence[str], Array]]:
        from analyzer.games.catch_a_wave.dealer.quadrature import chances

        hands = [(state.held, state.card, counts) for state, counts in starts]
        outcomes = {held: self._outcomes(held) for held in {hand[0] for hand in hands}}
        for (held, _, _), rows in zip(hands, chances(self.house_way, hands, taken), strict=True):
            yield outcomes[held], rows

    def alike(self, state: Any, counts: Counts) -> Hashable:
        """All that matters of a rank is its count, and whether her first call wins on it."""
        house_way = self.house_way
        ranks = list(zip(counts, house_way.opens(state.card), strict=True))
        at_once = sum(count for count, wins in ranks[house_way.middle] if wins)
        low, high = (tuple(sorted(ranks[side])) for side in (house_way.low, house_way.high))
        return state.held, low, high, sum(counts), at_once

    def check_exact(self, counts: Counts, taken: int) -> None:
        from analyzer.games.catch_a_wave.dealer.polynomials import check_size

        check_size(self.house_way, counts, taken)
