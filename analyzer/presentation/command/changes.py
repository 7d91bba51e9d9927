"""What `--set` and `--vary` ask for, as a rule's path and values of that rule's type."""

import re
from dataclasses import is_dataclass
from types import NoneType
from typing import Any

from analyzer.presentation.files.slots import COLLECTIONS, Slot
from analyzer.presentation.files.values import Word, read
from analyzer.rules.fields import NONE, steps
from analyzer.rules.game import Game


def change(game: Game, text: str) -> tuple[str, Any]:
    path, value = _sides(text, "--set takes a rule and a value, such as wave_pays=6.2")
    slot = _slot(game, path)
    if _kinds(slot) == [str] or value.casefold() == NONE:  # text may hold commas and brackets
        return path, read(_word(value), slot, path, {})
    items = _items(value, path)
    if len(items) == 1 and not value.endswith(","):
        return path, _read_one(items[0], slot, path)
    return path, read(items, slot, path, {})


def variations(game: Game, texts: list[str], changes: list[str]) -> dict[str, list[Any]]:
    """The values to try for each rule. None of them may be among the `changes` already made."""
    fixed = [change(game, text)[0] for text in changes]
    found: dict[str, list[Any]] = {}
    for text in texts:
        path, values = _sides(text, "--vary takes a rule and its values, such as wave_pays=6,6.2")
        if path in found or path in fixed:
            raise ValueError(f"{path} is given twice: list all its values in one --vary")
        found[path] = [_read_one(item, _slot(game, path), path) for item in _items(values, path)]
        if not found[path]:
            raise ValueError(f"--vary has no values for {path}: list them after the =")
    return found


def rule_path(text: str) -> str:
    """A rule may be typed with hyphens, as options are."""
    return re.sub(r"(?<=\w)-", "_", text.strip())


def _sides(text: str, usage: str) -> tuple[str, str]:
    path, equals, value = text.partition("=")
    if not equals:
        raise ValueError(f"{usage}, not {text!r}")
    return rule_path(path), value.strip()


def _read_one(item: Any, slot: Slot, path: str) -> Any:
    """Where the rule is a list, a lone word is a list of one."""
    kinds = _kinds(slot)
    wants_list = bool(kinds) and all(issubclass(kind, COLLECTIONS) for kind in kinds)
    if wants_list and not isinstance(item, list) and item.casefold() != NONE:
        item = [item]
    return read(item, slot, path, {})


def _kinds(slot: Slot) -> list[type]:
    return [kind for kind in slot.declared() if kind is not NoneType]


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
