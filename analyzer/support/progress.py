"""Telling whoever waits how the work goes: on standard error, or in a notebook's cell.

A notebook shows standard error in red, and keeps a stripe of it, so nothing is written there.
"""

import io
import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import wraps
from threading import Event, Thread
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")

TICK = 0.25  # seconds between one drawing of a bar and the next
BAR = "{percentage:3.0f}%|{bar}| {n:,}/{total:,}{unit} [{elapsed}<{remaining}]"
COUNTER = "{n:,}{unit} [{elapsed}]"

_wanted = ContextVar("progress", default=True)


def heeds_progress(function: Callable[P, R]) -> Callable[P, R]:
    """Have `progress=False` also silence what a call sets off: reading rules, and compiling."""

    @wraps(function)
    def heeding(*args: P.args, **options: P.kwargs) -> R:
        token = _wanted.set(_wanted.get() and bool(options.get("progress", True)))
        try:
            return function(*args, **options)
        finally:
            _wanted.reset(token)

    return heeding


def announce(text: str) -> None:
    """Tell the user why there is a wait, unless progress has been silenced."""
    if not _is_wanted():
        return
    if _in_notebook():
        print(text, flush=True)
    else:
        logging.getLogger("analyzer").warning(text)


@contextmanager
def progress_bar(
    total: int | None, unit: str, show: bool, delay: float = 1, kept: int = 0
) -> Iterator[Callable[[int], None]]:
    """Show a bar, and yield a function that is to be told how many are done so far.

    With no total, the bar is only a counter. It starts from any that are `kept` from before.

    The bar comes after `delay` seconds and its clock runs, even while nothing is finished.
    """
    if not (show and _is_watched() and _is_wanted()):
        yield lambda done: None
        return
    from tqdm import tqdm

    where: dict[str, Any] = {"file": _CellLine(), "ncols": 90} if _in_notebook() else {}
    look: dict[str, Any] = {"unit": f" {unit}", "bar_format": BAR if total else COUNTER}
    if kept:
        look |= {"initial": kept, "unit": f" {unit}, {kept:,} kept from before"}
    so_far, ended = kept, Event()

    def reached(done: int) -> None:
        nonlocal so_far
        so_far = done

    def draw() -> None:
        is_drawn = False
        while not ended.wait(TICK):
            if is_drawn and so_far == bar.n:  # An update of nothing would upset the rate.
                bar.refresh()
            else:
                is_drawn |= bool(bar.update(so_far - bar.n))

    with tqdm(total=total, delay=delay, leave=False, miniters=0, **where, **look) as bar:
        # A notebook knows by the context which cell a thread belongs to.
        clock = Thread(target=copy_context().run, args=[draw], daemon=True)
        try:
            clock.start()
            yield reached
        finally:
            ended.set()
            if clock.is_alive():
                clock.join()


class _CellLine:
    """A file for tqdm: one line of a cell's output, redrawn in place, which leaves nothing."""

    encoding = "utf-8"
    _shown: Any = None

    def write(self, text: str) -> None:
        if not text.strip("\r"):
            return
        line = {"text/plain": text.strip()}  # tqdm erases its line with spaces.
        if self._shown:
            self._shown.update(line, raw=True)
        else:
            self._shown = sys.modules["IPython"].display.display(line, raw=True, display_id=True)

    def flush(self) -> None:
        pass


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def _is_wanted() -> bool:
    """Whether progress may be shown: the caller has not silenced it, and this is no worker."""
    from multiprocessing import parent_process

    return _wanted.get() and parent_process() is None  # A worker would write over its parent.


def _is_watched() -> bool:
    """Whether standard error is a terminal or a notebook's cell, and not a log."""
    if sys.stderr is None:  # A windowed program has no standard error.
        return False
    # Jupyter, Colab, marimo and IDLE put a stream of their own in place of the process's file.
    return not isinstance(sys.stderr, io.TextIOWrapper | io.StringIO) or sys.stderr.isatty()
