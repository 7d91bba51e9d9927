"""The best chart that ignores the other cards of the hand."""

from analyzer.cards.shoe import Shoe
from analyzer.engines.cells import CellFigures
from analyzer.results.solving import set_up
from analyzer.rules.flow import Cell
from analyzer.rules.game import Game, shoe_for
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.chart import Chart, ChartPlayer, best_chart, chart_with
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
    chart, cells = complete_chart(rules, shoe)
    return chart_with(game, rules.layout, {cell: chart[cell] for cell in cells})


def complete_chart(rules: Rulebook, shoe: Shoe) -> tuple[Chart, dict[Cell, CellFigures]]:
    """The simple chart, with a play even where this shoe can't reach; and its cells' figures."""
    engine, legal = set_up(rules, shoe), rules.flow.cells
    chart = best_chart(rules, cells_with_cards_put_back(rules))
    tried: list[Chart] = []
    while True:
        cells = engine.analyse(rules.pays, ChartPlayer(chart, rules.flow), exact=False).cells
        losses = {
            cell: -margin * figures.reach
            for cell, figures in cells.items()
            if (margin := figures.margin(legal[cell].index(chart[cell]))) < 0
        }
        if not losses or tried.count(chart) > 1:
            return chart, cells
        # Changes made together can undo each other. The best one alone always helps.
        changes = [max(losses, key=losses.__getitem__)] if chart in tried else losses
        tried.append(chart)
        chart = chart.replace({cell: legal[cell][cells[cell].best] for cell in changes})
