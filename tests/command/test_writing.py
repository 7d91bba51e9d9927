"""Nothing of the user's is replaced, given away or left behind."""

import html
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import analyzer
from analyzer import Shoe, count_study, report, save_rules, workbook
from analyzer.games import RedDog
from analyzer.publishing.tables import folder, index
from analyzer.support import atomic
from tests.cases import SHORT

GAME = "card-sharks --decks 1 --set levels=2 --set pays=1 --set switch=false"
ENV = os.environ | {"PYTHONPATH": str(Path(analyzer.__file__).parents[1])}


def contents():
    return {file: file.read_bytes() for file in Path().rglob("*") if file.is_file()}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("report red-dog --strategy mine.xlsx --out ./mine.xlsx", "also an input"),
        ("card red-dog --chart mine.xlsx --out link.xlsx", "link.xlsx is also an input"),
        ("card red-dog --strategy link.xlsx --out mine.xlsx", "also an input"),
        ("pocket red-dog --rules rules.txt --out rules.txt", "also an input"),
        ("pocket rules.txt --out rules.txt", "also an input"),
        ("count red-dog --rules empty --results empty", "also an input"),
        ("report red-dog --out code.html", "Python code"),
        ("report red-dog --out kept.html", "kept.html is read-only"),
        ("report red-dog", "report.html is there already"),
        ("card red-dog", "card.pdf is there already"),
        ("tables --out .", "hilo.md is there already"),
        ("report red-dog --out lost.html", "cannot write lost.html: there is no folder"),
    ],
)
def test_a_file_is_refused_before_the_work_and_left_as_it_is(run, monkeypatch, line, message):
    for name in "mine.xlsx", "game.py", "kept.html", "report.html", "card.pdf", "hilo.md":
        Path(name).write_text("mine")
    Path("kept.html").chmod(0o444)
    Path("empty").touch()
    save_rules(RedDog(), "rules.txt")
    for link, file in {
        "link.xlsx": "mine.xlsx",
        "code.html": "game.py",
        "lost.html": "a/b",
    }.items():
        Path(link).symlink_to(file)
    monkeypatch.setattr("analyzer.command.options.working", None)
    before = contents()
    assert message in run(line, 2)
    assert contents() == before


@pytest.mark.parametrize(
    ("command", "name"), [("report --hands 100", "report.html"), ("card", "card.pdf")]
)
def test_a_file_that_is_named_or_ours_is_replaced(run, command, name):
    Path(name).write_text("mine")
    run(f"{command} {GAME} --out {name}")
    first = contents()
    run(f"{command} {GAME} --title Again")
    assert contents() != first


@pytest.mark.parametrize("write", [report, workbook])
def test_a_report_does_not_replace_its_study(write):
    study = count_study(SHORT, Shoe.decks(1), shoes=2, path="study", workers=1)
    with pytest.raises(ValueError, match="also an input"):
        write(SHORT, Shoe.decks(1), out="study", study=study)


def test_a_folder_that_takes_no_file_is_found_out_under_the_users_name(monkeypatch):
    def refuse(file):
        raise PermissionError(13, "Permission denied", str(file))

    monkeypatch.setattr(Path, "touch", refuse)
    with pytest.raises(ValueError, match=r"^cannot write mine\.html \(Permission denied\)"):
        atomic.writable("mine.html")


def test_every_published_table_is_named_in_advance():
    tables = Path(analyzer.__file__).parents[1] / "tables"
    files = (file for file in tables.rglob("*.*") if ".sqlite" not in file.name)
    named = folder.NAMES.read_text().split()
    assert {file.relative_to(tables).as_posix() for file in files} == set(named)


@pytest.mark.parametrize(
    ("step", "left", "said"), [("fsync", "old", "as they were"), ("replace", "new", "up to date")]
)
def test_interrupted_tables_are_all_old_or_all_new(run, monkeypatch, step, left, said):
    def files(text):
        return dict.fromkeys((folder.PAGE, "a.csv", "b.csv"), folder.MARK + text)

    def interrupted(*arguments):
        monkeypatch.setattr(os, step, real)
        real(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(index, "files", lambda _: files("old"))
    run("tables")
    monkeypatch.setattr(index, "files", lambda _: files("new"))
    real = getattr(os, step)
    monkeypatch.setattr(os, step, interrupted)
    assert said in run("tables", 130)
    assert {file.name: file.read_text() for file in Path("tables").iterdir()} == files(left)


@pytest.mark.parametrize("start", ["elsewhere", "."])
def test_a_report_shows_no_path_and_is_remade_beside_the_game(run, monkeypatch, start):
    home = Path("alice").resolve()
    home.mkdir()
    Path(start).mkdir(exist_ok=True)
    name = f"own_{len(start)}"
    (home / f"{name}.py").write_text("from analyzer.games import RedDog\nclass Own(RedDog): pass")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.chdir(start)
    run(f"report '{home / name}.py:Own' --hands 100")
    page = Path("report.html").read_text("utf-8")
    assert "alice" not in page
    assert f"folder that holds {name}.py" in page
    del sys.modules[name]
    sys.path.remove(str(home))
    monkeypatch.chdir(home)
    monkeypatch.setattr(sys, "path_importer_cache", {})
    code = html.unescape(re.search("<pre>(.*?)</pre>", page, re.S)[1])
    exec(code, {})
    assert Path("report.html").read_text("utf-8") == page


KILLED = """
import os, signal
from analyzer import count_study
from analyzer.games import RedDog
study = count_study(RedDog(), shoes=4, workers=2)
assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.mark.slow
def test_a_killed_program_leaves_no_worker_and_no_file(tmp_path):
    # This waits for all that share the program's output, as its workers do.
    env = ENV | {"TMPDIR": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", KILLED], env=env, capture_output=True, timeout=120)
    assert done.returncode == -9, done.stderr
    assert not list(tmp_path.iterdir())
