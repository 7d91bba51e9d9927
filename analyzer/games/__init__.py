"""The games that come with the library, each with all that is its alone."""

from analyzer.games.card_sharks.rules import CardSharks
from analyzer.games.catch_a_wave.rules import CatchAWave
from analyzer.rules.game import Game

__all__ = ["CardSharks", "CatchAWave"]

SHIPPED: dict[str, type[Game]] = {"card-sharks": CardSharks, "catch-a-wave": CatchAWave}
"""Each game by its name in the command and in a rules file."""
