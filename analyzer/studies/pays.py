"""EV as a function of the pays: its formula for one strategy, and its root under best play."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from analyzer.cards.shoe import Shoe
from analyzer.engines.picking import engine_for
from analyzer.results.result import Result
from analyzer.results.solving import in_fractions, set_up, solve_rules
from analyzer.rules.game import Game, shoe_for
from analyzer.rules.parameters.paths import vary
from analyzer.rules.parameters.values import walk
from analyzer.rules.pays import LARGEST_PAY, Pay, exact
from analyzer.rules.rulebook import Pays, Rulebook
from analyzer.strategies.solved import Solved, SolvedPlayer
from analyzer.studies.pairing import Paired, paired
from analyzer.support.checks import TooLargeError, instance
from analyzer.support.wording import percent

if TYPE_CHECKING:
    import sympy

MOST_GUESSES = 12  # Newton's method makes at most this many guesses from one start.
NUDGE = Fraction(1, 10**9)  # So small a change passes no cap or threshold.

Amount = Fraction | int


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

    >>> from analyzer import CardSharks, solve
    >>> fair = find_pay(CardSharks(), "pays[1]", Shoe.decks(6))
    >>> round(float(fair), 3), solve(CardSharks(pays=(1, fair))).ev
    (3.1..., Fraction(0, 1))
    """
    target = -exact("house_edge", house_edge)
    shoe, rules = shoe_for(game, shoe), Rulebook(game)
    if not in_fractions(set_up(rules, shoe), None):
        raise TooLargeError(
            "this game's draws can go on too long for an exact pay from this shoe: "
            "use compare, which prices any pays that you list, in floats"
        )
    value = dict(_numbers(game)).get(pay)
    if value is None or not _is_pay(rules, pay, value):
        known = ", ".join(path for path, value in _numbers(game) if _is_pay(rules, path, value))
        raise ValueError(
            f"{pay!r} is not a single pay of this game, one that changes nothing else: "
            f"use {known or 'compare() to vary it'}"
        )
    if not any(any(variant.gains(wager)) for variant in _variants(rules, pay, value)):
        raise ValueError(f"{pay} has no effect on that edge: name the wager that it belongs to")
    nearest = islice(_variants(rules, pay, Fraction(value)), 2)
    if len({frozenset(gain / each.step for gain in each.gains(wager)) for each in nearest}) > 1:
        raise _not_linear(pay)

    # An exact solve of a game with a tail takes seconds, so floats first come close.
    search = _PaySearch(game, pay, shoe, wager, target)
    rough = _PaySearch(game, pay, shoe, wager, target, exact=False) if rules.flow.heads else search
    # Best play may pass over a pay until it is far larger or smaller, and then shows no slope.
    smaller = (Fraction(value, 2), Fraction(value, 10), 0, -1)
    larger = (value + 10**power for power in (0, 2, 5, 8, 11))
    for start in (value, *larger, *smaller):
        close = rough.root_from(Fraction(start))
        if close is not None and (root := search.root_from(close)) is not None:
            return root
    tried, miss = min(rough.misses.items(), key=lambda found: abs(found[1]))
    raise ValueError(
        f"there is no value of {pay} that gives a house edge of {percent(-target)}: the nearest "
        f"found is {percent(-target - miss)}, at {float(tried):g}. "
        "Change another rule too"
    )


class _PaySearch:
    """A search, by Newton's method, for the value of a pay that gives a target EV.

    For fixed play EV is a line in the pay, and best play's EV is the highest of those lines. So a
    few steps land on the root exactly, and the game is solved there to be sure.
    """

    def __init__(
        self,
        game: Game,
        pay: str,
        shoe: Shoe,
        wager: str | None,
        target: Fraction,
        exact: bool = True,
    ) -> None:
        self.game, self.pay, self.shoe, self.wager = game, pay, shoe, wager
        self.target, self.exact = target, exact
        self.misses: dict[Fraction, Fraction] = {}  # EV less the target, at each value tried

    def root_from(self, guess: Fraction) -> Fraction | None:
        """The value that Newton's method finds from a first guess, or None if it finds none."""
        for _ in range(MOST_GUESSES):
            if guess not in self.misses:
                if (rules := _varied(self.game, {self.pay: guess})) is None:
                    return None
                best = solve_rules(rules, self.shoe, exact=self.exact)
                ev = Fraction(best.findings.mean(_nets(rules, self.wager)))
                self.misses[guess] = ev - self.target
            # The search has been this way before, and found no root.
            elif not self._is_root(guess):
                return None
            if self._is_root(guess):
                return guess
            nearby = next(_variants(best.rules, self.pay, guess), None)
            if nearby is None or not (slope := nearby.slope(best, self.wager)):
                return None
            guess = min(
                max(guess - self.misses[guess] / slope, Fraction(-1)), Fraction(LARGEST_PAY)
            )
            if not self.exact:
                guess = guess.limit_denominator(10**13)
        return None

    def _is_root(self, guess: Fraction) -> bool:
        return abs(self.misses[guess]) <= (0 if self.exact else 1e-11)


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
    rules, now = result.rules, Rulebook(result.game)
    unchanged = paired(rules.flow, now.flow)
    if unchanged is None or any(_Variant(rules, now, unchanged, 1).gains(None)):
        raise ValueError("the game has been changed since it was solved: solve it again")
    pays = {path: value for path, value in _numbers(rules.game) if _is_pay(rules, path, value)}
    slopes = {path: _slope(result, path, value, wager) for path, value in pays.items()}
    _check_that_they_add_up(result, pays, slopes, wager)
    formula = sympy.Rational(result.findings.mean(_nets(rules, wager)))
    for path, value in pays.items():
        symbol = sympy.Symbol("_".join(re.findall(r"\w+", path)))
        formula += sympy.Rational(slopes[path]) * (symbol - sympy.Rational(value))
    return sympy.expand(formula)


