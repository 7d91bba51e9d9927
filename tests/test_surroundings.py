"""What we assume of other libraries and systems. .ci/versions runs this on old and new."""

import io
import os
import pickle
import sys
from functools import partial
from pathlib import Path

import pytest
import tqdm

import analyzer
from analyzer import CardSharks, CatchAWave, Shoe, solve
from analyzer.__main__ import main
from analyzer.support import atomic
from analyzer.support.work import tracked

SMALL = CardSharks(levels=(2,), pays=(1,), switch=(False,))


def test_a_figure_can_be_pickled():
    figure = analyzer.plot_effects_of_removal(analyzer.effects_of_removal(SMALL, Shoe.decks(1)))
    copy = pickle.loads(pickle.dumps(figure))
    assert len(copy.axes[0].patches) == 26
    assert copy._repr_png_().startswith(b"\x89PNG")


class Terminal(io.TextIOWrapper):
    def isatty(self):
        return True


class Cell(io.TextIOBase):
    """Like Jupyter's stream: neither a file nor a terminal."""

    def __init__(self, buffer, encoding):
        self.write = lambda text: buffer.write(text.encode(encoding))


@pytest.mark.parametrize(
    ("stream", "shows"), [(io.TextIOWrapper, False), (Terminal, True), (Cell, True)]
)
def test_a_progress_bar_shows_only_where_someone_is_watching(monkeypatch, stream, shows):
    written, bar = io.BytesIO(), tqdm.tqdm
    monkeypatch.setattr(tqdm, "tqdm", lambda *a, **options: bar(*a, **options | {"delay": 0}))
    monkeypatch.setattr(sys, "stderr", stream(written, "utf-8"))
    assert list(tracked(range(3), 3, "shoes", True)) == [0, 1, 2]
    sys.stderr.flush()
    assert (b"shoes" in written.getvalue()) == shows


def test_a_file_that_is_open_elsewhere_is_left_as_it_was(monkeypatch):
    def locked(*_):
        raise PermissionError(13, "Access is denied")

    atomic.write("chart.xlsx", "old")
    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(PermissionError, match=r"chart\.xlsx.*Excel: close it"):
        atomic.write("chart.xlsx", "new")
    assert [file.read_text() for file in Path().iterdir()] == ["old"]


def test_arguments_are_not_expanded_on_windows(monkeypatch, capsys):
    class Windows:
        name = "nt"
        __getattr__ = staticmethod(partial(getattr, os))

    monkeypatch.setattr("typer.core.os", Windows())
    monkeypatch.setenv("GAME", "expanded")
    monkeypatch.setattr(sys, "argv", ["analyzer", "solve", "$GAME"])
    with pytest.raises(SystemExit):
        main()
    assert "no game '$GAME'" in capsys.readouterr().err


@pytest.mark.slow
def test_exact_catch_a_wave_agrees_with_floats():
    exact, near = (solve(CatchAWave(), Shoe.decks(1), exact=way).ev for way in (True, False))
    assert near == pytest.approx(float(exact), abs=1e-12)
