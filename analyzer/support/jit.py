"""How every kernel is compiled."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast
from zlib import crc32

import numba
from numba.core import event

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
    function.__qualname__ += f"_{_release(function)}"  # which names its file in the cache
    options |= {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        return cast(F, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # neither the install nor the user's cache folder can be written
        return cast(F, numba.njit(**options)(function))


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


def _release(function: Callable[..., Any]) -> str:
    """Numba builds in the constants that a kernel imports, and would not notice them change."""
    constants = {name: value for name, value in function.__globals__.items() if name.isupper()}
    return f"{crc32(repr((__version__, sorted(constants.items()))).encode()):08x}"
