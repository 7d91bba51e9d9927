"""The `simulate` command, which plays a strategy on shuffled cards."""

from typing import Annotated

from typer import Option

import analyzer
from analyzer.command import options as o
from analyzer.command.setting import Question
from analyzer.command.strategies import strategy_named


def simulate(
    asked: Question,
    strategy: o.Player = "best",
    hands: Annotated[int, Option(help="Hands to deal, or rounds with --bets.")] = 10**6,
    seed: o.Seed = None,
    bets: Annotated[
        str | None, Option(help="A bet for each box, such as 1,2,5.", metavar=o.LIST)
    ] = None,
    threads: Annotated[int | None, Option(help="By default, one for each core.")] = None,
) -> None:
    """Deal real cards."""
    amounts = None if bets is None else o.list_items(bets)
    with o.working("Preparing the strategy"):
        from analyzer.command.returns import print_results
        from analyzer.frames.columns import pay

        game, shoe = asked.game, asked.shoe
        player = strategy_named(strategy, game, shoe)
    if amounts is None:
        found = analyzer.simulate(game, player, shoe, hands=hands, seed=seed, threads=threads)
        print_results([found], asked.style)
        return
    run = analyzer.simulate_boxes(
        game, player, shoe, bets=amounts, rounds=hands, seed=seed, threads=threads
    )
    answer = asked.answer(run.kind)
    answer.words(repr(run).splitlines()[0])
    answer.table(run.boxes())
    answer.table(run.covariance(), "Covariance")
    bound = "" if run.at_once == "yes" else ", as an upper bound"
    answer.words(f"Largest possible payout: {pay(run.largest_possible_payout)}{bound}")
    names = "rounds", "seed", "ev", "standard_error", "standard_deviation", "largest_payout"
    answer.data |= {n: getattr(run, n) for n in (*names, "largest_possible_payout", "at_once")}
    answer.print(run.boxes(), boxes=run.boxes(), covariance=run.covariance().to_numpy().tolist())
