"""The commands about play: what it returns, and what to do."""

from typing import Annotated

from typer import Argument, Option

import analyzer
from analyzer.command import options as o
from analyzer.command.setting import Question
from analyzer.command.strategies import chart_named, strategy_named
from analyzer.support.wording import in_full


def solve(asked: Question, floats: o.Floats = False, table: o.Table = o.Which.RETURNS) -> None:
    """Find best play, and what it returns."""
    with o.working("Solving"):
        from analyzer.command.returns import print_results

        found = [analyzer.solve(asked.game, shoe, exact=not floats) for shoe in asked.shoes]
    print_results(found, asked.style, table)


def evaluate(
    asked: Question,
    strategy: o.Player = "simple",
    floats: o.Floats = False,
    table: o.Table = o.Which.RETURNS,
) -> None:
    """Price a strategy, such as a chart of your own."""
    with o.working("Evaluating"):
        from analyzer.command.returns import print_results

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


def advise(
    asked: Question,
    hand: Annotated[
        list[str] | None, Argument(help="The cards so far, such as: 7 switch K 3 8")
    ] = None,
    dealer: Annotated[str, Option(help="The dealer's cards.", metavar=o.LIST)] = "",
    seen: Annotated[
        list[str] | None, Option(help="Other cards seen, such as K,2,2.", metavar=o.LIST)
    ] = None,
    floats: o.Floats = False,
) -> None:
    """Give the value of every legal play at a point of a hand."""
    cards = {"hand": " ".join(hand or ()), "dealer": dealer, "seen": " ".join(seen or ())}
    with o.working("Solving"):
        found = analyzer.advise(asked.game, shoe=asked.shoe, exact=not floats, **cards)
    question = "; ".join(f"{name} {typed}" for name, typed in cards.items() if typed)
    answer = asked.answer(found.kind, f": {question or 'before any card'}")
    if answer.in_markdown:
        answer.words(repr(found).splitlines()[0])
        answer.table(found.table())
    else:
        answer.words(repr(found))
    answer.data |= cards | {"play": found.play, "best": found.best, "values": dict(found.values)}
    if found.kind == "exact":
        answer.data["values_exact"] = {play: in_full(ev) for play, ev in found.values.items()}
    answer.print(found.table())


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
