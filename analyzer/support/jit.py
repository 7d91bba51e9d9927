"""How every kernel is compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast
from zlib import crc32

import numba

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


def _release(function: Callable[..., Any]) -> str:
    """Numba builds in the constants that a kernel imports, and would not notice them change."""
    constants = {name: value for name, value in function.__globals__.items() if name.isupper()}
    return f"{crc32(repr((__version__, sorted(constants.items()))).encode()):08x}"
