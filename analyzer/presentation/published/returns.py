"""The strategy and return tables of the two main games, beside the figures published elsewhere."""

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

import pandas as pd

from analyzer.cards.shoe import Shoe
from analyzer.games import SHIPPED
from analyzer.games.card_sharks.published import published_strategy
from analyzer.games.card_sharks.rules import CardSharks, TieBet, tie_outcome
from analyzer.games.card_sharks.tie_table import tie_stake_gain
from analyzer.games.catch_a_wave.rules import CatchAWave
from analyzer.presentation.files.charts import chart_rows
from analyzer.presentation.files.rules import rules_text
from analyzer.presentation.files.sheets import csv_text
from analyzer.presentation.formats import opening_grid
from analyzer.presentation.published import family
from analyzer.presentation.published.folder import PAGE, Files, own_table
from analyzer.results.result import Result
from analyzer.results.simple_chart import simple_chart
from analyzer.results.simulation import simulate
from analyzer.results.solving import evaluate, infinite_deck, solve
from analyzer.rules.game import Game
from analyzer.rules.paths import vary
from analyzer.studies.pays import find_pay
from analyzer.studies.pocket.finding import pocket_curve
from analyzer.support.wording import percent

# House edges in per cent, from elsewhere. They are only ever printed beside ours.
SHARKS_EDGES = {4: "1.15", 6: "1.78", 8: "2.09"}
TIE_EDGES = {4: "4.92", 6: "3.49", 8: "2.72"}
WAVE_EDGES = {"6": ("0.50", "quoted without a method"), "6.2": ("0.00", "BetVoyager")}
WIZARD = "Wizard of Odds"

EXAMPLE_TIE = TieBet(
    non_ace=tuple(map(Fraction, (1, 2, 3, 4, 5, 8))),
    ace=tuple(map(Fraction, (2, 5, 6, 8, 15, 25))),
)
HANDS, SEED = 20_000_000, 1


def files() -> Files:
    files = Files()
    sections = _card_sharks(files) | _catch_a_wave(files)
    games = *sections["sharks"], *sections["waves"]
    names = ["game", "strategy", "house_edge", "cost", "hit_frequency", "standard_deviation"]
    edges = own_table([row for game in games for row in game["edges"]], [*names, "exact_ev"])
    sections["edges"] = files.table("house-edges", edges)[names]
    rows = sections["sharks_outside"] + sections["waves_outside"]
    outside = own_table(rows, ["figure", "theirs", "source", "ours", "difference"])
    sections["outside"] = files.table("published-figures", outside)
    pockets = [
        _pockets(files, "card-sharks-6-decks", CardSharks(), shown=(4, 5)),
        _pockets(files, "catch-a-wave-8-decks", CatchAWave(), shown=(5, 8, 12)),
    ]
    files.page("pocket.md", "pocket", games=pockets)
    for add_page in family.PAGES:
        add_page(files)
    others = {slug: game() for slug, game in SHIPPED.items() if f"{slug}.md" in files}
    files.page(PAGE, "returns", others=others, **sections)
    return files


def _game(files: Files, name: str, label: str, best: Result, **others: Result) -> dict[str, Any]:
    """One game on one shoe: its section of the page, and its rows of the house edges."""
    chart = simple_chart(best.game, best.shoe)
    files[f"{name}-chart.csv"] = csv_text(chart_rows(chart))
    results = {"best": best, **others, "simple chart": evaluate(best.game, chart, best.shoe)}
    edges = []
    for strategy, result in results.items():
        figures = result.house_edge, best.ev - result.ev, result.hit_frequency
        edges.append((label, strategy, *map(float, figures), result.standard_deviation, result.ev))
    cells = files.table(f"{name}-strategy", best.strategy_table())
    return {
        "name": name,
        "label": label,
        "edges": edges,
        "returns": files.returns(name, best.wagers["main"]),
        "chart": _condensed(chart.table()),
        "changed": cells[cells["changed"] * cells["reached"] > 2e-4],
    }


def _beside(figure: str, theirs: str, source: str, ours: Result) -> tuple[str, ...]:
    gap = float(ours.house_edge) * 100 - float(theirs)
    apart = f"ours is {abs(gap):.2f} points {'lower' if gap < 0 else 'higher'}"
    difference = "none, to two places" if percent(ours.house_edge, 2) == f"{theirs} %" else apart
    return figure, f"{theirs} %", source, percent(ours.house_edge), difference


