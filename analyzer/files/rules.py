"""Saving a game's rules as a TOML file, and loading them again."""

import re
import tomllib
from pathlib import Path
from typing import Any, cast

import tomli_w

from analyzer.files.text import check_format, decode, read_bytes
from analyzer.games import SHIPPED
from analyzer.rules.game import Game, check_game
from analyzer.rules.parameters.converting import Word, fits_float, read_data
from analyzer.rules.parameters.slots import Slot
from analyzer.rules.parameters.values import as_data, field_names, members, type_of, walk
from analyzer.rules.words import plain
from analyzer.support import atomic
from analyzer.support.atomic import AnyPath
from analyzer.support.wording import either

FORMAT = 1

# A value's type is noted in a comment, since format 1 has no key for it and a reader may skip it.
TYPE_NOTE = re.compile(r"^# type of (.+): (\w+) *$", re.MULTILINE)


def game_named(name: object) -> type[Game] | None:
    """The class of the shipped game with this name, however it is spaced or cased, or else None."""
    return next((cls for slug, cls in SHIPPED.items() if plain(slug) == plain(name)), None)


def rules_text(game: Game) -> str:
    """A game's rules as the text of a TOML file. Rules that would not read back are refused."""
    check_game(game)
    if clash := {"format", "game"} & set(field_names(type(game))):
        raise ValueError(f"a rules file has a key {min(clash)!r} of its own: rename that field")
    slug = next((slug for slug, cls in SHIPPED.items() if cls is type(game)), type(game).__name__)
    try:
        data = as_data(game)
        text = tomli_w.dumps({"format": FORMAT, "game": slug, **data})
        notes = _type_notes(game, data)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"these rules would not come back from a file as they are: {error}. Annotate each "
            "field with its type: a number, text, Rank, Enum or dataclass, or a tuple of them"
        ) from None
    return text + "".join(f"# type of {path}: {name}\n" for path, name in notes.items())


def _type_notes(game: Game, data: dict[str, Any]) -> dict[str, str]:
    """The name of each value's type, by its path, where the field's annotation does not tell it.

    For example, a `Pay` may be the text "16/9" and not a Fraction. These types are found by reading
    the data back, and so no file is written that gives other rules.
    """
    types = {path: type_of(value).__name__ for path, value in walk(game)}
    try:
        notes = {path: types[path] for path in _changed(game, data, {})}
    except (TypeError, ValueError):
        notes = types
    if changed := _changed(game, data, notes):
        raise ValueError(f"{changed[0]} would change")
    return notes


def _changed(game: Game, data: dict[str, Any], notes: dict[str, str]) -> list[str]:
    """The paths at which the data would be read back as another value or type."""
    other = read_data(data, Slot(type(game)), "", notes)
    theirs = {path: _own(value) for path, value in walk(other)}
    return [path for path, value in walk(game) if theirs.get(path) != _own(value)]


def _own(value: Any) -> tuple[type, Any]:
    """A value's type and content, for comparing. Of a value with members, only their keys count."""
    inner = members(value)
    return type_of(value), value if inner is None else list(inner)


def save_rules(game: Game, path: AnyPath) -> Path:
    """Write a game's rules to a TOML file, with every pay exact.

    >>> from analyzer import CatchAWave
    >>> file = save_rules(CatchAWave(wave_pays="31:5"), "wave.toml")
    >>> 'wave_pays = "6.2"' in file.read_text()
    True
    """
    return atomic.write(path, rules_text(game))


def load_rules(path: AnyPath, kind: type[Game] | None = None) -> Game:
    """Read rules from a TOML file. Rules left out take their defaults.

    A file never names code to run, so for a game of your own pass its class as `kind`.

    >>> from analyzer import CardSharks
    >>> game = CardSharks(levels=(2, 4), pays=(0.5, "19/3"))
    >>> load_rules(save_rules(game, "sharks.toml")) == game
    True
    """
    text = decode(read_bytes(path))
    try:
        data = tomllib.loads(text, parse_float=_number)
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"{path} is not valid TOML: {error}") from None
    check_format(path, data.pop("format", FORMAT), FORMAT)
    name = data.pop("game", None)
    if kind is None:
        kind = game_named(name)
    elif name is not None and plain(name) != plain(kind.__name__):
        raise ValueError(f"{path} holds rules for {name}, not for {kind.__name__}")
    if kind is None:
        raise ValueError(
            f"{path}: game is {'missing' if name is None else repr(name)}. Write game = "
            f"{either([*map(repr, SHIPPED)])}; or pass load_rules the class of your own game "
            "(in the command, my_game.py:MyGame --rules FILE)"
        )
    try:
        return cast(Game, read_data(data, Slot(kind), "", dict(TYPE_NOTE.findall(text))))
    except (TypeError, ValueError) as error:
        raise ValueError(f"{path}: {error}") from None


def _number(text: str) -> float | Word:
    """Read a TOML decimal. One too long for a float keeps its digits, to be read exactly."""
    return float(text) if fits_float(text) else Word(text.replace("_", ""))
