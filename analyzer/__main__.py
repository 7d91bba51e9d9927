"""The entry point of the `analyzer` command, where errors become messages."""

import atexit
import gc
import io
import signal
import sys

from analyzer.command.app import app


def main() -> None:
    """Run the command. Bad input ends it with a message on standard error, and status 2."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write a file or a pipe in a code page that has no suit signs.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    # Being killed, or losing the terminal, unwinds as Ctrl-C does: logs are saved, drafts are
    # removed and workers are stopped. Windows has no SIGHUP, and `nohup` has it ignored.
    stops = [stop for stop in signal.Signals if stop.name in ("SIGTERM", "SIGHUP")]
    stops = [stop for stop in stops if signal.getsignal(stop) == signal.SIG_DFL]
    for stop in stops:
        signal.signal(stop, _unwind)
    # Libraries make many objects as they load, and keep them. So the garbage collector is to run
    # seldom, and not to search them all again as the process ends.
    thresholds = gc.get_threshold()
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        # On Windows, Typer would otherwise expand $, %, ~ and * in a title, a play or a rule.
        app(prog_name="analyzer", windows_expand_args=False)
    except (ValueError, TypeError, OSError, ImportError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    finally:
        for stop in stops:
            signal.signal(stop, signal.SIG_DFL)
        gc.set_threshold(*thresholds)


def _unwind(number: int, _frame: object) -> None:
    signal.signal(number, signal.SIG_IGN)  # A closing terminal sends its signal twice.
    sys.exit(128 + number)


if __name__ == "__main__":
    main()
