"""What `solve`, `evaluate` and `simulate` say. JSON keys and CSV columns are promises."""

from collections.abc import Sequence

import pandas as pd

from analyzer.presentation.command.options import Which
from analyzer.presentation.command.output import (
    Answer,
    Data,
    Passage,
    about,
    about_game,
    as_at_the_prompt,
    exact_text,
    numbered,
    table,
    title,
    words,
)
from analyzer.presentation.formats import opening_grid, printed_returns
from analyzer.results import summary
from analyzer.results.columns import for_readers, pay
from analyzer.results.result import Result, WagerResult, can_raise
from analyzer.results.simulation import Simulation
from analyzer.strategies.players import own_chart
from analyzer.strategies.worth import ALL_EQUAL, check_choices, plays_differ
from analyzer.support.large import in_full


def results(found: Sequence[Result], which: Which = Which.RETURNS) -> Answer:
    """One game on some shoes. With several, the figures stand side by side above the tables."""
    first, details = found[0], {str(each.shoe): _detail(each, which) for each in found}
    if len(found) == 1:
        (detail,) = details.values()
        return Answer(
            [_headline(first), *detail.passages], result_data(first) | detail.data, detail.rows
        )
    passages = [title(f"{first.game.name}: {summary.KINDS[first.kind]}"), *_side_by_side(found)]
    for shoe, detail in details.items():
        passages += [title(shoe), *detail.passages]
    every = [result_data(each) | details[str(each.shoe)].data for each in found]
    rows = pd.concat({shoe: detail.rows for shoe, detail in details.items()}, names=["shoe"])
    data = about_game(first.game, first.kind) | {"results": every}
    return Answer(passages, data, rows.reset_index(level=0))


def _figures(figures: Result | WagerResult) -> Data:
    names = "ev", "house_edge", "return_to_player", "hit_frequency", "standard_deviation"
    raises = "average_stake", "element_of_risk"
    exact = {"ev_exact": in_full(figures.ev)} if figures.kind == "exact" else {}
    largest = {"largest_possible_payout": figures.largest_possible_payout}
    return {name: getattr(figures, name) for name in (*names, *raises)} | exact | largest


def _returns_data(wager: WagerResult) -> pd.DataFrame:
    rows = wager.return_table()
    if "combinations" in rows:  # as text, since most readers of JSON round long integers
        rows["combinations"] = rows["combinations"].map(str)
    return rows


def result_data(found: Result) -> Data:
    data = about(found.rules, found.shoe, found.kind) | _figures(found)
    data["wagers"] = {
        name: _figures(wager) | {"return_table": _returns_data(wager)}
        for name, wager in found.wagers.items()
    }
    data["outcomes"] = dict(found.outcomes)
    if found.kind == "exact":
        data["outcomes_exact"] = {name: in_full(chance) for name, chance in found.outcomes.items()}
    if isinstance(found, Simulation):
        data |= {"hands": found.hands, "seed": found.seed, "standard_error": found.standard_error}
        for name, error in found.standard_errors.items():
            data["wagers"][name]["standard_error"] = error
    return data


def _headline(found: Result) -> Passage:
    """The figures that a result shows at the prompt, and two more."""
    rules, lines = found.rules, repr(found).splitlines()
    if len(rules.wagers) == 1:
        figures, notes = summary.of_one(found, can_raise(rules))
        header = ["figure", "value"]
    else:
        stakes = [wager.stake for wager in rules.wagers.values()]
        (header, *figures), notes = summary.of_several(
            found.wagers, stakes, found, can_raise(rules)
        )
    more = [f"Largest possible payout: {pay(found.largest_possible_payout)}"]
    if found.kind == "exact":
        more.append(f"Exact EV: {exact_text(found.ev)}")
    if _all_equal(found):
        more += [ALL_EQUAL, "Hit frequency and standard deviation are for the plays made here."]
    passages = [title(lines[0]), table(pd.DataFrame(figures, columns=header))]
    passages += [words(text) for text in (" ".join(notes), *more) if text]
    return as_at_the_prompt("\n  ".join([repr(found), *more]), passages)


def _all_equal(found: Result) -> bool:
    """Asked only of an infinite shoe, where it can well be so, and costs little to ask."""
    if found.kind == "simulated" or found.shoe is None or not found.shoe.is_infinite:
        return False
    cells = found.findings.cells
    return bool(cells) and not plays_differ(cells)


def _side_by_side(found: Sequence[Result]) -> list[Passage]:
    """A table for each wager, with a column for each shoe."""
    first, rules = found[0], found[0].rules
    groups: dict[str, Sequence[Result | WagerResult]] = {"": found}
    if len(rules.wagers) > 1:
        groups = {
            f"{summary.bet_title(name)}, per unit of its own stake": [r.wagers[name] for r in found]
            for name in rules.wagers
        }
        staked = f"edge and return are shares of the {pay(first.initial_stake)} staked"
        groups[f"All wagers: {staked}, and amounts are in main bets"] = found
    passages = []
    for caption, group in groups.items():
        columns = {}
        for result, figures in zip(found, group, strict=True):
            names, texts = zip(*summary.of_one(figures, can_raise(rules)).rows, strict=True)
            column = pd.Series(texts, names)
            column["Largest possible payout"] = pay(figures.largest_possible_payout)
            columns[str(result.shoe)] = column
        passages.append(table(pd.DataFrame(columns), caption))
    return passages


def _detail(found: Result, which: Which) -> Answer:
    """The table that was asked for, and the keys that it adds."""
    if which in (Which.STRATEGY, Which.PLAY_VALUES):
        check_choices(found.rules, "has no such table")
    if which is Which.STRATEGY:
        rows = found.strategy_table()
        return Answer([_strategy(found)], {"strategy_table": rows}, rows)
    if which is Which.PLAY_VALUES:
        rows = for_readers(found.play_values())
        shown = table(rows, "Each play's EV, with this strategy to follow: floating point")
        return Answer([shown], {"play_values": rows}, rows.assign(kind="float"))
    if which is Which.OPENING_VALUES:
        rows = found.opening_values()
        return Answer([_openings(rows)], {"opening_values": rows}, rows.assign(kind="float"))
    return _returns(found)


def _openings(rows: pd.DataFrame) -> Passage:
    """Openings of two cards are read more easily as a grid."""
    grid = opening_grid(rows, "z.4f")
    if grid is None:
        return table(rows, "EV by opening cards: floating point")
    across = str(grid.columns.name).replace("_", " ")
    return table(grid, f"EV by opening cards, with {across} across: floating point")


def _returns(found: Result) -> Answer:
    tables = {name: wager.return_table() for name, wager in found.wagers.items()}
    passages = [
        table(printed_returns(wager), summary.bet_title(name) if len(tables) > 1 else "")
        for name, wager in found.wagers.items()
    ]
    rows = pd.concat(tables, names=["wager"]).reset_index(level=0)
    if isinstance(found, Simulation):
        errors = rows["wager"].map(found.standard_errors)
        rows["standard_error"] = errors.where(rows["pays"].isna())
    return Answer(passages, {}, rows)


def _strategy(found: Result) -> Passage:
    """In Markdown, a strategy's own table or else its chart, and then whatever it has in words."""
    strategy = found.strategy
    charted = strategy if hasattr(strategy, "table") else own_chart(strategy)
    passages = [table(charted.table())] if charted else []
    if hasattr(strategy, "notes"):
        passages += map(words, strategy.notes())
    if hasattr(strategy, "lines"):
        passages.append(numbered(strategy.lines))
    return as_at_the_prompt(repr(strategy), passages)
