"""Writing the Python code that makes a game or a strategy again, with the imports that it needs."""

import sys
from dataclasses import is_dataclass
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from inspect import getargs, isclass, isfunction, unwrap
from keyword import iskeyword
from math import isfinite
from os.path import expanduser
from pathlib import Path
from typing import Any

import analyzer
from analyzer import games
from analyzer.cards.card import Card
from analyzer.cards.shoe import Shoe
from analyzer.files.strategies import Kept
from analyzer.frames.grid import label
from analyzer.rules.flow import Cell
from analyzer.rules.parameters.values import as_code, members, type_of, walk
from analyzer.strategies.chart import Chart
from analyzer.strategies.count import CountStrategy
from analyzer.strategies.pocket import PocketStrategy
from analyzer.support.own_code import as_typed, is_own_file


class Recipe:
    """Writes values as Python code, and keeps track of what that code must import.

    Ask for the `code` of each value, and then for the `preamble` that must come before it.
    """

    def __init__(self) -> None:
        self._imports: set[str] = set()
        self._folders: set[str] = set()
        self._remarks: list[str] = []
        self._taken: dict[str, object] = dict.fromkeys(("game", "shoe", "study"))

    def preamble(self) -> list[str]:
        """The imports that the code so far needs, and comments on what the reader must supply."""
        remarks = [f"# {remark}" for remark in dict.fromkeys(self._remarks)]
        paths = [f"sys.path.append({folder!r})" for folder in sorted(self._folders)]
        if paths:
            paths.insert(0, "import sys")
        return ["from analyzer import *", *paths, *sorted(self._imports), *remarks]

    def code(self, value: Any) -> str:
        """An expression that makes a value again. What can't be written is "...", with a remark."""
        cls = type_of(value)
        if cls is float and not isfinite(value):
            return f"float('{value}')"
        if cls in (bool, int, float, str, bytes):
            return repr(cls(value))
        # This shoe's repr may name whole decks, which would know their suits.
        if cls is Shoe and not value.knows_suits:
            jokers = f", jokers={value.jokers}" if value.jokers else ""
            return f"Shoe({list(value.counts)}{jokers})"
        if value is None or cls in (Shoe, Card):
            return repr(value)
        if cls is Fraction:
            return f"{self._name(cls)}({value.numerator}, {value.denominator})"
        if cls is Decimal:
            return f"{self._name(cls)}('{value}')"
        if isinstance(value, Enum):
            if value.name and value.name.isidentifier():
                return f"{self._name(cls)}.{value.name}"
            return f"{self._name(cls)}({self.code(value.value)})"
        if isclass(value) or (isfunction(value) and value.__name__ != "<lambda>"):
            return self._name(value)
        # The shipped games and their parts accept the short form that their repr prints.
        if cls.__module__.startswith("analyzer.games."):
            for _, member in walk(value):
                if is_dataclass(member):
                    self._name(type(member))
            return repr(value)
        inner = members(value)
        if inner is not None and (not is_dataclass(value) or _arguments(cls) == set(inner)):
            return as_code(value, self.code, self._name)
        holds_nothing = not callable(value) and getattr(value, "__dict__", None) == {}
        if holds_nothing and not _arguments(cls):
            return f"{self._name(cls)}()"
        self._remarks.append(
            f"In place of ..., give the {cls.__name__} that was used: "
            "only a dataclass's fields can be written out."
        )
        return "..."

    def _folder_of(self, file: Path) -> str:
        """The folder from which the code imports a user's file, as a relative path or else ".".

        A report is handed over, so it never shows the way to the author's own folders.
        """
        folder = as_typed(file.parent)
        from_above_home = Path.cwd() in Path(expanduser("~")).resolve().parents
        if folder == Path() or folder.is_absolute() or from_above_home:
            self._remarks.append(f"Run this in the folder that holds {file.name}.")
            return "."
        return folder.as_posix()

    def _name(self, thing: Any) -> str:
        """The name by which the code calls a class or a function. Any import it needs is noted."""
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
        # A user's lone file is in no package, so its folder must be put on the path.
        if file and Path(file).stem == module and is_own_file(file):
            self._folders.add(self._folder_of(Path(file)))
        # An import statement cannot name a file such as my-game.py.
        if iskeyword(module) or not module.replace(".", "_").isidentifier():
            self._imports.add("from importlib import import_module")
            return f"import_module({module!r}).{name}"
        outermost = name.partition(".")[0]
        if outermost in dir(analyzer) or self._taken.setdefault(outermost, module) != module:
            # The name is qualified by its module, so that it hides no other of that name.
            self._imports.add(f"import {module}")
            return f"{module}.{name}"
        self._imports.add(f"from {module} import {outermost}")
        return name


def strategy_code(strategy: Kept, simple: Chart) -> str:
    """Code that makes a strategy again, once `game` and `shoe` are defined.

    A chart is written as its changes to the `simple` chart.
    """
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


def _arguments(cls: Any) -> set[str]:
    """The names of a class's `__init__` arguments, found without evaluating any annotation."""
    if cls.__init__ is object.__init__:
        return set()
    return set(getargs(unwrap(cls.__init__).__code__).args[1:])


def _typed(cell: Cell) -> Cell:
    """A cell's labels as a user would type them, with each rank as text."""
    return tuple(map(label, cell))


def _exports(package: Any, thing: Any) -> bool:
    """Whether a class or a function is one of a package's public names."""
    return thing.__name__ in package.__all__ and getattr(package, thing.__name__) is thing
