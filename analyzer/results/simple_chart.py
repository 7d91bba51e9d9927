"""The best chart that ignores the other cards of the hand, and how a chart is improved.

A cell's figures say what another play gains there, if the rest of the hand is played as before.
That is only a suggestion where several cells change together, or a hand can meet the cell again:
Hit may gain only because Stand follows it, in that same cell. Such changes are priced.
"""

from math import inf

from analyzer.cards.shoe import Shoe
from analyzer.engines.cells import CellFigures
from analyzer.engines.engine import Analysis, Engine
from analyzer.engines.tolerance import tolerance, unit_of
from analyzer.results.solving import set_up
from analyzer.rules.flow import Cell
from analyzer.rules.game import Game, shoe_for
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.chart import Chart, ChartPlayer, best_chart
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
    """Do what `simple_chart` does, for a game whose rules are already compiled."""
    chart, cells = complete_chart(rules, shoe)
    return Chart.of(rules.game, rules.layout, {cell: chart[cell] for cell in cells})


def complete_chart(rules: Rulebook, shoe: Shoe) -> tuple[Chart, dict[Cell, CellFigures]]:
    """The simple chart, with a play even where this shoe can't reach, and its cells' figures."""
    start = best_chart(rules, cells_with_cards_put_back(rules))
    chart, analysis = improve(rules, set_up(rules, shoe), start)
    return chart, analysis.cells


def follow(rules: Rulebook, engine: Engine, chart: Chart) -> Analysis:
    """The analysis, in floats, of playing by a chart."""
    return engine.analyse(rules.pays, ChartPlayer(chart, rules.flow), exact=False)


def improve(rules: Rulebook, engine: Engine, chart: Chart) -> tuple[Chart, Analysis]:
    """Improve a chart until no change of one cell helps, and give it with its analysis.

    The chart must have a play in every cell.
    """
    tried: list[Chart] = []
    while tried.count(chart) < 2:  # Taking the suggestions on trust nearly always ends the matter.
        analysis = follow(rules, engine, chart)
        losses = _losses(rules, chart, analysis)
        if not losses and not rules.flow.cells_met_twice:
            return chart, analysis
        changes = list(losses)
        # Changes made together undid each other, so only the best one is made.
        if losses and chart in tried:
            changes = [max(losses, key=losses.__getitem__)]
        tried.append(chart)
        chart = chart.replace({c: rules.flow.cells[c][analysis.cells[c].best] for c in changes})
    return _by_priced_changes(rules, engine, tried)


def _losses(rules: Rulebook, chart: Chart, analysis: Analysis) -> dict[Cell, float]:
    """The cells whose figures suggest another play, and what the chart's seems to lose there."""
    return {
        cell: -margin * figures.reach
        for cell, figures in analysis.cells.items()
        if (margin := figures.margin(rules.flow.cells[cell].index(chart[cell]))) < 0
    }


def _by_priced_changes(
    rules: Rulebook, engine: Engine, tried: list[Chart]
) -> tuple[Chart, Analysis]:
    """From the best chart tried, change one cell at a time, and keep only what truly gains."""
    chart, ev, unit = tried[-1], -inf, unit_of(rules.pays)

    def keep_if_better(rival: Chart) -> None:
        nonlocal chart, ev
        rivals_ev = float(follow(rules, engine, rival).mean(rules.pays))
        if rivals_ev > ev + tolerance(rivals_ev, unit):
            chart, ev = rival, rivals_ev

    for rival in reversed(tried):
        keep_if_better(rival)
    while True:
        before, analysis = chart, follow(rules, engine, chart)
        doubtful = rules.flow.cells_met_twice | _losses(rules, chart, analysis).keys()
        for cell, plays in rules.flow.cells.items():
            if cell in doubtful and cell in analysis.cells and analysis.cells[cell].reach:
                for play in plays:
                    if play != chart[cell]:
                        keep_if_better(chart.replace({cell: play}))
        if chart is before:
            return chart, analysis
