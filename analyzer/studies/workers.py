"""Work spread by joblib: over local processes, or over whatever back end the caller has set."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from analyzer.support.checks import whole
from analyzer.support.work import tracked

T = TypeVar("T")
R = TypeVar("R")


class Workers:
    def __init__(self, workers: int | None, progress: bool) -> None:
        self.jobs = -1 if workers is None else whole("workers", workers, 1, 1024)
        self.progress = progress

    def map(
        self,
        task: Callable[[T], R],
        items: Iterable[T],
        total: int,
        unit: str,
        ordered: bool = True,
    ) -> Iterator[R]:
        from joblib import Parallel, delayed

        order = "generator" if ordered else "generator_unordered"
        parallel = Parallel(self.jobs if total > 1 else 1, return_as=order, batch_size=1)
        results = parallel(delayed(task)(item) for item in items)
        try:
            yield from tracked(results, total, unit, self.progress)
        finally:
            with warnings.catch_warnings(action="ignore"):  # of tasks dropped by an interrupt
                results.close()
