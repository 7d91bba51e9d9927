"""The manual's examples run, its links lead somewhere, and the code keeps to its architecture."""

import ast
import re
import runpy
from pathlib import Path

import pytest

import analyzer

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
LAYERS = [
    "support",
    "cards",
    "rules",
    "engines",
    "strategies",
    "results",
    "studies",
    "presentation",
]


def code_in(page):
    return "\n".join(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.S))


def run(page):
    Path("example.py").write_text(code_in(page), "utf-8")
    return runpy.run_path("example.py")


@pytest.mark.slow
@pytest.mark.parametrize("page", list(filter(code_in, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page):
    assert run(page)


def test_casino_war_gives_its_published_edges():
    war = run(ROOT / "docs/adding-a-game.md")["CasinoWar"]()
    results = (
        analyzer.evaluate(war, lambda _: "War", analyzer.Shoe.decks(n)) for n in (1, 2, 4, 6, 8)
    )
    edges = [f"{float(100 * result.house_edge):.2f}" for result in results]
    assert edges == ["2.42", "2.70", "2.84", "2.88", "2.90"]


def test_links_lead_somewhere():
    for page in [*PAGES, *ROOT.glob("tables/**/*.md")]:
        for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / link).exists(), f"{page.name} links to {link}"


@pytest.mark.parametrize("name", analyzer.__all__)
def test_a_public_name_has_an_example_and_is_in_the_manual(name):
    assert ">>>" in getattr(analyzer, name).__doc__
    assert any(name in page.read_text("utf-8") for page in PAGES)


@pytest.mark.parametrize("layer", LAYERS)
def test_nothing_imports_from_its_right(layer):
    allowed = LAYERS[: LAYERS.index(layer) + 1]
    for file in (ROOT / "analyzer" / layer).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("analyzer."):
                assert node.module.split(".")[1] in allowed, f"{file.name} imports {node.module}"
                if layer == "engines":
                    assert not re.search("card_sharks|catch_a_wave|dealer", node.module)
