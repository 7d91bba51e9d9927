"""A sign of life for work that has no steps to count."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def working(task: str) -> Iterator[None]:
    """A spinner and a clock on standard error, if that is a terminal."""
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

    console = Console(stderr=True)
    columns = SpinnerColumn(), "{task.description}", TimeElapsedColumn()
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        bar.add_task(task)
        yield
