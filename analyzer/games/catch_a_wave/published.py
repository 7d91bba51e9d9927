"""Catch a Wave's figures from elsewhere."""

from fractions import Fraction

from analyzer import CatchAWave, solve
from analyzer.games.published import Figure

EDGES = {"6": ("0.50 %", "quoted without a method"), "6.2": ("0.00 %", "BetVoyager")}  # by pay


def figures() -> list[Figure]:
    """Catch a Wave's house edges from elsewhere, each beside ours."""
    edges = {pays: solve(CatchAWave(wave_pays=Fraction(pays))).house_edge for pays in EDGES}
    return [Figure(f"Catch a Wave, 8 decks, paying {p}", *EDGES[p], edges[p]) for p in EDGES]
