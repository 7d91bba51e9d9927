"""The library's own cross-checks, run on any game."""

from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from math import log, sqrt
from random import Random

import pandas as pd

from analyzer.cards.card import DECK, JOKER
from analyzer.cards.shoe import Shoe, shoe_of_cards
from analyzer.engines.engine import add
from analyzer.engines.lattice import LatticeEngine
from analyzer.engines.picking import EngineName
from analyzer.engines.shortcuts import by_shortcut, disagreement, small_shoes
from analyzer.engines.sparse import within
from analyzer.results.result import Result
from analyzer.results.simulation import MOST_ROUNDS, Simulation
from analyzer.results.solving import evaluate_rules, in_fractions, set_up, solve_rules
from analyzer.rules.flow import Flow
from analyzer.rules.game import Game, shoe_for
from analyzer.rules.rulebook import Rulebook
from analyzer.support.checks import TooLargeError, whole
from analyzer.support.wording import at_most, counted

QUICK = 1_000_000  # On a shoe made up for a check, the recursion takes at most this many branches.
FALSE_ALARM = 1e-6  # A right game fails against the simulator with at most this chance.

Verdict = tuple[bool, str]  # A verdict is whether a check holds, and the detail.


def check(
    game: Game, shoe: Shoe | None = None, *, hands: int = 10**6, seed: int = 1
) -> pd.DataFrame:
    """Hold a game's engines to each other: a row for each `check`, and whether it `holds`.

    The recursion is run on small shoes made up for it, and the rest on the given shoe too. A check
    that can't apply, such as that of a shortcut where there is none, has no row. These test the
    solving, and can't tell whether the rules are the ones that you meant. If the game's draws
    are too long for exact figures from the given shoe, its floats are checked there.

    >>> from analyzer import CardSharks
    >>> found = check(CardSharks(levels=(2,), pays=(1,)), hands=10**5)
    >>> bool(found["holds"].all()), found["check"].nunique()
    (True, 5)
    """
    shoe, rules = shoe_for(game, shoe), Rulebook(game)
    rules.flow.check_shoe(shoe)
    hands, seed = whole("hands", hands, 1, MOST_ROUNDS), whole("seed", seed)
    flow, rows = rules.flow, []

    def run(name: str, where: object, test: Callable[[], Verdict]) -> None:
        try:
            holds, detail = test()
        except ValueError as error:  # A refusal is a finding here.
            holds, detail = False, str(error)
        rows.append((name, str(where), holds, detail))

    if by_shortcut(flow, sorted(flow.heads)):
        where = counted(len(small_shoes(flow)), "small shoe")
        run("exact shortcut against its steps", where, partial(_shortcut, flow, True))
        run("float shortcut against its steps", where, partial(_shortcut, flow, False))
    made_up = _made_up_shoes(flow, Random(seed))
    for small in made_up:
        plain = cache(partial(solve_rules, rules, small, engine="recursion"))
        for name in _fast_engines(rules, small):
            run(f"recursion against {name}", small, partial(_engines, plain, name))
        run("exact against float", small, partial(_floats, partial(solve_rules, rules, small)))
    exact = True
    try:
        engine = set_up(rules, shoe)
        if isinstance(engine, LatticeEngine):
            engine.check_exact_size()  # Whether the shortcut is right has a row of its own.
        else:
            exact = in_fractions(engine, None)
    except TooLargeError:
        if not made_up:
            raise
        shoe = made_up[0]
    best = cache(partial(solve_rules, rules, shoe, exact=exact))
    if exact and not shoe.is_infinite and shoe not in made_up:
        run("exact against float", shoe, partial(_floats, best))
    run("probabilities sum to 1", shoe, lambda: _total(best()))
    run(
        f"simulator against {'exact' if exact else 'float'}",
        shoe,
        lambda: _dealt(best(), hands, seed),
    )
    return pd.DataFrame(rows, columns=["check", "shoe", "holds", "detail"])


