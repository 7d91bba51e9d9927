"""Compiling the *kernels*, which are the inner loops that Numba turns into machine code."""

from collections import deque
from collections.abc import Callable
from hashlib import sha256
from numbers import Number
from pathlib import Path
from pickletools import genops
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from analyzer import __version__
from analyzer.support.progress import announce

F = TypeVar("F", bound=Callable[..., Any])


def jit(function: F) -> F:
    """Compile a kernel on first use, free of the GIL, and cache it on disk where there is room.

    A kernel that Python calls must not return a tuple of arrays: Numba would turn a Ctrl-C that
    came meanwhile into a SystemError.
    """
    return _compiled(function)


def jit_sums(function: F) -> F:
    """Compile a kernel as `jit` does, but let it reorder its sums and fuse them with products."""
    return _compiled(function, fastmath={"reassoc", "contract"})


def _compiled(function: F, **options: Any) -> F:
    # Numba names the kernel's files in the cache by its qualified name.
    function.__qualname__ += f"_{_fingerprint(function)}"
    options |= {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        kernel = numba.njit(cache=True, **options)(function)
    except RuntimeError:  # Neither the install nor the user's cache folder can be written.
        return cast(F, numba.njit(**options)(function))
    for file in Path(kernel.stats.cache_path).glob(f"*.{function.__qualname__}-*.nb[ic]"):
        _remove_if_damaged(file)
    return cast(F, kernel)


def _remove_if_damaged(file: Path) -> None:
    """Delete a cache file that is not whole pickles.

    Numba compiles again for a missing file, but fails on a damaged one.
    """
    try:
        with file.open("rb") as stream:
            deque(genops(stream), maxlen=0)
            if file.suffix == ".nbi":  # An index file holds two pickles.
                deque(genops(stream), maxlen=0)
    except (OSError, ValueError, MemoryError):
        file.unlink(missing_ok=True)


class _Notice(event.Listener):
    """A listener to Numba's compiler, which tells the user once why the first call is slow."""

    given = False

    def on_start(self, compiling: Any) -> None:
        function = compiling.data["dispatcher"].py_func
        if not self.given and function.__module__.startswith("analyzer."):
            self.given = True
            announce("analyzer is compiling its fast loops: a few seconds, once for each install")

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _Notice())  # type: ignore[no-untyped-call]


def _fingerprint(function: Callable[..., Any]) -> str:
    """A digest of what goes into a kernel, since Numba itself watches only the kernel's file.

    A kernel may use anything from its own folder, and plain numbers from elsewhere.
    """
    files = sorted(Path(function.__code__.co_filename).parent.glob("*.py"))
    numbers = [value for value in function.__globals__.values() if isinstance(value, Number)]
    contents = __version__, numbers, [file.read_bytes() for file in files]
    return sha256(repr(contents).encode()).hexdigest()[:12]
