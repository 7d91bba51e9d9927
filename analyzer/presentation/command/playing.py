"""The commands about play: what it returns, and what to do."""

from typing import Annotated

from typer import Argument, Option, echo

import analyzer
from analyzer.presentation.command import options as o
from analyzer.presentation.command.setting import Setting, takes_setting
from analyzer.presentation.command.spinner import working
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
    with working("Solving"):
        from analyzer.presentation.command import returns

        found = [analyzer.solve(game, shoe, exact=not floats) for shoe in setting.shoes(game)]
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
    with working("Evaluating"):
        from analyzer.presentation.command import returns

        found = []
        for shoe in setting.shoes(game):
            player = strategy_named(strategy, game, shoe, exact=not floats)
            found.append(analyzer.evaluate(game, player, shoe, exact=not floats))
        answer = returns.results(found, table)
    echo(answer.written(style))


@takes_setting
def errors(
    setting: Setting,
    strategy: Annotated[str, Option(help="A chart's file, or a strategy that is a plain chart.")],
    style: o.Format = o.Style.TEXT,
) -> None:
    """List a chart's wrong cells, dearest first, and its gap to best play."""
    game, shoe = setting.game_and_shoe()
    with working("Pricing each cell"):
        from analyzer.presentation.command import answers
        from analyzer.rules.rulebook import Rulebook
        from analyzer.strategies.worth import check_choices

        check_choices(Rulebook(game), "has no errors to price")
        found = analyzer.cost_of_errors(game, chart_named(strategy, game, shoe), shoe)
    echo(answers.errors(game, shoe, found).written(style))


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
    game, shoe = setting.game_and_shoe()
    with working("Solving"):
        from analyzer.presentation.command import answers

        cards, others = " ".join(hand or ()), " ".join(seen or ())
        advice = analyzer.advise(game, cards, shoe, dealer=dealer, seen=others, exact=not floats)
    asked = {"hand": cards, "dealer": dealer, "seen": others}
    echo(answers.advice(game, shoe, asked, advice).written(style))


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
    game, shoe = setting.game_and_shoe()
    with working("Preparing the strategy"):
        from analyzer.presentation.command import answers, returns

        player = strategy_named(strategy, game, shoe)
    if bets is None:
        run = analyzer.simulate(game, player, shoe, hands=hands, seed=seed, threads=threads)
        answer = returns.results([run])
    else:
        amounts = bets.replace(",", " ").split()
        boxes = analyzer.simulate_boxes(
            game, player, shoe, bets=amounts, rounds=hands, seed=seed, threads=threads
        )
        answer = answers.boxes(game, shoe, boxes)
    echo(answer.written(style))
