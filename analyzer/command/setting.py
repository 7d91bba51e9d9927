"""The game and the shoe, as the command line gives them."""

from __future__ import annotations

import re
from dataclasses import dataclass, is_dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import analyzer
from analyzer.command.options import LIST, Style, list_numbers, under

if TYPE_CHECKING:
    from analyzer import Game, Shoe
    from analyzer.command.output import Answer
    from analyzer.rules.rulebook import Rulebook

GAMES = (
    "card-sharks, catch-a-wave, red-dog, casino-war, dragon-tiger, ride-the-bus, hilo, "
    "a TOML file, or your own as my_game.py:MyGame"
)
_option = partial(under, "Game and shoe")


@dataclass(frozen=True)
class Setting:
    """The game and the shoe that a command is about.

    Each field is an argument or an option of every such command.
    """

    name: Annotated[str, Argument(metavar="GAME", help=f"{GAMES}.")]
    files: Annotated[
        list[Path] | None,
        _option("The game's saved rules. Repeat it in compare to see several.", "--rules"),
    ] = None
    decks: Annotated[
        list[int] | None,
        _option(
            "Whole decks. By default, the game's usual shoe. "
            "Repeat it in solve, evaluate or compare to see several side by side."
        ),
    ] = None
    infinite: Annotated[bool, _option("A shoe in which every card is put back.", "--infinite")] = (
        False
    )
    jokers: Annotated[int | None, _option("Jokers in the whole shoe.")] = None
    counts: Annotated[
        str | None, _option("Any shoe, as 13 counts, deuces first.", metavar=LIST)
    ] = None
    without: Annotated[
        list[str] | None, _option("Cards gone from the shoe, such as K,8,8 or Ks,7h.", metavar=LIST)
    ] = None
    changes: Annotated[
        list[str] | None, _option("Change a rule: wave_pays=6.2, or pays=1,4.", "--set")
    ] = None

    @cached_property
    def game(self) -> Game:
        """The game that was named, with any `--rules` loaded and each `--set` applied."""
        from analyzer.command.changes import change
        from analyzer.rules.parameters.paths import vary

        if len(self.files or ()) > 1:
            raise ValueError("give --rules once: only compare sets several side by side")
        game = _game_named(self.name, self.files[0] if self.files else None)
        return vary(game, [change(game, text) for text in self.changes or ()])

    @cached_property
    def rules(self) -> Rulebook:
        from analyzer.rules.rulebook import Rulebook

        return Rulebook(self.game)

    @cached_property
    def shoes(self) -> list[Shoe]:
        """Every shoe that was asked for, less the cards of `--without`."""
        full = self._full_shoes(self.game.usual_shoe())
        if not self.without:
            return full
        if any(shoe.is_infinite for shoe in full):
            raise ValueError("an infinite shoe puts every card back: leave out --without")
        return [shoe.without(" ".join(self.without)) for shoe in full]

    @property
    def shoe(self) -> Shoe:
        """The one shoe, for a command that refuses several."""
        if len(self.shoes) > 1:
            raise ValueError(
                "this command takes one shoe: give --decks once, or --infinite. "
                "Only solve, evaluate and compare set several side by side"
            )
        return self.shoes[0]

    @property
    def given_shoe(self) -> Shoe | None:
        """The one shoe, or None if no option says anything of it."""
        is_given = self.decks or self.infinite or self.without
        return self.shoe if is_given or (self.jokers, self.counts) != (None, None) else None

    def _full_shoes(self, usual: Shoe) -> list[Shoe]:
        """The shoes that the options describe, or else the game's usual one with any `--jokers`."""
        from analyzer.cards.shoe import Shoe, shoe_of_cards

        if self.decks and self.counts is not None:
            raise ValueError("give --decks or --counts, not both")
        jokers = self.jokers or 0
        shoes = [Shoe.decks(decks, jokers=jokers) for decks in dict.fromkeys(self.decks or ())]
        if self.counts is not None:
            shoes.append(Shoe(list_numbers(self.counts), jokers=jokers))
        if self.infinite:
            shoes.append(Shoe.infinite(jokers=jokers))
        if shoes and usual.jokers and self.jokers is None:
            raise ValueError(
                f"this game's usual shoe is {usual}: say how many yours has, with --jokers"
            )
        if shoes or self.jokers is None:
            return shoes or [usual]
        if usual.is_infinite:
            return [Shoe.infinite(jokers=jokers)]
        if usual.knows_suits:
            return [shoe_of_cards(usual.card_counts[:-1], jokers)]
        return [Shoe(usual.counts, jokers=jokers)]


@dataclass(frozen=True)
class Question(Setting):
    """The setting of a command that prints an answer."""

    style: Annotated[Style, Option("--format", help="How to print the answer.")] = Style.TEXT

    def answer(self, kind: str, subject: str = "", shoe: Shoe | None = None) -> Answer:
        """Start an answer, titled with the game, the shoe and `subject`.

        `kind` says what its figures are, such as exact, float or simulated. `shoe` takes the place
        of the options' shoe.
        """
        from analyzer.command.output import Answer, about
        from analyzer.rules.heading import heading

        shoe = self.shoe if shoe is None else shoe
        answer = Answer(self.style, about(self.rules, shoe, kind))
        answer.title(f"{heading(self.game)}, {shoe}{subject}")
        return answer


def _game_named(name: str, file: Path | None) -> Game:
    """The game that GAME names: a shipped one, a rules file, or a user's own in a Python file.

    `file` is that of `--rules`, which gives the game its parameters.
    """
    from analyzer.command.own_game import own_game
    from analyzer.files.rules import game_named
    from analyzer.rules.parameters.values import made_of

    # The class is what follows ".py:", since a Windows path has a colon too.
    code = re.fullmatch(r"(.*\.py)(?::([^:]*))?", name)
    found = own_game(code[1], code[2]) if code else game_named(name)
    if found is None:
        if not Path(name).suffix and not Path(name).exists():
            raise ValueError(f"there is no game {name!r}: use {GAMES}")
        if file:
            raise ValueError(f"{name} is read as rules already: with --rules, name the game")
        return analyzer.load_rules(name)
    if file:
        return analyzer.load_rules(file, found if isinstance(found, type) else type(found))
    try:
        return found() if isinstance(found, type) else found
    except TypeError:
        if is_dataclass(found):
            made_of(found, {}, "")  # This raises an error that names the parameter with no default.
        raise
