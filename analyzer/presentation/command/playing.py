"""The commands about play: what it returns, and what to do."""

from typing import Annotated

from typer import Argument, Option, echo

import analyzer
from analyzer.presentation.command import options as o
from analyzer.presentation.command.setting import Setting, takes_setting
from analyzer.presentation.command.strategies import chart_named, strategy_named


@takes_setting
def solve(
    setting: Setting,
    floats: o.Floats = False,
    table: o.Table = o.Which.RETURNS,
    style: o.Format = o.Style.TEXT,
) -> None:
    """Find best play, and what it returns."""
    game = setting.game()
    with o.working("Solving"):
        from analyzer.presentation.command import returns
        from analyzer.results.solving import solve_rules
        from analyzer.rules.rulebook import Rulebook

        rules = Rulebook(game)
        found = [solve_rules(rules, shoe, exact=not floats) for shoe in setting.shoes(game)]
        answer = returns.results(found, table)
    echo(answer.written(style))


@takes_setting
def evaluate(
    setting: Setting,
    strategy: o.Player = "simple",
    floats: o.Floats = False,
    table: o.Table = o.Which.RETURNS,
    style: o.Format = o.Style.TEXT,
) -> None:
    """Price a strategy, such as a chart of your own."""
    game = setting.game()
    with o.working("Evaluating"):
        from analyzer.presentation.command import returns
        from analyzer.results.solving import evaluate_rules
        from analyzer.rules.rulebook import Rulebook

        rules, found = Rulebook(game), []
        for shoe in setting.shoes(game):
            player = strategy_named(strategy, game, shoe, exact=not floats)
            found.append(evaluate_rules(rules, player, shoe, exact=not floats))
        answer = returns.results(found, table)
    echo(answer.written(style))


@takes_setting
def errors(
    setting: Setting,
    strategy: Annotated[str, Option(help="A chart's file, or a strategy that is a plain chart.")],
    style: o.Format = o.Style.TEXT,
) -> None:
    """List a chart's wrong cells, dearest first, and its gap to best play."""
    rules, shoe = setting.rules_and_shoe()
    with o.working("Pricing each cell"):
        from analyzer.presentation.command import answers
        from analyzer.strategies.worth import check_choices

        check_choices(rules, "has no errors to price")
        found = analyzer.cost_of_errors(rules.game, chart_named(strategy, rules.game, shoe), shoe)
    echo(answers.errors(rules, shoe, found).written(style))


@takes_setting
def advise(
    setting: Setting,
    hand: Annotated[
        list[str] | None, Argument(help="The cards so far, such as: 7 switch K 3 8")
    ] = None,
    dealer: Annotated[str, Option(help="The dealer's card.")] = "",
    seen: Annotated[list[str] | None, Option(help="Other cards seen, such as K,2,2.")] = None,
    floats: o.Floats = False,
    style: o.Format = o.Style.TEXT,
) -> None:
    """Give the value of every legal play at a point of a hand."""
    rules, shoe = setting.rules_and_shoe()
    with o.working("Solving"):
        from analyzer.presentation.command import answers

        cards, others = " ".join(hand or ()), " ".join(seen or ())
        advice = analyzer.advise(
            rules.game, cards, shoe, dealer=dealer, seen=others, exact=not floats
        )
    asked = {"hand": cards, "dealer": dealer, "seen": others}
    echo(answers.advice(rules, shoe, asked, advice).written(style))


@takes_setting
def simulate(
    setting: Setting,
    strategy: o.Player = "best",
    hands: Annotated[int, Option(help="Hands to deal, or rounds with --bets.")] = 10**6,
    seed: o.Seed = None,
    bets: Annotated[str | None, Option(help="A bet for each box, such as 1,2,5.")] = None,
    threads: Annotated[int | None, Option(help="By default, one for each core.")] = None,
    style: o.Format = o.Style.TEXT,
) -> None:
    """Deal real cards."""
    rules, shoe = setting.rules_and_shoe()
    with o.working("Preparing the strategy"):
        from analyzer.presentation.command import answers, returns
        from analyzer.results.simulation import simulate_rules

        player = strategy_named(strategy, rules.game, shoe)
    if bets is None:
        run = simulate_rules(
            rules, player, shoe, hands=hands, seed=seed, threads=threads, progress=True
        )
        answer = returns.results([run])
    else:
        amounts = bets.replace(",", " ").split()
        boxes = analyzer.simulate_boxes(
            rules.game, player, shoe, bets=amounts, rounds=hands, seed=seed, threads=threads
        )
        answer = answers.boxes(rules, shoe, boxes)
    echo(answer.written(style))
