"""What `--set` asks for, as a rule's path and a value of that rule's type."""

import re
from dataclasses import is_dataclass
from types import NoneType
from typing import Any

from analyzer.presentation.files.slots import COLLECTIONS, Slot
from analyzer.presentation.files.values import Word, read
from analyzer.rules.fields import NONE, steps
from analyzer.rules.game import Game


def change(game: Game, text: str) -> tuple[str, Any]:
    path, equals, value = (part.strip() for part in text.partition("="))
    if not equals:
        raise ValueError(f"--set takes a rule and a value, such as wave_pays=6.2, not {text!r}")
    path = re.sub(r"(?<=\w)-", "_", path)
    slot = _slot(game, path)
    kinds = [kind for kind in slot.declared() if kind is not NoneType]
    if kinds == [str] or value.casefold() == NONE:  # text may hold commas and brackets
        return path, read(_word(value), slot, path, {})
    items = _items(value, path)
    wants_list = bool(kinds) and all(issubclass(kind, COLLECTIONS) for kind in kinds)
    is_one = len(items) == 1 and not value.endswith(",")
    if is_one and (isinstance(items[0], list) or not wants_list):
        return path, read(items[0], slot, path, {})
    return path, read(items, slot, path, {})


def _slot(game: Game, path: str) -> Slot:
    """Nothing is known of a path that leads nowhere, which `vary` then refuses."""
    slot = Slot(type(game), game)
    for step in steps(path):
        if re.fullmatch(r"-?\d+", step):
            slot = slot.item(int(step))
        else:
            kind = next(filter(is_dataclass, slot.declared()), None)
            slot = slot.field(kind, step) if kind else Slot()
    return slot


def _items(text: str, path: str) -> list[Any]:
    """The text `1,(2,3)` as ["1", ["2", "3"]]."""
    open_lists: list[list[Any]] = [[]]
    for token in re.findall(r"""\s*'[^']*'|\s*"[^"]*"|[][()]|[^][(),]+""", text):
        if token in ("(", "["):
            open_lists.append([])
        elif token in (")", "]"):
            if len(open_lists) == 1:
                raise ValueError(f"the value of {path} closes a bracket that is not open: {text}")
            closed = open_lists.pop()
            open_lists[-1].append(closed)
        elif token.strip():
            open_lists[-1].append(_word(token.strip()))
    if len(open_lists) > 1:
        raise ValueError(f"the value of {path} leaves a bracket open: {text}")
    return open_lists[0]


def _word(text: str) -> Word:
    quoted = re.fullmatch(r"""(['"])(.*)\1""", text)
    return Word(quoted[2] if quoted else text)
