"""The one builder of a game's page. Each game adds its own sections, in its own template."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import pandas as pd

from analyzer import (
    Chart,
    Game,
    PocketStrategy,
    Result,
    evaluate,
    pocket_curve,
    protection,
    return_range,
    simple_chart,
)
from analyzer.games.published import Figure
from analyzer.publishing.protection import KEY, RANGE, advice, with_titles
from analyzer.publishing.tables.folder import Files, own_table
from analyzer.results.figures import Figures
from analyzer.results.summary import KINDS, wager_words
from analyzer.rules.rulebook import Rulebook
from analyzer.support.wording import percent

VOLATILITY = "house_edge", "hit_frequency", "standard_deviation"


class PageSetting(NamedTuple):
    """A game solved on one shoe and one pay table, for a page that shows several of these."""

    name: str  # the start of its files' names
    label: str
    chart: Chart
    results: dict[str, Result]  # each strategy's result, by its name
    returns: pd.DataFrame
    cells: pd.DataFrame

    @property
    def best(self) -> Result:
        return self.results["best"]


class Pockets(NamedTuple):
    """A game's pocket strategies and opening values, as the pages show them."""

    name: str
    best: Result
    curve: pd.DataFrame
    shown: dict[int, PocketStrategy]  # the strategies given in full, by their numbers of lines
    openings: pd.DataFrame


class GamePage(NamedTuple):
    """What the index takes from a game's page once that is written."""

    slug: str
    best: Result
    figures: list[Figure]
    settings: Sequence[PageSetting]
    pockets: Pockets | None


def game_page(
    files: Files,
    slug: str,
    best: Result,
    figures: list[Figure],
    *,
    settings: Sequence[PageSetting] = (),
    pockets: Pockets | None = None,
    **values: object,
) -> GamePage:
    """Add a game's page to `files`: its rules, strategy, returns and published figures.

    The returns are those of each setting or, with no settings, those of each of best play's wagers.
    `values` are passed to the game's template, which is named for its `slug`.
    """
    if settings:
        # The exact EVs of these games are too long for a page.
        summary = house_edges(settings).drop(columns="exact_ev")
    else:
        rows, returns = [], []
        for name, wager in best.wagers.items():
            title, stem = wager_words(best.rules, name), f"{slug}-{name.replace('_', '-')}"
            rows.append((title, *volatility(wager), wager.ev))
            returns.append((title, stem, files.returns(stem, wager)))
        summary = own_table(rows, ["wager", *VOLATILITY, "exact_ev"])
        values["returns"] = returns
    compared = own_table(map(beside, figures), ["figure", "theirs", "source", "ours", "same"])
    values |= {"summary": summary, "outside": files.table(f"{slug}-published-figures", compared)}
    page = GamePage(slug, best, figures, settings, pockets)
    files.page(f"{slug}.md", slug, **page._asdict(), **values)
    return page


def beside(figure: Figure) -> tuple[str, ...]:
    """A row that sets a published figure beside ours, and says whether they are the same.

    Ours is written in the same form as theirs: as a fraction, or rounded to as many places.
    """
    name, theirs, source, ours = figure
    if ours is None:
        return name, theirs, source, "", "can't be checked"
    places = len(theirs.removesuffix(" %").partition(".")[2])
    if "/" in theirs:
        written = str(ours)
    else:
        written = percent(ours, places) if theirs.endswith("%") else f"{float(ours):.{places}f}"
    return name, theirs, source, written, "yes" if written == theirs else "no"


def number(percentage: str) -> Fraction:
    """Read a published percentage as a Fraction, exactly as it is printed.

    >>> number("2.5 %")
    Fraction(1, 40)
    """
    return Fraction(percentage.removesuffix(" %")) / 100


def volatility(wager: Figures) -> tuple[float, float, float]:
    """A wager's figures for the columns that `VOLATILITY` names."""
    return float(wager.house_edge), float(wager.hit_frequency), wager.standard_deviation


def setting(files: Files, name: str, label: str, best: Result, **others: Result) -> PageSetting:
    """Add one setting's simple chart, strategy table and returns to `files`, and return them.

    `others` are the results of more strategies to show, by name.
    """
    chart = files.chart(name, simple_chart(best.game, best.shoe))
    results = {"best": best, **others, "simple chart": evaluate(best.game, chart, best.shoe)}
    cells = files.table(f"{name}-strategy", best.strategy_table())
    return PageSetting(name, label, chart, results, files.returns(name, best.wagers["main"]), cells)


def house_edges(settings: Sequence[PageSetting]) -> pd.DataFrame:
    """A table of the house edge for each setting and strategy, with its cost against best play."""
    rows = []
    for each in settings:
        for strategy, result in each.results.items():
            edge, *rest = volatility(result)
            rows.append(
                (each.label, strategy, edge, float(each.best.ev - result.ev), *rest, result.ev)
            )
    return own_table(rows, ["game", "strategy", "house_edge", "cost", *VOLATILITY[1:], "exact_ev"])


def protection_for(files: Files, name: str, best: Result, with_sides: Game) -> dict[str, object]:
    """Add a game's threats and range of returns to `files`, and return them with their words.

    `with_sides` is the game with any side bets, which the range covers too.
    """
    threats, ranges = protection(best.game, best.shoe), return_range(with_sides, best.shoe)
    # The last places of a glimpse's EV depend on where a tail was cut.
    files.table(f"{name}-protection", threats.round(6))
    files.table(f"{name}-return-range", ranges)
    return {
        "name": name,
        "threats": threats,
        "advice": advice(best.rules, threats),
        "key": KEY,
        "ranges": with_titles(Rulebook(with_sides), ranges),
        "range_words": f"{RANGE} They are {KINDS[ranges.attrs['kind']]}",
    }


def pockets_for(files: Files, name: str, best: Result, shown: tuple[int, ...]) -> Pockets:
    """Add a game's pocket curve and opening values to `files`, and return them.

    `shown` has the numbers of lines whose strategies are also given in full.
    """
    curve = pocket_curve(best.game, lines=max(shown))
    found = dict(zip(curve["lines"], curve.pop("strategy"), strict=True))
    exact = [strategy.result.ev for strategy in found.values()]
    files.table(f"{name}-pocket-curve", curve.assign(exact_ev=exact))
    full = {lines: files.pocket(f"{name}-pocket-{lines}", found[lines]) for lines in shown}
    return Pockets(name, best, curve, full, files.table(f"{name}-openings", best.opening_values()))
