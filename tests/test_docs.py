"""The manual's examples run and print what it shows, and its links lead somewhere.

A page's blocks run in order and share their names. A `python` block only has to run. A `pycon`
block is a doctest, in which `...` stands for any text and the amount of white space is free.
"""

import doctest
import re
import sys
from fractions import Fraction
from math import comb
from pathlib import Path
from types import ModuleType

import pytest

import analyzer

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks_in(page):
    return list(re.finditer(r"^```(python|pycon)\n(.*?)^```", page.read_text("utf-8"), re.S | re.M))


@pytest.fixture
def run(monkeypatch):
    """Runs a page, and gives the names that it defines."""

    def run_page(page):
        module = ModuleType("__main__")  # as a reader's script is, so that workers get its classes
        monkeypatch.setitem(sys.modules, "__main__", module)
        names = vars(module)
        options = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        runner = doctest.DocTestRunner(verbose=False, optionflags=options)
        for block in blocks_in(page):
            kind, code = block.groups()
            line = block.string.count("\n", 0, block.start(2))
            if kind == "python":
                exec(compile("\n" * line + code, page, "exec"), names)
                continue
            test = doctest.DocTestParser().get_doctest(code, {}, page.name, str(page), line)
            test.globs, failures = names, []
            assert runner.run(test, out=failures.append, clear_globs=False).attempted
            assert not failures, "".join(failures)
        return names

    return run_page


@pytest.mark.slow
@pytest.mark.parametrize("page", list(filter(blocks_in, PAGES)), ids=lambda page: page.name)
def test_the_examples_run_and_print_what_is_shown(page, run):
    run(page)


def test_a_wrong_value_on_a_page_is_caught(run):
    page = Path("page.md")
    page.write_text("```python\nx = 2\n```\n\n```pycon\n>>> x + 2\n5\n```\n")
    with pytest.raises(AssertionError, match=r"(?s)line 6.*Expected:\s+5\s+Got:\s+4"):
        run(page)


def test_the_game_to_copy_is_the_one_that_its_page_describes(run):
    game = run(ROOT / "docs/adding-a-game.md")["BeatTwo"]()
    wins = [Fraction(comb(24 * below, 2), comb(311, 2)) for below in range(13)]
    evs = [win * Fraction(3, 2) - (1 - win) for win in wins]
    assert analyzer.solve(game).ev == sum(max(ev, 2 * ev) for ev in evs) / 13


def test_links_lead_somewhere():
    for page in [*PAGES, *ROOT.glob("tables/**/*.md")]:
        for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / link).exists(), f"{page.name} links to {link}"


@pytest.mark.parametrize("name", analyzer.__all__)
def test_a_public_name_has_an_example_and_is_in_the_manual(name):
    assert ">>>" in getattr(analyzer, name).__doc__
    assert any(name in page.read_text("utf-8") for page in PAGES)


@pytest.mark.slow
def test_the_readmes_first_example_shows_its_output_in_a_real_kernel(monkeypatch):
    from nbclient import NotebookClient
    from nbformat.v4 import new_code_cell, new_notebook

    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    text = (ROOT / "README.md").read_text("utf-8")
    code, shown = re.search(r"```python\n(.*?)```\s+```text\n(.*?)```", text, re.S).groups()
    notebook = NotebookClient(new_notebook(cells=[new_code_cell(code)])).execute()
    printed = "".join(output["text"] for output in notebook.cells[0].outputs)
    assert printed.split() == shown.split()
    assert "House edge 1.78%" in printed
