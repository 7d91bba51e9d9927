"""EV as a function of the pays: its formula for one strategy, and its root under best play."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING

from analyzer.cards.ranks import Rank
from analyzer.cards.shoe import Shoe
from analyzer.results.result import Result
from analyzer.results.solving import set_up, solve
from analyzer.rules.fields import leaves, vary
from analyzer.rules.game import Game, shoe_for
from analyzer.rules.pays import LARGEST_PAY, Pay, exact
from analyzer.rules.rulebook import Pays, Rulebook
from analyzer.support.checks import instance
from analyzer.support.wording import percent

if TYPE_CHECKING:
    import sympy

MOST_GUESSES = 60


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
    shoe, rules = shoe_for(game, shoe), Rulebook(game)
    set_up(rules, shoe).check_exact()
    guess = dict(_numbers(game)).get(pay)
    if guess is None or not _is_pay(rules, pay, guess):
        known = ", ".join(path for path, value in _numbers(game) if _is_pay(rules, path, value))
        raise ValueError(
            f"{pay!r} is not a single pay of this game, one that changes nothing else: "
            f"use {known or 'compare() to vary it'}"
        )
    slopes = _slopes(rules, pay, guess, wager)
    if not any(slopes):
        raise ValueError(f"{pay} has no effect on that edge: name the wager that it belongs to")

    def newton(guess: Fraction, exactly: bool) -> tuple[Fraction, dict[Fraction, Fraction]]:
        """The last guess, and the edge at each. For fixed play EV is a line in the pay, and best
        play's EV is the highest of those lines. So this lands on the root exactly, in a few steps.
        """
        edges: dict[Fraction, Fraction] = {}
        while guess not in edges and len(edges) < MOST_GUESSES:
            best = solve(vary(game, {pay: guess}), shoe, exact=exactly)
            miss = _mean(best, _nets(best.rules, wager)) - target
            edges[guess] = -(miss + target)
            if abs(miss) <= (0 if exactly else 1e-11):
                break
            if not _same_endings(rules, best.rules):
                raise ValueError(
                    f"at {float(guess):g}, {pay} changes the course of the game as well as its "
                    "pays: vary it with compare()"
                )
            if slope := _mean(best, slopes):
                guess = min(max(guess - miss / slope, Fraction(-1)), Fraction(LARGEST_PAY))
            elif (miss < 0) == (max(slopes) > 0):  # perhaps too mean a pay to play for
                guess = Fraction(LARGEST_PAY)
            if not exactly:
                guess = guess.limit_denominator(10**13)
        return guess, edges

    guess = Fraction(guess)
    if rules.flow.heads:  # an exact solve takes seconds, so floats first come close
        guess, _ = newton(guess, exactly=False)
    guess, edges = newton(guess, exactly=True)
    if edges.get(guess) == -target:  # a root is returned only once the game is solved with it
        return guess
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
    rules = result.rules
    now = Rulebook(result.game)
    if not _same_endings(rules, now) or (rules.nets, rules.pays) != (now.nets, now.pays):
        raise ValueError("the game has been changed since it was solved: solve it again")
    pays = {path: value for path, value in _numbers(rules.game) if _is_pay(rules, path, value)}
    slopes = {path: _slopes(rules, path, value, wager) for path, value in pays.items()}
    _check_that_they_add_up(rules, pays, slopes, wager)
    formula = sympy.Rational(_mean(result, _nets(rules, wager)))
    for path, value in pays.items():
        symbol = sympy.Symbol("_".join(re.findall(r"\w+", path)))
        formula += sympy.Rational(_mean(result, slopes[path])) * (symbol - sympy.Rational(value))
    return sympy.expand(formula)


def _mean(result: Result, pays: Pays) -> Fraction:
    return Fraction(result.findings.mean(pays))


def _nets(rules: Rulebook, wager: str | None) -> Pays:
    return rules.pays if wager is None else rules.nets[rules.wager_named(wager)]


def _numbers(game: Game) -> Iterator[tuple[str, Fraction | int]]:
    """The numbers in the rules, by their paths. A whole number may be a count, and so stays one."""
    for path, value in leaves(game):
        if isinstance(value, float | Decimal | Fraction):
            yield path, exact(path, value)
        elif isinstance(value, int) and not isinstance(value, bool | Rank):
            yield path, value


def _varied(rules: Rulebook, changes: Mapping[str, Fraction | int]) -> Rulebook | None:
    """The rules with some numbers changed, or None if those are not allowed."""
    try:
        return Rulebook(vary(rules.game, changes))
    except (TypeError, ValueError):
        return None


def _same_endings(rules: Rulebook, other: Rulebook) -> bool:
    """Whether two variants' endings answer to each other, one for one."""
    return rules.flow.endings == other.flow.endings or _same_course(rules, other)


def _same_course(rules: Rulebook, other: Rulebook) -> bool:
    if rules.flow is other.flow:
        return True
    ours, theirs = ([(n.after, n.ending) for n in each.flow.nodes] for each in (rules, other))
    return ours == theirs and rules.flow.kinds == other.flow.kinds


def _is_pay(rules: Rulebook, path: str, value: Fraction | int) -> bool:
    """Whether a number changes some pay, and nothing else."""
    other = _varied(rules, {path: value + 1}) or _varied(rules, {path: Fraction(value, 2)})
    return other is not None and _same_course(rules, other) and other.nets != rules.nets


def _slopes(rules: Rulebook, path: str, value: Fraction | int, wager: str | None) -> Pays:
    """What each ending gains for each unit more of a pay. Several values must agree on that."""
    found = set()
    for tried in {value + 1, value + 2, 100 * value + 7, Fraction(value, 2), Fraction(value, 5)}:
        other = _varied(rules, {path: tried}) if tried != value else None
        if other is not None and _same_course(rules, other):
            pairs = zip(_nets(other, wager), _nets(rules, wager), strict=True)
            found.add(tuple((new - old) / (tried - value) for new, old in pairs))
    if len(found) != 1:
        raise ValueError(f"the wagers' pays are not linear in {path}: vary it with compare()")
    return found.pop()


def _check_that_they_add_up(
    rules: Rulebook,
    pays: Mapping[str, Fraction | int],
    slopes: Mapping[str, Pays],
    wager: str | None,
) -> None:
    """Refuse pays that multiply each other, such as odds and the size of a raise."""
    steps = {path: number for number, path in enumerate(pays, 1)}
    other = _varied(rules, {path: pays[path] + step for path, step in steps.items()})
    if other is None or not _same_course(rules, other):
        return
    for ending, (old, new) in enumerate(zip(_nets(rules, wager), _nets(other, wager), strict=True)):
        if new - old != sum(step * slopes[path][ending] for path, step in steps.items()):
            raise ValueError(
                f"the pay of {rules.flow.endings[ending].outcome!r} is not a sum of terms in "
                f"{', '.join(pays)}, so there is no linear formula: vary them with compare()"
            )
