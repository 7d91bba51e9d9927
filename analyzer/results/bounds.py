"""How far an EV in floats can be from the true one, and how many places may then be printed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import floor, log10
from typing import TYPE_CHECKING, NamedTuple

from analyzer.engines.engine import Number
from analyzer.frames.columns import BOUND, declare
from analyzer.frames.notebook import with_places
from analyzer.rules.flow import START, Flow
from analyzer.rules.rulebook import Pays
from analyzer.support.wording import at_most, either, percent

if TYPE_CHECKING:
    import pandas as pd


class Bound(NamedTuple):
    """The most by which an EV can be wrong: for rounding, and because a tail was cut short.

    Only a cut changes how figures are printed. They then stop at the last place in which the
    printed EV is sure to be within 1 of the true one.

    >>> Bound(cut=3e-6).decimal(-0.070480512), Bound(cut=3e-6).percent(0.070480512)
    ('-0.07048', '7.048 %')
    """

    rounding: float = 0.0
    cut: float = 0.0

    @property
    def total(self) -> float:
        return self.rounding + self.cut

    def places(self, usual: int = 9) -> int:
        """The decimal places for a figure that usually has so many."""
        return min(usual, max(floor(-log10(2 * self.total)), 0)) if self.cut else usual

    def decimal(self, figure: Number, usual: int = 9, sign: str = "") -> str:
        return f"{float(figure):{sign}z.{self.places(usual)}f}"

    def percent(self, share: Number, usual: int = 4) -> str:
        return percent(share, max(self.places(usual + 2) - 2, 0))

    def limit(self, table: pd.DataFrame) -> pd.DataFrame:
        """Have a table print no more places than the EV has. Its numbers stay as they are."""
        return with_places(table, self.places()) if self.cut else table


def widest(bounds: Iterable[Bound]) -> Bound:
    """One bound that holds wherever any of these does."""
    return Bound(*map(max, zip(*bounds, strict=True)))


def notes_on(bounds: Sequence[Bound], whose: str = "The EV") -> list[str]:
    """What is said under some EVs if any has a cut. Several bounds go in the EVs' order."""
    if not any(bound.cut for bound in bounds):
        return []
    within = either([at_most(bound.total) for bound in bounds], "and")
    subject = f"{whose} is" if len(bounds) == 1 else "The EVs are, in order,"
    return [
        f"The longest draws were cut short. {subject} right to within {within}.",
        "Only the EV's places are proved.",
    ]


def with_bounds(table: pd.DataFrame, bounds: Sequence[Bound]) -> pd.DataFrame:
    """Give a table of many solves its largest `error_bound`, and each row's if any has a cut."""
    table.attrs["error_bound"] = max((bound.total for bound in bounds), default=0.0)
    if any(bound.cut for bound in bounds):
        table["error_bound"] = [bound.total for bound in bounds]
    return widest(bounds).limit(declare(table, {"error_bound": BOUND}))


def rounding_error(flow: Flow, pays: Pays, mean_size: float | None = None) -> float:
    """The bound that docs/method.md gives for an EV in floats.

    `mean_size` is that of a hand's win or loss. If it is not known, the largest stands in for it.
    """
    sizes = [abs(float(pay)) for pay in pays]
    error = 1e-12 + 1e-13 * max(_most_choices(flow) - 9, 0)
    error *= 1 + (max(sizes) if mean_size is None else mean_size)
    if any(flow.nodes[head].shortcut for head in flow.heads):
        error += 1e-12 * max(sizes[ending] for ending in flow.tail_endings.values())
    return error


@lru_cache(maxsize=16)
def _most_choices(flow: Flow) -> int:
    most: dict[int, int] = flow.fold(
        end=lambda _: 0, choose=lambda later: 1 + max(later), draw=lambda _, later: max(later)
    )
    return most[START]
