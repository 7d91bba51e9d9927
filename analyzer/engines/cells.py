"""What happens in each cell of a chart, averaged over the ways of getting there."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analyzer.engines.tolerance import tolerance
from analyzer.rules.flow import Cell
from analyzer.support.arrays import Array


@dataclass(frozen=True)
class CellFigures:
    """One cell's figures, averaged over the hands that the strategy brings to it.

    A cell that the strategy never reaches is averaged over all legal ways there.
    """

    reach: float  # the strategy's chance of getting here
    values: Array  # each play's mean value, the strategy being followed afterwards
    shares: Array  # how often the strategy makes each play
    unit: float  # the size of an ordinary pay, for `tolerance`

    @property
    def best(self) -> int:
        """The first of the plays that are best on average."""
        top = float(self.values.max())
        return int((self.values >= top - tolerance(top, self.unit)).argmax())

    def margin(self, play: int) -> float:
        """A play's lead over the best of the others, or 0 if it is within rounding error."""
        others, value = np.delete(self.values, play), float(self.values[play])
        lead = value - float(others.max()) if len(others) else 0.0
        return lead if abs(lead) > tolerance(value, self.unit) else 0.0


class CellSums:
    """Running totals of the hands that come to each cell, each weighted by its chance."""

    def __init__(self) -> None:
        self._sums: dict[Cell, Array] = {}

    def add(self, cell: Cell, values: Sequence[float], made: Sequence[float]) -> None:
        """Add some hands to a cell's totals.

        For each play, `values` has its weighted value, and `made` the weight of the hands that make
        it.
        """
        self._sums[cell] = self._sums.get(cell, 0) + np.array([values, made])

    def figures(self, reached: set[Cell], unit: float) -> dict[Cell, CellFigures]:
        """Each cell's averages. `reached` has the cells that the strategy itself comes to."""
        figures = {}
        for cell, (values, made) in self._sums.items():
            if weight := float(made.sum()):
                reach = weight if cell in reached else 0.0
                figures[cell] = CellFigures(reach, values / weight, made / weight, unit)
        return figures
