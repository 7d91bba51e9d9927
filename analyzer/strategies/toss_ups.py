"""Cells in which best play mostly depends on the other cards seen: no one play is advice."""

from collections.abc import Mapping

from analyzer.engines.cells import CellFigures
from analyzer.rules.flow import Cell
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.pocket import habits_of

OFTEN = 0.25  # a play that best play makes this often in a cell is one of its real answers

NOTE = "Where a cell shows more than one play, the best depends on the other cards seen."


def toss_ups(rules: Rulebook, best: Mapping[Cell, CellFigures]) -> dict[Cell, list[str]]:
    """Each such cell's plays, from the figures of best play."""
    found = {}
    for cell, figures in best.items():
        shares = zip(rules.flow.cells[cell], figures.shares, strict=True)
        if len(plays := [play for play, share in shares if share >= OFTEN]) > 1:
            found[cell] = plays
    return found


def toss_up_notes(rules: Rulebook, cells: Mapping[Cell, list[str]]) -> list[str]:
    """What such cells mean, and any habit of the game's that is for some of them."""
    if not cells:
        return []
    return [NOTE, *(habit.sentence for habit in habits_of(rules) if habit.cells & cells.keys())]
