"""What each command says, where that is not a result. JSON keys and CSV columns are promises."""

from collections.abc import Mapping
from fractions import Fraction

import pandas as pd

from analyzer.cards.shoe import Shoe
from analyzer.presentation.command.output import (
    Answer,
    about,
    about_game,
    as_at_the_prompt,
    exact_text,
    numbered,
    table,
    title,
    words,
)
from analyzer.presentation.command.returns import result_data
from analyzer.results.advice import Advice
from analyzer.results.columns import declare_like, pay, rule_text
from analyzer.results.result import Result
from analyzer.results.simulation import BoxSimulation
from analyzer.results.summary import KINDS, wager_words
from analyzer.rules.game import Game
from analyzer.rules.rulebook import Rulebook
from analyzer.rules.values import as_data
from analyzer.strategies.pocket import ORDER
from analyzer.studies.counting.study import Study, heading_of
from analyzer.studies.counting.system import CountSystem
from analyzer.support.large import in_full
from analyzer.support.wording import counted, percent


def boxes(rules: Rulebook, shoe: Shoe, run: BoxSimulation) -> Answer:
    names = "rounds", "seed", "ev", "standard_error", "standard_deviation", "largest_payout"
    data = about(rules, shoe, run.kind) | {name: getattr(run, name) for name in names}
    data |= {"largest_possible_payout": run.largest_possible_payout, "at_once": run.at_once}
    data |= {"boxes": run.boxes(), "covariance": run.covariance().to_numpy().tolist()}
    bound = "" if run.at_once == "yes" else ", as an upper bound"
    passages = [
        title(f"{rules.name}, {shoe}"),
        words(repr(run).splitlines()[0]),
        table(run.boxes()),
        table(run.covariance(), "Covariance"),
        words(f"Largest possible payout: {pay(run.largest_possible_payout)}{bound}"),
    ]
    return Answer(passages, data, run.boxes())


def advice(rules: Rulebook, shoe: Shoe, asked: dict[str, str], found: Advice) -> Answer:
    # The question is repeated, since the second card of an unquoted --seen K 2 joins the hand.
    question = "; ".join(f"{name} {cards}" for name, cards in asked.items() if cards)
    question = question or "before any card"
    data = about(rules, shoe, found.kind) | asked
    data |= {"play": found.play, "best": found.best, "values": dict(found.values)}
    if found.kind == "exact":
        data["values_exact"] = {play: in_full(value) for play, value in found.values.items()}
    values = [words(repr(found).splitlines()[0]), table(found.table())]
    passages = [title(f"{rules.name}, {shoe}: {question}"), as_at_the_prompt(repr(found), values)]
    return Answer(passages, data, found.table())


def checks(rules: Rulebook, shoe: Shoe, found: pd.DataFrame) -> Answer:
    failed = int((~found["holds"]).sum())
    lines = "\n".join(
        f"{'holds' if holds else 'FAILS'}  {name}, on {where}\n       {detail}"
        for name, where, holds, detail in found.itertuples(index=False)
    )
    verdict = f"{failed} of {len(found)} checks fail" if failed else f"All {len(found)} checks hold"
    data = about(rules, shoe, "checks") | {"holds": not failed, "checks": found}
    passages = [
        title(f"{rules.name}, {shoe}"),
        as_at_the_prompt(lines, [table(found)]),
        words(verdict),
    ]
    return Answer(passages, data, found)


def pocket(lines: list[str], found: Result) -> Answer:
    edge = f"House edge: {percent(found.house_edge)} ({KINDS[found.kind]})"
    if len(found.wagers) > 1:
        edge += ", for all wagers, per main bet"
    heading = f"{found.rules.name}, {found.shoe}, in {counted(len(lines), 'line')}"
    rows = pd.DataFrame({"line": range(1, len(lines) + 1), "sentence": lines})
    return Answer(
        [title(heading), words(ORDER), numbered(lines), words(edge)],
        result_data(found) | {"lines": lines},
        rows.assign(house_edge=float(found.house_edge)),
    )


