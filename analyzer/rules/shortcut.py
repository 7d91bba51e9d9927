"""What rules may offer in place of a walk through a tail of draws with no choices."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from analyzer.cards.shoe import Counts
from analyzer.support.arrays import Array


class Arrivals(NamedTuple):
    """The hands that reach one state at the head of a tail, all with as many cards left."""

    state: Any
    left: Array  # 13 rows of counts, one column for each composition
    ways: Array  # the ordered deals, as Python integers, that lead to each composition


class Tails(NamedTuple):
    """The tails that start after one number of cards, as `Shortcut.floats` takes them."""

    starts: Sequence[tuple[Any, Counts]]
    taken: Array


class Shortcut(ABC):
    """A shortcut prices a tail in closed form, by ranks.

    It is only a speed-up: the game's steps are the rules.

    Before its first use it is compared with those steps on small shoes, and refused if it differs.

    >>> from analyzer import CatchAWave
    >>> game = CatchAWave()
    >>> first = game.step(game.step(game.start()).after(6)).after(8)
    >>> isinstance(game.step(game.step(first).plays["Stay"]).shortcut, Shortcut)
    True
    """

    @abstractmethod
    def exact(self, arrivals: Sequence[Arrivals], size: int) -> Mapping[str, Fraction]:
        """The chance, from a shoe of `size` cards, of arriving and then of each outcome.

        Asking for the sum lets a shortcut gather the weights before its costly arithmetic.
        """

    @abstractmethod
    def floats(
        self, starts: Sequence[tuple[Any, Counts]], taken: Array
    ) -> Iterator[tuple[Sequence[str], Array]]:
        """Yield the outcomes of each (state, shoe), and a row of chances for each outcome.

        The chances in a column must be right to within 1e-12 in all.

        There is a column for each column of `taken`, which counts cards gone from the shoe. The
        shoes are all of one size, and so are the columns. A column that takes more of a rank than
        the shoe holds may be given any finite numbers.
        """

    def mean_pays(self, layers: Sequence[Tails], pays: Mapping[str, float]) -> Iterator[Array]:
        """The mean pay in each column of `floats`, for each start of one layer after another.

        Overriding this is optional, and for speed: the shoes are all of one size, so the layers
        can share their work.
        """
        for layer in layers:
            for outcomes, chances in self.floats(*layer):
                yield np.einsum("o,oc->c", [pays.get(name, 0.0) for name in outcomes], chances)

    def alike(self, state: Any, counts: Counts) -> Hashable:
        """A value that is equal for two tails only if all their chances are.

        Overriding this is optional. It lets plays be proved equal without pricing their tails.
        None proves nothing.
        """
        return None

    def check_exact(self, counts: Counts, taken: int) -> None:  # noqa: B027
        """Raise `TooLargeError` if `exact` can't serve this shoe, less up to `taken` cards."""
