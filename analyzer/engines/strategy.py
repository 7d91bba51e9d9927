"""What an engine asks of a strategy."""

from abc import ABC, abstractmethod
from typing import ClassVar

from analyzer.engines.sweep import Choices, Sweep
from analyzer.rules.flow import Flow
from analyzer.support.arrays import Array


class Strategy(ABC):
    watches_table: ClassVar[bool] = False
    """Whether other boxes' cards can change its play."""

    runs_python: ClassVar[bool] = False
    """Whether each play is a call to a user's function, to be made only for a real hand."""

    @abstractmethod
    def _plays(self, flow: Flow, node: int, seen: Array, left: Array) -> Array | int:
        """The play, by its place among the node's, for each column of cards seen and left.

        A strategy with nothing to say raises a ValueError that names the cell.
        """

    def _fixed(self, flow: Flow) -> dict[int, int] | None:
        """Its play at every choice, if it has one that no card changes."""
        return None

    def _choices(self, sweep: Sweep) -> Choices | None:
        """All its plays on this sweep, if it can give them without being led through hands."""
        return None


def prepare(strategy: Strategy, sweep: Sweep) -> tuple[Choices, Strategy | None]:
    """A table of choices, and the strategy again if a forward pass has yet to fill them in."""
    ready = strategy._choices(sweep)
    return (sweep.blank_choices(), strategy) if ready is None else (ready, None)
