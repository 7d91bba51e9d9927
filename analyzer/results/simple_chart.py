"""The best chart that ignores the other cards of the hand."""

from analyzer.cards.shoe import Shoe
from analyzer.engines.cells import CellFigures
from analyzer.results.improving import improve
from analyzer.results.solving import set_up
from analyzer.rules.flow import Cell
from analyzer.rules.game import Game, shoe_for
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.chart import Chart, best_chart, chart_with
from analyzer.strategies.solved import cells_with_cards_put_back


def simple_chart(game: Game, shoe: Shoe | None = None) -> Chart:
    """A chart that ignores other cards, improved until no change of one cell helps.

    >>> from analyzer import CardSharks, evaluate, solve
    >>> game = CardSharks()
    >>> cost = solve(game).ev - evaluate(game, simple_chart(game)).ev
    >>> f"{float(cost):.4%}"
    '0.0570%'
    """
    shoe, rules = shoe_for(game, shoe), Rulebook(game)
    return simple_chart_of(rules, shoe)


def simple_chart_of(rules: Rulebook, shoe: Shoe) -> Chart:
    chart, cells = complete_chart(rules, shoe)
    return chart_with(rules.game, rules.layout, {cell: chart[cell] for cell in cells})


def complete_chart(rules: Rulebook, shoe: Shoe) -> tuple[Chart, dict[Cell, CellFigures]]:
    """The simple chart, with a play even where this shoe can't reach; and its cells' figures."""
    start = best_chart(rules, cells_with_cards_put_back(rules))
    chart, analysis = improve(rules, set_up(rules, shoe), start)
    return chart, analysis.cells
