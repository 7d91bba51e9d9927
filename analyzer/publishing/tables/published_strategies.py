"""Finding the strategy that was published elsewhere for a game."""

from analyzer.games.card_sharks.published import published_strategy
from analyzer.games.card_sharks.rules import CardSharks
from analyzer.rules.game import Game
from analyzer.strategies.players import Strategy


def strategy_published_for(game: Game) -> Strategy:
    """A game's published strategy. Only Card Sharks has one, so any other game is refused."""
    if not isinstance(game, CardSharks):
        raise ValueError("only Card Sharks has a published strategy: use best or simple")
    return published_strategy(game)