def _slope(result: Result, path: str, value: Amount, wager: str | None) -> Fraction:
    """What the EV gains for each unit more of a pay. Values near and far must agree on that."""
    found = {variant.slope(result, wager) for variant in _variants(result.rules, path, value)}
    if len(found) != 1:
        raise _not_linear(path)
    return found.pop()


def _not_linear(path: str) -> ValueError:
    return ValueError(f"the wagers' pays are not linear in {path}: vary it with compare()")


def _check_that_they_add_up(
    result: Result, pays: Mapping[str, Amount], slopes: Mapping[str, Fraction], wager: str | None
) -> None:
    """Refuse pays that multiply each other, such as odds and the size of a raise."""
    steps = {path: number * _least_step(pays[path]) for number, path in enumerate(pays, 1)}
    other = _varied(result.game, {path: pays[path] + step for path, step in steps.items()})
    if other is not None and (pairs := paired(result.rules.flow, other.flow)):
        gain = _Variant(result.rules, other, pairs, 1).slope(result, wager)
        if gain != sum(step * slopes[path] for path, step in steps.items()):
            raise ValueError(
                f"the pays are not a sum of terms in {', '.join(pays)}, so there is no linear "
                "formula: vary them with compare()"
            )


class _Variant(NamedTuple):
    """A game beside the same game with a number changed by `step`. Hands take the same course."""

    rules: Rulebook
    other: Rulebook
    pairs: Paired
    step: Amount

    def gains(self, wager: str | None) -> Pays:
        """How much more each pair of endings pays."""
        old, new = _nets(self.rules, wager), _nets(self.other, wager)
        return tuple(new[theirs] - old[ours] for ours, theirs in self.pairs.endings)

    def slope(self, result: Result, wager: str | None) -> Fraction:
        """What the EV gains for each unit of the step, if every hand is played as in the result."""
        slopes = tuple(gain / self.step for gain in self.gains(wager))
        by_ending = {ours: s for (ours, _), s in zip(self.pairs.endings, slopes, strict=True)}
        # No ending is split, so the result already has their chances.
        if len(by_ending) == len(slopes):
            return Fraction(result.findings.mean(tuple(s for _, s in sorted(by_ending.items()))))
        player = SolvedPlayer(Solved(self.rules, result.findings.computed), self.pairs.flow)
        flow = self.pairs.flow.split(player.sees)
        engine = engine_for(flow, flow.stock(result.shoe))
        return Fraction(engine.analyse(slopes, player, result.kind == "exact").mean(slopes))

    def moves_outcomes(self) -> bool:
        """Whether hands with one outcome now have several, as when the card to beat is changed."""
        ours, theirs = self.rules.flow.endings, self.other.flow.endings
        names = {(ours[old].outcome, theirs[new].outcome) for old, new in self.pairs.endings}
        return len(names) > len(dict(names))


def _variants(rules: Rulebook, path: str, value: Amount) -> Iterator[_Variant]:
    """Yield the game with other values of a number: above it and then below, the nearest first.

    Each side ends at the first value that is not allowed, or that changes more than the pays.
    """
    least, size = _least_step(value), abs(Fraction(value))
    above = least, 2 * least, 1, 2, 100 * int(size) + 7
    below = -least, -2 * least, -size / 2, -size * 4 / 5, -size * 99 / 100
    for steps in (above, below):
        for step in filter(None, dict[Amount, None].fromkeys(steps)):
            other = _varied(rules.game, {path: value + step})
            if other is None or not (pairs := paired(rules.flow, other.flow)):
                break
            variant = _Variant(rules, other, pairs, step)
            if abs(Fraction(step)) > 2 * NUDGE and variant.moves_outcomes():
                break
            yield variant


def _is_pay(rules: Rulebook, path: str, value: Amount) -> bool:
    """Whether a number is a pay: some net result goes on changing as the number does.

    A number that is a threshold only makes a net result jump.
    """
    first_changes: dict[bool, object] = {}  # The key says whether the variant is above the value.
    for variant in _variants(rules, path, value):
        changes = {
            (wager, ours, gain)
            for wager in rules.wagers
            for (ours, _), gain in zip(variant.pairs.endings, variant.gains(wager), strict=True)
            if gain
        }
        if changes and first_changes.setdefault(variant.step > 0, changes) != changes:
            return True
    return False


def _least_step(value: Amount) -> Amount:
    return 1 if isinstance(value, int) else NUDGE


def _nets(rules: Rulebook, wager: str | None) -> Pays:
    """Each ending's net result for one wager, or for all together if none is named."""
    return rules.pays if wager is None else rules.nets[rules.wager_named(wager)]


def _numbers(game: Game) -> Iterator[tuple[str, Amount]]:
    """The game's numbers, by their paths. A whole number may be a count, and so stays one."""
    for path, value in walk(game):
        if isinstance(value, float | Decimal | Fraction) and abs(float(value)) <= LARGEST_PAY:
            yield path, exact(path, value)
        elif isinstance(value, int) and not isinstance(value, bool | Enum):
            yield path, value


def _varied(game: Game, changes: Mapping[str, Amount]) -> Rulebook | None:
    """The rules with some numbers changed, or None if those are not allowed."""
    try:
        return Rulebook(vary(game, changes))
    except (TypeError, ValueError):
        return None
