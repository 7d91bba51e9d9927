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
    from analyzer.rules.rulebook import Rulebook


def _option(name: str, words: str) -> Any:
    return Option(name, help=words, rich_help_panel="Game and shoe")


GameName = Annotated[
    str,
    Argument(
        metavar="GAME",
        help="card-sharks, catch-a-wave, red-dog, casino-war, dragon-tiger, ride-the-bus, hilo, "
        "a TOML file, or your own as my_game.py:MyGame.",
    ),
]
Rules = Annotated[
    list[Path] | None,
    _option("--rules", "The game's saved rules. Repeat it in compare to see several."),
]
Decks = Annotated[
    list[int] | None,
    _option(
        "--decks",
        "Whole decks. By default, the game's usual shoe. "
        "Repeat it in solve, evaluate or compare to see several side by side.",
    ),
]
Infinite = Annotated[bool, _option("--infinite", "A shoe in which every card is put back.")]
Jokers = Annotated[int | None, _option("--jokers", "Jokers in the whole shoe.")]
Counts = Annotated[str | None, _option("--counts", "Any shoe, as 13 counts, deuces first.")]
Without = Annotated[
    list[str] | None, _option("--without", "Cards gone from the shoe, such as K,8,8 or Ks,7h.")
]
Changes = Annotated[
    list[str] | None, _option("--set", "Change a rule: wave_pays=6.2, or pays=1,4.")
]


@dataclass(frozen=True)
class Setting:
    """Each field is an argument or an option of every command that is about a game."""

    name: GameName
    rules: Rules = None
    decks: Decks = None
    infinite: Infinite = False
    jokers: Jokers = None
    counts: Counts = None
    without: Without = None
    changes: Changes = None

    def game(self) -> Game:
        from analyzer.presentation.command.changes import change
        from analyzer.rules.paths import vary

        if len(self.rules or ()) > 1:
            raise ValueError("give --rules once: only compare sets several side by side")
        game = _game_named(self.name, self.rules[0] if self.rules else None)
        return vary(game, [change(game, text) for text in self.changes or ()])

    def shoes(self, game: Game) -> list[Shoe]:
        from analyzer.rules.compiling import flow_of

        full = self._full_shoes(game.usual_shoe())
        if not self.without:
            return full
        if any(shoe.is_infinite for shoe in full):
            raise ValueError("an infinite shoe puts every card back: leave out --without")
        suits = flow_of(game).kinds.need_suits
        return [shoe.without(" ".join(self.without), suits=suits) for shoe in full]

    def _full_shoes(self, usual: Shoe) -> list[Shoe]:
        from analyzer.cards.shoe import Shoe

        if self.decks and self.counts is not None:
            raise ValueError("give --decks or --counts, not both")
        jokers = self.jokers or 0
        shoes = [Shoe.decks(decks, jokers=jokers) for decks in dict.fromkeys(self.decks or ())]
        if self.counts is not None:
            shoes.append(Shoe(whole_numbers(self.counts), jokers=jokers))
        if self.infinite:
            shoes.append(Shoe.infinite(jokers=jokers))
        if self.jokers is not None:
            return shoes or [_with_jokers(usual, jokers)]
        if shoes and usual.jokers:
            raise ValueError(
                f"this game's usual shoe is {usual}: say how many yours has, with --jokers"
            )
        return shoes or [usual]

    def game_and_shoe(self) -> tuple[Game, Shoe]:
        """For a command that takes one shoe."""
        game = self.game()
        shoe, *others = self.shoes(game)
        if others:
            raise ValueError(
                "this command takes one shoe: give --decks once, or --infinite. "
                "Only solve, evaluate and compare set several side by side"
            )
        return game, shoe

    def rules_and_shoe(self) -> tuple[Rulebook, Shoe]:
        from analyzer.rules.rulebook import Rulebook

        game, shoe = self.game_and_shoe()
        return Rulebook(game), shoe


def takes_setting(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer, which has no groups of options, the fields of a command's first parameter."""
    shared = signature(Setting, eval_str=True).parameters
    _, *own = signature(command).parameters.values()

    @wraps(command)
    def run(**given: Any) -> None:
        from analyzer.presentation.command.own_game import faults_placed

        setting = Setting(**{name: given.pop(name) for name in shared})
        with faults_placed():
            command(setting, **given)

    every = [each.replace(kind=Parameter.KEYWORD_ONLY) for each in (*shared.values(), *own)]
    run.__signature__ = Signature(every)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in every}
    return run


def _with_jokers(shoe: Shoe, jokers: int) -> Shoe:
    from analyzer.cards.shoe import Shoe, card_counts, shoe_of_cards

    if shoe.is_infinite:
        return Shoe.infinite(jokers=jokers)
    if shoe.knows_suits:
        return shoe_of_cards(card_counts(shoe)[:-1], jokers)
    return Shoe(shoe.counts, jokers=jokers)


def _game_named(name: str, rules: Path | None) -> Game:
    from analyzer.games import SHIPPED
    from analyzer.presentation.command.own_game import own_game, split_name
    from analyzer.presentation.files.rules import game_named

    code = split_name(name)
    found = own_game(*code) if code else game_named(name)
    if found is None:
        if not Path(name).suffix and not Path(name).exists():
            raise ValueError(
                f"there is no game {name!r}: use {', '.join(SHIPPED)}, or a TOML file, or your "
                "own as my_game.py:MyGame"
            )
        if rules:
            raise ValueError(f"{name} is read as rules already: with --rules, name the game")
        return analyzer.load_rules(name)
    if rules:
        return analyzer.load_rules(rules, found if isinstance(found, type) else type(found))
    if not isinstance(found, type):
        return found
    try:
        signature(found).bind()
    except TypeError as error:
        raise ValueError(f"{name} is {error}: give it a default, or use --rules") from None
    return found()
