"""What a glimpsed card is worth to the player, and a table of the usual threats to a game."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from math import nan
from numbers import Real

import numpy as np
import pandas as pd

from analyzer.cards.card import DECK
from analyzer.cards.kinds import Kinds, Stock
from analyzer.cards.ranks import RANKS, Rank
from analyzer.cards.shoe import Shoe
from analyzer.engines.pricing import Pricer
from analyzer.frames.columns import SHARE, frame
from analyzer.results.solving import set_up, solve_rules, threads_for
from analyzer.rules.game import Game, shoe_for
from analyzer.rules.rulebook import Rulebook
from analyzer.studies.protection.passes import glimpser
from analyzer.studies.protection.sight import COLOUR, PAINT, Sees, groups_of, sight_of
from analyzer.studies.protection.sums import Glimpse
from analyzer.support.work import cores, tracked

SHORT_SHOE = "Shoe lacks four"
ROUNDING = 1e-12  # An EV in floats that is this near to 0 is taken for 0.
CLOSE = 1e-5  # A break-even chance is found once a step changes it by less than this share.


def glimpse_ev(
    game: Game, shoe: Shoe | None = None, *, sees: Sees = "card", chance: float = 1
) -> float:
    """Best play's EV, in floats, for a player of one box who learns something of the next card.

    `sees` is "card", "paint" (whether it is a jack, queen or king), or a function whose answer is
    all that the player learns. The function gets a `Card` where the rules look at suits, and
    otherwise a `Rank`. A joker is always a `Card`.

    Whenever a card has been dealt and a choice follows, the player has this `chance` of a glimpse.
    It is of the next card that the rules draw, to whomever. The bet, and any choice before the
    first card, are made blind. So a game with no choice gains nothing, and has `solve`'s EV.

    >>> from analyzer import CardSharks
    >>> one_call = CardSharks(levels=(1,), pays=(1,), switch=(False,))
    >>> round(glimpse_ev(one_call, Shoe.decks(1)), 6)  # only a tie loses, 3 times in 51
    0.882353
    >>> round(glimpse_ev(one_call, Shoe.decks(1), sees=lambda card: card > 8, chance=0.5), 6)
    0.5...
    """
    shoe, rules = shoe_for(game, shoe), Rulebook(game)
    if isinstance(chance, bool) or not isinstance(chance, Real):
        raise TypeError(f"chance must be a number from 0 to 1, such as 0.05, not {chance!r}")
    if not 0 <= chance <= 1:
        raise ValueError(f"chance must be from 0 to 1, such as 0.05 for 1 card in 20, not {chance}")
    rules.flow.check_shoe(shoe)
    sight = sight_of(sees, rules.flow.kinds, shoe.jokers > 0)
    if not (chance and rules.flow.choices):
        return float(solve_rules(rules, shoe, exact=False).ev)
    (ev_at,) = _by_chance(rules, shoe, [sight], float(chance))
    return ev_at(float(chance))


def protection(game: Game, shoe: Shoe | None = None) -> pd.DataFrame:
    """The usual threats to a game, each with the player's `ev` under best play. In floats.

    The player always sees the next card; or whether it is paint; or its colour, if the rules look
    at suits. `break_even` is the share of cards that must be so glimpsed to wipe out the house
    edge, to three figures. It is 0 if the player already leads, and NaN if no share is enough.

    In the last row the player knows that the shoe lacks four cards of one rank, the worst for the
    house. That row has no `break_even`, and is left out if the shoe can't lose four such cards.

    >>> from analyzer import CardSharks
    >>> protection(CardSharks(levels=(3,), pays=(1.5,), switch=(False,))).round(3)
                   threat     ev  break_even
    0  Sees the next card  ...
    1          Sees paint  ...
    2    Shoe lacks four 8s  ...
    """
    return protection_of(Rulebook(game), shoe_for(game, shoe))


def protection_of(rules: Rulebook, shoe: Shoe) -> pd.DataFrame:
    """Do what `protection` does, for a game whose rules are already compiled."""
    flow = rules.flow
    flow.check_shoe(shoe)
    sights = {"Sees the next card": flow.kinds, "Sees paint": PAINT}
    if flow.kinds.need_suits:
        sights["Sees colour"] = COLOUR
    rows = []
    if flow.choices:
        for name, ev_at in zip(sights, _by_chance(rules, shoe, [*sights.values()], 1), strict=True):
            always = ev_at(1)
            rows.append((name, always, _break_even(ev_at, always)))
    else:
        ev = float(solve_rules(rules, shoe, exact=False).ev)
        share = 0.0 if ev >= -ROUNDING else nan
        rows = [(f"{name} (no gain, with no choice to make)", ev, share) for name in sights]
    if short := _short_shoes(rules, shoe):
        # Of ranks that are equal but for rounding, the lowest is named.
        worst = next(rank for rank in short if short[rank] >= max(short.values()) - ROUNDING)
        rows.append((f"{SHORT_SHOE} {_plural(worst)}", short[worst], nan))
    formats = {"ev": ".2%", "break_even": SHARE}
    headings = {"ev": "Player's EV", "break_even": "Break-even share"}
    return frame(rows, "float", ["threat", *formats], formats=formats, headings=headings)


def _by_chance(
    rules: Rulebook, shoe: Shoe, sights: Sequence[Kinds], most: float
) -> list[Callable[[float], float]]:
    """For each sight, the EV as a function of its chance, up to `most`. The first sees the most."""
    flow = rules.flow
    for sight in sights:
        flow = flow.split(sight)
    groups = [groups_of(flow.kinds, sight) for sight in sights]
    ev = glimpser(flow, flow.stock(shoe), np.array(rules.pays, float), Glimpse(groups[0], most))
    return [partial(lambda each, chance: ev(Glimpse(each, chance)), each) for each in groups]


def _break_even(ev_at: Callable[[float], float], always: float) -> float:
    """The chance at which the EV comes to 0, to three figures. `always` is the EV at a chance of 1.

    The EV never falls as the chance grows. It is nearly straight where the root usually lies, so
    each guess follows the line through the last two, unless that leaves the range still open.
    """
    if always < -ROUNDING:
        return nan
    low, high = 0.0, 1.0
    before, ev_before, guess, ev = high, always, low, ev_at(low)
    if ev >= -ROUNDING:
        return 0.0
    while True:
        onward = guess - ev * (guess - before) / (ev - ev_before) if ev != ev_before else nan
        if not low < onward <= high:
            onward = (low + high) / 2
        if abs(onward - guess) <= CLOSE * onward:
            return float(f"{onward:.3g}")
        before, ev_before, guess, ev = guess, ev, onward, ev_at(onward)
        low, high = (guess, high) if ev < 0 else (low, guess)


def _short_shoes(rules: Rulebook, shoe: Shoe) -> dict[Rank, float]:
    """Best play's EV with four cards of each rank gone. If suits matter, they are one of each."""
    flow, stocks = rules.flow, dict[Rank, Stock]()
    for rank in () if shoe.is_infinite else RANKS:
        with suppress(ValueError):  # The shoe lacks these cards, or can't spare them.
            cards = [card for card in DECK if card.rank == rank]
            short = shoe.without(cards, suits=flow.kinds.need_suits)
            flow.check_shoe(short)
            stocks[rank] = flow.stock(short)
    different = list(dict.fromkeys(stocks.values()))
    stakes = [float(wager.stake) for wager in rules.wagers.values()]
    threads = threads_for(set_up(rules, shoe), cores("threads", None))
    prices = tracked(
        Pricer(rules, [None]).prices(different, threads), len(different), "shoes", True
    )
    evs = [float(price.evs[0] @ stakes) for price in prices]
    return {rank: evs[different.index(stock)] for rank, stock in stocks.items()}


def _plural(rank: Rank) -> str:
    return f"{rank}s" if rank <= Rank.TEN else f"{rank.name.lower()}s"
