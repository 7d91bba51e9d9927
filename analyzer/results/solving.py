"""Solve a game, or price any strategy for it."""

from fractions import Fraction
from functools import partial

import numpy as np

from analyzer.cards.shoe import Shoe
from analyzer.engines.cells import CellFigures, cell_figures
from analyzer.engines.exact import best_choices, check_exact
from analyzer.engines.forward import exact_chances, float_chances
from analyzer.engines.infinite import solve_infinite
from analyzer.engines.strategy import prepare
from analyzer.engines.sweep import Choices, Sweep
from analyzer.results.result import Result
from analyzer.rules.flow import Cell, flow_of
from analyzer.rules.game import Game, shoe_for
from analyzer.rules.pays import net_pays
from analyzer.strategies.chart import Chart
from analyzer.strategies.function import Playable, as_strategy
from analyzer.strategies.solved import Solved, chart_of
from analyzer.support.checks import flag


def solve(game: Game, shoe: Shoe | None = None, *, exact: bool = True) -> Result:
    """Best play for the sum of the wagers, and what it earns. The shoe defaults to the usual one.

    With `exact=False` the figures are floats within 1e-12 of the exact ones, found in milliseconds.

    >>> from analyzer import CardSharks
    >>> solve(CardSharks(), Shoe.decks(6)).ev
    Fraction(-2671945566172423, 150315624856472075)
    """
    shoe, sweep, pays = set_up(game, shoe)
    choices, ev = optimise(game, sweep, pays, flag("exact", exact))
    chances = partial(float_chances, sweep, choices)
    if exact:
        chances = partial(list, exact_chances(sweep, choices))
    best = Solved(game, sweep, choices)
    return Result(
        game,
        shoe,
        best,
        "exact" if exact else "float",
        _flow=sweep.flow,
        _chances=chances,
        _cells=partial(getattr, best, "_cells"),
        _ev=ev,
    )


def evaluate(
    game: Game, strategy: Playable, shoe: Shoe | None = None, *, exact: bool = True
) -> Result:
    """What a strategy earns: a result's `.strategy`, a chart, or a function of the `Situation`.

    >>> from analyzer import CardSharks, published_strategy
    >>> float(evaluate(CardSharks(), published_strategy(), Shoe.decks(6)).ev)
    -0.01777621931667...
    """
    player = as_strategy(strategy)
    shoe, sweep, _ = set_up(game, shoe)
    if flag("exact", exact):
        check_exact(sweep)
    chances = (exact_chances if exact else float_chances)(sweep, *prepare(player, sweep))
    return Result(
        game,
        shoe,
        strategy,
        "exact" if exact else "float",
        _flow=sweep.flow,
        _chances=chances.copy,
        _cells=partial(cells_under, game, strategy, shoe),
    )


def simple_chart(game: Game, shoe: Shoe | None = None) -> Chart:
    """A chart that ignores other cards, improved until no change of one cell helps.

    >>> from analyzer import CardSharks
    >>> game = CardSharks()
    >>> cost = solve(game).ev - evaluate(game, simple_chart(game)).ev
    >>> f"{float(cost):.4%}"
    '0.0570%'
    """
    chart, reachable = _improve(game, shoe)
    return Chart(game, {cell: chart[cell] for cell in reachable})


def complete_chart(game: Game, shoe: Shoe) -> Chart:
    """The simple chart, with a play even in the cells that this shoe can't reach."""
    return _improve(game, shoe)[0]


def _improve(game: Game, shoe: Shoe | None) -> tuple[Chart, list[Cell]]:
    _, sweep, pays = set_up(game, shoe)
    flow, table = sweep.flow, np.array(pays, float)
    chart = chart_of(game, flow, solve_infinite(flow, pays)[1])
    tried: list[Chart] = []
    while True:
        cells = cell_figures(sweep, table, *prepare(chart, sweep))
        losses = {
            cell: -margin * figures.reach
            for cell, figures in cells.items()
            if (margin := figures.margin(flow.cells[cell].index(chart[cell]))) < 0
        }
        if not losses or tried.count(chart) > 1:
            return chart, list(cells)
        # Changes made together can undo each other. The best one alone always helps.
        changes = [max(losses, key=losses.__getitem__)] if chart in tried else losses
        tried.append(chart)
        chart = chart.replace({cell: flow.cells[cell][cells[cell].best] for cell in changes})


def infinite_deck(game: Game) -> Result:
    """The exact limit of best play as the number of decks grows. Its `shoe` is None.

    >>> from analyzer import CardSharks
    >>> infinite_deck(CardSharks(levels=(1,), pays=(1,), switch=(False,))).ev
    Fraction(71, 169)
    """
    flow = flow_of(game)
    chances, cells = solve_infinite(flow, net_pays(flow.wagers(game), flow.outcomes))
    chart = chart_of(game, flow, cells)
    return Result(game, None, chart, "exact", _flow=flow, _chances=chances.copy, _cells=cells.copy)


def set_up(game: Game, shoe: Shoe | None) -> tuple[Shoe, Sweep, list[Fraction]]:
    """The checked shoe, its sweep, and each outcome's net pay."""
    shoe = shoe_for(game, shoe)
    flow = flow_of(game)
    flow.check_shoe(shoe)
    return shoe, Sweep(flow, shoe.counts), net_pays(flow.wagers(game), flow.outcomes)


def optimise(
    game: Game, sweep: Sweep, pays: list[Fraction], exact: bool
) -> tuple[Choices, float | None]:
    """Best play, and its EV if the float engine found it."""
    if exact:
        return best_choices(game, sweep, pays), None
    from analyzer.engines import floats

    choices, table = sweep.blank_choices(), np.array(pays, float)
    return choices, floats.value(sweep, table, sweep.tail_values([table])[0], choices, True)


def cells_under(game: Game, strategy: Playable, shoe: Shoe) -> dict[Cell, CellFigures]:
    _, sweep, pays = set_up(game, shoe)
    return cell_figures(sweep, np.array(pays, float), *prepare(as_strategy(strategy), sweep))
