"""The figures for Catch a Wave's published page."""

from decimal import Decimal
from fractions import Fraction
from math import comb
from pathlib import Path

from analyzer import CatchAWave, Rank, box_edges, find_pay, infinite_deck, simulate, solve
from analyzer.games.catch_a_wave import published
from analyzer.publishing.tables import verdict
from analyzer.publishing.tables.folder import Files, own_table
from analyzer.publishing.tables.game_page import GamePage, game_page, pockets_for, setting

HANDS, ROUNDS, SEED = 20_000_000, 6000, 1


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
        boxes=files.table("catch-a-wave-8-decks-boxes", boxes),
        first_cards=comb(len(Rank) + game.boxes - 2, game.boxes - 1),
        counting=verdict.quoted(counting, game),
    )
