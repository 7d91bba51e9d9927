"""The strategy card: what it says, for each sort of strategy."""

from pathlib import Path

from analyzer.cards.shoe import Shoe
from analyzer.presentation.cards.page import draw_page
from analyzer.presentation.cards.wallet import draw_wallet_card
from analyzer.presentation.files.strategies import Kept
from analyzer.presentation.formats import winning_lines
from analyzer.presentation.plots import image, new_figure
from analyzer.results.result import Result
from analyzer.results.simple_chart import simple_chart_of
from analyzer.results.solving import evaluate_rules, solve_rules
from analyzer.rules.game import Game, shoe_for
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.chart import Chart
from analyzer.strategies.count import CountStrategy
from analyzer.strategies.grid import Grid
from analyzer.strategies.pocket import PocketStrategy
from analyzer.strategies.toss_ups import toss_up_notes, toss_ups
from analyzer.strategies.worth import check_choices, check_plays_differ
from analyzer.studies.counting.system import CountSystem
from analyzer.support import atomic
from analyzer.support.atomic import AnyPath
from analyzer.support.checks import brief
from analyzer.support.wording import percent


def strategy_card(
    game: Game,
    shoe: Shoe | None = None,
    *,
    out: AnyPath,
    strategy: Kept | CountSystem | None = None,
    title: str | None = None,
) -> Path:
    """Draw a strategy, by default the simple chart, as PDF, SVG or PNG, by the file's ending.

    A chart or a count takes a page, and a pocket strategy a wallet card.

    >>> from analyzer import CardSharks
    >>> strategy_card(CardSharks(), out="card.pdf").name
    'card.pdf'
    """
    suffix = atomic.writable(out).suffix.lower().lstrip(".")
    if suffix not in ("pdf", "svg", "png"):
        raise ValueError(f"a card is saved as .pdf, .svg or .png: rename {out}")
    if not isinstance(strategy, Kept | CountSystem | None):
        raise TypeError(
            f"a card shows a Chart, a pocket strategy or a count, not {brief(strategy)}"
        )
    figure = new_figure("A strategy card", (1, 1))
    shoe, rules = shoe_for(game, shoe), Rulebook(game)
    check_choices(rules, "has no strategy card")
    best = solve_rules(rules, shoe, exact=False)
    if strategy is None:
        check_plays_differ(rules, best.findings.cells)
    shown = simple_chart_of(rules, shoe) if strategy is None else strategy
    played = shown.strategy if isinstance(shown, CountSystem) else shown
    edge = percent(evaluate_rules(rules, played, shoe, exact=False).house_edge)
    name, dealt = title or game.name, f"an {shoe}" if shoe.is_infinite else str(shoe)

    if isinstance(shown, PocketStrategy):
        footing = f"House edge {edge} for {dealt}; best play, {percent(best.house_edge)}."
        draw_wallet_card(figure, name, shown.lines, footing)
    elif isinstance(played, CountStrategy) and not isinstance(shown, Chart):
        grid = Grid(rules.layout, dict(played.chart))
        marked = {deviation.cell for deviation in played.deviations}
        advice = ["Where a cell has a dot, the count can change the play.", *shown.lines]
        notes = _notes(rules, best, f"{edge} by this card, from a fresh shuffle")
        draw_page(figure, name, dealt, grid, advice, notes, marked)
    elif isinstance(shown, Chart):
        close = toss_ups(rules, best.findings.cells) if strategy is None else {}
        how = "by this card, with no heed to other cards" if close else "by this card"
        grid, notes = Grid(rules.layout, dict(shown), close), _notes(rules, best, f"{edge} {how}")
        draw_page(figure, name, dealt, grid, toss_up_notes(rules, close), notes, set())
    dpi = 600 if isinstance(shown, PocketStrategy) else 200
    return atomic.write(out, image(figure, suffix, dpi))


def _notes(rules: Rulebook, best: Result, edge: str) -> list[str]:
    entries = (f"{line}: {odds}." for line, odds in winning_lines(rules.wagers[rules.main]))
    least = percent(best.house_edge)
    rival = f"and {least} by best play, which heeds every card of the hand"
    return [
        f"House edge {edge}, {'as by best play' if edge.startswith(least) else rival}.",
        "   ".join(entry.replace(" ", "\N{NO-BREAK SPACE}") for entry in entries),
    ]
