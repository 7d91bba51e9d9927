"""Whether a game has a strategy worth learning: it may have no choice, or none that matters."""

from collections.abc import Mapping

from analyzer.engines.cells import CellFigures
from analyzer.rules.flow import Cell
from analyzer.rules.rulebook import Rulebook

NO_CHOICE = "The player has no choice to make."
ALL_EQUAL = "Every play has the same value, so every strategy has the same house edge."


def plays_differ(cells: Mapping[Cell, CellFigures]) -> bool:
    """Whether, in some cell, one play is worth more than another."""
    return any(f.margin(play) for f in cells.values() for play in range(len(f.values)))


def why_no_chart(rules: Rulebook, cells: Mapping[Cell, CellFigures]) -> str:
    """The sentence to show in place of best play's chart, or "" if the chart is worth showing."""
    if not rules.flow.cells:
        return NO_CHOICE
    return ALL_EQUAL if cells and not plays_differ(cells) else ""


def check_choices(rules: Rulebook, so: str) -> None:
    """Refuse a game with no choice. `so` ends the message, as in "needs no strategy"."""
    if not rules.flow.cells:
        raise ValueError(f"{rules.name} gives the player no choice, so it {so}")


def check_plays_differ(rules: Rulebook, cells: Mapping[Cell, CellFigures]) -> None:
    """Refuse to teach a strategy for a game in which no play is better than another."""
    if not plays_differ(cells):
        raise ValueError(
            f"every play in {rules.name} has the same value under these rules, so there is no "
            "strategy to learn: play as you like"
        )
