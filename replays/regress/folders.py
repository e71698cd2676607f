"""Finding the games among the files that a user names."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from rulechart.events.errors import Problem
from rulechart.events.files import reason

ORIGINAL = re.compile(r"\.orig[0-9]*$")
"""What `--accept` adds to the name of a log that it replaces."""

_ALWAYS = (".jsonl", ".txt")
_NEVER = (".toml", ".xml", ".md", ".rst", ".html", ".py", ".yml", ".yaml", ".bak")
_START = re.compile(rb'\A\W*type"\s*:\s*"header"|^\W*game\s*:', re.IGNORECASE | re.MULTILINE)


def is_game(path: Path) -> bool:
    """Whether a file in a folder is taken for a game, and so reported if it cannot be read."""
    name, suffix = path.name.lower(), path.suffix.lower()
    if name.startswith((".", "readme")) or name.endswith("~") or ORIGINAL.search(name):
        return False
    if suffix in _NEVER or (os.path.exists(path) and not os.path.isfile(path)):  # noqa: PTH110, PTH113
        return False
    if suffix in _ALWAYS:
        return True
    try:
        with path.open("rb") as file:
            return _START.search(file.read(2048).replace(b"\0", b"")) is not None
    except OSError:
        return False


def game_files(paths: Iterable[str | Path], problems: list[Problem]) -> list[str]:
    """Each named file, and the games in and below each named folder, once each and in order."""
    found: dict[str, str] = {}
    for path in map(str, paths):
        files = list(_games_below(path, problems)) if os.path.isdir(path) else [path]  # noqa: PTH112
        if not files:
            problems.append(Problem("no games here: no .jsonl logs, and no .txt notation", path))
        for file in files:
            found.setdefault(os.path.realpath(file), file)
    return list(found.values())


def _games_below(folder: str, problems: list[Problem]) -> Iterator[str]:
    def note(error: OSError) -> None:
        problems.append(Problem(f"cannot read it: {reason(error)}", str(error.filename)))

    for parent, folders, names in os.walk(folder, onerror=note):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            if is_game(path := Path(parent, name)):
                yield str(path)
