"""The strategy that `--strategy` names."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import analyzer

if TYPE_CHECKING:
    from analyzer import Game, Shoe
    from analyzer.strategies.players import Strategy


def strategy_named(name: str, game: Game, shoe: Shoe, exact: bool = False) -> Strategy:
    if name == "best":
        return analyzer.solve(game, shoe, exact=exact).strategy
    if name == "simple":
        return analyzer.simple_chart(game, shoe)
    if name == "published":
        from analyzer.presentation.published.strategies import strategy_published_for

        return strategy_published_for(game)
    if not Path(name).suffix and not Path(name).exists():
        raise ValueError(f"there is no strategy {name!r}: use best, simple, published, or a file")
    return analyzer.load_chart(name, game)
