"""Everything that a report says, worked out once for the page and the workbook."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import pandas as pd

from analyzer.cards.shoe import Shoe
from analyzer.files.strategies import Kept
from analyzer.frames.columns import PERCENT, declare
from analyzer.publishing.protection import with_titles
from analyzer.publishing.report.recipe import Recipe, strategy_code
from analyzer.results.bounds import notes_on, widest
from analyzer.results.openings import count_openings
from analyzer.results.result import Findings, can_raise
from analyzer.results.simple_chart import simple_chart_of
from analyzer.results.simulation import MOST_ROUNDS, Simulation
from analyzer.results.solving import evaluate_rules, set_up, solve_rules
from analyzer.results.summary import wager_title, wager_words
from analyzer.rules.game import Game
from analyzer.rules.heading import heading
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.count import CountStrategy
from analyzer.strategies.habits import WithHabits, helpful_habits
from analyzer.strategies.pocket import PocketStrategy
from analyzer.strategies.worth import why_no_chart
from analyzer.studies.counting.study import Study
from analyzer.studies.protection.returns import return_range_of
from analyzer.studies.protection.threats import protection_of
from analyzer.support.checks import TooLargeError, brief, instance, whole
from analyzer.support.wording import counted


@dataclass
class Contents:
    """The solved game behind a report, made from the arguments of `report` or `workbook`.

    `best`, `by_chart` and `own` are the results of best play, the simple chart and the user's
    strategy. The last two are None where there is no such strategy. `run` is best play simulated.
    `bound` holds for every EV of the first three.
    """

    game: Game
    shoe: Shoe
    title: str | None
    hands: int
    seed: int
    study: Study | None
    exact: bool | None
    strategy: Kept | None

    def __post_init__(self) -> None:
        self._check()
        self.rules = Rulebook(self.game)
        rules, shoe = self.rules, self.shoe
        price = partial(evaluate_rules, rules, shoe=shoe, exact=self.exact)
        self.own = None if self.strategy is None else price(self.strategy)
        self.best = best = solve_rules(rules, shoe, exact=self.exact)
        self.why_no_chart = why_no_chart(rules, best.findings.cells)
        self.chart = None if self.why_no_chart else simple_chart_of(rules, shoe)
        self.by_chart = None if self.chart is None else price(self.chart)
        results = list(filter(None, (best, self.by_chart, self.own)))
        self.exact = all(result.kind == "exact" for result in results)
        self.bound = widest(result.widest_bound for result in results)
        self.bound_note = " ".join(notes_on([self.bound], "Each computed EV"))
        self.heading = self.title or heading(self.game)
        self.run = Simulation(rules, best.strategy, shoe, hands=self.hands, seed=self.seed)
        self.can_raise = can_raise(rules)

    def _check(self) -> None:
        """Refuse a bad argument before any solving is done."""
        whole("hands", self.hands, 2, MOST_ROUNDS)
        whole("seed", self.seed)
        if self.title:
            instance("title", self.title, str, repr("My game"))
        if self.study is not None:
            instance("study", self.study, Study, "count_study(game)")
            if (self.study.game, self.study.shoe) != (self.game, self.shoe):
                raise ValueError("the study is of other rules or another shoe: run it for these")
        if not isinstance(self.strategy, Kept | None):
            raise TypeError(
                f"strategy must be a pocket strategy, count or chart, not {brief(self.strategy)}"
            )

    @property
    def costs(self) -> pd.DataFrame:
        """A table of each strategy's house edge, and what it costs against best play."""
        results = {"Best play": self.best, "Simple chart": self.by_chart, self.own_name: self.own}
        rows = [
            (name, float(result.house_edge), float(self.best.ev - result.ev))
            for name, result in results.items()
            if result is not None
        ]
        table = pd.DataFrame(rows, columns=["strategy", "house_edge", "cost"])
        return self.bound.limit(declare(table, {"house_edge": PERCENT, "cost": PERCENT}))

    def with_habits(self) -> WithHabits | None:
        """The simple chart with the game's habits that improve it, if any do."""
        return helpful_habits(self.rules, self.shoe, self.chart) if self.chart else None

    @property
    def own_name(self) -> str:
        """What the report calls the strategy that the user gave."""
        if isinstance(self.strategy, PocketStrategy):
            return f"Pocket strategy, {counted(len(self.strategy.lines), 'line')}"
        return "Count strategy" if isinstance(self.strategy, CountStrategy) else "Given chart"

    @property
    def confirmation(self) -> pd.DataFrame:
        """A table of each wager's computed and simulated EV, and how far apart the two are."""
        rows = []
        for name, wager in self.best.wagers.items():
            dealt, error = float(self.run.wagers[name].ev), self.run.standard_errors[name]
            apart = abs(dealt - float(wager.ev)) / error if error else 0.0
            wording = wager_title(self.rules, name)
            rows.append((wording, float(wager.ev), dealt, error, apart))
        formats = dict.fromkeys(("Computed EV", "Simulated EV", "Standard error"), ".6f")
        formats["Standard errors apart"] = ".2f"
        return self.bound.limit(declare(pd.DataFrame(rows, columns=["Wager", *formats]), formats))

    @property
    def liability(self) -> pd.DataFrame:
        """A table of the most that a round can cost, with one unit as the limit of every wager."""
        table = self.best.liability(1).drop(columns="limit")
        return table.assign(wager=[wager_words(self.rules, name) for name in table["wager"]])

    def return_range(self) -> pd.DataFrame | None:
        """Each wager's least and greatest return, or None if the game is too large for that."""
        with suppress(TooLargeError):
            table = return_range_of(self.rules, self.shoe, self.best.kind == "exact")
            return with_titles(self.rules, table)
        return None

    def threats(self) -> pd.DataFrame | None:
        """The table of `protection`, or None if the game is too large for it."""
        with suppress(TooLargeError):
            return protection_of(self.rules, self.shoe)
        return None

    def side_bets(self) -> pd.DataFrame:
        """The house's edges with each side bet in turn staked as the main bet is, and no other."""
        rules, engine = self.rules, set_up(self.rules, self.shoe)

        def best_play(*wagers: str) -> Findings:
            pays = rules.staked(dict.fromkeys(wagers, 1))
            if pays == rules.pays or not rules.flow.cells:
                return self.best.findings
            return engine.analyse(pays, None, self.best.kind == "exact")

        for_main, rows = best_play(rules.main), []
        for side in list(rules.wagers)[1:]:
            plays: dict[str, Findings] = {"No choice": for_main}
            if rules.flow.cells:
                plays = {"For the main bet": for_main, "For both": best_play(rules.main, side)}
            for words, play in plays.items():
                edges = [-play.mean(rules.nets[name]) for name in (rules.main, side)]
                rows.append((wager_title(rules, side), words, *map(float, [*edges, sum(edges)])))
        formats = dict.fromkeys(("Edge on the main bet", "Edge on the side bet", "Both"), PERCENT)
        table = pd.DataFrame(rows, columns=["Side bet", "Play", *formats])
        return self.bound.limit(declare(table, formats))

    def openings(self, most: int) -> pd.DataFrame | None:
        """Best play's opening values, or None if there is only one opening or more than `most`."""
        count = count_openings(self.rules.flow, self.rules.flow.stock(self.shoe))
        return self.bound.limit(self.best.opening_values()) if 1 < count <= most else None

    def remake(self, function: str, out: str) -> str:
        """The Python code that makes this report again. `function` is "report" or "workbook"."""
        recipe = Recipe()
        lines = [f"game = {recipe.code(self.game)}", f"shoe = {recipe.code(self.shoe)}"]
        options = [f"hands={self.hands}", f"seed={self.seed}", f"exact={self.exact}"]
        if self.title:
            options.append(f"title={self.title!r}")
        if self.study is not None:
            names = "penetration", "shoes", "seed", "burn", "players", "wager", "spread"
            given = ", ".join(f"{name}={recipe.code(getattr(self.study, name))}" for name in names)
            lines.append(f"study = count_study(game, shoe, {given})")
            options.append("study=study")
        if self.strategy is not None:
            simple = self.chart or simple_chart_of(self.rules, self.shoe)
            lines.append(f"strategy = {strategy_code(self.strategy, simple)}")
            options.append("strategy=strategy")
        lines.append(f"{function}(game, shoe, out={out!r}, {', '.join(options)})")
        return "\n".join([*recipe.preamble(), *lines])
