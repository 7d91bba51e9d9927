"""Python code that makes a game again, with the imports that it needs."""

import sys
from collections.abc import Mapping
from dataclasses import is_dataclass
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from inspect import isclass, isfunction, signature
from keyword import iskeyword
from math import isfinite
from pathlib import Path
from typing import Any

import analyzer
from analyzer import games
from analyzer.cards.card import Card
from analyzer.cards.shoe import Shoe
from analyzer.presentation.files.slots import COLLECTIONS, type_of
from analyzer.presentation.files.strategies import Kept
from analyzer.presentation.files.values import in_order
from analyzer.presentation.own_code import as_typed, is_own_file
from analyzer.rules.fields import as_code, names, tuple_code
from analyzer.rules.flow import Cell
from analyzer.strategies.chart import Chart
from analyzer.strategies.count import CountStrategy
from analyzer.strategies.grid import label
from analyzer.strategies.pocket import PocketStrategy


class Recipe:
    """Ask for the `code` of each value, and then for the `preamble` that must come before it."""

    def __init__(self) -> None:
        self._imports: set[str] = set()
        self._folders: set[str] = set()
        self._remarks: list[str] = []
        self._taken: dict[str, object] = dict.fromkeys(("game", "shoe", "study"))

    def preamble(self) -> list[str]:
        remarks = [f"# {remark}" for remark in dict.fromkeys(self._remarks)]
        paths = [f"sys.path.append({folder!r})" for folder in sorted(self._folders)]
        if paths:
            paths.insert(0, "import sys")
        return ["from analyzer import *", *paths, *sorted(self._imports), *remarks]

    def code(self, value: Any) -> str:
        kind = type_of(value)
        if kind is float and not isfinite(value):
            return f"float('{value}')"
        if kind in (bool, int, float, str, bytes):
            return repr(kind(value))
        if kind is Shoe and not value.knows_suits:  # its repr may be whole decks, which do
            jokers = f", jokers={value.jokers}" if value.jokers else ""
            return f"Shoe({list(value.counts)}{jokers})"
        if value is None or kind in (Shoe, Card):
            return repr(value)
        if kind is Fraction:
            return f"{self._name(kind)}({value.numerator}, {value.denominator})"
        if kind is Decimal:
            return f"{self._name(kind)}('{value}')"
        if isinstance(value, Enum):
            if value.name and value.name.isidentifier():
                return f"{self._name(kind)}.{value.name}"
            return f"{self._name(kind)}({self.code(value.value)})"
        if isinstance(value, COLLECTIONS):
            return self._collection(kind, [self.code(item) for item in in_order(value)])
        if isinstance(value, Mapping):
            entries = (f"{self.code(key)}: {self.code(item)}" for key, item in value.items())
            return f"{{{', '.join(entries)}}}"
        if isclass(value) or (isfunction(value) and value.__name__ != "<lambda>"):
            return self._name(value)
        return self._instance(value)

    def _collection(self, kind: type, items: list[str]) -> str:
        listing = ", ".join(items)
        if kind is tuple:
            return tuple_code(items)
        if kind is list:
            return f"[{listing}]"
        if hasattr(kind, "_fields"):  # a NamedTuple
            return f"{self._name(kind)}({listing})"
        return f"{self._name(kind)}([{listing}])"

    def _instance(self, value: Any) -> str:
        kind: Any = type(value)
        if kind.__repr__ is as_code and kind.__module__.startswith("analyzer."):
            self._name(kind)  # our own games read the short form that they print
            for name in names(value):
                if is_dataclass(part := getattr(value, name)):
                    self._name(type(part))
            return repr(value)
        if is_dataclass(value) and set(names(value)) == set(signature(kind).parameters):
            given = (f"{name}={self.code(getattr(value, name))}" for name in names(value))
            return f"{self._name(kind)}({', '.join(given)})"
        holds_nothing = not callable(value) and getattr(value, "__dict__", None) == {}
        if holds_nothing and not signature(kind).parameters:
            return f"{self._name(kind)}()"
        self._remarks.append(
            f"In place of ..., give the {kind.__name__} that was used: "
            "only a dataclass's fields can be written out."
        )
        return "..."

    def _name(self, thing: Any) -> str:
        """What the code calls a class or a function, which is imported from its public home."""
        module, name = str(thing.__module__), str(thing.__qualname__)
        if module == "builtins" or _exports(analyzer, thing):
            return name
        if _exports(games, thing):
            module = "analyzer.games"
        if module == "__main__" or module not in sys.modules or "<locals>" in name:
            name = name.rpartition("<locals>.")[2]
            self._remarks.append(
                f"First define {name} as in the program that made this: it can't be imported."
            )
            return name
        file = getattr(sys.modules[module], "__file__", None)
        if file and Path(file).stem == module and is_own_file(file):  # a lone file, in no package
            self._folders.add(as_typed(Path(file).parent).as_posix())
        if iskeyword(module) or not module.replace(".", "_").isidentifier():  # such as my-game.py
            self._imports.add("from importlib import import_module")
            return f"import_module({module!r}).{name}"
        outermost = name.partition(".")[0]
        if outermost in dir(analyzer) or self._taken.setdefault(outermost, module) != module:
            self._imports.add(f"import {module}")  # so that it hides no other of that name
            return f"{module}.{name}"
        self._imports.add(f"from {module} import {outermost}")
        return name


def strategy_code(strategy: Kept, simple: Chart) -> str:
    """Code for a strategy, given `game` and `shoe`. A chart is told by how it differs."""
    if isinstance(strategy, PocketStrategy):
        return "PocketStrategy(game, [\n" + "".join(f"    {x!r},\n" for x in strategy.lines) + "])"
    if isinstance(strategy, CountStrategy):
        deviations = "".join(
            f"    Deviation({_typed(d.cell)!r}, {d.play!r}, above={d.above}, below={d.below}),\n"
            for d in strategy.deviations
        )
        chart = strategy_code(strategy.chart, simple)
        return f"CountStrategy({chart}, {strategy.tags}, [\n{deviations}])"
    changes = {_typed(cell): play for cell, play in strategy.items() if simple.get(cell) != play}
    return f"simple_chart(game, shoe).replace({changes!r})"


def _typed(cell: Cell) -> Cell:
    return tuple(map(label, cell))


def _exports(package: Any, thing: Any) -> bool:
    return thing.__name__ in package.__all__ and getattr(package, thing.__name__) is thing
