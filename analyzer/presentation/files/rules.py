"""Rules as TOML."""

import tomllib
from pathlib import Path

import tomli_w

from analyzer.games import SHIPPED
from analyzer.presentation.files.text import check_format, decode, read_bytes
from analyzer.rules.fields import as_data, from_data, names
from analyzer.rules.game import Game, check_game
from analyzer.rules.words import plain
from analyzer.support import atomic
from analyzer.support.atomic import AnyPath

FORMAT = 1


def game_named(name: object) -> type[Game] | None:
    return next((kind for slug, kind in SHIPPED.items() if plain(slug) == plain(name)), None)


def rules_text(game: Game) -> str:
    check_game(game)
    names(game)
    slug = next((slug for slug, kind in SHIPPED.items() if kind is type(game)), type(game).__name__)
    return tomli_w.dumps({"format": FORMAT, "game": slug, **as_data(game)})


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
    try:
        data = tomllib.loads(decode(read_bytes(path)), parse_float=_exact_text)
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
            f"{' or '.join(map(repr, SHIPPED))}; or pass load_rules the class of your own game"
        )
    try:
        return from_data(kind, data)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{path}: {error}") from None


def _exact_text(text: str) -> float | str:
    """A decimal too long for a float stays text, which pays read exactly."""
    return float(text) if len(text) <= 15 else text
