"""Work spread by joblib: over local processes, or over whatever back end the caller has set."""

import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from itertools import islice
from typing import TypeVar

from analyzer.support.checks import whole
from analyzer.support.work import configured_jobs, tracked

T = TypeVar("T")
R = TypeVar("R")

EVERY_CORE = -1  # to joblib, which on a cluster counts the cluster's


class Workers:
    def __init__(self, workers: int | None, progress: bool) -> None:
        if workers is None:
            self.jobs = configured_jobs() or EVERY_CORE
        else:
            self.jobs = whole("workers", workers, 1, 1024)
        self.progress = progress

    def map(
        self,
        task: Callable[[T], R],
        items: Iterable[T],
        total: int,
        unit: str,
        ordered: bool = True,
    ) -> Iterator[R]:
        from joblib.parallel import get_active_backend

        jobs = self.jobs if total > 1 else 1
        if get_active_backend()[0].supports_return_generator:
            results = _as_finished(task, items, jobs, ordered)
        else:
            results = _in_batches(task, iter(items), jobs)
        with closing(results):  # so that an interrupt stops the workers at once
            yield from tracked(results, total, unit, self.progress)


def _as_finished(
    task: Callable[[T], R], items: Iterable[T], jobs: int, ordered: bool
) -> Generator[R, None, None]:
    from joblib import Parallel, delayed

    order = "generator" if ordered else "generator_unordered"
    results = Parallel(jobs, return_as=order, batch_size=1)(map(delayed(task), items))
    try:
        for result in results:  # noqa: UP028 (`yield from` would close it before the filter is set)
            yield result
    finally:
        with warnings.catch_warnings(action="ignore"):  # of tasks dropped by an interrupt
            results.close()


def _in_batches(task: Callable[[T], R], items: Iterator[T], jobs: int) -> Generator[R, None, None]:
    """For a back end that returns only whole lists. Short ones lose little to an interrupt."""
    from joblib import Parallel, delayed, effective_n_jobs

    size = 4 * effective_n_jobs(jobs)
    with Parallel(jobs, batch_size=1) as parallel:
        while batch := list(islice(items, size)):
            yield from parallel(map(delayed(task), batch))
