"""What `--set` and `--vary` ask for, as a rule's path and values of that rule's type."""

import re
from types import NoneType
from typing import Any

from analyzer.command.options import check_item
from analyzer.rules.game import Game
from analyzer.rules.parameters.converting import Word, read_data
from analyzer.rules.parameters.paths import slot_at
from analyzer.rules.parameters.slots import Slot
from analyzer.rules.parameters.values import COLLECTIONS, NONE


def change(game: Game, text: str) -> tuple[str, Any]:
    """The rule's path and its new value, from one `--set` such as wave_pays=6.2."""
    path, value = _sides(text, "--set takes a rule and a value, such as wave_pays=6.2")
    slot = slot_at(game, path)
    # A rule that is text is not split into items, since it may hold commas and brackets.
    if _classes(slot) == [str] or value.casefold() == NONE:
        return path, read_data(_word(value), slot, path, {})
    items = _items(value, path)
    is_one = len(items) == 1 and not value.endswith(",")
    return path, _read(items[0] if is_one else items, slot, path)


def variations(game: Game, texts: list[str], changes: list[str]) -> dict[str, list[Any]]:
    """The values that `--vary` lists for each rule. A rule that `--set` changes is refused."""
    fixed = [change(game, text)[0] for text in changes]
    found: dict[str, list[Any]] = {}
    for text in texts:
        path, values = _sides(text, "--vary takes a rule and its values, such as wave_pays=6,6.2")
        if path in found or path in fixed:
            raise ValueError(f"{path} is given twice: list all its values in one --vary")
        found[path] = [_read(item, slot_at(game, path), path) for item in _items(values, path)]
        if not found[path]:
            raise ValueError(f"--vary has no values for {path}: list them after the =")
    return found


def rule_path(text: str) -> str:
    """A rule's path as Python spells it. It may be typed with hyphens, as options are."""
    return re.sub(r"(?<=\w)-", "_", text.strip())


def _sides(text: str, usage: str) -> tuple[str, str]:
    """The path before the = of a change, and the text after it. `usage` words the refusal."""
    path, equals, value = text.partition("=")
    if not equals:
        raise ValueError(f"{usage}, not {text!r}")
    return rule_path(path), value.strip()


def _read(item: Any, slot: Slot, path: str) -> Any:
    """A typed item as a value of its rule's type. For a list, a lone word is a list of one."""
    classes = _classes(slot)
    wants_list = bool(classes) and all(issubclass(cls, COLLECTIONS) for cls in classes)
    if wants_list and not isinstance(item, list) and item.casefold() != NONE:
        item = [item]
    return read_data(item, slot, path, {})


def _classes(slot: Slot) -> list[type]:
    """The types that a rule's value may have, other than None."""
    return [cls for cls in slot.declared() if cls is not NoneType]


def _items(text: str, path: str) -> list[Any]:
    """The items of a typed value, nested as its brackets are: `1,(2,3)` is ["1", ["2", "3"]]."""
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
            if open_lists[-1]:
                check_item(token.strip(), f"{path}={text}")
            open_lists[-1].append(_word(token.strip()))
    if len(open_lists) > 1:
        raise ValueError(f"the value of {path} leaves a bracket open: {text}")
    return open_lists[0]


def _word(text: str) -> Word:
    """One typed word, without any quotation marks round it."""
    quoted = re.fullmatch(r"""(['"])(.*)\1""", text)
    return Word(quoted[2] if quoted else text)
