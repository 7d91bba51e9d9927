"""Effects of removal: what taking one card out of the shoe does to the EV."""

import pandas as pd

from analyzer.cards.kinds import as_seen
from analyzer.cards.shoe import Shoe
from analyzer.engines.pricing import Pricer
from analyzer.frames.card_columns import card_column
from analyzer.frames.columns import declare, frame
from analyzer.results.bounds import Bound
from analyzer.results.simple_chart import simple_chart_of
from analyzer.results.solving import set_up, threads_for
from analyzer.rules.game import Game, shoe_for
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.players import Strategy, player_for
from analyzer.studies.counting.dealing import check_countable
from analyzer.support.work import cores, tracked


def effects_of_removal(
    game: Game,
    shoe: Shoe | None = None,
    *,
    strategy: Strategy | None = None,
    wager: str | None = None,
) -> pd.DataFrame:
    """The change in EV when one card of a `rank` leaves the shoe, in floats.

    `fixed_chart` keeps to one `strategy` of any kind, by default the simple chart.
    `solved_again` adapts the play. Only a chart's effects add up, so derive tags from no others. A
    game that looks at suits has a row for each `card`.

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
    stakes = [float(each.stake) for each in rules.wagers.values()]
    if wager is not None:
        stakes = [name == rules.wager_named(wager) for name in rules.wagers]
    kinds = as_seen(rules.flow.kinds)
    cards = [card for card, n in zip(kinds.examples, kinds.stock(shoe).counts, strict=True) if n]
    shoes = [shoe, *(shoe.without([card], suits=kinds.need_suits) for card in cards)]

    aces_low = game.aces_low is True
    ranks = card_column([card if card.is_joker else card.rank for card in cards], aces_low)
    table = frame({"rank": ranks}, "float")
    if kinds.need_suits:
        table["card"] = card_column(cards, aces_low)
    fixed = player_for(simple_chart_of(rules, shoe) if strategy is None else strategy, rules)
    cut = 0.0
    for name, player in (("fixed_chart", fixed), ("solved_again", None)):
        stocks, threads, evs = [], cores("threads", None), []
        for each in shoes:
            engine = set_up(rules, each, player)
            stocks.append(engine.stock)
            threads = threads_for(engine, threads)
        prices = Pricer(rules, [player]).prices(stocks, threads)
        for price in tracked(prices, len(stocks), "shoes", show=True):
            evs.append(price.evs[0] @ stakes)
            cut = max(cut, price.cut_error)
        full, *others = evs
        table[name] = [ev - full for ev in others]
    declare(table, {"fixed_chart": ".6f", "solved_again": ".6f"})
    return Bound(cut=2 * cut).limit(table)  # An effect is the difference of two EVs.
