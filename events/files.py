"""Reading and writing users' files so that a failure is one clear line and damages nothing."""

import codecs
import os
import re
from pathlib import Path

from rulechart.events.errors import InputError

# How each report and picture opens. Nothing reads these formats back, so this is their one reader.
_REPORT = re.compile(
    b"|".join(
        [
            rb'<!doctype html>.{0,999}<meta name="generator" content="rulechart">',
            rb'<\?xml [^>]*>\s*<testsuites>\s*<testsuite name="rulechart ',
            rb"## Rule regression: ",
            rb"rules,players,kind,deck,name,value,low,high,games\b",
            rb'<svg [^>]* role="img" aria-label="[^>]*>\s*<g class="graph" ',
            rb"digraph rulechart \{",
            rb'flowchart \w+\s+heading\["',
            rb"%PDF-1\.\d\n%\xb5\xed\xae\xfb",  # From Cairo, as a rulebook seldom is.
            rb"\x89PNG\r\n",
        ]
    ),
    re.DOTALL,
)
_OPENING = 8192


def reason(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


def read_bytes(path: Path, most: int) -> bytes:
    """The whole of a file that is neither empty nor larger than `most` bytes."""
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except FileNotFoundError:
        raise InputError("no such file", path) from None
    except IsADirectoryError:
        raise InputError("this is a folder, and a file is needed", path) from None
    except OSError as error:
        raise InputError(f"cannot read it: {reason(error)}", path) from None
    if len(data) > most:
        raise InputError(f"the file is larger than the limit of {most // 2**20} MB", path)
    if not data.strip():
        raise InputError("the file is empty", path)
    return data


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError):
        raise InputError("a file is in the way of this folder", path) from None
    except OSError as error:
        raise InputError(f"cannot make this folder: {reason(error)}", path) from None


def refuse_to_overwrite(path: Path) -> InputError:
    return InputError("the file exists; choose another name, or pass --force to replace it", path)


def write_file(path: Path, data: bytes | str, *, overwrite: bool = True) -> None:
    """Write all of a file or none of it: what was there stays until the new one is whole."""
    content = data.encode() if isinstance(data, str) else data
    try:
        if path.is_dir():
            raise InputError("this is a folder, and a file name is needed", path)
        if path.exists() and not path.is_file():
            path.write_bytes(content)  # A device or a pipe must not be replaced by a rename.
        elif path.exists() and not overwrite:
            raise refuse_to_overwrite(path)
        else:
            make_folder(path.parent)
            _replace(path.resolve() if path.is_symlink() else path, content)
    except OSError as error:
        raise InputError(f"cannot write it: {reason(error)}", path) from None


def check_report(path: Path, *, force: bool = False) -> None:
    """Refuse a place for a report, unless it is free, empty, or holds an earlier report."""
    try:
        if path.is_dir():
            raise InputError("this is a folder, and a file name is needed", path)
        if force or not path.is_file():
            return
        with path.open("rb") as file:
            opening = file.read(_OPENING)
    except OSError as error:
        raise InputError(f"cannot write it: {reason(error)}", path) from None
    text = opening.removeprefix(codecs.BOM_UTF8)
    if not _REPORT.match(text) and (text.strip() or len(opening) == _OPENING):
        raise InputError(
            "the file exists, and is not a report or picture by rulechart; "
            "choose another name, or pass --force to replace it",
            path,
        )


def write_report(path: Path, data: bytes | str, *, force: bool = False) -> None:
    """Write a report or a picture. It replaces an earlier one, but a user's file only by force."""
    check_report(path, force=force)
    write_file(path, data)


def _replace(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{path.name[:100]}.{os.getpid()}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
