"""The figures for Card Sharks' published page."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product
from pathlib import Path
from typing import Any

from analyzer import (
    CardSharks,
    CountStrategy,
    Deviation,
    Result,
    Shoe,
    TieBet,
    evaluate,
    infinite_deck,
    published_strategy,
    solve,
    tie_stake_gain,
)
from analyzer.games.card_sharks import published
from analyzer.publishing.tables import verdict
from analyzer.publishing.tables.folder import Files, own_table
from analyzer.publishing.tables.game_page import (
    GamePage,
    PageSetting,
    game_page,
    number,
    pockets_for,
    protection_for,
    setting,
)

EXAMPLE_TIE = TieBet(
    non_ace=tuple(map(Fraction, (1, 2, 3, 4, 5, 8))),
    ace=tuple(map(Fraction, (2, 5, 6, 8, 15, 25))),
)
# An edge printed to two places, such as 4.92 %, is out by at most this much.
ROUNDING = Fraction(5, 100_000)


def page(files: Files, counting: Path) -> GamePage:
    """Add Card Sharks' page and tables to `files`. `counting` is the verdict's folder."""
    game, strategy = CardSharks(), published_strategy()
    with_tie = replace(game, tie_bet=EXAMPLE_TIE)
    bystander = replace(game, tie_bet=replace(EXAMPLE_TIE, stake=Fraction(0)))
    files.rules("card-sharks-tie-example", with_tie)
    settings, ties, tie_returns = {}, [], {}
    for decks in published.EDGES:
        shoe, name = Shoe.decks(decks), f"card-sharks-{decks}-decks"
        best, theirs = solve(game, shoe), evaluate(game, strategy, shoe)
        settings[decks] = setting(files, name, f"Card Sharks, {shoe}", best, published=theirs)
        for call, chances in enumerate(_tie_chances(best), 1):
            ties.append((decks, call, *map(float, chances), *chances))
        tie_returns[decks] = files.returns(
            f"{name}-tie-example", solve(bystander, shoe).wagers["tie"]
        )
    names = ["decks", "call", "non_ace", "ace", "exact_non_ace", "exact_ace"]
    usual = settings[game.decks]
    on_an_even_8 = (evaluate(bystander, each) for each in (strategy, _low_when_level(strategy)))
    return game_page(
        files,
        "card-sharks",
        usual.best,
        published.figures(),
        settings=list(settings.values()),
        pockets=pockets_for(files, usual.name, usual.best, shown=(4, 5)),
        usual=usual,
        limit=infinite_deck(game),
        ties=files.table("card-sharks-tie-probabilities", own_table(ties, names))[names[:4]],
        example=EXAMPLE_TIE,
        tie_returns=tie_returns,
        tie_gain=files.table(f"{usual.name}-tie-example-gain", tie_stake_gain(with_tie)),
        three=three_edges(files, list(settings.values()), list(published.TIE_EDGES.values())),
        even_8=[result.wagers["tie"].house_edge for result in on_an_even_8],
        protection=protection_for(files, usual.name, usual.best, with_tie),
        counting=verdict.quoted(counting, game),
    )


def three_edges(files: Files, settings: Sequence[PageSetting], theirs: list[str]) -> dict[str, Any]:
    """The figures that show whether one pay table can have `theirs` as its Tie edges on 3 shoes.

    A chance of 10, 12 and 13 % on the three makes 2/3 of its rise by the second: that is its
    *share*. A table's return is -1 plus each chance times its pay and stake, which is never
    negative. So if every chance rises, the return's share is a weighted mean of theirs.
    """
    rows = []
    for strategy in settings[0].results:
        by_shoe = [sum(_tie_chances(each.results[strategy]), ()) for each in settings]
        chances = list(zip(*by_shoe, strict=True))
        rising = sum(first < middle < last for first, middle, last in chances)
        own = [float(_share(*each)) for each in chances]
        rows.append((strategy, f"{rising} of {len(chances)}", min(own), max(own)))
    shares = own_table(rows, ["strategy", "chances_that_rise", "least", "most"])
    ours = shares["least"].min(), shares["most"].max()
    first, middle, last = map(number, theirs)
    unrounded = product(*((edge - ROUNDING, edge + ROUNDING) for edge in (first, middle, last)))
    possible = sorted(float(_share(*edges)) for edges in unrounded)
    implied = sorted(first + share * (last - first) for share in ours)
    return {
        "theirs": theirs,
        "shares": files.table("card-sharks-tie-shares", shares),
        "our_share": ours,
        "their_share": (possible[0], possible[-1]),
        "implied": implied,
        "gap": min(abs(middle - edge) for edge in implied),
    }


def _share(first: Any, middle: Any, last: Any) -> Any:
    """The part of the change from `first` to `last` that has been made by `middle`."""
    return (middle - first) / (last - first)


def _tie_chances(result: Result) -> list[tuple[Any, ...]]:
    """For each call, the chance of a tie on a non-ace, and on an ace."""
    chances, calls = result.outcomes, range(1, len(EXAMPLE_TIE.ace) + 1)
    return [tuple(chances[f"Tie on call {n}, {on}"] for on in ("non-ace", "ace")) for n in calls]


def _low_when_level(strategy: CountStrategy) -> CountStrategy:
    """The same count with the other tie-break: Low on an 8, unless more high cards are left."""
    eights = [deviation.cell for deviation in strategy.deviations]
    chart = strategy.chart.replace(dict.fromkeys(eights, "Low"))
    return CountStrategy(chart, strategy.tags, [Deviation(cell, "Hi", above=0) for cell in eights])
