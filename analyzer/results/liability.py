"""The most that a table can lose on one round."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from math import nan
from typing import TYPE_CHECKING

from analyzer.cards.kinds import Stock
from analyzer.engines.possible import can_all_win, largest_possible
from analyzer.frames.columns import PAY, frame
from analyzer.rules.flow import Flow
from analyzer.rules.pays import Pay, exact
from analyzer.rules.rulebook import Pays, Rulebook
from analyzer.support.checks import whole

if TYPE_CHECKING:
    import pandas as pd

MOST_BOXES = 100


def at_once(flow: Flow, stock: Stock, pays: Pays, amount: Fraction, boxes: int) -> str:
    """Whether every box can win, in one round, what one box can: "yes", "no" or "unknown"."""
    found = boxes == 1 or can_all_win(flow, stock, pays, amount, boxes)
    return {True: "yes", False: "no", None: "unknown"}[found]


def liability_table(
    rules: Rulebook, stock: Stock, limits: Pay | Mapping[str, Pay], boxes: int
) -> pd.DataFrame:
    """The table that `Result.liability` gives: the most that each wager can cost in a round."""
    stakes, boxes = _read_limits(rules, limits), whole("boxes", boxes, 1, MOST_BOXES)
    # A limit is only the most that may be bet, so no losing wager is counted on to offset a win.
    wins = {
        name: tuple(stake * max(net, Fraction(0)) for net in rules.nets[name])
        for name, stake in stakes.items()
    }
    lines = [(name, float(stakes[name]), pays) for name, pays in wins.items()]
    if len(wins) > 1:
        together = tuple(sum(each, Fraction(0)) for each in zip(*wins.values(), strict=True))
        lines.append(("all wagers", nan, together))
    rows = []
    for name, limit, pays in lines:
        most = largest_possible(rules.flow, stock, pays)
        possible = at_once(rules.flow, stock, pays, most, boxes)
        rows.append((name, limit, float(most), boxes, float(most * boxes), possible))
    names = ["wager", "limit", "per_box", "boxes", "liability", "at_once"]
    return frame(rows, "exact", names, formats={"limit": PAY, "per_box": PAY, "liability": PAY})


def _read_limits(rules: Rulebook, limits: Pay | Mapping[str, Pay]) -> dict[str, Fraction]:
    """Each wager's limit, from one number for them all or a dict that names every one."""
    if not isinstance(limits, Mapping):
        return dict.fromkeys(rules.wagers, exact("a limit", limits, least=0))
    for name in limits:
        rules.wager_named(name)
    for name in rules.wagers:
        if name not in limits:
            raise ValueError(f"the {name!r} wager has no limit: give one, or 0 if it isn't offered")
    return {name: exact(f"the limit of {name!r}", limits[name], least=0) for name in rules.wagers}
