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
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def name_of(page):
    return page.relative_to(ROOT).as_posix()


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
@pytest.mark.parametrize("page", list(filter(blocks_in, PAGES)), ids=name_of)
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


def anchors_in(page):
    """The anchors that GitHub gives to a page's headings. A comment in code is no heading."""
    prose = re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.S | re.M)
    headings = re.findall(r"^#+ (.*)", prose, re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def broken_links(page):
    broken = []
    for link in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text("utf-8")):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_in(target)):
            broken.append(link)
    return broken


def test_links_lead_somewhere():
    pages = [*PAGES, ROOT / "CHANGELOG.md", *ROOT.glob("tables/**/*.md")]
    assert not [f"{name_of(page)}: {link}" for page in pages for link in broken_links(page)]


def test_a_link_to_a_missing_page_or_heading_is_caught():
    Path("other.md").write_text("## The `Game`'s pays\n\n```python\n# comment\n```\n")
    sound = ["#top", "other.md", "other.md#the-games-pays"]
    broken = ["#the-games-pays", "gone.md", "other.md#top", "other.md#comment"]
    page = Path("page.md")
    page.write_text("# Top\n" + " ".join(f"[link]({link})" for link in sound + broken))
    assert broken_links(page) == broken


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert not [page for page in PAGES[1:] if f"]({name_of(page)})" not in readme]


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
