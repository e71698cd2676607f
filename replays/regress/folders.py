"""Finding the games among the files that a user names."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from rulechart.events.errors import Problem
from rulechart.events.files import reason
from rulechart.events.log import looks_like_a_log
from rulechart.replays.opening import games_at

ORIGINAL = re.compile(r"\.orig[0-9]*$")
"""What `--accept` adds to the name of a log that it replaces."""

_ALWAYS = (".jsonl", ".txt")
_NEVER: tuple[str, ...] = (".toml", ".xml", ".md", ".rst", ".html", ".py", ".yml", ".yaml", ".bak")
_NEVER += (".rules", ".strategy")
_HEAD = 8192
"""How much of a file with any other name is looked at."""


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
            return _starts_like_a_game(file.read(_HEAD))
    except OSError:
        return False


def _starts_like_a_game(head: bytes) -> bool:
    """The readers are asked leniently, so that a damaged game is reported and not passed over."""
    from rulechart.replays.notation.lines import lines_of

    if looks_like_a_log(head):
        return b'"header"' in head.partition(b",")[0]
    # The key is ASCII, so this finds it in any encoding, and nothing need be guessed yet.
    text = head.replace(b"\0", b"").replace(b"\r", b"\n").decode(errors="ignore").lstrip("\ufeff")
    return any(line.key == "game" for line in lines_of(text, ""))


def game_files(paths: Iterable[str | Path], problems: list[Problem]) -> list[str]:
    """Each named file, and the games in and below each named folder, once each and in order."""
    found: dict[str, str] = {}
    for path in map(str, paths):
        files = list(_games_below(path, problems)) if os.path.isdir(path) else [path]  # noqa: PTH112
        if not files:
            problems.append(Problem("no games here: no .jsonl logs, and no .txt notation", path))
        for file in files:
            found.setdefault(os.path.realpath(file), file)
    return [game for file in found.values() for game in games_at(file)]


def _games_below(folder: str, problems: list[Problem]) -> Iterator[str]:
    def note(error: OSError) -> None:
        problems.append(Problem(f"cannot read it: {reason(error)}", str(error.filename)))

    seen = set()
    for parent, folders, names in os.walk(folder, onerror=note, followlinks=True):
        if (real := os.path.realpath(parent)) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            if is_game(path := Path(parent, name)):
                yield str(path)
            elif "." not in name and os.path.islink(path) and not os.path.exists(path):  # noqa: PTH110, PTH114
                problems.append(Problem("this link leads nowhere", str(path)))
