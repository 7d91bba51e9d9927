"""The game and the shoe, as the command line gives them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import analyzer
from analyzer.presentation.command.options import whole_numbers

if TYPE_CHECKING:
    from analyzer import Game, Shoe


def _option(name: str, words: str) -> Any:
    return Option(name, help=words, rich_help_panel="Game and shoe")


GameName = Annotated[
    str, Argument(metavar="GAME", help="card-sharks, catch-a-wave, or a TOML file.")
]
Decks = Annotated[
    list[int] | None,
    _option(
        "--decks",
        "Whole decks. By default, the game's usual shoe. "
        "Repeat it in solve, evaluate or compare to see several side by side.",
    ),
]
Counts = Annotated[str | None, _option("--counts", "Any shoe, as 13 counts, deuces first.")]
Without = Annotated[
    list[str] | None, _option("--without", "Cards gone from the shoe, such as K,8,8.")
]
Changes = Annotated[
    list[str] | None, _option("--set", "Change a rule: wave_pays=6.2, or pays=1,4.")
]


@dataclass(frozen=True)
class Setting:
    """Each field is an argument or an option of every command that is about a game."""

    name: GameName
    decks: Decks = None
    counts: Counts = None
    without: Without = None
    changes: Changes = None

    def game(self) -> Game:
        from analyzer.presentation.command.changes import change
        from analyzer.rules.fields import vary

        game = _game_named(self.name)
        return vary(game, [change(game, text) for text in self.changes or ()])

    def shoes(self, game: Game) -> list[Shoe]:
        from analyzer.rules.compiling import flow_of

        if self.decks and self.counts is not None:
            raise ValueError("give --decks or --counts, not both")
        if self.counts is not None:
            full = [analyzer.Shoe(whole_numbers(self.counts))]
        elif self.decks:
            full = [analyzer.Shoe.decks(decks) for decks in dict.fromkeys(self.decks)]
        else:
            full = [game.usual_shoe()]
        if not self.without:
            return full
        suits = flow_of(game).kinds.need_suits
        return [shoe.without(" ".join(self.without), suits=suits) for shoe in full]

    def game_and_shoe(self) -> tuple[Game, Shoe]:
        """For a command that takes one shoe."""
        game = self.game()
        shoe, *others = self.shoes(game)
        if others:
            raise ValueError(
                "this command takes one shoe: give --decks once. "
                "Only solve, evaluate and compare set several side by side"
            )
        return game, shoe


def takes_setting(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer, which has no groups of options, the fields of a command's first parameter."""
    shared = signature(Setting, eval_str=True).parameters
    _, *own = signature(command).parameters.values()

    @wraps(command)
    def run(**given: Any) -> None:
        setting = Setting(**{name: given.pop(name) for name in shared})
        command(setting, **given)

    every = [each.replace(kind=Parameter.KEYWORD_ONLY) for each in (*shared.values(), *own)]
    run.__signature__ = Signature(every)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in every}
    return run


def _game_named(name: str) -> Game:
    from analyzer.games import SHIPPED
    from analyzer.presentation.files.rules import game_named

    if kind := game_named(name):
        return kind()
    if Path(name).suffix or Path(name).exists():
        return analyzer.load_rules(name)
    raise ValueError(f"there is no game {name!r}: use {', '.join(SHIPPED)}, or a TOML file")
