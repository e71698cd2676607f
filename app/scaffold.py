"""The files that `rulechart new` writes."""

import os
import re
from pathlib import Path
from string import Template

from rulechart.events.errors import InputError, quoted
from rulechart.events.files import write_file
from rulechart.model.editions.catalog import installed_games

_TEMPLATES = Path(__file__).with_name("templates")
_RULEBOOK = "game.rules.txt"


def write_rulebook(path: Path) -> Path:
    """A small working game in the rule language, named after its file, which must be new."""
    title = _title_of(path.stem)
    text = Template((_TEMPLATES / _RULEBOOK).read_text("utf-8"))
    if os.path.lexists(path):
        raise InputError("the file exists; choose another name", path)
    write_file(path, text.substitute(name=path.stem.replace("-", "_"), title=title))
    return path


def _title_of(name: str) -> str:
    if not re.fullmatch(r"[^\W\d_][\w-]{0,60}", name):
        raise InputError(f"a game's name is one word that starts with a letter, not {quoted(name)}")
    if name.lower() in installed_games():
        raise InputError(f"a game called {name.lower()} is already installed; choose another name")
    return re.sub(r"[_-]+", " ", name).strip().capitalize()


def write_game(folder: Path) -> list[Path]:
    """A small working game and its test, named after the folder, which must be new or empty."""
    name, title = folder.name, _title_of(folder.name)
    if folder.is_dir() and any(folder.iterdir()):
        raise InputError("this folder is not empty; choose another name", folder)
    written = []
    for template in sorted({*_TEMPLATES.glob("*.txt")} - {_TEMPLATES / _RULEBOOK}):
        text = Template(template.read_text("utf-8")).substitute(name=name, title=title, folder=name)
        # pytest cannot collect two test files of one name from folders that are not packages.
        file = template.stem.replace("test_game", f"test_{name.replace('-', '_')}")
        write_file(folder / file, text, overwrite=False)
        written.append(folder / file)
    return written
