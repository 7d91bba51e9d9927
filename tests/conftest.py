"""The fixture that runs the `analyzer` command in the test's own process."""

import shlex
import sys

import pytest

from analyzer.__main__ import main


@pytest.fixture
def run(monkeypatch, capsys):
    """Run a command line, check its status, and return what it printed, or its error."""

    def call(line, status=0):
        monkeypatch.setattr(sys, "argv", ["analyzer", *shlex.split(line)])
        with pytest.raises(SystemExit) as stop:
            main()
        printed = capsys.readouterr()
        assert stop.value.code == status, printed.err
        return printed.err if status else printed.out

    return call
