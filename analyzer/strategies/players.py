"""How any strategy becomes the player that an engine can ask."""

from collections.abc import Callable

from analyzer.engines.player import Player
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.chart import Chart, ChartPlayer
from analyzer.strategies.count import CountPlayer, CountStrategy
from analyzer.strategies.function import FunctionPlayer, Situation
from analyzer.strategies.pocket import PocketStrategy, pocket_player
from analyzer.strategies.solved import Solved, SolvedPlayer

Strategy = Chart | CountStrategy | PocketStrategy | Solved | Callable[[Situation], str]


def player_for(strategy: Strategy, rules: Rulebook) -> Player:
    """The player that follows a strategy under some rules. What is no strategy is refused."""
    match strategy:
        case Chart():
            return ChartPlayer(strategy, rules.flow)
        case CountStrategy():
            return CountPlayer(strategy, rules.flow)
        case PocketStrategy():
            return pocket_player(strategy, rules)
        case Solved():
            return SolvedPlayer(strategy, rules.flow)
    if not callable(strategy):
        raise TypeError(
            "strategy must be a result's .strategy, a Chart, or a function of the situation, "
            f"not a {type(strategy).__name__}"
        )
    name, home = getattr(strategy, "__name__", ""), getattr(strategy, "__module__", None) or ""
    if home.startswith("analyzer.") and name.endswith(("_strategy", "_chart")):
        raise TypeError(f"{name} makes a strategy when it is called: pass {name}(game)")
    return FunctionPlayer(strategy, rules)


def own_chart(strategy: Strategy) -> Chart | None:
    """The chart that a strategy is, or departs from. A function has none."""
    chart = strategy if isinstance(strategy, Chart) else getattr(strategy, "chart", None)
    return chart if isinstance(chart, Chart) else None