def _pockets(files: Files, name: str, game: Game, shown: tuple[int, ...]) -> dict[str, Any]:
    """A game's pocket curve and opening values. Strategies of `shown` lines are given in full."""
    curve, best = pocket_curve(game, lines=max(shown)), solve(game)
    found = dict(zip(curve["lines"], curve.pop("strategy"), strict=True))
    exact = [strategy.result.ev for strategy in found.values()]
    files.table(f"{name}-pocket-curve", curve.assign(exact_ev=exact))
    full = {lines: files.pocket(f"{name}-pocket-{lines}", found[lines]) for lines in shown}
    openings = files.table(f"{name}-openings", best.opening_values())
    if (grid := opening_grid(openings, "+z.3f")) is not None:
        openings = grid
    return {"name": name, "best": best, "curve": curve, "shown": full, "openings": openings}


def _condensed(grid: pd.DataFrame) -> pd.DataFrame:
    """Neighbouring cards that are played alike share a row."""
    if grid.index.nlevels == 1:
        return grid.reset_index()
    rows = grid.reset_index()
    keys = rows.drop(columns="card")
    runs = rows.groupby((keys != keys.shift()).any(axis=1).cumsum())
    cards = runs["card"].agg(lambda run: "–".join(dict.fromkeys((run.iloc[0], run.iloc[-1]))))
    return runs.first().assign(card=cards)


def _card_sharks(files: Files) -> dict[str, Any]:
    game = CardSharks()
    with_tie = replace(game, tie_bet=EXAMPLE_TIE)
    files["card-sharks-tie-example.toml"] = rules_text(with_tie)
    games, outside, ties, tie_returns = [], [], [], {}
    for decks, theirs in SHARKS_EDGES.items():
        shoe, name = Shoe.decks(decks), f"card-sharks-{decks}-decks"
        best, published = solve(game, shoe), evaluate(game, published_strategy(), shoe)
        label = f"Card Sharks, {shoe}"
        games.append(_game(files, name, label, best, published=published))
        outside.append(_beside(f"{label}, published strategy", theirs, WIZARD, published))
        for call in range(1, sum(game.levels) + 1):
            chances = [best.outcomes[tie_outcome(call, ace)] for ace in (False, True)]
            ties.append((decks, call, *map(float, chances), *chances))
        bystander = solve(vary(with_tie, {"tie_bet.stake": 0}), shoe)
        tie_returns[decks] = files.returns(f"{name}-tie-example", bystander.wagers["tie"])
    unknown = "not comparable: the pay table is unknown"
    for decks, theirs in TIE_EDGES.items():
        outside.append((f"Tie bet, {decks} decks", f"{theirs} %", WIZARD, "", unknown))
    names = ["decks", "call", "non_ace", "ace", "exact_non_ace", "exact_ace"]
    return {
        "sharks": games,
        "sharks_outside": outside,
        "sharks_limit": infinite_deck(game),
        "ties": files.table("card-sharks-tie-probabilities", own_table(ties, names))[names[:4]],
        "example": EXAMPLE_TIE,
        "tie_returns": tie_returns,
        "tie_gain": files.table("card-sharks-6-decks-tie-example-gain", tie_stake_gain(with_tie)),
    }


def _catch_a_wave(files: Files) -> dict[str, Any]:
    games, outside, runs = [], [], []
    for pays, (theirs, source) in WAVE_EDGES.items():
        game, label = CatchAWave(wave_pays=Fraction(pays)), f"Catch a Wave, 8 decks, paying {pays}"
        best = solve(game)
        games.append(_game(files, f"catch-a-wave-8-decks-pays-{pays}", label, best))
        outside.append(_beside(label, theirs, source, best))
        run = simulate(game, best.strategy, hands=HANDS, seed=SEED, progress=False)
        apart = f"{abs(float(run.ev - best.ev)) / run.standard_error:.2f}"
        runs.append((pays, float(best.ev), run.ev, run.standard_error, apart, HANDS, SEED))
    names = ["pays", "exact_ev", "simulated_ev", "standard_error", "errors_apart", "hands", "seed"]
    fair = find_pay(CatchAWave(), "wave_pays")
    digits = (Decimal(fair.numerator) / fair.denominator).quantize(Decimal("1e-20"))
    files.table("catch-a-wave-fair-pay", own_table([(8, digits, fair)], ["decks", "pays", "exact"]))
    return {
        "waves": games,
        "waves_outside": outside,
        "wave_limit": infinite_deck(CatchAWave()),
        "runs": files.table("catch-a-wave-simulation", own_table(runs, names)),
        "fair": digits,
    }
