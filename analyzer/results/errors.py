"""What a chart's wrong cells cost.

Errors interact: an early one changes how often a later one is met, and a later one changes what the
early one gives up. So the gains from mending each cell alone do not add up to the whole. They do
add up if a hand's last choice is mended first, then the one before it, and so on. Each step gains
the chance that the faulty chart comes to that choice, times what its play loses when no error
follows.
"""

from math import nan
from typing import Any

import pandas as pd

from analyzer.cards.shoe import Shoe
from analyzer.engines.engine import Analysis, Engine
from analyzer.engines.tolerance import tolerance, unit_of
from analyzer.frames.columns import PERCENT, frame
from analyzer.results.bounds import Bound
from analyzer.results.simple_chart import complete_chart, follow, improve
from analyzer.results.solving import set_up
from analyzer.results.tables import with_cards
from analyzer.rules.game import Game, shoe_for
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.chart import Chart
from analyzer.support.checks import instance

OFFSET = "Won back by other cells"
BEYOND = "Beyond a chart"
TOTAL = "Gap to best play"


def cost_of_errors(game: Game, chart: Chart, shoe: Shoe | None = None) -> pd.DataFrame:
    """A chart's wrong cells, dearest first, in floats: `play`, `better_play`, `reached`, `cost`.

    A cell's cost is the chance that this chart reaches it, times what its play loses there when no
    further error follows. Closing lines give what the mended chart still loses by ignoring the
    other cards, and then the sum of the column: the gap to best play, also in `attrs["gap"]`.

    >>> from analyzer import CardSharks, simple_chart
    >>> game = CardSharks(levels=(3,), pays=(1,))
    >>> mine = simple_chart(game).replace({("Call 1", "K"): "Hi"})
    >>> cost_of_errors(game, mine).drop(columns="reached").round(5)
               decision card play better_play     cost
    0            Call 1    K   Hi         Low  0.08162
    1    Beyond a chart                        0.00031
    2  Gap to best play                        0.08193
    """
    shoe, rules = shoe_for(game, shoe), Rulebook(game)
    instance("chart", chart, Chart, "load_chart(file, game) or a strategy's .chart")
    engine, legal, unit = set_up(rules, shoe), rules.flow.cells, unit_of(rules.pays)
    # Following the user's own chart refuses any gap in it that a hand meets.
    ev = float(follow(rules, engine, chart).mean(rules.pays))
    simple = complete_chart(rules, shoe)[0]
    filled = simple.replace({c: play for c, play in chart.items() if play in legal.get(c, ())})
    mended, afterwards = _mend(rules, engine, filled, simple)

    errors, offset = [], 0.0
    met = follow(rules, engine, filled).find_cells(afterwards)
    for cell in filter(met.__contains__, legal):
        plays, reach = (filled[cell], mended[cell]), met[cell].reach
        own, better = (float(met[cell].values[legal[cell].index(play)]) for play in plays)
        if better - own > tolerance(better, unit):
            errors.append((*cell, *plays, reach, reach * (better - own)))
        # The chart's own play is the better one on the hands that its other errors bring here.
        elif own - better > tolerance(own, unit):
            offset += reach * (better - own)
    errors.sort(key=lambda row: row[-1], reverse=True)

    best = float(engine.analyse(rules.pays, None, exact=False).mean(rules.pays))
    beyond, gap = (
        best - other if best - other > tolerance(best, unit) else 0.0
        for other in (float(afterwards.mean(rules.pays)), ev)
    )
    closing = ({OFFSET: offset} if offset else {}) | {BEYOND: beyond, TOTAL: gap}
    blanks = [""] * (len(rules.flow.fields) + 1)
    rows: list[Any] = errors + [(name, *blanks, nan, cost) for name, cost in closing.items()]
    formats = {"reached": ".6f", "cost": PERCENT}
    names = [*rules.flow.fields, "play", "better_play", *formats]
    table = with_cards(frame(rows, "float", names, formats=formats), rules.flow, rows)
    table.attrs["gap"] = gap
    return Bound(cut=afterwards.cut_error(rules.pays)).limit(table)


def _mend(rules: Rulebook, engine: Engine, chart: Chart, simple: Chart) -> tuple[Chart, Analysis]:
    """The mended chart against which a user's is costed, and its analysis.

    It is the simple chart, unless improving the user's does better, or as well with fewer changes.

    Several charts can be equally good, such as a chart and its mirror image.
    """
    improved, own = improve(rules, engine, chart)
    usual = follow(rules, engine, simple)
    ev = float(usual.mean(rules.pays))
    lead, slack = own.mean(rules.pays) - ev, tolerance(ev, unit_of(rules.pays))
    is_nearer = len(improved.items() - chart.items()) < len(simple.items() - chart.items())
    if lead > slack or (lead >= -slack and is_nearer):
        return improved, own
    return simple, usual
