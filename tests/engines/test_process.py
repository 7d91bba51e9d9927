"""What shows only in a process of its own: the cache on disk, and Ctrl-C."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import analyzer

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX")]


@pytest.mark.parametrize("home", ["home", os.devnull])
def test_an_install_that_cannot_be_written_to_still_works(home):
    copy = shutil.copytree(
        Path(analyzer.__file__).parent, "analyzer", ignore=shutil.ignore_patterns("__pycache__")
    )
    Path(
        copy, "engines", "lattice", "__pycache__"
    ).touch()  # a file in the way stops even the root user
    caches = {"HOME": os.path.abspath(home), "XDG_CACHE_HOME": os.path.abspath(home)}
    environment = {k: v for k, v in os.environ.items() if k != "NUMBA_CACHE_DIR"} | caches
    code = "from analyzer import *; print(solve(CardSharks(), exact=False).ev)"
    ev = subprocess.check_output([sys.executable, "-c", code], env=environment)
    assert float(ev) == pytest.approx(-0.0177755677)
    assert bool(list(Path().rglob("*.nbi"))) == (home == "home")


@pytest.mark.parametrize(
    "call",
    [
        "simulate(CardSharks(), published_strategy().chart, hands=10**11)",
        "solve_many(CatchAWave(), [Shoe.decks(8)] * 20_000)",
        "solve(CatchAWave(), Shoe.decks(24))",
        "count_study(CatchAWave(), shoes=10**4, workers=2)",
    ],
)
def test_ctrl_c_stops_work_that_would_take_minutes(call):
    # A process started in the background inherits a deaf ear to Ctrl-C.
    code = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    code += f"from analyzer import *; solve(CatchAWave(), exact=False); print(flush=True); {call}"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as process:
        try:
            process.stdout.readline()
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(6)
            process.send_signal(signal.SIGINT)
            assert process.wait(45) == -signal.SIGINT
        finally:
            process.kill()


def test_ctrl_c_inside_a_kernel_is_still_a_keyboard_interrupt():
    code = """if True:
        import signal
        from analyzer import CatchAWave, solve
        solve(CatchAWave(), exact=False)
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        for milliseconds in range(1, 40):
            try:
                signal.setitimer(signal.ITIMER_REAL, milliseconds / 1000)
                for _ in range(20):
                    solve(CatchAWave(), exact=False)
            except KeyboardInterrupt:
                pass
    """
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_wait_for_compilation_says_what_it_is_and_a_changed_constant_is_compiled_anew():
    copy = shutil.copytree(
        Path(analyzer.__file__).parent, "analyzer", ignore=shutil.ignore_patterns("__pycache__")
    )

    def run():
        code = "from analyzer import CardSharks, solve; print(solve(CardSharks(), exact=False).ev)"
        done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
        assert float(done.stdout) == pytest.approx(-0.0177755677)
        return done.stderr.count("is compiling")

    assert [run(), run()] == [1, 0]
    layers = Path(copy, "engines", "lattice", "layers.py")
    layers.write_text(layers.read_text("utf-8").replace("BLOCK = 512", "BLOCK = 64"), "utf-8")
    assert run() == 1
