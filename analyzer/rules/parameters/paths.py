"""Finding and changing a game's parameters by their paths, such as `tie_bet.ace[2]`."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import is_dataclass
from typing import Any, NamedTuple, TypeVar

from analyzer.rules.parameters.converting import check_name
from analyzer.rules.parameters.slots import Slot
from analyzer.rules.parameters.values import Key, Members, join, made_of, members, type_of

T = TypeVar("T")


def steps(path: str) -> list[str]:
    """The steps of a path. Those of `tie_bet.ace[2]` are "tie_bet", "ace" and "2"."""
    if not isinstance(path, str):
        raise TypeError(f"a rule is named by text, such as 'pays[1]', not by {path!r}")
    text = "".join(path.split())
    if not re.fullmatch(r"\w+(\.-?\w+|\[-?\w+\])*", text):
        raise ValueError(f"there is no rule {path!r}: name a field, or one part, as in 'pays[1]'")
    return re.findall(r"-?\w+", text)


def rule_at(value: Any, path: str) -> Any:
    """The parameter at a path. A path that leads nowhere is refused."""
    for step in steps(path):
        inner = members(value) or {}
        value = inner[_key(type_of(value), inner, step, path)]
    return value


def slot_at(game: Any, path: str) -> Slot:
    """The slot at a path. A path that leads nowhere gets an open slot, and `vary` refuses it."""
    slot = Slot(type(game), game)
    for step in steps(path):
        if not re.fullmatch(r"-?\d+", step):
            slot = slot.member(step)
        elif int(step) < 0:
            slot = slot.member(int(step) + len(members(slot.example) or {}))
        else:
            slot = slot.member(int(step))
    return slot


class _Change(NamedTuple):
    """A new value on its way down the tree of parameters, to the end of its path."""

    path: str  # the whole path, as the user wrote it
    steps: list[str]  # the steps still to be taken
    value: Any


def vary(game: T, changes: Mapping[str, Any] | Iterable[tuple[str, Any]]) -> T:
    """A copy with some parameters changed, all at once, so that they need only fit each other.

    A whole, such as `pays`, is set before its members. Two paths to one value are refused.
    """
    pairs = changes.items() if isinstance(changes, Mapping) else changes
    asked = [_Change(path, steps(path), new) for path, new in pairs]
    varied: T = _vary(game, Slot(type(game)), asked, "")
    return varied


def _vary(value: Any, slot: Slot, changes: list[_Change], path: str) -> Any:
    """The value at `path`, remade with the changes that are to it or to anything within it."""
    wholes = [change for change in changes if not change.steps]
    if len(wholes) > 1:
        raise ValueError(
            f"{wholes[0].path!r} and {wholes[1].path!r} are the same rule, {path}: give it once"
        )
    if wholes:
        value = wholes[0].value
    if len(changes) == len(wholes):
        return value

    cls, inner = type_of(value), members(value)
    # Setting the members of something that is None, such as a side bet that is off, makes one.
    if value is None and not wholes:
        cls = next(filter(is_dataclass, slot.declared()), cls)
    if inner is None and path and not is_dataclass(cls):
        raise ValueError(f"{path} is {value}, which has no parts: set it whole")
    inner = inner or {}

    by_key: dict[Key, list[_Change]] = {}
    for change in changes:
        if change.steps:
            key = _key(cls, inner, change.steps[0], path)
            by_key.setdefault(key, []).append(change._replace(steps=change.steps[1:]))
    for key, own in by_key.items():
        inner[key] = _vary(inner.get(key), slot.member(key), own, join(path, key))
    return made_of(cls, inner, path)


def _key(cls: type, inner: Members, step: str, path: str) -> Key:
    """The key of the member that one step of a path names. A negative index counts from the end."""
    if is_dataclass(cls) or not path:
        check_name(cls, step, path)
        return step
    keys: dict[str, Key] = {str(key): key for key in inner}
    if not issubclass(cls, Mapping) and re.fullmatch(r"-?\d+", step):
        step = str(int(step) + len(inner) if int(step) < 0 else int(step))
    if step not in keys:
        raise ValueError(f"there is no {path}[{step}]: use one of {', '.join(keys)}")
    return keys[step]
