"""Dragon Tiger's figures from elsewhere."""

from analyzer import solve
from analyzer.games import DragonTiger
from analyzer.games.published import QUOTED, SEPARATE, Figure


def figures() -> list[Figure]:
    """The house edge of each Dragon Tiger wager as others give it, each beside ours."""
    edges = {name: wager.house_edge for name, wager in solve(DragonTiger()).wagers.items()}
    return [
        Figure("House edge, Dragon", "3.73 %", QUOTED, edges["main"]),
        Figure("Tiger", "3.73 %", QUOTED, edges["tiger"]),
        Figure("Tie", "32.77 %", QUOTED, edges["tie"]),
        Figure("Suited tie", "13.98 %", QUOTED, edges["suited_tie"]),
        Figure("Suited tie, exactly", "58/415", SEPARATE, edges["suited_tie"]),
        Figure("Big", "7.69 %", QUOTED, edges["big"]),
        Figure("Small", "7.69 %", QUOTED, edges["small"]),
    ]
