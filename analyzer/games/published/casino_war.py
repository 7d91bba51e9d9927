"""Casino War's figures from elsewhere."""

from fractions import Fraction

from analyzer import solve
from analyzer.games import CasinoWar
from analyzer.games.published import QUOTED, Figure


def figures() -> list[Figure]:
    """Casino War's commonly quoted house edges, each beside ours."""
    wagers, liberal = solve(CasinoWar()).wagers, solve(CasinoWar(second_tie_nets=Fraction(2)))
    return [
        Figure("House edge, 6 decks", "2.88 %", QUOTED, wagers["main"].house_edge),
        Figure("With a second tie netting 2", "2.33 %", QUOTED, liberal.house_edge),
        Figure("Tie bet", "18.65 %", QUOTED, wagers["tie"].house_edge),
    ]
