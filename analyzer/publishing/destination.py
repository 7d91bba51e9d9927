"""The check that a report or a card is never written over a file from which it was made."""

from contextlib import suppress
from pathlib import Path

from analyzer.files.rules import load_rules
from analyzer.rules.game import Game
from analyzer.strategies.chart import Chart
from analyzer.strategies.count import CountStrategy
from analyzer.strategies.pocket import PocketStrategy
from analyzer.studies.counting.study import Study
from analyzer.support import atomic
from analyzer.support.atomic import AnyPath


def check_out(out: AnyPath, game: Game, *given: object) -> Path:
    """Refuse an `out` that holds the game's rules, or a strategy or study that was given."""
    target = atomic.writable(out, inputs=map(_file_of, given))
    if _holds_rules(target, game):
        raise ValueError(
            f"{target} holds rules for {game.name}, so it is left as it is: name another file"
        )
    return target


def _file_of(given: object) -> AnyPath | None:
    """The file that holds a strategy or a study, or None if it has none."""
    match given:
        case CountStrategy():
            return given.chart.path
        case Chart() | PocketStrategy() | Study():
            return given.path
    return None


def _holds_rules(file: Path, game: Game) -> bool:
    """Whether a file holds rules for this game's class.

    A game is a plain value, with no note of the file it came from, so the file itself is read.
    """
    with suppress(OSError, TypeError, ValueError):
        load_rules(file, type(game))
        # An empty file loads as the usual rules, but holds nothing to lose.
        return file.stat().st_size > 0
    return False
