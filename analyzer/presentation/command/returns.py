"""What `solve`, `evaluate` and `simulate` say. JSON keys and CSV columns are promises."""

from collections.abc import Sequence

import pandas as pd

from analyzer.presentation.command.options import Which
from analyzer.presentation.command.output import (
    Answer,
    Data,
    Part,
    about,
    as_at_the_prompt,
    table,
    title,
    words,
)
from analyzer.results import summary
from analyzer.results.figures import Figures
from analyzer.results.result import Result
from analyzer.results.simulation import Simulation
from analyzer.strategies.players import own_chart


def results(found: Sequence[Result], which: Which = Which.RETURNS) -> Answer:
    """One game on some shoes. With several, the figures stand side by side above the tables."""
    first, details = found[0], {str(each.shoe): _detail(each, which) for each in found}
    if len(found) == 1:
        (detail,) = details.values()
        return Answer([*_headline(first), *detail.parts], _data(first) | detail.data, detail.rows)
    parts = [title(f"{first.game.name}: {summary.KINDS[first.kind]}"), *_side_by_side(found)]
    for shoe, detail in details.items():
        parts += [title(shoe), *detail.parts]
    every = [_data(each) | details[str(each.shoe)].data for each in found]
    rows = pd.concat({shoe: detail.rows for shoe, detail in details.items()}, names=["shoe"])
    data = about(first.game, None, first.kind) | {"results": every}
    return Answer(parts, data, rows.reset_index(level=0))


def _figures(figures: Figures) -> Data:
    names = "ev", "house_edge", "return_to_player", "hit_frequency", "standard_deviation"
    exact = {"ev_exact": str(figures.ev)} if figures.kind == "exact" else {}
    return {name: getattr(figures, name) for name in names} | exact


def _data(found: Result) -> Data:
    data = about(found.game, found.shoe, found.kind) | _figures(found)
    data["wagers"] = {
        name: _figures(wager) | {"return_table": wager.return_table()}
        for name, wager in found.wagers.items()
    }
    data["outcomes"] = dict(found.outcomes)
    if found.kind == "exact":
        data["outcomes_exact"] = {name: str(chance) for name, chance in found.outcomes.items()}
    if isinstance(found, Simulation):
        data |= {"hands": found.hands, "seed": found.seed, "standard_error": found.standard_error}
        for name, error in found.standard_errors.items():
            data["wagers"][name]["standard_error"] = error
    return data


def _headline(found: Result) -> list[Part]:
    return [words(repr(found))]


def _side_by_side(found: Sequence[Result]) -> list[Part]:
    return []


def _detail(found: Result, which: Which) -> Answer:
    """The table that was asked for, and the keys that it adds."""
    if which is Which.STRATEGY:
        rows = found.strategy_table()
        return Answer([_strategy(found)], {"strategy_table": rows}, rows)
    return _returns(found)


def _returns(found: Result) -> Answer:
    tables = {name: wager.return_table() for name, wager in found.wagers.items()}
    parts = [
        table(rows, f"{name.capitalize()} bet" if len(tables) > 1 else "")
        for name, rows in tables.items()
    ]
    rows = pd.concat(tables, names=["wager"]).reset_index(level=0)
    if isinstance(found, Simulation):
        errors = rows["wager"].map(found.standard_errors)
        rows["standard_error"] = errors.where(rows["pays"].isna())
    return Answer(parts, {}, rows)


def _strategy(found: Result) -> Part:
    chart = own_chart(found.strategy)
    return as_at_the_prompt(repr(found.strategy), [table(chart.table())] if chart else [])
