"""Ride the Bus's figures from elsewhere."""

from fractions import Fraction

from analyzer import solve
from analyzer.games import RideTheBus
from analyzer.games.published import SEPARATE, Figure

SOLVER = "DevBlocky/ride-the-bus, on GitHub"
# These are the returns as that solver has them.
SCHEDULE_I = RideTheBus(returns=tuple(map(Fraction, (2, 3, 4, 10))))


def figures() -> list[Figure]:
    """Ride the Bus's returns as others give them, each beside ours."""
    ten, twenty = (solve(game).return_to_player for game in (SCHEDULE_I, RideTheBus()))
    return [
        Figure("Return, with a last return of 10", "1.2250", SOLVER, ten),
        Figure("The same, exactly", "6768/5525", SEPARATE, ten),
        Figure("Return, with a last return of 20", "18019/12495", SEPARATE, twenty),
    ]
