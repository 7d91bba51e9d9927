"""Effects of removal."""

import pandas as pd

from analyzer.cards.kinds import as_seen
from analyzer.cards.shoe import Shoe
from analyzer.results.batch import solve_many
from analyzer.results.simple_chart import simple_chart
from analyzer.results.tables import frame
from analyzer.rules.game import Game, shoe_for
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.players import Strategy
from analyzer.studies.counting.dealing import check_countable


def effects_of_removal(
    game: Game,
    shoe: Shoe | None = None,
    *,
    strategy: Strategy | None = None,
    chart: Strategy | None = None,
    wager: str | None = None,
) -> pd.DataFrame:
    """The change in EV when one card of a `rank` leaves the shoe, in floats.

    `fixed_chart` keeps to one `strategy` of any kind, by default the simple chart; `chart` is
    another name for that argument. `solved_again` adapts the play. Only a chart's effects add up,
    so derive tags from no others. A game that looks at suits has a row for each `card`.

    >>> from analyzer import CardSharks, published_strategy
    >>> effects = effects_of_removal(CardSharks()).set_index("rank")["fixed_chart"]
    >>> effects.idxmax(), bool(abs(effects.sum()) < 1e-12)
    ('8', True)
    >>> effects = effects_of_removal(CardSharks(), strategy=published_strategy())["fixed_chart"]
    >>> bool(abs(effects[0] - effects[12]) < 1e-6)  # a deuce is as good to lose as an ace
    True
    """
    shoe, rules = shoe_for(game, shoe), Rulebook(game)
    check_countable(shoe)
    rules.flow.check_shoe(shoe)
    if strategy is not None and chart is not None:
        raise ValueError("strategy and chart are two names for one argument: give only strategy")
    column = "ev" if wager is None else f"ev_{rules.wager_named(wager)}"
    kinds = as_seen(rules.flow.kinds)
    cards = [card for card, n in zip(kinds.examples, kinds.stock(shoe).counts, strict=True) if n]
    shoes = [shoe, *(shoe.without([card], suits=kinds.need_suits) for card in cards)]

    table = frame({"rank": [str(card if card.is_joker else card.rank) for card in cards]}, "float")
    if kinds.need_suits:
        table["card"] = list(map(str, cards))
    fixed = chart if strategy is None else strategy
    if fixed is None:
        fixed = simple_chart(game, shoe)
    for name, played in (("fixed_chart", fixed), ("solved_again", None)):
        evs = solve_many(game, shoes, strategy=played, progress=False)[column].to_numpy()
        table[name] = evs[1:] - evs[0]
    return table
