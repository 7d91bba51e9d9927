"""Return tables, strategy tables and play values, as DataFrames."""

from bisect import bisect
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pandas as pd

from analyzer.engines.cells import CellFigures
from analyzer.engines.engine import Number, add
from analyzer.frames.card_columns import cell_columns, field_column
from analyzer.frames.columns import DECIMAL, PAY, Precision, declare, frame
from analyzer.frames.notebook import with_blanks
from analyzer.rules.flow import Cell, Flow
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.chart import Chart
from analyzer.support.wording import as_float

# A grouped table lists at most this many lines with one name, or with one pay and stake.
LONGEST_RUN = 20
# A band of pays starts at each of these.
BANDS = 0, 1, 2, 5, 10, 20, 50, *(10**power for power in range(2, 12))


class Line(NamedTuple):
    """One line of a return table."""

    name: str
    pay: Fraction
    stake: Fraction


def return_lines(rules: Rulebook, wager: str, chances: Sequence[Number]) -> dict[Line, Number]:
    """Each line's chance, in the order of the wager's pays.

    Endings with one name and different pays or stakes are kept apart, and only those that can come
    are listed. A pay that the wager lists has a line even if it can't come. Wins that only the
    rules work out come first.
    """
    listed = rules.wagers[wager]
    found: dict[str, dict[Line, Number]] = {name: {} for name in listed.lines.values()}
    for ending, chance in zip(rules.flow.endings, chances, strict=True):
        name = listed.lines.get(ending.outcome, ending.outcome)
        line, lines = Line(name, *rules.terms(wager, ending)), found.setdefault(name, {})
        lines[line] = lines.get(line, 0) + chance
    pays = {listed.lines[outcome]: pay for outcome, pay in listed.pays.items()}
    table: dict[Line, Number] = {}
    wins = [name for name in found if name not in pays and max(found[name]).pay > 0]
    for name in dict.fromkeys([*wins, *found]):
        lines = found[name]
        possible = {line: lines[line] for line in sorted(lines, reverse=True) if lines[line]}
        if name in pays and not possible:
            possible = {min(lines, default=Line(name, pays[name], Fraction(1))): Fraction(0)}
        table |= possible
    return table


def by_terms(lines: Mapping[Line, Number]) -> dict[Line, Number]:
    """Join each large set of lines with one pay and stake into one line, where the first stood."""
    alike: dict[tuple[Fraction, Fraction], list[Line]] = {}
    for line in lines:
        alike.setdefault((line.pay, line.stake), []).append(line)
    table: dict[Line, Number] = {}
    for line, chance in lines.items():
        group = alike[line.pay, line.stake]
        if len(group) <= LONGEST_RUN:
            table[line] = chance
        elif line == group[0]:
            likeliest = max(group, key=lines.__getitem__)
            verb = "win" if line.pay > 0 else "lose" if line.pay < 0 else "push"
            name = f"{len(group):,} outcomes that {verb}, such as {likeliest.name}"
            table[line._replace(name=name)] = add(lines[each] for each in group)
    return table


def in_bands(lines: Mapping[Line, Number]) -> dict[Line, Number]:
    """Gather each long run of pays in bands. A band has its mean pay, and so keeps its return."""
    table: dict[Line, Number] = {}
    for name, group in groupby(lines, key=lambda line: line.name):
        run = list(group)
        if len(run) <= LONGEST_RUN:
            table |= {line: lines[line] for line in run}
            continue
        bands: dict[tuple[int, Fraction], list[Line]] = {}
        for line in run:
            bands.setdefault((bisect(BANDS, line.pay), line.stake), []).append(line)
        for (_, stake), band in bands.items():
            chance = add(lines[line] for line in band)
            if len(band) == 1:
                table[band[0]] = chance
                continue
            mean = Fraction(add(line.pay * lines[line] for line in band) / chance)
            least, most = (f"{float(line.pay):z,.2f}" for line in (band[-1], band[0]))
            words = f"{name}: mean of {len(band):,} pays, from {least} to {most}"
            table[Line(words, mean, stake)] = chance
    return table


