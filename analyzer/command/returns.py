"""What `solve`, `evaluate` and `simulate` print. Users rely on its JSON keys and CSV columns."""

from collections.abc import Sequence
from fractions import Fraction

import pandas as pd

from analyzer.command.options import ResultTable, Style
from analyzer.command.output import Answer, Data, about, about_game, exact_text
from analyzer.frames.columns import for_readers, pay
from analyzer.publishing.figures import opening_grid, printed_returns
from analyzer.publishing.markdown_and_html import to_markdown
from analyzer.results import summary
from analyzer.results.bounds import notes_on
from analyzer.results.result import Result, WagerResult, can_raise
from analyzer.results.simulation import Simulation
from analyzer.rules.heading import heading
from analyzer.strategies.players import Strategy
from analyzer.strategies.worth import ALL_EQUAL, check_choices, plays_differ
from analyzer.support.checks import TooLargeError
from analyzer.support.wording import in_full


def print_results(
    found: Sequence[Result], style: Style, which: ResultTable = ResultTable.RETURNS
) -> None:
    """Print one game's results on some shoes, each with the table that was asked for.

    With several shoes, their figures stand side by side above the tables.
    """
    first, rows, every = found[0], {}, []
    answer = Answer(style, about_game(first.game, first.kind))
    if len(found) == 1:
        _headline(answer, first)
        table, more = _detail(answer, first, which)
        answer.print(table, **result_data(first), **more)
        return
    _side_by_side(answer, found)
    for each in found:
        answer.title(str(each.shoe))
        if notes := notes_on([each.widest_bound], "Each EV"):
            answer.words(" ".join(notes))
        rows[str(each.shoe)], more = _detail(answer, each, which)
        every.append(result_data(each) | more)
    answer.print(pd.concat(rows, names=["shoe"]).reset_index(level=0), results=every)


def _figures(figures: Result | WagerResult) -> Data:
    """The headline figures of a result, or of one of its wagers, by their JSON keys."""
    names = "ev", "house_edge", "return_to_player", "hit_frequency", "standard_deviation"
    more = "average_stake", "element_of_risk", "error_bound"
    exact = {"ev_exact": in_full(figures.ev)} if figures.kind == "exact" else {}
    largest = {"largest_possible_payout": _largest(figures)}
    return {name: getattr(figures, name) for name in (*names, *more)} | exact | largest


def _largest(figures: Result | WagerResult) -> Fraction | None:
    """The largest possible payout, or None if the game is too large to tell."""
    try:
        return figures.largest_possible_payout
    except TooLargeError:
        return None


def _largest_text(figures: Result | WagerResult) -> str:
    return "unknown" if (largest := _largest(figures)) is None else pay(largest)


def _returns_data(wager: WagerResult) -> pd.DataFrame:
    """A wager's return table as JSON has it, with no lines grouped."""
    rows = wager.return_table(grouped=False)
    # Combinations are given as text, since most readers of JSON round long integers.
    if "combinations" in rows:
        rows["combinations"] = rows["combinations"].map(str)
    return rows


def result_data(found: Result) -> Data:
    """A result's keys for JSON: its game and shoe, its figures, its wagers and its outcomes."""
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


def _headline(answer: Answer, found: Result) -> None:
    """Add the figures that a result shows at the prompt, with its largest payout and exact EV."""
    more = [f"Largest possible payout: {_largest_text(found)}"]
    if found.kind == "exact":
        more.append(f"Exact EV: {exact_text(found.ev)}")
    if _all_equal(found):
        more += [ALL_EQUAL, "Hit frequency and standard deviation are for the plays made here."]
    if not answer.in_markdown:
        answer.words("\n  ".join([repr(found), *more]))
        return
    raised = can_raise(found.rules)
    header, (figures, notes) = ["figure", "value"], summary.of_one(found, raised)
    if len(found.wagers) > 1:
        (header, *figures), notes = summary.of_several(found.rules, found.wagers, found, raised)
    answer.title(repr(found).splitlines()[0])
    answer.table(pd.DataFrame(figures, columns=header))
    answer.words(*filter(None, [" ".join(notes), *more]))


def _all_equal(found: Result) -> bool:
    """Whether every play is worth the same as its rivals, so that strategy makes no difference.

    This is asked only of an infinite shoe, where it can well be so, and costs little to ask.
    """
    if found.kind == "simulated" or found.shoe is None or not found.shoe.is_infinite:
        return False
    cells = found.findings.cells
    return bool(cells) and not plays_differ(cells)


def _side_by_side(answer: Answer, found: Sequence[Result]) -> None:
    """Add a table of figures for each wager, with a column for each shoe."""
    first, rules = found[0], found[0].rules
    groups: dict[str, Sequence[Result | WagerResult]] = {"": found}
    if len(rules.wagers) > 1:
        groups = {
            f"{summary.bet_title(rules, name)}, per unit of its own stake": [
                r.wagers[name] for r in found
            ]
            for name in rules.wagers
        }
        staked = f"edge and return are shares of the {pay(first.initial_stake)} staked"
        groups[f"All wagers: {staked}, and amounts are in main bets"] = found
    answer.title(f"{heading(first.game)}: {summary.KINDS[first.kind]}")
    for caption, group in groups.items():
        columns = {}
        for result, figures in zip(found, group, strict=True):
            names, texts = zip(*summary.of_one(figures, can_raise(rules)).rows, strict=True)
            column = pd.Series(texts, names)
            column["Largest possible payout"] = _largest_text(figures)
            columns[str(result.shoe)] = column
        answer.table(pd.DataFrame(columns), caption)


def _detail(answer: Answer, found: Result, which: ResultTable) -> tuple[pd.DataFrame, Data]:
    """Add the table that was asked for. Return its rows for CSV, and its keys for JSON."""
    if which is ResultTable.RETURNS:
        return _returns(answer, found), {}
    if which is ResultTable.OPENING_VALUES:
        rows = found.opening_values()
        # An opening of two cards is read more easily as a grid.
        grid = opening_grid(rows, f"z.{found.bound.places(4)}f")
        across = "" if grid is None else f", with {grid.columns.name} across".replace("_", " ")
        answer.table(rows if grid is None else grid, f"EV by opening cards{across}: floating point")
        return rows.assign(kind="float"), {"opening_values": rows}
    check_choices(found.rules, "has no such table")
    if which is ResultTable.PLAY_VALUES:
        rows = for_readers(found.play_values())
        answer.table(rows, "Each play's EV, with this strategy to follow: floating point")
        return rows.assign(kind="float"), {"play_values": rows}
    _strategy(answer, found.strategy)
    rows = found.strategy_table()
    return rows, {"strategy_table": rows}


def _returns(answer: Answer, found: Result) -> pd.DataFrame:
    """Add each wager's return table to an answer, and return them as one table for CSV."""
    tables = {name: each.return_table(grouped=False) for name, each in found.wagers.items()}
    for name, wager in found.wagers.items():
        answer.table(
            printed_returns(wager), summary.bet_title(found.rules, name) if len(tables) > 1 else ""
        )
    rows = pd.concat(tables, names=["wager"]).reset_index(level=0)
    if isinstance(found, Simulation):
        errors = rows["wager"].map(found.standard_errors)
        rows["standard_error"] = errors.where(rows["pays"].isna())
    return rows


def _strategy(answer: Answer, strategy: Strategy) -> None:
    answer.passages.append(to_markdown(strategy) if answer.in_markdown else repr(strategy))
