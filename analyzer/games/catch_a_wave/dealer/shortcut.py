"""The dealer's closed form, offered to the engines as a shortcut."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from analyzer.cards.shoe import Counts
from analyzer.games.catch_a_wave.dealer.house_way import HouseWay
from analyzer.rules.shortcut import Arrivals, Shortcut, Tails
from analyzer.support.arrays import Array

LONGEST_LIMIT = 20  # A later card limit would need too many terms.


@dataclass(frozen=True)
class DealerShortcut(Shortcut):
    """The shortcut that prices the dealer's hand, once the player has stayed.

    It serves states with `held`, the number of the player's cards, and `card`, the dealer's first.
    Its exact and float forms load on first use, since FLINT and Numba are slow to import.
    """

    house_way: HouseWay
    outcomes: tuple[tuple[str, ...], ...]
    """A box of 1, 2, ... cards has these outcomes: she fails, stands on 2, 3, ..., or on more."""

    @staticmethod
    def serves(house_way: HouseWay) -> bool:
        """Whether the closed form holds for a dealer whose ties fail.

        On a card outside her standing ranks, her first call must be the one that she makes later.
        """
        is_in_band = house_way.lowest - 1 <= house_way.higher_to <= house_way.highest
        return is_in_band and (house_way.most_cards or 0) <= LONGEST_LIMIT

    def _outcomes(self, held: int) -> tuple[str, ...]:
        return self.outcomes[held - 1]

    def exact(self, arrivals: Sequence[Arrivals], size: int) -> Mapping[str, Fraction]:
        from analyzer.games.catch_a_wave.dealer.polynomials import chances, limited_chances

        pieces = limited_chances if self.house_way.most_cards else chances
        # The long sum is shared by all the hands for which failing, and standing late, end alike.
        alike = defaultdict[tuple[str, str], list[Arrivals]](list)
        for batch in arrivals:
            outcomes = self._outcomes(batch.state.held)
            alike[outcomes[0], outcomes[-1]].append(batch)
        totals: dict[str, Fraction] = defaultdict(Fraction)
        for batches in alike.values():
            for outcome, chance in pieces(self.house_way, batches, size, self._outcomes):
                totals[outcome] += chance
        return totals

    def floats(
        self, starts: Sequence[tuple[Any, Counts]], taken: Array
    ) -> Iterator[tuple[Sequence[str], Array]]:
        # An outcome's chance is the mean of a table that pays 1 for it alone.
        helds = {state.held for state, _ in starts}
        outcomes = {held: self._outcomes(held) for held in helds}
        tables = {held: np.eye(len(outcomes[held])) for held in helds}
        means = self._means([Tails(starts, taken)], tables)
        for (state, _), chances in zip(starts, means, strict=True):
            yield outcomes[state.held], chances

    def mean_pays(self, layers: Sequence[Tails], pays: Mapping[str, float]) -> Iterator[Array]:
        tables = {
            held: np.array([[pays.get(outcome, 0.0) for outcome in outcomes]])
            for held, outcomes in enumerate(self.outcomes, 1)
        }
        return (means[0] for means in self._means(layers, tables))

    def _means(self, layers: Sequence[Tails], tables: Mapping[int, Array]) -> Iterator[Array]:
        from analyzer.games.catch_a_wave.dealer.quadrature import means

        return means(self.house_way, layers, tables)

    def alike(self, state: Any, counts: Counts) -> Hashable:
        """A key that two tails share only if their chances are equal.

        All that matters of a rank is its count, and whether the dealer's first call wins on it.
        """
        house_way = self.house_way
        ranks = list(zip(counts, house_way.opens(state.card), strict=True))
        at_once = sum(count for count, wins in ranks[house_way.middle] if wins)
        low, high = (tuple(sorted(ranks[side])) for side in (house_way.low, house_way.high))
        return state.held, low, high, sum(counts), at_once

    def check_exact(self, counts: Counts, taken: int) -> None:
        from analyzer.games.catch_a_wave.dealer.polynomials import check_size

        if not self.house_way.most_cards:  # With a card limit there is no long sum.
            check_size(self.house_way, counts, taken)