def return_table(
    lines: Mapping[Line, Number], deals: tuple[str, int] | None, kind: Precision, exact: bool
) -> pd.DataFrame:
    """A return table of some lines and their chances, with a total as its last row.

    `deals` is the name and total of a column of counts, such as combinations, if there is one.
    """
    chances = list(lines.values())
    returns = [line.pay * line.stake * chance for line, chance in lines.items()]
    numbers: dict[str, list[Number | None]] = {
        "pays": [*(line.pay for line in lines), None],
        "stake": [*(line.stake for line in lines), None],
        "probability": [*chances, add(chances)],
        "1 in N": [*(1 / chance if chance else None for chance in chances), None],
        "return": [*returns, add(returns)],
    }
    if all(line.stake == 1 for line in lines):
        del numbers["stake"]
    formats = {"pays": PAY, "stake": PAY, "1 in N": ".2f"}
    formats |= {"probability": DECIMAL, "return": DECIMAL}
    table = frame({"outcome": [*(line.name for line in lines), "Total"]}, kind)
    for name, column in numbers.items():
        readable = [np.nan if number is None else as_float(number) + 0.0 for number in column]
        table[name] = pd.Series(column, dtype=object) if exact else readable
    if deals:
        name, total = deals
        counts = [round(Fraction(chance) * total) for chance in chances]
        index = list(table).index("probability")
        table.insert(index, name, pd.Series([*counts, total], dtype=object))
    with_blanks(table)
    return declare(table, formats)


def strategy_table(
    flow: Flow, cells: Mapping[Cell, CellFigures], chart: Chart | None
) -> pd.DataFrame:
    """The table that `Result.strategy_table` gives, with a row for each cell.

    `chart` is the strategy's own. Where that has no play, as for a function, the row shows the play
    that is made most often.
    """
    plays, rows = dict(chart or {}), []
    for cell, legal in flow.cells.items():
        entry: tuple[object, ...] = None, np.nan, np.nan, np.nan
        if figures := cells.get(cell):
            own = plays.get(cell)
            play = legal.index(own) if own in legal else int(figures.shares.argmax())
            changed = float(figures.shares[:play].sum() + figures.shares[play + 1 :].sum())
            entry = legal[play], figures.margin(play), changed, figures.reach
        rows.append((*cell, *entry))
    formats = {"margin": ".6f", "changed": ".2%", "reached": ".6f"}
    table = frame(rows, "float", [*flow.fields, "play", *formats], formats=formats)
    return with_cards(table, flow, flow.cells)


def with_cards(table: pd.DataFrame, flow: Flow, cells: Iterable[Cell]) -> pd.DataFrame:
    """Set a table's first columns to these cells' fields, as card columns where they hold cards."""
    for place, column in enumerate(cell_columns(flow.fields, flow.labels, cells).values()):
        table.isetitem(place, column)
    return table


def play_values(flow: Flow, cells: Mapping[Cell, CellFigures]) -> pd.DataFrame:
    """The table that `Result.play_values` gives: each play's mean EV in each cell."""
    plays = list(dict.fromkeys(play for legal in flow.cells.values() for play in legal))
    values = np.full((len(flow.cells), len(plays)), np.nan)
    for row, (cell, legal) in zip(values, flow.cells.items(), strict=True):
        if cell in cells:
            row[[plays.index(play) for play in legal]] = cells[cell].values
    table = frame(values, "float", plays, formats=dict.fromkeys(plays, ".6f"))
    return table.set_axis(_cell_index(flow)) if flow.cells else table


def _cell_index(flow: Flow) -> pd.Index:
    """An index of a game's cells. Its levels are in chart order, so `unstack` puts 2 before 10."""
    levels, codes = [], []
    for listed, used in zip(flow.labels, zip(*flow.cells, strict=True), strict=True):
        levels.append(field_column(listed, listed))
        codes.append(list(map(listed.index, used)))
    index = pd.MultiIndex(levels, codes, names=flow.fields)
    return index if len(levels) > 1 else index.get_level_values(0)
