"""Effects of removal."""

import pandas as pd

from analyzer.cards.ranks import RANKS
from analyzer.cards.shoe import Shoe
from analyzer.results.batch import solve_many
from analyzer.results.simple_chart import simple_chart
from analyzer.results.tables import frame
from analyzer.rules.game import Game, shoe_for
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.players import Strategy


def effects_of_removal(
    game: Game,
    shoe: Shoe | None = None,
    *,
    chart: Strategy | None = None,
    wager: str | None = None,
) -> pd.DataFrame:
    """The change in EV when one card of a `rank` leaves the shoe, in floats.

    `fixed_chart` keeps to one chart, by default the simple one. These effects add up.
    `solved_again` adapts the play. These don't add up, so derive no tags from them.

    >>> from analyzer import CardSharks
    >>> effects = effects_of_removal(CardSharks()).set_index("rank")
    >>> effects["fixed_chart"].idxmax(), bool(abs(effects["fixed_chart"].sum()) < 1e-12)
    ('8', True)
    """
    shoe = shoe_for(game, shoe)
    column = "ev" if wager is None else f"ev_{Rulebook(game).wager_named(wager)}"
    ranks = [rank for rank in RANKS if shoe.count(rank)]
    shoes = [shoe, *(shoe.without(rank) for rank in ranks)]
    table = frame({"rank": list(map(str, ranks))}, "float")
    fixed = simple_chart(game, shoe) if chart is None else chart
    for name, strategy in (("fixed_chart", fixed), ("solved_again", None)):
        evs = solve_many(game, shoes, strategy=strategy, progress=False)[column].to_numpy()
        table[name] = evs[1:] - evs[0]
    return table
