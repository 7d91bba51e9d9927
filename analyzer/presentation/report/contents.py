"""Everything that a report says, worked out once for the page and the workbook."""

from dataclasses import dataclass
from functools import partial
from typing import cast

import pandas as pd

from analyzer import __version__
from analyzer.cards.shoe import Shoe
from analyzer.presentation.files.strategies import Kept
from analyzer.presentation.report.recipe import Recipe, strategy_code
from analyzer.results.columns import PERCENT, declare
from analyzer.results.openings import count_openings
from analyzer.results.result import Result, can_raise
from analyzer.results.simple_chart import simple_chart_of
from analyzer.results.simulation import MOST_ROUNDS, Simulation, simulate_rules
from analyzer.results.solving import evaluate_rules, solve_rules
from analyzer.results.summary import wager_words
from analyzer.rules.flow import Cell
from analyzer.rules.game import Game, shoe_for
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.chart import Chart
from analyzer.strategies.count import CountStrategy
from analyzer.strategies.grid import Grid
from analyzer.strategies.pocket import PocketStrategy
from analyzer.strategies.toss_ups import toss_up_notes, toss_ups
from analyzer.strategies.worth import why_no_chart
from analyzer.studies.counting.study import Study
from analyzer.studies.risk import Risk
from analyzer.support.checks import brief, instance, whole
from analyzer.support.wording import counted


@dataclass(frozen=True, kw_only=True)
class Request:
    """What `report` or `workbook` was asked for, beyond the game and the shoe."""

    title: str | None
    hands: int
    seed: int
    study: Study | None
    exact: bool
    strategy: Kept | None

    def check(self, game: Game, shoe: Shoe) -> None:
        whole("hands", self.hands, 2, MOST_ROUNDS)
        whole("seed", self.seed)
        if self.title:
            instance("title", self.title, str, repr("My game"))
        if self.study is not None:
            instance("study", self.study, Study, "count_study(game)")
            if (self.study.game, self.study.shoe) != (game, shoe):
                raise ValueError("the study is of other rules or another shoe: run it for these")
        if not isinstance(self.strategy, Kept | None):
            raise TypeError(
                f"strategy must be a pocket strategy, count or chart, not {brief(self.strategy)}"
            )


@dataclass(frozen=True, kw_only=True)
class Contents:
    title: str
    best: Result
    by_chart: Result | None  # of the simple chart, where one is worth having
    run: Simulation
    study: Study | None
    own: Result | None  # of a strategy that the user has given
    remake: str
    version: str = __version__

    @property
    def chart(self) -> Chart | None:
        return None if self.by_chart is None else cast(Chart, self.by_chart.strategy)

    @property
    def why_no_chart(self) -> str:
        return why_no_chart(self.best.rules, self.best.findings.cells)

    @property
    def has_choices(self) -> bool:
        return bool(self.best.rules.flow.cells)

    @property
    def bands(self) -> dict[str, pd.DataFrame]:
        return {name: Risk(wager).return_bands() for name, wager in self.best.wagers.items()}

    @property
    def costs(self) -> pd.DataFrame:
        results = {"Best play": self.best}
        if self.by_chart is not None:
            results["Simple chart"] = self.by_chart
        if self.own is not None:
            results[self.own_name] = self.own
        rows = [
            (name, float(result.house_edge), float(self.best.ev - result.ev))
            for name, result in results.items()
        ]
        table = pd.DataFrame(rows, columns=["strategy", "house_edge", "cost"])
        return declare(table, {"house_edge": PERCENT, "cost": PERCENT})

    @property
    def grid(self) -> Grid:
        """The simple chart, showing each play where the best depends on the other cards."""
        return Grid(self.best.rules.layout, dict(self.chart or {}), self._toss_ups)

    @property
    def grid_notes(self) -> list[str]:
        return toss_up_notes(self.best.rules, self._toss_ups)

    @property
    def _toss_ups(self) -> dict[Cell, list[str]]:
        return toss_ups(self.best.rules, self.best.findings.cells)

    @property
    def own_name(self) -> str:
        strategy = self.own and self.own.strategy
        if isinstance(strategy, PocketStrategy):
            return f"Pocket strategy, {counted(len(strategy.lines), 'line')}"
        return "Count strategy" if isinstance(strategy, CountStrategy) else "Given chart"

    @property
    def confirmation(self) -> pd.DataFrame:
        rows = []
        for name, wager in self.best.wagers.items():
            dealt, error = float(self.run.wagers[name].ev), self.run.standard_errors[name]
            apart = abs(dealt - float(wager.ev)) / error if error else 0.0
            wording = wager_words(name).capitalize()
            rows.append((wording, float(wager.ev), dealt, error, apart))
        formats = dict.fromkeys(("Computed EV", "Simulated EV", "Standard error"), ".6f")
        formats["Standard errors apart"] = ".2f"
        return declare(pd.DataFrame(rows, columns=["Wager", *formats]), formats)

    @property
    def raised(self) -> list[str]:
        """The wagers whose stake can change: the main bet, or none."""
        rules = self.best.rules
        return [rules.main] if can_raise(rules) else []

    @property
    def liability(self) -> pd.DataFrame:
        """With one unit as the limit of every wager."""
        table = self.best.liability(1).drop(columns="limit")
        return table.assign(wager=table["wager"].map(wager_words))

    def openings(self, most: int) -> pd.DataFrame | None:
        """Best play's opening values, if there are several, and no more than so many."""
        flow = self.best.rules.flow
        if 1 < count_openings(flow, flow.stock(shoe_for(self.best.game, self.best.shoe))) <= most:
            return self.best.opening_values()
        return None


def gather(game: Game, shoe: Shoe | None, request: Request, *, maker: str) -> Contents:
    """`maker` names the function that was called: "report" or "workbook"."""
    shoe, rules = shoe_for(game, shoe), Rulebook(game)
    request.check(game, shoe)
    price = partial(evaluate_rules, rules, shoe=shoe, exact=request.exact)
    own = None if request.strategy is None else price(request.strategy)
    best = solve_rules(rules, shoe, exact=request.exact)
    chart = None if why_no_chart(rules, best.findings.cells) else simple_chart_of(rules, shoe)
    return Contents(
        title=request.title or game.name,
        best=best,
        by_chart=None if chart is None else price(chart),
        run=simulate_rules(rules, best.strategy, shoe, hands=request.hands, seed=request.seed),
        study=request.study,
        own=own,
        remake=_remake(maker, rules, shoe, request, chart),
    )


def _remake(maker: str, rules: Rulebook, shoe: Shoe, request: Request, chart: Chart | None) -> str:
    """The Python that makes this report again."""
    recipe = Recipe()
    lines = [f"game = {recipe.code(rules.game)}", f"shoe = {recipe.code(shoe)}"]
    options = [f"hands={request.hands}", f"seed={request.seed}", f"exact={request.exact}"]
    if request.title:
        options.append(f"title={request.title!r}")
    if request.study is not None:
        names = "penetration", "shoes", "seed", "burn", "players", "wager", "spread"
        given = ", ".join(f"{name}={recipe.code(getattr(request.study, name))}" for name in names)
        lines.append(f"study = count_study(game, shoe, {given})")
        options.append("study=study")
    if request.strategy is not None:
        simple = chart or simple_chart_of(rules, shoe)
        lines.append(f"strategy = {strategy_code(request.strategy, simple)}")
        options.append("strategy=strategy")
    suffix = "html" if maker == "report" else "xlsx"
    lines.append(f"{maker}(game, shoe, out='report.{suffix}', {', '.join(options)})")
    return "\n".join([*recipe.preamble(), *lines])
