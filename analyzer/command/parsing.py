"""Command lines that Typer would misread silently, and that are refused before it does."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from typer.core import TyperArgument, TyperCommand, TyperOption

from analyzer.command.options import LIST

REPEATED = "--decks", "--rules", "--limit"  # These options are repeated for each item.


class _Loose(NamedTuple):
    """A word that is neither an option nor an option's value."""

    word: str
    option: TyperOption | None  # the option whose value stands just before the word
    value: str


class StrictCommand(TyperCommand):
    """A command that refuses a repeated option, and a list whose items have come apart."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        # Of an option that is given twice, Typer would silently keep the last value.
        for option, times in Counter(given).items():
            takes_one = isinstance(option, TyperOption) and not (option.multiple or option.is_flag)
            if takes_one and times > 1:
                raise ValueError(f"{option.opts[0]} takes one value, not {times}: give it once")
        self._check_lists(args)
        return super().parse_args(ctx, args)

    def _check_lists(self, args: list[str]) -> None:
        """Refuse a word that may belong to a list: Typer puts the 9 of `--seen K 9` in the hand."""
        loose = list(self._loose_words(args))
        if len(loose) <= sum(isinstance(p, TyperArgument) and p.required for p in self.params):
            return  # The command needs every one of the loose words as an argument.
        for place, (word, option, value) in enumerate(loose):
            if option is None or not (option.multiple or option.metavar == LIST):
                continue
            name = option.opts[0]
            # Advice is for one shoe, so its hand may start after --decks.
            starts_hand = (self.name, name, place) == ("advise", "--decks", 1)
            if starts_hand or _is_game(word, is_first=place == 0):
                continue
            joint = f" {name} " if name in REPEATED or "=" in word else ","
            raise ValueError(
                f"{word!r} follows {name} {value}, and may be meant as part of it. If so, write "
                f"{name} {value.rstrip(',')}{joint}{word.strip(',')}. If not, put it before {name}"
            )

    def _loose_words(self, args: list[str]) -> Iterator[_Loose]:
        """Each word that is neither an option nor its value, with the option just before it."""
        options = [p for p in self.params if isinstance(p, TyperOption) and not p.is_flag]
        named = {name: option for option in options for name in option.opts}
        words, option, value = iter(args), None, ""
        for word in words:
            if word.startswith("--"):
                name, equals, value = word.partition("=")
                if (option := named.get(name)) and not equals:
                    value = next(words, "")
            else:
                yield _Loose(word, option, value)
                option = None


def _is_game(word: str, is_first: bool) -> bool:
    """Whether a word is a shipped game, or is the game's file at the head of the arguments."""
    from analyzer.files.rules import game_named

    return bool(game_named(word)) or (is_first and Path(word).suffix[1:2].isalpha())
