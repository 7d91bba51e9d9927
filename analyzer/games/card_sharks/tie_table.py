"""Designing Card Sharks' Tie bet."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

import pandas as pd

from analyzer.cards.shoe import Shoe
from analyzer.frames.columns import PAY, PERCENT, frame
from analyzer.games.card_sharks.rules import CardSharks, TieBet
from analyzer.games.card_sharks.tie_search import Tables, TieSearch
from analyzer.results.result import WagerResult
from analyzer.results.solving import set_up, solve
from analyzer.rules.parameters.paths import vary
from analyzer.rules.pays import Pay, exact, spell
from analyzer.rules.rulebook import Rulebook
from analyzer.support.checks import instance, listed, whole
from analyzer.support.wording import percent

MOST_DECK_COUNTS = 1000
ROUND_PAYS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50)


def design_tie_table(
    game: CardSharks,
    house_edge: Pay,
    *,
    pays: Iterable[Pay] = ROUND_PAYS,
    top_prize: Pay | None = None,
    order: Literal["rising", "never falling"] = "rising",
    decks: Iterable[int] = (6, 4, 8),
    best: int = 10,
) -> pd.DataFrame:
    """Tie tables, made of `pays`, whose edge at the first of `decks` is near the target.

    `top_prize` is the pay for aces on the last call, and `order` is how pays go from call to call,
    and from a non-ace to an ace. There is a row for each table and deck count, nearest first. Its
    figures are exact ones, rounded: what `solve` gives for its `tie_bet`, staked equally with the
    main bet. A table that the player beats at any of `decks` is left out.

    >>> game = CardSharks(levels=(2, 2), pays=(0, 1.5))
    >>> found = design_tie_table(game, 0.05, top_prize=100, decks=[6], best=2)
    >>> found["house_edge"].round(3).tolist(), found["ace"][0]
    ([0.05, 0.05], '..., 100')
    """
    instance("game", game, CardSharks, "CardSharks()")
    if game.tie_wins:
        raise ValueError("a Tie bet needs ties to lose: drop tie_wins")
    target = exact("house_edge", house_edge)
    allowed = sorted({exact("a pay", pay, least=-1) for pay in listed("pays", pays, "[1, 2, 5]")})
    if top_prize is not None:
        top = exact("top_prize", top_prize, least=0)
        allowed = [*(pay for pay in allowed if pay < top), top]
    shoes = [Shoe.decks(n) for n in listed("decks", decks, "[6, 4, 8]", MOST_DECK_COUNTS)]
    whole("the number of deck counts", len(shoes), 1)
    whole("best", best, 1, 1000)
    calls = sum(game.levels)
    if order not in ("rising", "never falling"):
        raise ValueError(f"order must be 'rising' or 'never falling', not {order!r}")
    gap = int(order == "rising")  # Each pay must be so many steps above the one before.
    counted = "different pays" if top_prize is None else "different pays up to the top prize"
    whole(f"the number of {counted} for a {order} table", len(allowed), gap * calls + 1)
    tables = Tables(allowed, calls, gap, topped=top_prize is not None)
    rules = Rulebook(replace(game, tie_bet=None))
    engines = [set_up(rules, shoe) for shoe in shoes]
    for engine in engines:  # Every shoe is checked now, so that none is refused half way.
        engine.check_exact()
    search = TieSearch(rules, engines, tables)
    _check_reach(float(target), search.edge(tables.richest), search.edge(tables.meanest))

    found: dict[TieBet, list[WagerResult]] = {}
    for table in search.nearest(float(target), best):
        chosen = tuple(allowed[n] for n in table)
        bet = TieBet(non_ace=chosen[:calls], ace=chosen[calls:])
        results = [solve(replace(game, tie_bet=bet), shoe).wagers["tie"] for shoe in shoes]
        if all(result.house_edge >= 0 for result in results):
            found[bet] = results
        if len(found) == best:
            break
    if not found:
        raise ValueError(
            f"the player beats every table found near {percent(target, 2)} at one of those deck "
            "counts: ask for a higher edge, or allow lower pays"
        )
    nearest = sorted(found, key=lambda bet: abs(float(found[bet][0].house_edge - target)))
    rows = [
        {
            "table": number,
            "non_ace": ", ".join(map(spell, bet.non_ace)),
            "ace": ", ".join(map(spell, bet.ace)),
            "decks": shoe.size // 52,
            "house_edge": float(result.house_edge),
            "hit_frequency": float(result.hit_frequency),
            "standard_deviation": result.standard_deviation,
            "tie_bet": bet,
        }
        for number, bet in enumerate(nearest, 1)
        for shoe, result in zip(shoes, found[bet], strict=True)
    ]
    formats = {"house_edge": PERCENT, "hit_frequency": PERCENT, "standard_deviation": ".6f"}
    return frame(rows, "exact", formats=formats, headings={"non_ace": "Non-ace"})


def _check_reach(target: float, least: float, most: float) -> None:
    """Refuse a target outside the edges of the richest table, `least`, and the meanest, `most`."""
    if most < 0:
        raise ValueError(
            f"the player beats even the meanest table of those pays, by {percent(-most, 2)} of "
            "the Tie bet: allow lower pays, a lower top prize or another order"
        )
    if target < 0 or not least - 1e-12 <= target <= most + 1e-12:
        raise ValueError(
            f"no table of those pays has a house edge of {percent(target, 2)}: leaving out any "
            f"that the player beats, they give from {percent(max(least, 0), 2)} to "
            f"{percent(most, 2)}. Ask for an edge in that range, or change the pays or their order"
        )


def tie_stake_gain(
    game: CardSharks, shoe: Shoe | None = None, *, stakes: Iterable[Pay] = (0.2, 0.5, 1, 2, 5)
) -> pd.DataFrame:
    """What a player gains by playing for both wagers together, at each stake of the Tie bet.

    `ev_main_play`, `ev_joint_play` and `gain` are for both wagers, per unit of the main bet. The
    two house edges are each wager's own under the joint play. The figures are exact ones,
    rounded.

    >>> tie = TieBet(non_ace=(1, 2, 3, 4, 5, 6), ace=(5, 9, 10, 15, 20, 25))
    >>> gains = tie_stake_gain(CardSharks(tie_bet=tie), stakes=[0, 1])["gain"]
    >>> bool(gains[0] == 0 < gains[1])
    True
    """
    if instance("game", game, CardSharks, "CardSharks(tie_bet=...)").tie_bet is None:
        raise ValueError("this game has no Tie bet: give it one with tie_bet=TieBet(...)")
    amounts = [exact("a stake", stake, least=0) for stake in listed("stakes", stakes, "[1, 2]")]
    simple = solve(vary(game, {"tie_bet.stake": 0}), shoe).wagers
    rows = []
    for stake in amounts:
        joint = solve(vary(game, {"tie_bet.stake": stake}), shoe)
        alone = simple["main"].ev + stake * simple["tie"].ev
        edges = (wager.house_edge for wager in joint.wagers.values())
        rows.append([float(n) for n in (stake, alone, joint.ev, joint.ev - alone, *edges)])
    formats = {"stake": PAY, "ev_main_play": ".6f", "ev_joint_play": ".6f", "gain": ".6f"}
    formats |= {"house_edge_main": PERCENT, "house_edge_tie": PERCENT}
    headings = {"ev_main_play": "EV main play", "ev_joint_play": "EV joint play"}
    return frame(rows, "exact", list(formats), formats=formats, headings=headings)
