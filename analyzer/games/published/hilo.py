"""HiLo's figures from elsewhere."""

from fractions import Fraction

from analyzer import PocketStrategy, evaluate, solve
from analyzer.games import HiLo
from analyzer.games.published import QUOTED, SEPARATE, Figure

CAPPED = HiLo(cap=Fraction(10))
LIKELIER_CALL = [
    "Call Higher or same on 2 to 7.",
    "Call Lower or same on 8 to Q.",
    "Call Higher on A.",
    "Call Lower on K.",
]


def figures() -> list[Figure]:
    """HiLo's returns as others give them, each beside ours."""
    free, capped = (evaluate(g, PocketStrategy(g, LIKELIER_CALL)) for g in (HiLo(), CAPPED))
    return [
        Figure("Return, best play", "99 %", QUOTED, solve(HiLo()).return_to_player),
        Figure("Return, riding on with the likelier call", "99 %", QUOTED, free.return_to_player),
        Figure("The same, capped at 10", "0.970355709448", SEPARATE, capped.return_to_player),
    ]
