"""A value as it stands, with all the code that it can run, to tell later whether it has changed.

Pickle already follows lists, arrays and instances. It stops at a class or a function, which it
saves by name. Here those are followed too, through their attributes and the globals that they use.
"""

import io
import pickle
import sys
from collections.abc import Collection
from types import FunctionType, MappingProxyType, ModuleType
from typing import Any

from analyzer.support.copies import names_in

LIBRARIES = {*sys.stdlib_module_names, "analyzer", "numpy", "pandas"}
"""Packages whose code is taken not to change."""


class Snapshot(pickle.Pickler):
    """A record of a value and of the code that it can run, as the bytes in `contents`.

    Equal `contents` mean that nothing has changed, for as long as the first snapshot is kept.

    `own` names modules to follow although they are a library's. A value that can't be pickled
    raises pickle's error.
    """

    def __init__(self, value: object, own: Collection[str] = ()) -> None:
        file = io.BytesIO()
        super().__init__(file)
        self.own = own
        # The objects met are kept alive, so that no other object is given their ids.
        self.met: list[object] = []
        self.dump(value)
        self.contents = file.getvalue()

    def reducer_override(self, value: Any) -> Any:
        """Have pickle record a function, a class or a module by its id and by what is within it."""
        if isinstance(value, FunctionType):
            within = self._within_function(value)
        elif isinstance(value, ModuleType):
            within = _attributes(value) if self._follows(value.__name__) else None
        elif isinstance(value, type) and value is not tuple:
            is_followed = self._follows(value.__module__)
            within = (value.__bases__, _attributes(value)) if is_followed else None
        elif isinstance(value, MappingProxyType):
            return tuple, (), dict(value)
        elif not (within := _wrapped(value)):
            return NotImplemented
        self.met.append(value)
        return tuple, (), (id(value), within)

    def _follows(self, module: str) -> bool:
        """Whether a module's code may change, and so has to be recorded."""
        return module in self.own or module.partition(".")[0] not in LIBRARIES

    def _within_function(self, function: FunctionType) -> Any:
        """All that a function's answers may depend on: its code, and the values that it names."""
        code, scope = function.__code__, function.__globals__
        if not self._follows(scope.get("__name__", "")):
            return vars(function)  # A library's decorator keeps what it wraps here.
        self.met.append(code)
        # A name that is no global may be that of a module which the function imports.
        used = [scope[name] if name in scope else sys.modules.get(name) for name in names_in(code)]
        closed = [cell.cell_contents for cell in function.__closure__ or ()]
        defaults = function.__defaults__, function.__kwdefaults__
        return id(code), used, closed, defaults, vars(function)


def _attributes(holder: type | ModuleType) -> dict[str, Any]:
    """The attributes of a class or a module that its author wrote."""
    return {name: value for name, value in vars(holder).items() if _is_written(name, value)}


def _is_written(name: str, value: Any) -> bool:
    """Whether an attribute is its author's, and not Python's bookkeeping or a generated method."""
    if not name.startswith("__"):
        return name != "_abc_impl"
    is_a_method = isinstance(value, FunctionType) and not name.startswith("__annotate")
    return is_a_method and value.__code__.co_filename != "<string>"


def _wrapped(value: Any) -> list[Any]:
    """The function inside a property, a static method or a cache, which pickle would not reach."""
    if not hasattr(type(value), "__get__"):
        return []
    return [
        getattr(value, name) for name in ("fget", "func", "__wrapped__") if hasattr(value, name)
    ]
