"""Comparing variants of a game: a grid of rules and shoes, each solved afresh."""

from collections.abc import Iterable, Mapping
from functools import partial
from itertools import product
from math import inf, prod
from typing import Any

import pandas as pd

from analyzer.cards.ranks import Rank
from analyzer.cards.shoe import Shoe
from analyzer.frames.card_columns import card_column
from analyzer.frames.columns import DECIMAL, PERCENT, Precision, declare, frame
from analyzer.results.bounds import Bound, with_bounds
from analyzer.results.result import can_raise
from analyzer.results.solving import in_fractions, set_up, solve_rules
from analyzer.rules.game import Game, check_game, shoe_for
from analyzer.rules.parameters.paths import rule_at, steps, vary
from analyzer.rules.rulebook import Rulebook
from analyzer.studies.workers import Pinned, Workers
from analyzer.support.checks import listed, whole
from analyzer.support.progress import heeds_progress

MOST_VARIANTS = 10_000
FIGURES = "ev", "house_edge", "hit_frequency", "standard_deviation"
OWN_COLUMNS = {"name", "shoe", "cards", *FIGURES, "element_of_risk", "kind", "game"}
OWN_COLUMNS |= {"ev_exact", "error_bound"}


@heeds_progress
def compare(
    games: Game | Iterable[Game],
    rules: Mapping[str, Iterable[Any]] | None = None,
    *,
    shoes: Iterable[Shoe | int] | None = None,
    exact: bool | None = None,
    workers: int | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Solve every combination of the games, the rules' values and the shoes (or deck counts).

    A rule is a field or a part of one: "levels", "pays[1]", "tie_bet.stake". Figures are floats,
    for all wagers together; `ev_exact` keeps the fraction, and `game` the variant itself. By
    default, a variant whose draws are too long for exact figures is solved in floats. Its `kind`
    says so, and every row then has an `error_bound`.

    >>> from analyzer import CardSharks
    >>> grid = compare(CardSharks(), {"pays[1]": [3, 3.2]}, shoes=[4, 8], workers=1)
    >>> grid[["pays[1]", "shoe", "house_edge"]].round(4)
       pays[1]     shoe  house_edge
    0      3.0  4 decks      0.0115
    1      3.0  8 decks      0.0209
    2      3.2  4 decks     -0.0...
    3      3.2  8 decks     -0.0...
    """
    few = partial(listed, most=MOST_VARIANTS)
    bases = (games,) if isinstance(games, Game) else few("games", games, "[CardSharks()]")
    if not isinstance(rules, Mapping | None):
        raise TypeError(f"rules must be a dict such as {{'wave_pays': [6, 7]}}, not {rules!r}")
    axes = {name: few(f"the values of {name}", v, "[6, 7]") for name, v in (rules or {}).items()}
    given = (None,) if shoes is None else few("shoes", shoes, "[4, 6, 8]")
    size = len(bases) * len(given) * prod(map(len, axes.values()))
    whole("the number of variants", size, 1, MOST_VARIANTS)
    dealt = [shoe if isinstance(shoe, Shoe | None) else Shoe.decks(shoe) for shoe in given]

    labels, cases = [], []
    for base, *values in product(bases, *axes.values()):
        check_game(base)
        changes = dict(zip(axes, values, strict=True))
        game = vary(base, changes)
        compiled = Rulebook(game)
        pinned = Pinned(compiled)
        for asked in dealt:
            shoe = shoe_for(game, asked)
            # Every variant is set up first, so that nothing is refused half way.
            is_exact = in_fractions(set_up(compiled, shoe), exact)
            cards = inf if shoe.is_infinite else shoe.size
            labels.append(
                {"name": game.name, **_labels(game, changes), "shoe": str(shoe), "cards": cards}
            )
            cases.append((pinned, shoe, is_exact))
    figures, bounds = zip(*Workers(workers, progress).map(_figures, cases, "variants"), strict=True)
    rows = [
        label | found | {"game": pinned.game}
        for found, label, (pinned, *_) in zip(figures, labels, cases, strict=True)
    ]
    kind: Precision = "exact" if all(is_exact for *_, is_exact in cases) else "float"
    table = frame(rows, kind, headings={"ev": "EV", "ev_exact": "EV exact"})
    named = list(labels[0])
    for name in named:
        column = [label[name] for label in labels]
        if any(isinstance(value, Rank) for value in column):
            table[name] = card_column(column, all(base.aces_low is True for base in bases))
    shares = "house_edge", "hit_frequency", "element_of_risk"
    formats = {name: PERCENT for row in figures for name in row if name.startswith(shares)}
    spare = {"ev_exact": ["ev"]}
    if not table[named].map(str).duplicated().any():
        # These columns tell the rows apart, so the game need not be printed beside them.
        spare["game"] = [name for name in named if name != "cards"]
    declare(table, formats | {"ev": DECIMAL, "standard_deviation": ".6f"}, spare=spare)
    return with_bounds(table, bounds)


def _labels(game: Game, changes: Mapping[str, Any]) -> dict[str, Any]:
    """A column for each rule that was varied, which says what was priced."""
    labels = {}
    for path, value in changes.items():
        own, priced = steps(path), rule_at(game, path)
        parts = priced if isinstance(priced, tuple) else (priced,)
        # Ranks are shown as the game read them, however they were written.
        if any(isinstance(part, Rank) for part in parts):
            value = priced
        # Another path may have changed a part of this rule, as `pays[1]` does of `pays`.
        if any(other[0] == own[0] and len(other) > len(own) for other in map(steps, changes)):
            value = priced
        labels[f"rule_{path}" if path in OWN_COLUMNS else path] = value
    return labels


def _figures(case: tuple[Pinned, Shoe, bool]) -> tuple[dict[str, object], Bound]:
    """Solve one variant on one shoe, and give the figures for its row. A worker may run this."""
    pinned, shoe, exact = case
    best = solve_rules(pinned.compiled(), shoe, exact=exact)
    row: dict[str, object] = {name: float(getattr(best, name)) for name in FIGURES}
    if can_raise(best.rules):
        row["element_of_risk"] = float(best.element_of_risk)
    if len(best.wagers) > 1:
        row |= {f"house_edge_{name}": float(w.house_edge) for name, w in best.wagers.items()}
    return row | {"kind": best.kind} | ({"ev_exact": best.ev} if exact else {}), best.widest_bound
