"""The demo's folder. The demo writes over its own files there, but not once they are edited."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

from rulechart.events.errors import InputError
from rulechart.events.files import make_folder, write_file

MARK = ".rulechart-demo"
"""It lists a digest of each log, notes file and amendment that the demo left."""
_FIRST_LINE = "rulechart demo writes over the files that it made here, unless they have changed."
_SECONDS_TO_RUN = 60


@contextmanager
def demo_folder(folder: Path, games: Sequence[str], *, force: bool) -> Iterator[None]:
    make_folder(folder)
    if not force and (theirs := _in_the_way(folder, games)):
        cause = "the demo would write over this; choose another --out, or pass --force"
        raise InputError(cause, theirs[0])
    _mark(folder, games)
    try:
        yield
    finally:
        _mark(folder, games)


def _in_the_way(folder: Path, games: Sequence[str]) -> list[Path]:
    mark = folder / MARK
    if not mark.exists():
        ours = (*games, "edit", "errata", "findings", "games", "witnesses")
        there = sorted(folder.iterdir())
        return [path for path in there if path.name.partition(".")[0].partition("-")[0] in ours]
    lines = mark.read_text("utf-8", "replace").splitlines()
    if _FIRST_LINE in lines:
        return [path for path in _kept(folder, games) if _digest(path) not in lines]
    # Version 0.1 listed nothing, and wrote its mark just before its files.
    ended = mark.stat().st_mtime + _SECONDS_TO_RUN
    return [path for path in _kept(folder, games) if path.stat().st_mtime > ended]


def _kept(folder: Path, games: Sequence[str]) -> list[Path]:
    """Not reports, pictures or witnesses, since each is recognised when it is replaced."""
    patterns = ["edit/amendment.rules"]
    for game in games:
        patterns += [f"{game}.jsonl", f"{game}.txt", f"games/{game}-0000??.jsonl"]
    return sorted(path for pattern in patterns for path in folder.glob(pattern) if path.is_file())


def _mark(folder: Path, games: Sequence[str]) -> None:
    write_file(folder / MARK, "\n".join([_FIRST_LINE, *map(_digest, _kept(folder, games)), ""]))


def _digest(path: Path) -> str:
    return sha256(path.read_bytes()).hexdigest()
