"""A user's own game, named as my_game.py:MyGame. This is the one place where code is loaded."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module, invalidate_caches
from importlib.util import find_spec
from inspect import isabstract
from pathlib import Path
from traceback import extract_tb
from types import ModuleType

from analyzer.rules.game import Game
from analyzer.support.own_code import as_typed, is_own_file


def own_game(file: str, name: str) -> type[Game] | Game:
    """The game that a Python file defines under a name, as a class or as an instance."""
    if not name:
        raise ValueError(f"name the game's class too, as in {file}:MyGame")
    module = _imported(Path(file).expanduser())
    games: dict[str, type[Game] | Game]
    games = {key: value for key, value in vars(module).items() if _is_game(value)}
    if name in games:
        return games[name]
    own = [key for key, game in games.items() if game.__module__ == module.__name__]
    remedy = f"it has {', '.join(own)}" if own else "write a subclass of analyzer.Game"
    found = getattr(module, name, None)
    if isinstance(found, type) and issubclass(found, Game):
        remedy = f"that class still needs {', '.join(sorted(found.__abstractmethods__))}"
    raise ValueError(f"{file} has no game {name!r}: {remedy}")


def _is_game(value: object) -> bool:
    if isinstance(value, type):
        return issubclass(value, Game) and not isabstract(value)
    return isinstance(value, Game)


def _imported(file: Path) -> ModuleType:
    """The module in a user's file.

    It is loaded by an ordinary import, so that worker processes can find the file, and the file can
    import its neighbours.
    """
    if not file.is_file():
        raise ValueError(f"there is no file {file}: check its name and folder")
    if "." in file.stem:
        raise ValueError(f"Python can't import {file}: rename it, with no dot before .py")
    folder = str(file.parent.resolve())
    if folder not in sys.path:
        # The folder goes last, so that no neighbour of the file stands in for a library.
        sys.path.append(folder)
    invalidate_caches()
    spec = None if file.stem == "__main__" else find_spec(file.stem)
    if spec is None or Path(spec.origin or "").resolve() != file.resolve():
        raise ValueError(f"another module is already called {file.stem!r}: rename {file}")
    return import_module(file.stem)


@contextmanager
def faults_placed() -> Iterator[None]:
    """Reword an error that came from the user's own code, so that it gives the file and line."""
    try:
        yield
    except Exception as error:
        if (place := _place(error)) is None:
            raise
        said = error.msg if isinstance(error, SyntaxError) else error
        where = f"{as_typed(Path(place[0]))}, line {place[1]}"
        raise ValueError(f"{where}: {type(error).__name__}: {said}") from None


def _place(error: BaseException) -> tuple[str, int | None] | None:
    """The file and line of the user's last code on the way to an error, or None if there is none.

    If the error's own traceback has none, the error that it was raised from is searched.
    """
    places = [(frame.filename, frame.lineno) for frame in extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
    if own := [place for place in places if is_own_file(place[0])]:
        return own[-1]
    return _place(error.__context__) if error.__context__ else None
