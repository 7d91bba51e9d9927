"""Both games' pocket strategies, their curves and their opening values."""

from typing import Any, NamedTuple

from analyzer.games import CardSharks, CatchAWave
from analyzer.presentation.files.strategies import strategy_text
from analyzer.presentation.formats import opening_grid
from analyzer.presentation.published.folder import Files, page_text, table_text
from analyzer.results.solving import solve
from analyzer.rules.game import Game
from analyzer.strategies.pocket import ORDER
from analyzer.studies.pocket.finding import pocket_curve

PAGE = "pocket.md"


class Case(NamedTuple):
    name: str
    game: Game
    shown: tuple[int, ...]  # the numbers of lines that are printed in full


CASES = (
    Case("card-sharks-6-decks", CardSharks(), (4, 5)),
    Case("catch-a-wave-8-decks", CatchAWave(), (5, 8, 12)),
)


def files() -> Files:
    found: Files = {}
    sections = [_section(case, found) for case in CASES]
    return found | {PAGE: page_text("pocket.md.jinja", games=sections, order=ORDER)}


def _section(case: Case, found: Files) -> dict[str, Any]:
    curve, best = pocket_curve(case.game, lines=max(case.shown)), solve(case.game)
    strategies = dict(zip(curve["lines"], curve.pop("strategy"), strict=True))
    exact = [strategy.result.ev for strategy in strategies.values()]
    found[f"{case.name}-pocket-curve.csv"] = table_text(curve.assign(exact_ev=exact))
    for lines in case.shown:
        found[f"{case.name}-pocket-{lines}.txt"] = strategy_text(strategies[lines])
    openings = best.opening_values()
    found[f"{case.name}-openings.csv"] = table_text(openings)
    if (grid := opening_grid(openings, "+z.3f")) is not None:
        openings = grid
    shown = {lines: strategies[lines] for lines in case.shown}
    return {"name": case.name, "best": best, "curve": curve, "shown": shown, "openings": openings}
