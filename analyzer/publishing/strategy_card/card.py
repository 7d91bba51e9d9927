"""The strategy card: what it says, for each sort of strategy."""

from pathlib import Path

from analyzer.cards.shoe import Shoe
from analyzer.files.strategies import Kept
from analyzer.frames.grid import Grid
from analyzer.publishing.destination import check_out
from analyzer.publishing.figures import winning_lines
from analyzer.publishing.plots import image
from analyzer.results.bounds import widest
from analyzer.results.simple_chart import simple_chart_of
from analyzer.results.solving import evaluate_rules, solve_rules
from analyzer.rules.game import Game, shoe_for
from analyzer.rules.heading import heading
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.count import CountStrategy
from analyzer.strategies.habits import helpful_habits
from analyzer.strategies.pocket import PocketStrategy
from analyzer.strategies.solved import NOTE
from analyzer.strategies.worth import check_choices, check_plays_differ
from analyzer.studies.counting.system import CountSystem
from analyzer.support import atomic
from analyzer.support.atomic import AnyPath
from analyzer.support.checks import brief, need
from analyzer.support.wording import at_most


def strategy_card(
    game: Game,
    shoe: Shoe | None = None,
    *,
    out: AnyPath,
    strategy: Kept | CountSystem | None = None,
    title: str | None = None,
) -> Path:
    """Draw a strategy, as PDF, SVG or PNG, by the file's ending, with its house edge.

    By default it is the simple chart, with any of the game's habits that improve it. A chart or a
    count takes a page, and a pocket strategy a wallet card.

    >>> from analyzer.games import RedDog
    >>> strategy_card(RedDog(), out="card.pdf").name
    'card.pdf'
    """
    suffix = check_out(out, game, strategy).suffix.lower().lstrip(".")
    if suffix not in ("pdf", "svg", "png"):
        raise ValueError(f"a card is saved as .pdf, .svg or .png: rename {out}")
    if not isinstance(strategy, Kept | CountSystem | None):
        raise TypeError(
            f"a card shows a Chart, a pocket strategy or a count, not {brief(strategy)}"
        )
    need("matplotlib", "plot", "A strategy card")
    from analyzer.publishing.strategy_card.chart_page import draw_page
    from analyzer.publishing.strategy_card.wallet import draw_wallet_card

    shoe, rules = shoe_for(game, shoe), Rulebook(game)
    check_choices(rules, "has no strategy card")
    best = solve_rules(rules, shoe, exact=False)
    if strategy is None:
        check_plays_differ(rules, best.findings.cells)
    shown = simple_chart_of(rules, shoe) if strategy is None else strategy
    played = shown.strategy if isinstance(shown, CountSystem) else shown
    priced = evaluate_rules(rules, played, shoe, exact=False)
    bound = widest([best.bound, priced.bound])
    edge, least = bound.percent(priced.house_edge), bound.percent(best.house_edge)
    within = f" In floats, EVs within {at_most(bound.total)}." if bound.cut else ""
    name, dealt = title or heading(game), f"an {shoe}" if shoe.is_infinite else str(shoe)

    if isinstance(played, PocketStrategy):
        footing = f"House edge {edge} for {dealt}; best play, {least}.{within}"
        return atomic.write(out, image(draw_wallet_card(name, played.lines, footing), suffix, 600))
    if isinstance(played, CountStrategy):
        grid, marked = Grid(rules.layout, dict(played.chart)), {d.cell for d in played.deviations}
        lines = shown.lines if isinstance(shown, CountSystem) else played.lines
        advice = ["Where a cell has a dot, the count can change the play.", *lines]
        how = ", from a fresh shuffle"
    elif strategy is None and (helped := helpful_habits(rules, shoe, played)):
        made = helped.plays()
        several = {cell: plays for cell, plays in made.items() if len(plays) > 1}
        firsts = {cell: plays[0] for cell, plays in made.items()}
        grid, marked = Grid(rules.layout, dict(played) | firsts, several), set()
        advice = [NOTE, *helped.sentences] if several else helped.sentences
        edge, how = bound.percent(-helped.ev), ""
    else:
        grid, marked, advice, how = played.grid, set(), [], ""
    rival = f"and {least} by best play, which heeds every card of the hand"
    pays = (f"{line}: {odds}." for line, odds in winning_lines(rules.wagers[rules.main]))
    notes = [
        f"House edge {edge} by this card{how}, {'as by best play' if edge == least else rival}."
        + within,
        "   ".join(entry.replace(" ", "\N{NO-BREAK SPACE}") for entry in pays),
    ]
    return atomic.write(out, image(draw_page(name, dealt, grid, advice, notes, marked), suffix))
