"""Exact best play and returns for higher-or-lower casino card games.

>>> from analyzer import CardSharks, Shoe, solve
>>> f"{float(solve(CardSharks(), Shoe.decks(6)).house_edge):.2%}"
'1.78%'
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

# A name's module loads when the name is first used, which keeps `import analyzer` light.
_MODULES = {
    "cards.ranks": "Rank",
    "cards.shoe": "Shoe",
    "presentation.card": "strategy_card",
    "presentation.files.charts": "load_chart save_chart",
    "presentation.files.rules": "load_rules save_rules",
    "presentation.plots": "plot_edge_by_count plot_edge_by_depth plot_effects_of_removal",
    "presentation.practice.widget": "practice_table",
    "presentation.report.page": "report",
    "presentation.report.workbook": "workbook",
    "results.advice": "Advice advise",
    "results.batch": "solve_many",
    "results.result": "Result",
    "results.simulation": "Simulation simulate simulate_boxes",
    "results.solving": "evaluate infinite_deck simple_chart solve",
    "games.card_sharks.rules": "CardSharks TieBet",
    "games.catch_a_wave.rules": "CatchAWave",
    "rules.game": "Choose Draw Game Settle",
    "rules.pays": "Wager",
    "rules.shortcut": "Shortcut",
    "strategies.chart": "Chart",
    "strategies.count": "CountStrategy Deviation",
    "strategies.function": "Situation",
    "games.card_sharks.published": "published_strategy",
    "studies.compare": "compare",
    "studies.counting.removal": "effects_of_removal",
    "studies.counting.study": "Study count_study",
    "studies.counting.system": "CountSystem fit_count",
    "studies.pays": "ev_formula find_pay",
    "studies.risk": "Risk",
    "games.card_sharks.tie_table": "design_tie_table tie_stake_gain",
    "support.checks": "TooLargeError",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}

if TYPE_CHECKING:
    from analyzer.cards.ranks import Rank as Rank
    from analyzer.cards.shoe import Shoe as Shoe
    from analyzer.games.card_sharks.published import published_strategy as published_strategy
    from analyzer.games.card_sharks.rules import CardSharks as CardSharks
    from analyzer.games.card_sharks.rules import TieBet as TieBet
    from analyzer.games.card_sharks.tie_table import design_tie_table as design_tie_table
    from analyzer.games.card_sharks.tie_table import tie_stake_gain as tie_stake_gain
    from analyzer.games.catch_a_wave.rules import CatchAWave as CatchAWave
    from analyzer.presentation.card import strategy_card as strategy_card
    from analyzer.presentation.files.charts import load_chart as load_chart
    from analyzer.presentation.files.charts import save_chart as save_chart
    from analyzer.presentation.files.rules import load_rules as load_rules
    from analyzer.presentation.files.rules import save_rules as save_rules
    from analyzer.presentation.plots import plot_edge_by_count as plot_edge_by_count
    from analyzer.presentation.plots import plot_edge_by_depth as plot_edge_by_depth
    from analyzer.presentation.plots import plot_effects_of_removal as plot_effects_of_removal
    from analyzer.presentation.practice.widget import practice_table as practice_table
    from analyzer.presentation.report.page import report as report
    from analyzer.presentation.report.workbook import workbook as workbook
    from analyzer.results.advice import Advice as Advice
    from analyzer.results.advice import advise as advise
    from analyzer.results.batch import solve_many as solve_many
    from analyzer.results.result import Result as Result
    from analyzer.results.simulation import Simulation as Simulation
    from analyzer.results.simulation import simulate as simulate
    from analyzer.results.simulation import simulate_boxes as simulate_boxes
    from analyzer.results.solving import evaluate as evaluate
    from analyzer.results.solving import infinite_deck as infinite_deck
    from analyzer.results.solving import simple_chart as simple_chart
    from analyzer.results.solving import solve as solve
    from analyzer.rules.game import Choose as Choose
    from analyzer.rules.game import Draw as Draw
    from analyzer.rules.game import Game as Game
    from analyzer.rules.game import Settle as Settle
    from analyzer.rules.pays import Wager as Wager
    from analyzer.rules.shortcut import Shortcut as Shortcut
    from analyzer.strategies.chart import Chart as Chart
    from analyzer.strategies.count import CountStrategy as CountStrategy
    from analyzer.strategies.count import Deviation as Deviation
    from analyzer.strategies.function import Situation as Situation
    from analyzer.studies.compare import compare as compare
    from analyzer.studies.counting.removal import effects_of_removal as effects_of_removal
    from analyzer.studies.counting.study import Study as Study
    from analyzer.studies.counting.study import count_study as count_study
    from analyzer.studies.counting.system import CountSystem as CountSystem
    from analyzer.studies.counting.system import fit_count as fit_count
    from analyzer.studies.pays import ev_formula as ev_formula
    from analyzer.studies.pays import find_pay as find_pay
    from analyzer.studies.risk import Risk as Risk
    from analyzer.support.checks import TooLargeError as TooLargeError
else:
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'analyzer' has no attribute {name!r}")
        return getattr(import_module(f"analyzer.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
