"""The `solve`, `evaluate` and `errors` commands, which price best play or a strategy."""

from typing import Annotated

from typer import Option

import analyzer
from analyzer.command import options as o
from analyzer.command.setting import Question
from analyzer.command.strategies import chart_named, strategy_named


def solve(
    asked: Question, floats: o.Floats = False, table: o.Table = o.ResultTable.RETURNS
) -> None:
    """Find best play, and what it returns."""
    with o.working("Solving"):
        from analyzer.command.returns import print_results

        found = [analyzer.solve(asked.game, shoe, exact=not floats) for shoe in asked.shoes]
    print_results(found, asked.style, table)


def evaluate(
    asked: Question,
    strategy: o.Player = "simple",
    floats: o.Floats = False,
    table: o.Table = o.ResultTable.RETURNS,
) -> None:
    """Price a strategy, such as a chart of your own."""
    with o.working("Evaluating"):
        from analyzer.command.returns import print_results
        from analyzer.results.solving import set_up

        for shoe in () if floats else asked.shoes:  # A strategy may take long to prepare.
            set_up(asked.rules, shoe).check_exact()
        found = []
        for shoe in asked.shoes:
            player = strategy_named(strategy, asked.game, shoe, exact=not floats)
            found.append(analyzer.evaluate(asked.game, player, shoe, exact=not floats))
    print_results(found, asked.style, table)


def errors(
    asked: Question,
    strategy: Annotated[str, Option(help="A chart's file, or a strategy that is a plain chart.")],
) -> None:
    """List a chart's wrong cells, dearest first, and its gap to best play."""
    with o.working("Pricing each cell"):
        from analyzer.strategies.worth import check_choices

        check_choices(asked.rules, "has no errors to price")
        chart = chart_named(strategy, asked.game, asked.shoe)
        found = analyzer.cost_of_errors(asked.game, chart, asked.shoe)
    answer = asked.answer("float", ": the cost of errors, floating point")
    answer.table(found)
    answer.print(found, gap=found.attrs["gap"], errors=found)
