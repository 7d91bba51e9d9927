"""What a game is called at the head of anything that people read."""

from contextlib import suppress
from typing import Any

from analyzer.rules.game import Game
from analyzer.rules.parameters.values import as_code, as_data, default_of, members

LONGEST_VALUE = 80  # A value of more letters than this is only said to have changed.


def heading(game: Game) -> str:
    """A game's name, with its subclass and the rules that were changed, to tell variants apart.

    >>> from analyzer import CatchAWave
    >>> class Generous(CatchAWave): ...
    >>> heading(CatchAWave()), heading(Generous(wave_pays="31:5"))
    ('Catch a Wave', 'Catch a Wave (Generous, wave_pays=6.2)')
    """
    cls, name = type(game), game.name
    rules = members(game) or {}
    is_named = "name" in vars(cls) or name == cls.__name__
    parts = [] if is_named else [cls.__name__]
    for rule, value in rules.items():
        is_the_name = isinstance(value, str) and value == name
        if not is_the_name and not _goes_without_saying(cls, rules, rule):
            text = _spelled(value)
            parts.append(f"{rule}={text}" if len(text) <= LONGEST_VALUE else f"{rule} changed")
    return f"{name} ({', '.join(parts)})" if parts else name


def _goes_without_saying(cls: type, rules: dict[str, Any], rule: str) -> bool:
    """Whether the game would have this rule anyway, if it were left out of the call.

    That is so of a default, and of a rule that follows from others, as Card Sharks' switches do.
    """
    value, default = rules[rule], default_of(cls, rule)
    # A game may refuse the default beside its other rules, with any error.
    with suppress(Exception):
        if default is value or default == value:
            return True
        if not default:  # Only a blank default, such as None, is filled in from the other rules.
            others = {name: each for name, each in rules.items() if name != rule}
            return bool(getattr(cls(**others), rule) == value)
    return False


def _spelled(value: Any) -> str:
    """A value as it is typed. A function goes by its name, and any other object by its class."""
    if members(value) is not None:
        return as_code(value, _spelled, lambda cls: cls.__name__)
    if callable(value) or repr(value) == object.__repr__(value):
        return str(getattr(value, "__name__", type(value).__name__))
    return "None" if value is None else " ".join(str(as_data(value)).split())
