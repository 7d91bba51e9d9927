"""The `analyzer` command's way in, where errors become messages."""

import io
import sys

from analyzer.presentation.command.app import app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a suit sign on an old Windows console
    try:
        # On Windows, Typer would otherwise expand $, %, ~ and * in a title, a play or a rule.
        app(prog_name="analyzer", windows_expand_args=False)
    except (ValueError, TypeError, OSError, ImportError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
