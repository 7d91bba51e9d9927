"""The figures for Catch a Wave's published page."""

from decimal import Decimal
from fractions import Fraction
from math import comb
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from analyzer import (
    CatchAWave,
    Rank,
    Result,
    box_edges,
    compare,
    find_pay,
    infinite_deck,
    simulate,
    solve,
)
from analyzer.games.catch_a_wave import published
from analyzer.publishing.tables import verdict
from analyzer.publishing.tables.folder import Files, own_table
from analyzer.publishing.tables.game_page import (
    GamePage,
    game_page,
    pockets_for,
    protection_for,
    setting,
)

HANDS, ROUNDS, SEED = 20_000_000, 6000, 1
OTHER_RULES: dict[str, dict[str, Any]] = {
    "The dealer's tie pushes": {"dealer_tie": "push"},
    "She discards a tie, and draws again": {"dealer_tie": "redraw"},
    "Her first card is face down": {"dealer_face_up": False},
    "She stands on seven cards": {"dealer_cards": 7},
    "Her first call on an 8 is higher": {"dealer_higher_to": 8},
    "She stands on 6 to 9": {"dealer_stands": (6, 9)},
    "The player's tie pushes": {"tie_pays": 0},
}


def page(files: Files, counting: Path) -> GamePage:
    """Add Catch a Wave's page and tables to `files`. `counting` is the verdict's folder."""
    game, settings, runs = CatchAWave(), [], []
    for pays in published.EDGES:
        best = solve(CatchAWave(wave_pays=Fraction(pays)))
        name, label = f"catch-a-wave-8-decks-pays-{pays}", f"Catch a Wave, 8 decks, paying {pays}"
        settings.append(setting(files, name, label, best))
        run = simulate(best.game, best.strategy, hands=HANDS, seed=SEED, progress=False)
        apart = f"{abs(float(run.ev - best.ev)) / run.standard_error:.2f}"
        runs.append((pays, float(best.ev), run.ev, run.standard_error, apart, HANDS, SEED))
    names = ["pays", "exact_ev", "simulated_ev", "standard_error", "errors_apart", "hands", "seed"]
    fair = find_pay(game, "wave_pays")
    digits = (Decimal(fair.numerator) / fair.denominator).quantize(Decimal("1e-20"))
    files.table("catch-a-wave-fair-pay", own_table([(8, digits, fair)], ["decks", "pays", "exact"]))
    boxes = box_edges(game, rounds=ROUNDS, seed=SEED, progress=False)
    usual = settings[0]
    return game_page(
        files,
        "catch-a-wave",
        usual.best,
        published.figures(),
        settings=settings,
        pockets=pockets_for(files, "catch-a-wave-8-decks", usual.best, shown=(5, 8, 12)),
        usual=usual,
        limit=infinite_deck(game),
        runs=files.table("catch-a-wave-simulation", own_table(runs, names)),
        fair=digits,
        rules=files.table("catch-a-wave-rules", _what_rules_are_worth(usual.best)),
        boxes=files.table("catch-a-wave-8-decks-boxes", boxes),
        first_cards=comb(len(Rank) + game.boxes - 2, game.boxes - 1),
        protection=protection_for(files, "catch-a-wave-8-decks", usual.best, game),
        counting=verdict.quoted(counting, game),
    )


def _what_rules_are_worth(usual: Result) -> pd.DataFrame:
    """The house edge with each other rule as the only change, and what the house gains by it."""
    games = [CatchAWave(**change) for change in OTHER_RULES.values()]
    grid = compare(games, workers=1, progress=False)
    columns = {
        "rule": list(OTHER_RULES),
        "parameter": [f"{k}={v!r}" for change in OTHER_RULES.values() for k, v in change.items()],
        # The file holds no unproved digit, since one could differ from machine to machine.
        "house_edge": grid["house_edge"].round(6),
        "gain_to_the_house": (grid["house_edge"] - float(usual.house_edge)).round(6),
        "kind": grid["kind"],
        "error_bound": np.ceil(grid["error_bound"] * 1e8) / 1e8,
    }
    return own_table(columns, list(columns))
