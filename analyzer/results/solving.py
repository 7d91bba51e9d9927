"""Solve a game, or price any strategy for it."""

from analyzer.cards.shoe import Shoe
from analyzer.engines.cut import CutEngine
from analyzer.engines.engine import Engine
from analyzer.engines.picking import EngineName, engine_for
from analyzer.engines.player import Player
from analyzer.results.result import Result
from analyzer.rules.game import Game, shoe_for
from analyzer.rules.rulebook import Rulebook
from analyzer.strategies.players import Strategy, player_for
from analyzer.strategies.solved import Solved
from analyzer.support.checks import TooLargeError, flag


def solve(
    game: Game, shoe: Shoe | None = None, *, exact: bool = True, engine: EngineName | None = None
) -> Result:
    """Best play for the sum of the wagers, and what it earns. The shoe defaults to the usual one.

    With `exact=False` the figures are floats, found in milliseconds. The EV is then within the
    result's `error_bound`: about 1e-12, or 1e-7 for a dealer who draws too long for exact figures.
    `engine` is "recursion", the plain definition, for small shoes; "lattice", for short hands; or
    "sparse", for long ones. By default one is picked.

    >>> from analyzer import CardSharks
    >>> solve(CardSharks(), Shoe.decks(6)).ev
    Fraction(-2671945566172423, 150315624856472075)
    """
    shoe, rules = shoe_for(game, shoe), Rulebook(game)
    return solve_rules(rules, shoe, exact=flag("exact", exact), engine=engine)


def solve_rules(
    rules: Rulebook, shoe: Shoe, *, exact: bool | None = True, engine: EngineName | None = None
) -> Result:
    """Do what `solve` does, for rules already compiled. `exact` is as for `in_fractions`."""
    solver = set_up(rules, shoe, name=engine)
    exact = in_fractions(solver, exact)
    analysis = solver.analyse(rules.pays, None, exact)
    best = Solved(rules, analysis, shoe)
    return Result(rules, shoe, best, "exact" if exact else "float", analysis)


def evaluate(
    game: Game,
    strategy: Strategy,
    shoe: Shoe | None = None,
    *,
    exact: bool = True,
    engine: EngineName | None = None,
) -> Result:
    """What a strategy earns: a result's `.strategy`, a chart, or a function of the `Situation`.

    >>> from analyzer import CardSharks, published_strategy
    >>> float(evaluate(CardSharks(), published_strategy(), Shoe.decks(6)).ev)
    -0.01777621931667...
    """
    shoe, rules = shoe_for(game, shoe), Rulebook(game)
    return evaluate_rules(rules, strategy, shoe, exact=flag("exact", exact), engine=engine)


def evaluate_rules(
    rules: Rulebook,
    strategy: Strategy,
    shoe: Shoe,
    *,
    exact: bool | None = True,
    engine: EngineName | None = None,
) -> Result:
    """Do what `evaluate` does, for a game whose rules are already compiled."""
    player = player_for(strategy, rules)
    solver = set_up(rules, shoe, player, engine)
    exact = in_fractions(solver, exact)
    analysis = solver.analyse(rules.pays, player, exact)
    analysis.chances()  # The chances are found now, so that a strategy's faults are raised here.
    player.freeze()
    return Result(rules, shoe, strategy, "exact" if exact else "float", analysis)


def infinite_deck(game: Game) -> Result:
    """The exact limit of best play as the decks grow: `solve(game, Shoe.infinite())`.

    >>> from analyzer import CardSharks
    >>> infinite_deck(CardSharks(levels=(1,), pays=(1,), switch=(False,))).ev
    Fraction(71, 169)
    """
    return solve(game, Shoe.infinite())


def in_fractions(engine: Engine, exact: bool | None) -> bool:
    """Whether to work exactly. Exact work that can't be done is refused.

    None asks for exact work too, but settles for floats if the game's draws are too long for it.
    """
    if exact is not None and not flag("exact", exact):
        return False
    try:
        engine.check_exact()
    except TooLargeError:
        if exact or not isinstance(engine, CutEngine):
            raise
        return False
    return True


def threads_for(engine: Engine, threads: int) -> int:
    """How many of some threads should price shoes that take an engine like this one.

    A cut takes seconds and much memory, and only the main thread stops at once on Ctrl-C.
    """
    return 1 if isinstance(engine, CutEngine) else threads


def set_up(
    rules: Rulebook, shoe: Shoe, player: Player | None = None, name: EngineName | None = None
) -> Engine:
    """An engine for a checked shoe, dealing the kinds that the rules or the player tell apart."""
    rules.flow.check_shoe(shoe)
    flow = rules.flow if player is None else rules.flow.split(player.sees)
    return engine_for(flow, flow.stock(shoe), name)
