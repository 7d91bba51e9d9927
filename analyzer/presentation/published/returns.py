"""The strategy and return tables of the two main games, beside the figures published elsewhere."""

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

import pandas as pd

from analyzer.cards.shoe import Shoe
from analyzer.games.card_sharks.published import published_strategy
from analyzer.games.card_sharks.rules import CardSharks, tie_outcome
from analyzer.games.card_sharks.tie_table import design_tie_table, tie_stake_gain
from analyzer.games.catch_a_wave.rules import CatchAWave
from analyzer.presentation.files.charts import chart_rows
from analyzer.presentation.files.rules import rules_text
from analyzer.presentation.files.sheets import csv_text
from analyzer.presentation.published import family, pocket
from analyzer.presentation.published.folder import PAGE, Files, own_table, page_text, table_text
from analyzer.results.columns import DECIMAL, declare
from analyzer.results.result import Result
from analyzer.results.simple_chart import simple_chart
from analyzer.results.simulation import simulate
from analyzer.results.solving import evaluate, infinite_deck, solve
from analyzer.rules.paths import vary
from analyzer.studies.pays import find_pay
from analyzer.support.wording import percent

# House edges in per cent, from elsewhere. They are only ever printed beside ours.
SHARKS_EDGES = {4: "1.15", 6: "1.78", 8: "2.09"}
TIE_EDGES = {4: "4.92", 6: "3.49", 8: "2.72"}
WAVE_EDGES = {"6": ("0.50", "quoted without a method"), "6.2": ("0.00", "BetVoyager")}
WIZARD = "Wizard of Odds"

EXAMPLE_EDGE = Fraction(8, 100)  # the example Tie table's aim, at 6 decks
HANDS, SEED = 20_000_000, 1


class _Tables:
    def __init__(self) -> None:
        self.files: Files = {}
        self.edges: list[tuple[object, ...]] = []
        self.outside: list[tuple[str, ...]] = []

    def add(self, name: str, table: pd.DataFrame) -> pd.DataFrame:
        self.files[f"{name}.csv"] = table_text(table)
        return table

    def returns(self, name: str, result: Result, wager: str | None = None) -> pd.DataFrame:
        table, exact = (result.return_table(wager, exact=exact) for exact in (False, True))
        self.add(f"{name}-returns", table.assign(exact_probability=exact["probability"]))
        return table

    def game(self, name: str, label: str, best: Result, **others: Result) -> dict[str, Any]:
        chart = simple_chart(best.game, best.shoe)
        self.files[f"{name}-chart.csv"] = csv_text(chart_rows(chart))
        results = {"best": best, **others, "simple chart": evaluate(best.game, chart, best.shoe)}
        for strategy, result in results.items():
            figures = result.house_edge, best.ev - result.ev, result.hit_frequency
            row = label, strategy, *map(float, figures), result.standard_deviation, result.ev
            self.edges.append(row)
        strategy_table = self.add(f"{name}-strategy", best.strategy_table())
        return {
            "name": name,
            "label": label,
            "returns": self.returns(name, best),
            "chart": _condensed(chart.table()),
            "changed": strategy_table[strategy_table["changed"] * strategy_table["reached"] > 2e-4],
        }

    def compare(self, figure: str, theirs: str, source: str, ours: Result | None) -> None:
        edge = "", "not comparable: the pay table is unknown"
        if ours:
            gap = float(ours.house_edge) * 100 - float(theirs)
            same = f"{float(ours.house_edge) * 100:z.2f}" == theirs
            apart = f"ours is {abs(gap):.2f} points {'lower' if gap < 0 else 'higher'}"
            edge = percent(ours.house_edge), "none, to two places" if same else apart
        self.outside.append((figure, f"{theirs} %", source, *edge))


def _condensed(grid: pd.DataFrame) -> pd.DataFrame:
    """Neighbouring cards that are played alike share a row."""
    if grid.index.nlevels == 1:
        return grid.reset_index()
    rows = grid.reset_index()
    keys = rows.drop(columns="card")
    runs = rows.groupby((keys != keys.shift()).any(axis=1).cumsum())
    cards = runs["card"].agg(lambda run: "–".join(dict.fromkeys((run.iloc[0], run.iloc[-1]))))
    return runs.first().assign(card=cards)


