"""Answers as text, JSON or CSV. JSON keys and CSV columns are promises."""

import json
from fractions import Fraction
from math import isfinite
from typing import Any

import pandas as pd

from analyzer import __version__
from analyzer.cards.shoe import Shoe
from analyzer.presentation.command.options import Style, Which
from analyzer.presentation.files.sheets import csv_text
from analyzer.presentation.formats import plain_text
from analyzer.results.advice import Advice
from analyzer.results.figures import Figures
from analyzer.results.result import Result
from analyzer.results.simulation import BoxSimulation, Simulation
from analyzer.rules.fields import as_data
from analyzer.rules.game import Game
from analyzer.studies.counting.study import Study, heading_of
from analyzer.studies.counting.system import CountSystem

Data = dict[str, Any]


def _render(style: Style, text: list[str], data: Data, table: pd.DataFrame) -> str:
    if style is Style.JSON:
        return json.dumps(_plain(data), indent=2)
    if style is Style.CSV:
        table = table.assign(**{key: data[key] for key in ("kind", "seed") if key in data})
        return csv_text([table.columns, *table.itertuples(index=False)]).rstrip("\n")
    return "\n\n".join(text)


def _plain(value: Any) -> Any:
    """JSON has no NaN or infinity, and most of its readers round long integers."""
    if isinstance(value, pd.DataFrame):
        value = value.to_dict("records")
    if isinstance(value, dict):
        return {k: str(v) if k == "combinations" else _plain(v) for k, v in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, float | Fraction):
        return float(value) + 0.0 if isfinite(value) else None
    return value


def _about(game: Game, shoe: Shoe | None, kind: str) -> Data:
    rules = {"game": game.name, "rules": as_data(game), "shoe": shoe and shoe.counts}
    return {"version": __version__, **rules, "kind": kind}


def _figures(figures: Figures) -> Data:
    names = "ev", "house_edge", "return_to_player", "hit_frequency", "standard_deviation"
    exact = {"ev_exact": str(figures.ev)} if figures.kind == "exact" else {}
    return {name: getattr(figures, name) for name in names} | exact


def result(found: Result, style: Style, which: Which = Which.RETURNS) -> str:
    tables = {name: wager.return_table() for name, wager in found.wagers.items()}
    data = _about(found.game, found.shoe, found.kind) | _figures(found)
    data["wagers"] = {n: _figures(w) | {"return_table": tables[n]} for n, w in found.wagers.items()}
    data["outcomes"] = dict(found.outcomes)
    text = [repr(found)]
    if found.kind == "exact":
        data["outcomes_exact"] = {name: str(chance) for name, chance in found.outcomes.items()}
        exact = str(found.ev)
        text[0] += f"\n  Exact EV: {exact if len(exact) < 70 else 'see --format json'}"
    if isinstance(found, Simulation):
        data |= {"hands": found.hands, "seed": found.seed, "standard_error": found.standard_error}
        for name, error in found.standard_errors.items():
            data["wagers"][name]["standard_error"] = error
    if which is Which.STRATEGY:
        table = data["strategy_table"] = found.strategy_table()
        return _render(style, [*text, repr(found.strategy)], data, table)
    for name, table in tables.items():
        text.append(f"{name.capitalize()} bet\n" * (len(tables) > 1) + plain_text(table))
    table = pd.concat(tables, names=["wager"]).reset_index(level=0)
    if isinstance(found, Simulation):
        errors = table["wager"].map(found.standard_errors)
        table["standard_error"] = errors.where(table["pays"].isna())
    return _render(style, text, data, table)


def boxes(game: Game, shoe: Shoe, run: BoxSimulation, style: Style) -> str:
    names = "rounds", "seed", "ev", "standard_error", "standard_deviation", "largest_payout"
    data = _about(game, shoe, run.kind) | {name: getattr(run, name) for name in names}
    data |= {"boxes": run.boxes(), "covariance": run.covariance().to_numpy().tolist()}
    text = [repr(run), f"Covariance\n{run.covariance()}", f"Largest payout: {run.largest_payout}"]
    return _render(style, text, data, run.boxes())


def advice(game: Game, shoe: Shoe, asked: dict[str, str], found: Advice, style: Style) -> str:
    # The question is repeated, since the second card of an unquoted --seen K 2 joins the hand.
    question = "; ".join(f"{name} {cards}" for name, cards in asked.items() if cards)
    data = _about(game, shoe, found.kind) | asked
    data |= {"play": found.play, "best": found.best, "values": dict(found.values)}
    if found.kind == "exact":
        data["values_exact"] = {play: str(value) for play, value in found.values.items()}
    return _render(style, [f"{game.name}, {shoe}: {question}", repr(found)], data, found.table())


def checks(game: Game, shoe: Shoe, found: pd.DataFrame, style: Style) -> str:
    failed = int((~found["holds"]).sum())
    lines = [
        f"{'holds' if holds else 'FAILS'}  {name}, on {where}\n       {detail}"
        for name, where, holds, detail in found.itertuples(index=False)
    ]
    verdict = f"{failed} of {len(found)} checks fail" if failed else f"All {len(found)} checks hold"
    data = _about(game, shoe, "checks") | {"holds": not failed, "checks": found}
    return _render(style, [f"{game.name}, {shoe}", "\n".join(lines), verdict], data, found)


def study(found: Study, system: CountSystem | None, style: Style) -> str:
    names = "penetration", "burn", "players", "wager", "spread", "shoes", "rounds", "seed"
    data = _about(found.game, found.shoe, found.kind)
    data |= {n: getattr(found, n) for n in (*names, "flat_bet_ev", "flat_bet_standard_error")}
    tables = {
        "headline": found.headline(),
        "summary": found.summary(),
        "gains": found.gains(),
        "by_depth": found.by_depth(),
    }
    text = [heading_of(found), *map(plain_text, tables.values())]
    if system:
        lists = {"deviations": system.deviations, "bets": system.bets, "earnings": system.earnings}
        data["count"] = {"play_tags": system.play_tags, "bet_tags": system.bet_tags} | lists
        text += [f"A count to keep\n{system.tags()}", *map(plain_text, lists.values())]
    return _render(style, text, data | tables, tables["summary"])
