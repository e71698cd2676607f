import ast
import re
import tomllib
from pathlib import Path

import pytest

from rulechart.model.catalog import shipped_games

ROOT = Path(__file__).parent.parent
LAYERS = ["app", "terminal", "diagrams", "checks", "bots", "replays", "model", "events"]


def sources(layer):
    return [file for file in (ROOT / layer).rglob("*.py") if "node_modules" not in file.parts]


def imports(statements):
    for node in statements:
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{name.name}" for name in node.names)
        elif isinstance(node, ast.Import):
            yield from (name.name for name in node.names)


@pytest.mark.parametrize("layer", LAYERS[1:])
def test_imports_run_one_way(layer):
    below = LAYERS[LAYERS.index(layer) :]
    for file in sources(layer):
        for name in imports(ast.walk(ast.parse(file.read_text(encoding="utf-8")))):
            if name.startswith("rulechart."):
                assert name.split(".")[1] in below, f"{file} imports {name}"


@pytest.mark.parametrize("game", shipped_games())
def test_only_a_games_own_folder_knows_it(game):
    for file in (file for layer in LAYERS for file in sources(layer)):
        if file.parent != ROOT / "model" / game:
            text = file.read_text(encoding="utf-8")
            assert not re.search(rf"model\.{game}|[\"']{game}[\"']", text), file


def test_every_package_is_installed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = {file.parent.relative_to(ROOT) for layer in LAYERS for file in sources(layer)}
    found = {".".join(("rulechart", *folder.parts)).replace(".app", "", 1) for folder in folders}
    assert found == {name for name in listed if not name.endswith(".templates")}
