"""Improving a chart, until no change of one cell helps."""

from analyzer.engines.engine import Analysis, Engine
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.chart import Chart, ChartPlayer


def follow(rules: Rulebook, engine: Engine, chart: Chart) -> Analysis:
    return engine.analyse(rules.pays, ChartPlayer(chart, rules.flow), exact=False)


def improve(rules: Rulebook, engine: Engine, chart: Chart) -> tuple[Chart, Analysis]:
    """The improved chart, and its analysis. The chart needs a play in every cell."""
    legal = rules.flow.cells
    tried: list[Chart] = []
    while True:
        analysis = follow(rules, engine, chart)
        losses = {
            cell: -margin * figures.reach
            for cell, figures in analysis.cells.items()
            if (margin := figures.margin(legal[cell].index(chart[cell]))) < 0
        }
        if not losses or tried.count(chart) > 1:
            return chart, analysis
        # Changes made together can undo each other. The best one alone always helps.
        changes = [max(losses, key=losses.__getitem__)] if chart in tried else losses
        tried.append(chart)
        chart = chart.replace({cell: legal[cell][analysis.cells[cell].best] for cell in changes})
