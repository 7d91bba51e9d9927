"""The games that come with the library, each with all that is its alone.

Those that are one file use only the public interface, and are good ones to copy: start with
`red_dog.py`. `calls.py` has what Card Sharks and Catch a Wave share, and `published/` has figures
from elsewhere.
"""

from analyzer.games.card_sharks.rules import CardSharks
from analyzer.games.casino_war import CasinoWar
from analyzer.games.catch_a_wave.rules import CatchAWave
from analyzer.games.dragon_tiger import DragonTiger
from analyzer.games.hilo import HiLo
from analyzer.games.red_dog import RedDog
from analyzer.games.ride_the_bus import RideTheBus
from analyzer.rules.game import Game

__all__ = ["CardSharks", "CasinoWar", "CatchAWave", "DragonTiger", "HiLo", "RedDog", "RideTheBus"]

SHIPPED: dict[str, type[Game]] = {
    "card-sharks": CardSharks,
    "catch-a-wave": CatchAWave,
    "red-dog": RedDog,
    "casino-war": CasinoWar,
    "dragon-tiger": DragonTiger,
    "ride-the-bus": RideTheBus,
    "hilo": HiLo,
}
"""The shipped games, each by its name in the command and in a rules file."""