def curve(rules: Rulebook, shoe: Shoe, found: pd.DataFrame) -> Answer:
    kind, figures = found.attrs["kind"], found.drop(columns="strategy")
    sentences = found["strategy"].map(lambda strategy: strategy.lines)
    passages = [
        title(f"{rules.name}, {shoe}: {KINDS[kind]}"),
        table(figures),
        words("The cost is against best play."),
    ]
    data = about(rules, shoe, kind) | {"curve": figures.assign(strategy=sentences)}
    return Answer(passages, data, figures.assign(strategy=sentences.map(" ".join)))


def errors(rules: Rulebook, shoe: Shoe, found: pd.DataFrame) -> Answer:
    data = about(rules, shoe, "float") | {"gap": found.attrs["gap"], "errors": found}
    passages = [title(f"{rules.name}, {shoe}: the cost of errors, floating point"), table(found)]
    return Answer(passages, data, found)


def liability(rules: Rulebook, shoe: Shoe, largest: Fraction, found: pd.DataFrame) -> Answer:
    data = about(rules, shoe, "exact") | {"largest_possible_payout": largest, "liability": found}
    shown = found.assign(wager=found["wager"].map(wager_words))
    passages = [title(f"{rules.name}, {shoe}: the most that a round can pay, exact"), table(shown)]
    if (found["at_once"] != "yes").any():
        passages.append(words("Where every box is not known to win at once, it is an upper bound."))
    return Answer(passages, data, found)


def comparison(first: Game, grids: Mapping[str, pd.DataFrame]) -> Answer:
    """Several games go by the names that were typed, since two files may hold one game."""
    if len(grids) > 1:
        grids = {name: grid.assign(name=name) for name, grid in grids.items()}
    grid = declare_like(pd.concat(grids.values(), ignore_index=True), *grids.values())
    kind, variants = grid["kind"][0], [as_data(game) for game in grid.pop("game")]
    varied = grid.columns[1 : list(grid).index("shoe")]
    shown = grid.drop(columns=["cards", "kind"])
    if kind == "exact":
        grid["ev_exact"] = grid["ev_exact"].map(in_full)
    as_json = {path: pd.Series(map(as_data, grid[path].tolist()), dtype=object) for path in varied}
    as_csv = {path: grid[path].map(rule_text) for path in varied}
    data = about_game(first, kind) | {"variants": grid.assign(**as_json, rules=variants)}
    return Answer([title(f"Best play: {KINDS[kind]}"), table(shown)], data, grid.assign(**as_csv))


def found_pay(
    rules: Rulebook, shoe: Shoe, path: str, value: Fraction, edge: Fraction, wager: str | None
) -> Answer:
    row = {"pay": path, "value": float(value), "value_exact": in_full(value)}
    row |= {"house_edge": float(edge), "wager": wager}
    whose = f" on the {wager_words(wager)} bet" if wager else ""
    short = pay(value if value.denominator <= 100 else float(value))
    passages = [
        title(f"{rules.name}, {shoe}: exact"),
        words(f"{path} = {short} gives a house edge of {percent(edge)}{whose}"),
        words(f"Exact pay: {exact_text(value)}"),
    ]
    return Answer(passages, about(rules, shoe, "exact") | row, pd.DataFrame([row]))


def study(rules: Rulebook, found: Study, system: CountSystem | None) -> Answer:
    names = "penetration", "burn", "players", "wager", "spread", "shoes", "rounds", "seed"
    data = about(rules, found.shoe, found.kind)
    data |= {n: getattr(found, n) for n in (*names, "flat_bet_ev", "flat_bet_standard_error")}
    tables = {
        "headline": found.headline(),
        "summary": found.summary(),
        "gains": found.gains(),
        "by_depth": found.by_depth(),
    }
    passages = [title(heading_of(found)), *map(table, tables.values())]
    if system:
        lists = {"deviations": system.deviations, "bets": system.bets, "earnings": system.earnings}
        data["count"] = {"play_tags": system.play_tags, "bet_tags": system.bet_tags} | lists
        data["count"]["lines"] = system.lines
        passages += [table(system.tags(), "A count to keep"), numbered(system.lines)]
        passages.append(table(system.earnings))
    return Answer(passages, data | tables, tables["summary"])
