"""How every kernel is compiled."""

import logging
from collections import deque
from collections.abc import Callable
from enum import Enum, EnumType
from hashlib import sha256
from numbers import Number
from pathlib import Path
from pickletools import genops
from types import ModuleType
from typing import Any, TypeVar, cast, get_args, get_type_hints

import numba
import numpy as np
from numba.core import event
from numba.extending import is_jitted

from analyzer import __version__

F = TypeVar("F", bound=Callable[..., Any])


def jit(function: F) -> F:
    """Compile on first use, free of the GIL, and cached on disk where there is room for it.

    A kernel that Python calls must not return a tuple of arrays: Numba would turn a Ctrl-C that
    came meanwhile into a SystemError.
    """
    return _compiled(function)


def jit_sums(function: F) -> F:
    """The same, for a kernel whose sums may be taken in whatever order is quickest."""
    return _compiled(function, fastmath={"reassoc"})


def _compiled(function: F, **options: Any) -> F:
    function.__qualname__ += f"_{_fingerprint(function)}"  # which names its file in the cache
    options |= {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        kernel = numba.njit(cache=True, **options)(function)
    except RuntimeError:  # neither the install nor the user's cache folder can be written
        return cast(F, numba.njit(**options)(function))
    for file in Path(kernel.stats.cache_path).glob(f"*.{function.__qualname__}-*.nb[ic]"):
        _remove_if_damaged(file)
    return cast(F, kernel)


def _remove_if_damaged(file: Path) -> None:
    """Numba compiles again for a missing file, but fails on one that is not whole pickles."""
    try:
        with file.open("rb") as stream:
            deque(genops(stream), maxlen=0)
            if file.suffix == ".nbi":  # an index is two
                deque(genops(stream), maxlen=0)
    except (OSError, ValueError, MemoryError):
        file.unlink(missing_ok=True)


class _Notice(event.Listener):
    """Says, once, why the first call is slow."""

    given = False

    def on_start(self, compiling: Any) -> None:
        function = compiling.data["dispatcher"].py_func
        if not self.given and function.__module__.startswith("analyzer."):
            self.given = True
            logging.getLogger("analyzer").warning(
                "analyzer is compiling its fast loops: a few seconds, once for each install"
            )

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _Notice())  # type: ignore[no-untyped-call]


def _fingerprint(function: Callable[..., Any]) -> str:
    """A digest of all that goes into a kernel. Numba itself watches only the kernel's file."""
    names = function.__globals__
    texts = [each["__loader__"].get_data(each["__file__"]) for each in (names, globals())]
    return sha256(repr((__version__, texts, _constants(names))).encode()).hexdigest()[:12]


def _constants(names: dict[str, Any]) -> list[tuple[str, object]]:
    found = ((name, _built_in(names[name])) for name in sorted(names) if name[:2] != "__")
    return [(name, each) for name, each in found if each is not None]


def _built_in(value: Any) -> object:
    """What Numba would build into a kernel that used this value. None if there is nothing."""
    if isinstance(value, ModuleType) and value.__name__.startswith("analyzer."):
        return _constants({k: v for k, v in vars(value).items() if not isinstance(v, ModuleType)})
    if is_jitted(value):
        return value.py_func.__qualname__  # which ends in its own fingerprint
    if isinstance(value, EnumType):
        return repr(value.__members__)
    if isinstance(value, type) and hasattr(value, "_field_defaults"):  # a NamedTuple
        fields = get_type_hints(value).items()
        return [(name, _built_in(cls)) for name, cls in fields], _constants(value._field_defaults)
    if isinstance(value, tuple):
        return _built_in(type(value)), list(map(_built_in, value))
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tobytes()
    if isinstance(value, Number | np.generic | Enum | str | bytes):
        return repr(value)
    return list(map(_built_in, get_args(value))) or None  # such as tuple[Place, ...]
