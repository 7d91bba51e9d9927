"""The commands for designing a game: its variants, pays, liability and cross-checks."""

from dataclasses import replace
from typing import Annotated

from typer import Argument, Exit, Option, echo

import analyzer
from analyzer.presentation.command import options as o
from analyzer.presentation.command.setting import Setting, takes_setting


@takes_setting
def compare(
    setting: Setting,
    others: Annotated[
        list[str] | None, Argument(metavar="[GAME]...", help="More games to set beside it.")
    ] = None,
    vary: Annotated[
        list[str] | None,
        Option(help="A rule and its values: wave_pays=6,6.2 or 'pays=(1,3),(1,4)'."),
    ] = None,
    floats: o.Floats = False,
    workers: o.Workers = None,
    style: o.Format = o.Style.TEXT,
) -> None:
    """Solve every combination of some games, rules and deck counts."""
    from analyzer.presentation.command import answers
    from analyzer.presentation.command.changes import variations

    # Rules files are the first game's, and stand in its place.
    named = {str(file): replace(setting, rules=[file]) for file in setting.rules or ()}
    named = named or {setting.name: setting}
    named |= {name: replace(setting, name=name, rules=None) for name in others or ()}
    games = {name: each.game() for name, each in named.items()}
    cases = {  # all are read before any is solved
        name: (game, variations(game, vary or [], setting.changes or []), setting.shoes(game))
        for name, game in games.items()
    }
    grids = {
        name: analyzer.compare(game, varied, shoes=shoes, exact=not floats, workers=workers)
        for name, (game, varied, shoes) in cases.items()
    }
    echo(answers.comparison(next(iter(games.values())), grids).written(style))


@takes_setting
def find_pay(
    setting: Setting,
    pay: Annotated[str, Argument(help="The pay to find, such as wave_pays or 'pays[1]'.")],
    house_edge: Annotated[str, Option(help="The edge to give, such as 0.02 or 2%.")] = "0",
    wager: Annotated[str | None, Option(help="The wager with that edge. By default, all.")] = None,
    style: o.Format = o.Style.TEXT,
) -> None:
    """Find the exact pay that gives a house edge, under best play."""
    rules, shoe = setting.rules_and_shoe()
    with o.working("Searching"):
        from analyzer.presentation.command import answers
        from analyzer.presentation.command.changes import rule_path
        from analyzer.rules.pays import exact

        edge, pay = exact("--house-edge", house_edge.removesuffix("%")), rule_path(pay)
        if house_edge.endswith("%"):
            edge /= 100
        value = analyzer.find_pay(rules.game, pay, shoe, house_edge=edge, wager=wager)
    echo(answers.found_pay(rules, shoe, pay, value, edge, wager).written(style))


@takes_setting
def liability(
    setting: Setting,
    limit: Annotated[
        list[str], Option(help="The largest bet on a box: 100, or for each wager, tie=25.")
    ],
    boxes: Annotated[int | None, Option(help="Boxes in play. By default, the game's own.")] = None,
    style: o.Format = o.Style.TEXT,
) -> None:
    """Find the most that a round can cost the table, under any legal play."""
    rules, shoe = setting.rules_and_shoe()
    limits = _limits(limit)
    with o.working("Searching"):
        from analyzer.presentation.command import answers
        from analyzer.results.solving import solve_rules

        result = solve_rules(rules, shoe, exact=False)
        found = result.liability(limits, boxes)
    echo(answers.liability(rules, shoe, result.largest_possible_payout, found).written(style))


def _limits(texts: list[str]) -> str | dict[str, str]:
    if len(texts) == 1 and "=" not in texts[0]:
        return texts[0]
    limits = {}
    for text in texts:
        wager, equals, amount = (part.strip() for part in text.partition("="))
        if not equals or wager in limits:
            raise ValueError("give one --limit for all wagers, or one for each, such as main=100")
        limits[wager] = amount
    return limits


@takes_setting
def check(
    setting: Setting,
    hands: Annotated[int, Option(help="Hands for the simulator to deal.")] = 10**6,
    seed: Annotated[int, Option(help="Fixes the small shoes and the simulated cards.")] = 1,
    style: o.Format = o.Style.TEXT,
) -> None:
    """Hold the engines to each other on a game, and fail if any check does."""
    rules, shoe = setting.rules_and_shoe()
    with o.working("Checking"):
        from analyzer.presentation.command import answers

        found = analyzer.check(rules.game, shoe, hands=hands, seed=seed)
    echo(answers.checks(rules, shoe, found).written(style))
    if not found["holds"].all():
        raise Exit(1)
