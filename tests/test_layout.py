import ast
import re
import tomllib
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

from rulechart.model.editions.catalog import shipped_games

ROOT = Path(__file__).parent.parent
LAYERS = {
    "": "app terminal diagrams checks bots replays workers model events",
    "model": "editions released games runners language dialect sheets chart",
    "checks": "pins conformance exhaustive sampled findings walks sensing",
    "diagrams": "handout drawing pages rulebook game_graphs rule_diagrams formats",
}
"""What each of these folders may hold. A part imports only from those after it."""
TOP = LAYERS[""].split()


def sources():
    """Each module's text, by its path from the root, such as ("model", "chart", "table")."""
    files = (file for folder in TOP for file in (ROOT / folder).rglob("*.py"))
    return {
        file.relative_to(ROOT).with_suffix("").parts: file.read_text(encoding="utf-8")
        for file in files
    }


def named_in(module, text):
    """The dotted names that a module imports, at any depth, or holds in a string."""
    package = ["rulechart", *module[module[0] == "app" : -1]]
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.ImportFrom):
            above = package[: len(package) + 1 - node.level] if node.level else []
            home = ".".join(filter(None, [*above, node.module]))
            yield from (f"{home}.{each.name}" for each in node.names)
        elif isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            # A string that only begins a name is completed at run time, with any module below.
            name = re.fullmatch(r"(rulechart(\.\w+)+)\.?", node.value)
            if name and name[1] != "rulechart.games":  # The group of entry points.
                yield name[1]


def imports(modules):
    for module, text in modules.items():
        for name in named_in(module, text):
            top, *path = name.split(".")
            if top == "rulechart":
                path = path if path and path[0] in TOP else ["app", *path]
                heads = (tuple(path[:size]) for size in range(len(path), 0, -1))
                found = (m for head in heads for m in (head, (*head, "__init__")) if m in modules)
                yield module, next(found)


def faults(modules):
    """An import counts in the folder where its two paths part, from one part of it to another."""
    folders = {}
    for source, target in imports(modules):
        if source != target:
            at = next(n for n, (a, b) in enumerate(zip(source, target, strict=False)) if a != b)
            folder, user, used = "/".join(source[:at]), source[at], target[at]
            folders.setdefault(folder, {}).setdefault(user, set()).add(used)
            order = LAYERS.get(folder, "").split()
            if user in order and used in order[: order.index(user)]:
                yield f"{'/'.join(source)} imports {'/'.join(target)}, which is above it"
    for folder, graph in folders.items():
        try:
            TopologicalSorter(graph).prepare()
        except CycleError as error:
            yield f"a circle in {folder}/: {', '.join(sorted(set(error.args[1])))}"


def test_imports_run_one_way():
    assert list(faults(sources())) == []


@pytest.mark.parametrize(
    "line",
    [
        "import rulechart.diagrams.drawing",
        "from rulechart import Chart",
        "from ..runners import run",
        "def late():\n    from rulechart.model.runners.run import Run",
        "if TYPE_CHECKING:\n    from rulechart.model.runners import run",
        "import_module('rulechart.diagrams.drawing')",
        "import_module(f'rulechart.diagrams.{name}')",
    ],
)
def test_an_import_from_above_is_found_wherever_it_stands(line):
    paths = ["app/__init__", "diagrams/__init__", "diagrams/drawing", "model/runners/run"]
    modules = {tuple(path.split("/")): "" for path in paths}
    (fault,) = faults(modules | {("model", "chart", "table"): line})
    assert fault.startswith("model/chart/table imports")


def test_a_circle_is_found_between_modules_and_between_folders():
    modules = {("bots", "a"): "from . import b", ("bots", "b"): "def f():\n    from . import a"}
    assert list(faults(modules)) == ["a circle in bots/: a, b"]
    modules = {("bots", "x", "a"): "from ..y import b", ("bots", "y", "b"): ""}
    modules |= {("bots", "y", "c"): "from ..x import a"}
    assert list(faults(modules)) == ["a circle in bots/: x, y"]


@pytest.mark.parametrize("folder", [folder for folder in LAYERS if folder])
def test_each_part_of_a_layered_folder_has_its_place(folder):
    parts = {module[1] for module in sources() if module[0] == folder}
    assert parts - {"__init__", *LAYERS[folder].split()} == set()


@pytest.mark.parametrize("game", shipped_games())
def test_only_what_serves_the_release_knows_a_game(game):
    for module, text in sources().items():
        if module[:2] != ("model", "released"):
            assert not re.search(rf"[\"']{game}[\"']", text), module


def test_every_folder_is_installed():
    setup = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
    folders = {file.parent.name for file in ROOT.glob("*/__init__.py")}
    assert {setup["package-dir"][name] for name in setup["packages"]} == folders == set(TOP)
    modules = sources()
    assert [module for module in modules if (*module[:-1], "__init__") not in modules] == []
