"""Red Dog's figures from elsewhere."""

from analyzer import Shoe, solve
from analyzer.games import RedDog
from analyzer.games.published import QUOTED, SEPARATE, Figure


def figures() -> list[Figure]:
    """Red Dog's figures as others give them, each beside ours."""
    one, eight = (solve(RedDog(), Shoe.decks(decks)) for decks in (1, 8))
    return [
        Figure("House edge, 1 deck", "3.155 %", QUOTED, one.house_edge),
        Figure("House edge, 8 decks", "2.75 %", QUOTED, eight.house_edge),
        Figure("EV, 8 decks", "-30721/1116765", SEPARATE, eight.ev),
        Figure("Element of risk, 8 decks", "991/42435", SEPARATE, eight.element_of_risk),
    ]