def files() -> Files:
    tables = _Tables()
    sections = _card_sharks(tables) | _catch_a_wave(tables)
    names = ["game", "strategy", "house_edge", "cost", "hit_frequency", "standard_deviation"]
    edges = tables.add("house-edges", own_table(tables.edges, [*names, "exact_ev"]))
    outside = own_table(tables.outside, ["figure", "theirs", "source", "ours", "difference"])
    sections |= {"edges": edges[names], "outside": tables.add("published-figures", outside)}
    page = page_text("returns.md.jinja", others=family.GAMES, **sections)
    return tables.files | pocket.files() | family.files() | {PAGE: page}


def _card_sharks(tables: _Tables) -> dict[str, Any]:
    game = CardSharks()
    example = design_tie_table(game, EXAMPLE_EDGE, decks=[6], best=1)
    with_tie = replace(game, tie_bet=example["tie_bet"][0])
    tables.files["card-sharks-tie-example.toml"] = rules_text(with_tie)
    games, ties, tie_returns = [], [], {}
    for decks, theirs in SHARKS_EDGES.items():
        shoe, name = Shoe.decks(decks), f"card-sharks-{decks}-decks"
        best, published = solve(game, shoe), evaluate(game, published_strategy(), shoe)
        games.append(tables.game(name, f"Card Sharks, {shoe}", best, published=published))
        tables.compare(f"Card Sharks, {shoe}, published strategy", theirs, WIZARD, published)
        for call in range(1, sum(game.levels) + 1):
            chances = [best.outcomes[tie_outcome(call, ace)] for ace in (False, True)]
            ties.append((decks, call, *map(float, chances), *chances))
        bystander = solve(vary(with_tie, {"tie_bet.stake": 0}), shoe)
        tie_returns[decks] = tables.returns(f"{name}-tie-example", bystander, "tie")
    for decks, theirs in TIE_EDGES.items():
        tables.compare(f"Tie bet, {decks} decks", theirs, WIZARD, None)
    names = ["decks", "call", "non_ace", "ace", "exact_non_ace", "exact_ace"]
    chances_ = tables.add("card-sharks-tie-probabilities", own_table(ties, names))
    declare(chances_, {"non_ace": DECIMAL, "ace": DECIMAL}, {"non_ace": "Non-ace"})
    return {
        "sharks": games,
        "sharks_limit": infinite_deck(game),
        "ties": chances_[names[:4]],
        "example": example.iloc[0],
        "example_edge": EXAMPLE_EDGE,
        "tie_returns": tie_returns,
        "tie_gain": tables.add("card-sharks-6-decks-tie-example-gain", tie_stake_gain(with_tie)),
    }


def _catch_a_wave(tables: _Tables) -> dict[str, Any]:
    games, runs = [], []
    for pays, (theirs, source) in WAVE_EDGES.items():
        game, label = CatchAWave(wave_pays=pays), f"Catch a Wave, 8 decks, paying {pays}"
        best = solve(game)
        games.append(tables.game(f"catch-a-wave-8-decks-pays-{pays}", label, best))
        tables.compare(label, theirs, source, best)
        run = simulate(game, best.strategy, hands=HANDS, seed=SEED, progress=False)
        apart = f"{abs(float(run.ev - best.ev)) / run.standard_error:.2f}"
        runs.append((pays, float(best.ev), run.ev, run.standard_error, apart, HANDS, SEED))
    names = ["pays", "exact_ev", "simulated_ev", "standard_error", "errors_apart", "hands", "seed"]
    fair = find_pay(CatchAWave(), "wave_pays")
    digits = (Decimal(fair.numerator) / fair.denominator).quantize(Decimal("1e-20"))
    tables.add(
        "catch-a-wave-fair-pay", pd.DataFrame({"decks": [8], "pays": digits, "exact": [fair]})
    )
    return {
        "waves": games,
        "wave_limit": infinite_deck(CatchAWave()),
        "runs": tables.add("catch-a-wave-simulation", own_table(runs, names)),
        "fair": digits,
    }
