"""Long work: threads that stop on Ctrl-C, and a progress bar.

Compiled work runs on these threads, and work in Python on joblib's processes (studies/workers.py).
joblib's threads can't serve for the first: they look for results only every 10 ms, which is longer
than a small simulation takes, and a single one is the main thread, which the simulator must avoid.
"""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass
from typing import Generic, TypeVar

from analyzer.support.checks import whole
from analyzer.support.progress import progress_bar

T = TypeVar("T")
R = TypeVar("R")


def cores(name: str, wanted: int | None) -> int:
    """How many threads to use: as asked, or as joblib is set, or one for each core."""
    if wanted is not None:
        return whole(name, wanted, 1, 1024)
    if (jobs := configured_jobs()) is not None:
        from joblib import cpu_count

        # To joblib, -1 means every core.
        return jobs if jobs > 0 else max(int(cpu_count()) + 1 + jobs, 1)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def configured_jobs() -> int | None:
    """The `n_jobs` of the caller's `joblib.parallel_config`, if there is one."""
    # If joblib has not been imported, it has no settings, and importing it is slow.
    if "joblib" not in sys.modules:
        return None
    from joblib.parallel import get_active_backend

    jobs: int | None = get_active_backend()[1]
    return jobs


def threaded(task: Callable[[T], R], items: Iterable[T], threads: int) -> Iterator[R]:
    """Run a task on each item, on some threads, and yield the results in order.

    Few tasks are queued at a time, so an interrupt has little to wait for.
    """
    pool = ThreadPoolExecutor(threads)
    queue: deque[Future[R]] = deque()
    try:
        for item in items:
            queue.append(pool.submit(copy_context().run, task, item))
            if len(queue) > 4 * threads:
                yield queue.popleft().result()
        while queue:
            yield queue.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def tracked(items: Iterable[T], total: int | None, unit: str, show: bool) -> Iterable[T]:
    """The items, with a bar once the work has taken a second. With no total they are counted."""
    return _Tracked(items, total, unit) if show else items


@dataclass
class _Tracked(Generic[T]):
    """Items that show a bar as they are taken.

    It is not itself a generator, which a notebook's last traceback would keep, with its bar.
    """

    items: Iterable[T]
    total: int | None
    unit: str

    def __iter__(self) -> Iterator[T]:
        with progress_bar(self.total, self.unit, show=True) as reached:
            for done, item in enumerate(self.items, 1):
                yield item
                reached(done)
