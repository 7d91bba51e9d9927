"""EV as a function of the pays: its formula for one strategy, and its root under best play."""

from __future__ import annotations

import re
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING

from analyzer.cards.ranks import Rank
from analyzer.cards.shoe import Shoe
from analyzer.engines.exact import check_exact
from analyzer.results.result import Result, wager_name
from analyzer.results.solving import set_up, solve
from analyzer.results.summary import percent
from analyzer.rules.fields import leaves, vary
from analyzer.rules.flow import flow_of
from analyzer.rules.game import Game
from analyzer.rules.pays import LARGEST_PAY, Pay, exact, net_pays
from analyzer.support.checks import instance

if TYPE_CHECKING:
    import sympy

Table = dict[str, Fraction]  # by outcome


def find_pay(
    game: Game,
    pay: str,
    shoe: Shoe | None = None,
    *,
    house_edge: Pay = 0,
    wager: str | None = None,
) -> Fraction:
    """The exact value of a pay, such as "wave_pays" or "pays[1]", that gives a house edge.

    Play is solved again for the new pay. The edge is that of all wagers together, or of the one
    named; 0.02 is 2 %. If no pay from -1 upward gives it, a ValueError says so.

    >>> from analyzer import CardSharks
    >>> fair = find_pay(CardSharks(), "pays[1]", Shoe.decks(6))
    >>> round(float(fair), 3), solve(CardSharks(pays=(1, fair))).ev
    (3.1..., Fraction(0, 1))
    """
    target = -exact("house_edge", house_edge)
    shoe, sweep, _ = set_up(game, shoe)
    check_exact(sweep)
    rules = _pay_rules(game)
    if pay not in rules:
        raise ValueError(f"{pay!r} is not a single pay of this game: use {', '.join(rules)}")
    slopes = _slopes(game, pay, rules[pay], wager)
    if not any(slopes.values()):
        raise ValueError(f"{pay} has no effect on that edge: name the wager that it belongs to")

    # For fixed play EV is a line in the pay, and best play's EV is the highest of those lines. So
    # Newton's method lands on the root exactly, after a few lines.
    edges: dict[Fraction, Fraction] = {}
    guess = rules[pay]
    while guess not in edges:
        best = solve(vary(game, {pay: guess}), shoe)
        miss = Fraction((best if wager is None else best.wagers[wager]).ev) - target
        if not miss:
            return guess
        edges[guess] = -(miss + target)
        slope = _mean(best, slopes)
        if slope:
            guess = min(max(guess - miss / slope, Fraction(-1)), Fraction(LARGEST_PAY))
        elif (miss < 0) == (max(slopes.values()) > 0):  # perhaps too mean a pay to play for
            guess = Fraction(LARGEST_PAY)
    nearest = min(edges, key=lambda tried: abs(edges[tried] + target))
    raise ValueError(
        f"there is no value of {pay} that gives a house edge of {percent(-target)}: the nearest "
        f"found is {percent(edges[nearest])}, at {float(nearest):g}. Change another rule too"
    )


def ev_formula(result: Result, wager: str | None = None) -> sympy.Expr:
    """An exact result's EV as a SymPy expression in the pays, its strategy and stakes held fixed.

    Symbols are named for the rules: `wave_pays`, `pays_0`, `tie_bet_ace_5`.

    >>> from analyzer import CardSharks, infinite_deck
    >>> ev_formula(infinite_deck(CardSharks(levels=(1,), pays=(1,), switch=(False,))))
    120*pays_0/169 - 49/169
    """
    import sympy

    if instance("result", result, Result, "solve(game)").kind != "exact":
        raise ValueError(f"a formula needs an exact result, and this one is {result.kind}")
    formula = sympy.Rational(_mean(result, _table(result.game, wager)))
    for path, pay in _pay_rules(result.game).items():
        symbol = sympy.Symbol("_".join(re.findall(r"\w+", path)))
        slope = _mean(result, _slopes(result.game, path, pay, wager))
        formula += sympy.Rational(slope) * (symbol - sympy.Rational(pay))
    return sympy.expand(formula)


def _mean(result: Result, table: Table) -> Fraction:
    return sum((Fraction(result.outcomes[o]) * pay for o, pay in table.items()), Fraction(0))


def _table(game: Game, wager: str | None) -> Table:
    wagers = game.wagers()
    outcomes = sorted(set.intersection(*(set(each.pays) for each in wagers.values())))
    if wager is None:
        return dict(zip(outcomes, net_pays(wagers, outcomes), strict=True))
    return {outcome: wagers[wager_name(wagers, wager)].pays[outcome] for outcome in outcomes}


def _slopes(game: Game, path: str, pay: Fraction, wager: str | None) -> Table:
    now, one, two = (_table(vary(game, {path: pay + step}), wager) for step in range(3))
    if any(two[o] - one[o] != one[o] - now[o] for o in now):
        raise ValueError(f"the wagers' pays are not linear in {path}: vary it with compare()")
    return {outcome: one[outcome] - now[outcome] for outcome in now}


def _pay_rules(game: Game) -> dict[str, Fraction]:
    """The numbers in the rules that change some pay, and nothing else."""

    def pays(rules: Game) -> list[Table]:
        return [dict(wager.pays) for wager in rules.wagers().values()]

    def shape(rules: Game) -> list[object]:
        return [(node.after, node.outcome) for node in flow_of(rules).nodes]

    found = {}
    for path, value in leaves(game):
        if isinstance(value, int | float | Decimal | Fraction) and not isinstance(
            value, bool | Rank
        ):
            try:
                other = vary(game, {path: value + 1})
            except ValueError:
                continue
            if pays(other) != pays(game) and (
                isinstance(value, Fraction) or shape(other) == shape(game)
            ):
                found[path] = exact(path, value)
    return found
