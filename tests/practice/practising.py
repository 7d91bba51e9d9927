"""Opening and reading a practice table, for the tests of it."""

import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit


@contextmanager
def started(line):
    with subprocess.Popen(
        [sys.executable, "-m", "analyzer", "play", "--no-browser", *line.split()],
        cwd=Path(__file__).parents[2],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(
            signal.SIGINT, signal.SIG_DFL
        ),  # a background job's is off
    ) as process:
        try:
            yield process, urlsplit(process.stdout.readline().strip())
        finally:
            process.kill()


def dealt(table):
    """The cards on the felt: the dealer's, and then each box's."""
    return [*table.round.dealer, *(card for box in table.round.boxes for card in box.cards)]
