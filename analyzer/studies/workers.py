"""Work spread by joblib: over local processes, or over whatever back end the caller has set.

A worker imports a game's code for itself, and may get another version than the caller's: the file
has been edited since one of them read it, or the caller has changed a global. So a worker compiles
the game, and compares the result with the caller's rules. If they differ, or if anything else goes
wrong there, it hands the item back, and the caller's process does the work.

Only the rules can be compared in this way. A task must call no other code of a user's.
"""

import io
import os
import secrets
import threading
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from functools import cache, lru_cache, partial
from hashlib import sha256
from itertools import islice
from multiprocessing import Pipe
from typing import Any, TypeVar

import cloudpickle

from analyzer.rules.flow import Flow
from analyzer.rules.rulebook import Rulebook
from analyzer.support.checks import whole
from analyzer.support.work import configured_jobs, tracked

T = TypeVar("T")
R = TypeVar("R")

EVERY_CORE = -1  # joblib takes this for every core, and on a cluster counts the cluster's.

# joblib has one pool of local processes, and deadlocks if a second thread resizes it while in use.
_local_pool = threading.Lock()


class Workers:
    """Runs a task over some items on so many workers, with a progress bar if one is wanted."""

    def __init__(self, workers: int | None, progress: bool) -> None:
        if workers is None:
            self.jobs = configured_jobs() or EVERY_CORE
        else:
            self.jobs = whole("workers", workers, 1, 1024)
        self.progress = progress

    def map(
        self, task: Callable[[T], R], items: Sequence[T], unit: str
    ) -> Generator[R, None, None]:
        """Yield each item's result, in order.

        The task or an item may hold rules, compiled or `Pinned`. `unit` names the items on the bar.
        """
        with closing(self._results(task, items)) as results:  # An interrupt stops all the workers.
            yield from tracked(results, len(items), unit, self.progress)

    def _results(self, task: Callable[[T], R], items: Sequence[T]) -> Generator[R, None, None]:
        """Yield each item's result, from a worker where one can serve, and else from here."""
        from joblib.parallel import LokyBackend, effective_n_jobs, get_active_backend

        backend, _ = get_active_backend()
        if len(items) == 1 or effective_n_jobs(self.jobs) == 1:
            yield from map(task, items)
        # Threads share our code, so nothing need be sent or compared.
        elif getattr(backend, "supports_sharedmem", False):
            yield from _in_parallel(task, iter(items), self.jobs)
        else:
            pool = _local_pool if isinstance(backend, LokyBackend) else threading.Lock()
            sent = _packed(task)
            for index, item in enumerate(items):
                if not sent or not pool.acquire(blocking=False):
                    yield task(item)
                    continue
                try:
                    rest, attempt = items[index:], partial(_attempt, secrets.token_hex(), sent)
                    with closing(_in_parallel(attempt, map(_packed, rest), self.jobs)) as replies:
                        for item, result in zip(rest, replies, strict=True):
                            yield task(item) if result is None else result
                    return
                finally:
                    pool.release()


def _in_parallel(task: Callable[[T], R], items: Iterator[T], jobs: int) -> Generator[R, None, None]:
    """Yield each item's result from joblib, in order, and as early as its back end allows."""
    from joblib.parallel import LokyBackend, Parallel, delayed, effective_n_jobs, get_active_backend

    backend, _ = get_active_backend()
    if not backend.supports_return_generator:
        size = 4 * effective_n_jobs(jobs)  # Short lists lose little to an interrupt.
        with Parallel(jobs, batch_size=1) as parallel:
            while batch := list(islice(items, size)):
                yield from parallel(map(delayed(task), batch))
        return
    start = {}
    if isinstance(backend, LokyBackend):  # Loky's workers would outlive a parent that is killed.
        theirs = [backend.backend_kwargs.get(name) for name in ("initializer", "initargs")]
        start = {"initializer": _start_worker, "initargs": (_lifeline()[0], *theirs)}
    results = Parallel(jobs, return_as="generator", batch_size=1, **start)(
        map(delayed(task), items)
    )
    try:
        for result in results:  # noqa: UP028 (`yield from` would close it before the filter is set)
            yield result
    finally:
        # joblib warns of the tasks that an interrupt drops.
        with warnings.catch_warnings(action="ignore"):
            results.close()


@cache
def _lifeline() -> tuple[Any, Any]:
    """A pipe down which nothing is sent. The system closes it when we end, however we end."""
    return Pipe(duplex=False)


def _start_worker(lifeline: Any, initializer: Callable[..., None] | None, arguments: Any) -> None:
    """Have a worker end with its parent, and run any initializer that the caller gave joblib."""

    def end_with_parent() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
    if initializer:
        initializer(*arguments or ())


def _attempt(call: str, task: bytes, item: bytes) -> Any:
    """Work out an item's result in a worker, or give None to hand the item back."""
    with suppress(Exception):  # A real fault is met again by the caller, who raises it.
        return _unpacked_task(call, task)(cloudpickle.loads(item))


@lru_cache(maxsize=1)
def _unpacked_task(call: str, sent: bytes) -> Any:
    """Unpickle a task in a worker, or give None if that fails.

    This is done once for each call of `map`, so that a task keeps what it has prepared, and a
    failure is not repeated.
    """
    with suppress(Exception):
        return cloudpickle.loads(sent)


def _packed(value: object) -> bytes:
    """A value pickled for a worker, or no bytes if it can't be sent."""
    with suppress(Exception), io.BytesIO() as file:
        _Packer(file).dump(value)
        return file.getvalue()
    return b""


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    """A pickler that sends compiled rules as `Pinned`, for the worker to compile and compare."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, Rulebook):
            return Pinned.compiled, (Pinned(value),)
        if isinstance(value, Pinned) and value.has_users_shortcut:
            raise ValueError("a shortcut is code, so a worker's can't be compared with ours")
        return super().reducer_override(value)


class Pinned:
    """A game and a digest of its compiled rules, which stand in for rules that may take 50 MB."""

    def __init__(self, rules: Rulebook) -> None:
        self.game, self.digest = rules.game, _digest(rules)
        shortcuts = filter(None, (rules.flow.nodes[head].shortcut for head in rules.flow.heads))
        self.has_users_shortcut = not all(s.__module__.startswith("analyzer.") for s in shortcuts)

    def compiled(self) -> Rulebook:
        """Compile the game again, and refuse if its rules are not those that were pinned."""
        rules = Rulebook(self.game)
        if _digest(rules) != self.digest:
            raise ValueError(f"the rules of {rules.name} changed during the work: start it again")
        return rules


def _digest(rules: Rulebook) -> bytes:
    """A digest of a game's flow, stakes and pays."""
    stakes = [(name, wager.stake) for name, wager in rules.wagers.items()]
    return sha256(repr((_flow_digest(rules.flow), stakes, rules.nets)).encode()).digest()


@lru_cache(maxsize=1)  # The variants in a sweep of the pays share one flow.
def _flow_digest(flow: Flow) -> bytes:
    """A digest of a flow, without its shortcuts or its states, which are only names."""
    nodes = [tuple(node._replace(state=None, shortcut=None)) for node in flow.nodes]
    return sha256(repr((nodes, flow.kinds, flow.endings, sorted(flow.heads))).encode()).digest()