def _made_up_shoes(flow: Flow, random: Random) -> list[Shoe]:
    """Up to two shoes, each quick for the recursion: one of many kinds, and one full of ties."""
    shoes, size = [], max(flow.cards_needed(), 10)
    for kinds in (10, 7, 5, 3, 2):
        chosen = random.sample(flow.kinds.examples, min(kinds, len(flow.kinds)))
        cards = Counter((chosen * size)[:size])
        shoe = shoe_of_cards(tuple(cards[card] for card in DECK), cards[JOKER])
        if not flow.kinds.need_suits:
            shoe = Shoe(shoe.counts, jokers=shoe.jokers)
        if shoe not in shoes and within(flow, flow.stock(shoe), QUICK, plain=True):
            shoes.append(shoe)
    return shoes if len(shoes) < 3 else [shoes[0], shoes[-2]]


def _fast_engines(rules: Rulebook, shoe: Shoe) -> list[EngineName]:
    """The engines, other than the recursion, to check on this shoe."""
    try:
        set_up(rules, shoe, name="lattice")
    except ValueError:
        return ["sparse"]
    return ["lattice", "sparse"]


def _shortcut(flow: Flow, exact: bool) -> Verdict:
    """Check that a game's shortcut gives what dealing its steps gives."""
    fault = disagreement(flow, exact)
    return not fault, fault or f"equal from each of {counted(len(flow.heads), 'state')}"


def _engines(by_recursion: Callable[[], Result], engine: EngineName) -> Verdict:
    """Check that an engine gives each ending the very chance that the recursion does."""
    plain = by_recursion()
    fast = solve_rules(plain.rules, plain.shoe, engine=engine)
    if list(plain.findings.chances()) == list(fast.findings.chances()):
        return True, "every probability is the same fraction"
    return False, f"the probabilities differ; the EVs are {plain.ev} and {fast.ev}"


def _floats(best: Callable[[], Result]) -> Verdict:
    """Check that the EV and chances in floats are within their stated bound of the exact ones."""
    exact = best()
    floats = solve_rules(exact.rules, exact.shoe, exact=False)
    ev = floats.ev
    followed = evaluate_rules(exact.rules, exact.strategy, exact.shoe, exact=False)
    pairs = zip(exact.findings.chances(), followed.findings.chances(), strict=True)
    ev_gap, gap = abs(float(ev - exact.ev)), max(abs(float(a - b)) for a, b in pairs)
    detail = f"the EVs differ by {ev_gap:.0e}, and the probabilities by at most {gap:.0e}"
    return ev_gap <= floats.bound.total and gap <= 1e-12, detail


def _total(best: Result) -> Verdict:
    """Check that the endings' chances add up to 1, and that none is negative."""
    chances = best.findings.chances()
    slack, total = 0 if best.kind == "exact" else 1e-12 * len(chances), add(chances)
    if 1 - slack <= total <= 1 + slack and min(chances) >= 0:
        return True, "in floats, as the draws are too long for fractions" if slack else "exactly"
    return False, f"they sum to {float(total)}, the least {float(min(chances))}"


def _dealt(best: Result, hands: int, seed: int) -> Verdict:
    """Check the simulator against a solved result.

    Each ending's count must lie within Bernstein's bound, which holds for rare endings too.
    """
    run = Simulation(best.rules, best.strategy, best.shoe, hands, seed)
    chances = list(map(float, best.findings.chances()))
    odds = log(2 * len(chances) / FALSE_ALARM)
    holds = all(
        abs(share - p) * hands <= (sqrt(2 * odds * hands * p * (1 - p)) + odds if p else 0)
        for p, share in zip(chances, run.findings.chances(), strict=True)
    )
    dealt = f"{counted(hands, 'hand')}, seed {seed}: EV {run.ev:.5f} ± {run.standard_error:.5f}"
    proved = f", proved to within {at_most(best.bound.total)}" if best.bound.cut else ""
    return holds, f"{dealt}, against {best.bound.decimal(best.ev, 5)}{proved}"
