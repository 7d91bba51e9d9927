"""The best strategy of a few lines, and what each further line is worth."""

from collections.abc import Iterator

import pandas as pd

from analyzer.cards.shoe import Shoe
from analyzer.frames.columns import PERCENT, declare, frame
from analyzer.frames.notebook import list_html
from analyzer.results.bounds import notes_on, with_bounds
from analyzer.results.result import Result
from analyzer.results.solving import evaluate_rules, in_fractions, set_up, solve_rules
from analyzer.results.summary import KINDS
from analyzer.rules.game import Game, shoe_for
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.pocket import ORDER, PocketStrategy, pocket_player, sentences_for
from analyzer.strategies.worth import check_choices, check_plays_differ
from analyzer.studies.pocket.model import Model
from analyzer.studies.pocket.regions import Regions
from analyzer.studies.pocket.search import LineSearch
from analyzer.studies.pocket.tidying import plainest
from analyzer.support.checks import whole
from analyzer.support.wording import counted

MOST_LINES = 30


class FoundStrategy(PocketStrategy):
    """A pocket strategy that was found for a `shoe`. Its `result` is what it earns there."""

    def __init__(self, rules: Rulebook, lines: list[str], shoe: Shoe, exact: bool | None) -> None:
        super().__init__(rules.game, lines)
        self.shoe = shoe
        # The result gets a plain copy, so that it and this strategy don't keep each other alive.
        plain = PocketStrategy(rules.game, lines)
        self.result: Result = evaluate_rules(rules, plain, shoe, exact=exact)

    @property
    def headline(self) -> str:
        """A sentence that gives the strategy's house edge, how that was found, and the shoe."""
        bound = self.result.bound
        edge = f"House edge {bound.percent(self.result.house_edge)} ({KINDS[self.result.kind]})"
        whose = ", for all wagers, per main bet" if len(self.result.wagers) > 1 else ""
        return " ".join([f"{edge}, for {self.shoe}{whose}.", *notes_on([bound])])

    def __repr__(self) -> str:
        return f"{super().__repr__()}\n{self.headline}"

    def _repr_html_(self) -> str:
        return list_html(ORDER, self.lines, self.headline)


def pocket_strategy(
    game: Game, shoe: Shoe | None = None, *, lines: int = 8, exact: bool | None = None
) -> FoundStrategy:
    """Search for the best strategy of at most so many plain sentences, and price it.

    `.lines` are the sentences, and `.result` what they earn. The search is the same on every run.
    It is thorough, but proves nothing about what it didn't find. By default the result is exact,
    unless the game's draws are too long for that.

    >>> from analyzer import CardSharks
    >>> short = pocket_strategy(CardSharks(levels=(2,), pays=(1,), switch=(False,)), lines=2)
    >>> len(short.lines), short.result.kind
    (2, 'exact')
    """
    shoe, rules = shoe_for(game, shoe), Rulebook(game)
    *_, (_, sentences) = _best_by_length(rules, shoe, lines, exact)
    return FoundStrategy(rules, sentences, shoe, exact)


def pocket_curve(
    game: Game, shoe: Shoe | None = None, *, lines: int = 12, exact: bool | None = None
) -> pd.DataFrame:
    """What each further line is worth: `house_edge`, and `cost` against best play, by `lines`.

    `strategy` is what `pocket_strategy` gives for that many. The figures are exact ones, rounded,
    unless the game's draws are too long for that: then each row has an `error_bound`.

    >>> from analyzer import CardSharks
    >>> curve = pocket_curve(CardSharks(levels=(2,), pays=(1,), switch=(False,)), lines=3)
    >>> curve["lines"].tolist(), curve["house_edge"].is_monotonic_decreasing
    ([1, 2, 3], True)
    """
    shoe, rules = shoe_for(game, shoe), Rulebook(game)
    lengths = list(_best_by_length(rules, shoe, lines, exact))
    best, rows = solve_rules(rules, shoe, exact=exact), []
    found: FoundStrategy | None = None
    for length, sentences in lengths:
        if found is None or found.lines != sentences:
            found = FoundStrategy(rules, sentences, shoe, exact)
        rows.append(
            (length, float(found.result.house_edge), float(best.ev - found.result.ev), found)
        )
    formats = {"house_edge": PERCENT, "cost": PERCENT}
    table = frame(rows, best.kind, ["lines", *formats, "strategy"], formats=formats)
    bounds = [strategy.result.bound for *_, strategy in rows]
    return with_bounds(declare(table, spare={"strategy": ["house_edge"]}), bounds)


def _best_by_length(
    rules: Rulebook, shoe: Shoe, most: int, exact: bool | None
) -> Iterator[tuple[int, list[str]]]:
    """Yield each number of lines up to `most`, with the best sentences found for it.

    An engine prices the model's finalists, and a longer one must beat the shorter ones. A number of
    lines too small to give every cell a play is left out.
    """
    most = whole("lines", most, 1, MOST_LINES)
    check_choices(rules, "needs no strategy")
    engine = set_up(rules, shoe)
    in_fractions(engine, exact)  # What can't be priced as asked is refused before the search.
    check_plays_differ(rules, engine.analyse(rules.pays, None, exact=False).cells)
    model = Model(rules, shoe)
    best: tuple[float, list[str]] | None = None
    tried: set[tuple[str, ...]] = set()
    search = LineSearch(model, Regions(rules.layout))
    for length, finalists in enumerate(search.finalists(most), 1):
        for drafts in finalists:
            sentences = sentences_for(plainest(drafts, search, rules.layout), rules.layout)
            if tuple(sentences) not in tried:
                tried.add(tuple(sentences))
                player = pocket_player(PocketStrategy(rules.game, sentences), rules)
                own = engine if player.sees is None else set_up(rules, shoe, player)
                ev = float(own.analyse(rules.pays, player, exact=False).mean(rules.pays))
                if best is None or ev > best[0] + 1e-11:
                    best = ev, sentences
        if best is not None:
            yield length, best[1]
    if best is None:
        raise ValueError(
            f"no {counted(most, 'line')} found can give a play for every cell of {rules.name}: "
            "allow more"
        )
