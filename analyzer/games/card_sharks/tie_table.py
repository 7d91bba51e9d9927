"""Designing Card Sharks' Tie bet."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from itertools import chain, combinations, combinations_with_replacement
from math import comb
from typing import Literal

import numpy as np
import pandas as pd

from analyzer.cards.shoe import Shoe
from analyzer.games.card_sharks.rules import CardSharks, TieBet, tie_outcome
from analyzer.results.columns import PAY, PERCENT, frame
from analyzer.results.solving import set_up, solve, solve_rules
from analyzer.rules.paths import vary
from analyzer.rules.pays import Pay, exact, spell
from analyzer.rules.rulebook import Rulebook
from analyzer.support.arrays import Array
from analyzer.support.checks import instance, listed, whole
from analyzer.support.wording import percent

MOST_ROWS = 1_000_000
MOST_DECK_COUNTS = 1000
BATCH = 1 << 18  # pairs of rows that are tried at a time
ROUND_PAYS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50)


def design_tie_table(
    game: CardSharks,
    house_edge: Pay,
    *,
    pays: Iterable[Pay] = ROUND_PAYS,
    order: Literal["rising", "never falling"] = "rising",
    decks: Iterable[int] = (6, 4, 8),
    best: int = 10,
) -> pd.DataFrame:
    """The Tie tables, made of `pays`, whose edge at the first of `decks` is nearest the target.

    `order` is how pays go from call to call, and from a non-ace to an ace. There is a row for each
    table and deck count, and its `tie_bet` is ready to use. The figures are exact ones, rounded,
    for a player who plays for the main bet: `tie_stake_gain` shows what a shrewder one gains.

    >>> found = design_tie_table(CardSharks(), 0.05, decks=[6], best=2)
    >>> found[["table", "non_ace", "ace", "house_edge"]].round(4)
       table ...
    """
    instance("game", game, CardSharks, "CardSharks()")
    if game.tie_wins:
        raise ValueError("a Tie bet needs ties to lose: drop tie_wins")
    target = exact("house_edge", house_edge)
    allowed = sorted({exact("a pay", pay, least=-1) for pay in listed("pays", pays, "[1, 2, 5]")})
    shoes = [Shoe.decks(n) for n in listed("decks", decks, "[6, 4, 8]", MOST_DECK_COUNTS)]
    whole("the number of deck counts", len(shoes), 1)
    whole("best", best, 1, 1000)
    calls = sum(game.levels)
    if order not in ("rising", "never falling"):
        raise ValueError(f"order must be 'rising' or 'never falling', not {order!r}")
    gap = int(order == "rising")  # how many steps up the pays each must be from the last
    whole(f"the number of different pays for a {order} table", len(allowed), gap * calls + 1)
    rows = _rows(len(allowed), calls, gap)
    rules = Rulebook(replace(game, tie_bet=None))
    for shoe in shoes:  # so that nothing is refused half way
        set_up(rules, shoe).check_exact()

    chances = [_tie_chances(rules, shoes[0], calls)]
    back = np.array(allowed, float) + 1  # what a winning unit brings back
    halves = np.array(chances[0], float).reshape(2, calls)
    returns = back[rows] @ halves[0], back[rows + gap] @ halves[1]
    least, most = (returns[0] + returns[1])[[0, -1]]  # of the meanest rows, and the richest
    if not least - 1e-12 <= 1 - target <= most + 1e-12:
        raise ValueError(
            f"no table of those pays has a house edge of {percent(target, 2)}: they give from "
            f"{percent(1 - most, 2)} to {percent(1 - least, 2)}. Allow other pays, or another order"
        )

    chances += [_tie_chances(rules, shoe, calls) for shoe in shoes[1:]]
    table = []
    for number, (plain, high) in enumerate(_nearest(rows, returns, float(1 - target), best), 1):
        non_ace, ace = ([allowed[i] for i in row] for row in (rows[plain], rows[high] + gap))
        for shoe, odds in zip(shoes, chances, strict=True):
            lines = [*zip(non_ace + ace, odds, strict=True), (Fraction(-1), 1 - sum(odds))]
            ev, square = (sum(pay**power * p for pay, p in lines) for power in (1, 2))
            table.append(
                {
                    "table": number,
                    "non_ace": ", ".join(map(spell, non_ace)),
                    "ace": ", ".join(map(spell, ace)),
                    "decks": shoe.size // 52,
                    "house_edge": float(-ev),
                    "hit_frequency": float(sum(p for pay, p in lines if pay > 0)),
                    "standard_deviation": float(square - ev**2) ** 0.5,
                    "tie_bet": TieBet(non_ace=tuple(non_ace), ace=tuple(ace)),
                }
            )
    formats = {"house_edge": PERCENT, "hit_frequency": PERCENT, "standard_deviation": ".6f"}
    return frame(table, "exact", formats=formats, headings={"non_ace": "Non-ace"})


def _tie_chances(rules: Rulebook, shoe: Shoe, calls: int) -> list[Fraction]:
    outcomes = solve_rules(rules, shoe).outcomes
    ties = (tie_outcome(call, ace) for ace in (False, True) for call in range(1, calls + 1))
    return [Fraction(outcomes[tie]) for tie in ties]


def _rows(pays: int, calls: int, gap: int) -> Array:
    """Every non-ace row in order, as indices into the pays. The ace rows are `gap` higher."""
    count = comb(pays - 1, calls) if gap else comb(pays + calls - 1, calls)
    whole("the number of ways to fill one row from those pays", count, 1, MOST_ROWS)
    choose = combinations if gap else combinations_with_replacement
    indices = chain.from_iterable(choose(range(pays - gap), calls))
    return np.fromiter(indices, np.int32).reshape(-1, calls)


def _nearest(
    rows: Array, returns: tuple[Array, Array], target: float, best: int
) -> list[tuple[int, int]]:
    """The pairs of rows, aces above the others, whose returns add up nearest to the target.

    With the ace rows sorted, each non-ace row tries partners upward from its ideal one, and
    downward. It drops out once they miss by more than the best tables found so far.
    """
    by_return = np.argsort(returns[1], kind="stable")
    aces, wanted = returns[1][by_return], target - returns[0]
    lowest = np.searchsorted(aces, returns[1])  # no partner returns less than the row's own twin
    ideal = np.maximum(np.searchsorted(aces, wanted), lowest)
    plains, indices = np.tile(np.arange(len(rows)), 2), np.concatenate([ideal, ideal - 1])
    ways = np.repeat([1, -1], len(rows))
    found: list[tuple[float, int, int]] = []
    while True:
        misses = np.abs(aces.take(indices, mode="clip") - wanted[plains])
        bound = found[-1][0] if len(found) == best else np.inf
        hopeful = (lowest[plains] <= indices) & (indices < len(aces)) & (misses < bound)
        plains, indices, ways, misses = (each[hopeful] for each in (plains, indices, ways, misses))
        if not len(plains):
            return [(plain, ace) for _, plain, ace in found]
        now = np.argpartition(misses, min(BATCH, len(misses)) - 1)[:BATCH]  # the most hopeful
        run = np.arange(min(BATCH // len(now), len(aces)))
        tried = (indices[now, None] + ways[now, None] * run).ravel()
        indices[now] += ways[now] * len(run)
        inside = (tried >= 0) & (tried < len(aces))
        plain, ace = plains[now].repeat(len(run))[inside], by_return[tried[inside]]
        in_order = (rows[ace] >= rows[plain]).all(axis=1)
        plain, ace = plain[in_order], ace[in_order]
        miss = np.abs(returns[1][ace] - wanted[plain])
        found += [(miss[i], plain[i], ace[i]) for i in np.lexsort((ace, plain, miss))[:best]]
        found = sorted(found)[:best]


def tie_stake_gain(
    game: CardSharks, shoe: Shoe | None = None, *, stakes: Iterable[Pay] = (0.2, 0.5, 1, 2, 5)
) -> pd.DataFrame:
    """What a player gains by playing for both wagers together, at each stake of the Tie bet.

    `ev_main_play`, `ev_joint_play` and `gain` are for both wagers, per unit of the main bet. The
    two house edges are each wager's own under the joint play. Exact figures, rounded.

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
