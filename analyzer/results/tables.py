"""Return and strategy tables as DataFrames."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

from analyzer.engines.cells import CellFigures
from analyzer.results.figures import Kind, Number, add
from analyzer.rules.flow import Cell, Flow
from analyzer.rules.pays import Wager
from analyzer.strategies.chart import Chart
from analyzer.strategies.grid import label


def frame(rows: Any, kind: Kind, columns: list[str] | None = None) -> pd.DataFrame:
    """A DataFrame that says, in `attrs["kind"]`, how its figures were found."""
    table = pd.DataFrame(rows, columns=columns)
    table.attrs["kind"] = kind
    return table


def return_table(
    wager: Wager,
    outcomes: Mapping[str, Number],
    deals: tuple[str, int] | None,
    kind: Kind,
    exact: bool,
) -> pd.DataFrame:
    pays = {wager.lines[outcome]: pay for outcome, pay in wager.pays.items()}
    chances = [
        add(outcomes.get(outcome, 0) for outcome in wager.pays if wager.lines[outcome] == line)
        for line in pays
    ]
    returns = [pay * chance for pay, chance in zip(pays.values(), chances, strict=True)]
    numbers: dict[str, list[Number | None]] = {
        "pays": [*pays.values(), None],
        "probability": [*chances, add(chances)],
        "1 in N": [*(1 / chance if chance else None for chance in chances), None],
        "return": [*returns, add(returns)],
    }
    table = frame({"outcome": [*pays, "Total"]}, kind)
    for name, column in numbers.items():
        readable = [np.nan if number is None else float(number) + 0.0 for number in column]
        table[name] = pd.Series(column, dtype=object) if exact else readable
    if deals:
        name, total = deals
        counts = [round(Fraction(chance) * total) for chance in chances]
        table.insert(2, name, pd.Series([*counts, total], dtype=object))
    return table


def strategy_table(flow: Flow, cells: Mapping[Cell, CellFigures], strategy: object) -> pd.DataFrame:
    """The chart is the strategy's own. A function's is the play that it makes most often."""
    chart = strategy if isinstance(strategy, Chart) else getattr(strategy, "chart", None)
    rows = []
    for cell, legal in flow.cells.items():
        entry: tuple[object, ...] = None, np.nan, np.nan, np.nan
        if figures := cells.get(cell):
            own = chart._table.get(cell) if isinstance(chart, Chart) else None
            play = legal.index(own) if own in legal else int(figures.shares.argmax())
            changed = float(figures.shares[:play].sum() + figures.shares[play + 1 :].sum())
            entry = legal[play], figures.margin(play), changed, figures.reach
        rows.append((*map(label, cell), *entry))
    return frame(rows, "float", [*flow.fields, "play", "margin", "changed", "reached"])
