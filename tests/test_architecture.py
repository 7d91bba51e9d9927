"""The code keeps to docs/architecture.md. Examples in docstrings are text here, and so are free."""

import ast
import re
from importlib.util import resolve_name
from pathlib import Path

import pytest

import analyzer
from analyzer import games

PACKAGE = Path(analyzer.__file__).parent
SOLVER = ["support", "cards", "rules", "engines", "frames", "strategies", "results", "studies"]
LAYERS = [*SOLVER, "files", "publishing", "auditing", "practice", "command"]
# Public in spite of their underscore: those of named tuples, os and sys.
DOCUMENTED = {"_asdict", "_field_defaults", "_fields", "_make", "_replace", "_exit", "_getframe"}


def modules():
    """The name and source of each module. A package's ends in __init__."""
    for file in sorted(PACKAGE.rglob("*.py")):
        name = ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts)
        yield name, file.read_text("utf-8")


def imports(module, source):
    """All that a module takes from the package, each by its full name where it is defined."""
    nodes = list(ast.walk(ast.parse(source)))
    package = module.rpartition(".")[0]
    found, bound = set(), {}
    for node in nodes:
        if isinstance(node, ast.Import):
            for alias in node.names:
                found.add(alias.name)
                top = alias.name.partition(".")[0]
                bound[alias.asname or top] = alias.name if alias.asname else top
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                found.add(f"{origin}.{alias.name}")
                bound[alias.asname or alias.name] = f"{origin}.{alias.name}"
        elif isinstance(node, ast.Call) and re.search(
            r"(import_module|__import__)$", ast.unparse(node.func)
        ):
            names = [arg.value for arg in node.args[:1] if isinstance(arg, ast.Constant)]
            found |= {resolve_name(name, package) for name in names}
    for node in nodes:  # `import analyzer`, and later `analyzer.CardSharks`
        if isinstance(node, ast.Attribute):
            first, _, rest = ast.unparse(node).partition(".")
            if first in bound:
                found.add(f"{bound[first]}.{rest}")
    if "analyzer.*" in found:
        found |= {f"analyzer.{name}" for name in analyzer.__all__}
    return {home(name) for name in found if name.startswith("analyzer.")}


def home(name):
    first = name.split(".")[1]
    return f"{getattr(analyzer, first).__module__}.{first}" if first in analyzer.__all__ else name


def within(name, package):
    return f"{name}.".startswith(f"analyzer.{package}.")


def layer(name):
    """A place in the order of the layers, or -1 for what stands beside them."""
    return next((i for i, each in enumerate(LAYERS) if within(name, each)), -1)


def from_its_right(module, name):
    return 0 <= layer(module) < layer(name)


def a_game_in_generic_code(module, name):
    if not within(name, "games") or within(module, "games"):
        return False
    if within(module, "publishing.tables"):
        return False
    is_the_list = name == "analyzer.games" or within(name, "games.SHIPPED")
    return not (layer(module) >= len(SOLVER) and is_the_list)


def more_than_rules_in_a_games_rules(module, name):
    """The rules are a game's `rules.py`, or the one file that a small game is."""
    is_rules = re.fullmatch(r"analyzer\.games\.(\w+\.rules|(?!__init__)\w+)", module)
    return bool(is_rules) and layer(name) > LAYERS.index("rules")


FAULTS = [from_its_right, a_game_in_generic_code, more_than_rules_in_a_games_rules]


@pytest.mark.parametrize("is_fault", FAULTS)
def test_nothing_imports(is_fault):
    every = [(module, name) for module, source in modules() for name in imports(module, source)]
    assert [f"{module} imports {name}" for module, name in every if is_fault(module, name)] == []


def test_every_folder_has_its_place():
    assert {file.parent.name for file in PACKAGE.glob("*/*.py")} == {*LAYERS, "games"}


@pytest.mark.parametrize(
    ("module", "source", "is_fault"),
    [
        ("engines.x", "from analyzer import CardSharks", a_game_in_generic_code),
        ("engines.x", "import analyzer as a\na.CardSharks()", a_game_in_generic_code),
        ("engines.x", "from analyzer import *", a_game_in_generic_code),
        ("studies.x", "from analyzer.games import SHIPPED", a_game_in_generic_code),
        ("command.x", "from analyzer import games\ngames.CardSharks", a_game_in_generic_code),
        ("engines.x", "import analyzer.results.result", from_its_right),
        ("engines.x", "from analyzer import results", from_its_right),
        ("engines.x", "from ..results import result", from_its_right),
        ("engines.deep.__init__", "from ... import solve", from_its_right),
        ("engines.x", "def f():\n    from analyzer.results import result", from_its_right),
        ("engines.x", "importlib.import_module('analyzer.results')", from_its_right),
        ("games.war.rules", "from analyzer import solve", more_than_rules_in_a_games_rules),
        ("games.war", "import analyzer.engines", more_than_rules_in_a_games_rules),
    ],
)
def test_every_form_of_import_is_seen(module, source, is_fault):
    module = f"analyzer.{module}"
    assert any(is_fault(module, name) for name in imports(module, source))


def borrowed(source):
    """The underscore names that a module uses and does not define. Protocols end in one too."""
    used, own = set(), set()
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.arg(arg=name):
                own.add(name)
            case ast.Name(id=name, ctx=ast.Store()):
                own.add(name)
            case ast.Attribute(attr=name, ctx=ast.Store(), value=ast.Name(id="self")):
                own.add(name)
            case ast.Attribute(attr=name) | ast.alias(name=name) | ast.keyword(arg=str(name)):
                used.add(name)
            case ast.Call(func=ast.Name(id="getattr"), args=[_, ast.Constant(value=name), *_]):
                used.add(name)
    return {name for name in used - own - DOCUMENTED if re.fullmatch(r"_\w*[^_]", name)}


def test_every_use_of_an_underscore_name_is_seen():
    source = "from a import _b\nc._d(_e=getattr(c, '_f'))\ndef _own(): c._own, c.__doc__"
    assert borrowed(source) == {"_b", "_d", "_e", "_f"}


def test_no_module_reads_anothers_underscore_names():
    found = {module: borrowed(source) for module, source in modules()}
    for template in (*PACKAGE.rglob("*.html"), *PACKAGE.rglob("*.jinja")):
        found[template.name] = set(re.findall(r"\w\.(_\w*[a-z])\b", template.read_text("utf-8")))
    assert {module: sorted(names) for module, names in found.items() if names} == {}


def test_the_public_names_are_all_that_the_package_shows():
    everything = {}
    exec("from analyzer import *", everything)
    assert {*everything} - {"__builtins__"} == {*dir(analyzer)} - {"__version__"}
    assert {kind.__name__ for kind in games.SHIPPED.values()} <= {*games.__all__}
