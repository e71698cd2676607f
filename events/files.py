"""Reading and writing users' files so that a failure is one clear line and damages nothing."""

import codecs
import os
import re
import stat
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO

from rulechart.events.errors import InputError

# How each report and picture opens. Nothing reads these formats back, so this is their one reader.
_REPORT = re.compile(
    b"|".join(
        [
            rb'<!doctype html>.{0,999}<meta name="generator" content="rulechart">',
            rb'<\?xml [^>]*>\s*<testsuites>\s*<testsuite name="rulechart ',
            rb"## Rule regression: ",
            rb"<!-- Made with rulechart\. -->",
            rb"rules,players,kind,deck,name,value,low,high,games\b",
            rb'<svg [^>]* role="img" aria-label="[^>]*>\s*<g class="graph" ',
            rb"digraph rulechart \{",
            rb'flowchart \w+\s+heading\["',
            rb"%PDF-1\.\d\n%\xb5\xed\xae\xfb",  # From Cairo, as a rulebook seldom is.
            rb"\x89PNG\r\n.{31}tEXtSoftware\0rulechart",
            rb"\x89PNG\r\n.{31}bKGD\0\xff\0\xff\0\xff.{8}IDAT",  # The release's, from Cairo.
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
            # Room is made for all that is asked for, which costs more than a short file's reading.
            data = file.read(likely := min(most, os.fstat(file.fileno()).st_size) + 1)
            data += file.read(most + 1 - likely) if len(data) == likely else b""
    except FileNotFoundError:
        raise InputError("no such file", path) from None
    except IsADirectoryError:
        raise InputError("this is a folder, and a file is needed", path) from None
    except OSError as error:
        raise InputError(f"cannot read it: {reason(error)}", path) from None
    if len(data) > most:
        raise InputError(f"the file is larger than the limit of {most // 2**20} MB", path)
    if not data or data.isspace():
        raise InputError("the file is empty", path)
    return data


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError):
        raise InputError("a file is in the way of this folder", path) from None
    except OSError as error:
        raise InputError(f"cannot make this folder: {reason(error)}", path) from None


def scratch_folder(files: Iterable[tuple[str, bytes]]) -> Path:
    """A folder with these files in it, which lasts as long as this process."""
    import atexit
    import shutil
    import tempfile

    folder = Path(tempfile.mkdtemp(prefix="rulechart-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    for name, content in files:
        (folder / name).write_bytes(content)
    return folder


def refuse_to_overwrite(path: Path) -> InputError:
    return InputError("the file exists; choose another name, or pass --force to replace it", path)


def lock(file: IO[bytes], path: Path, *, shared: bool = False) -> None:
    """Keep other writers off a file until it is closed, or this process dies. Readers may read."""
    try:
        if sys.platform == "win32":
            import msvcrt

            # Windows bars readers from a locked byte, so this one is far past any log's end.
            os.lseek(file.fileno(), 2**31 - 2, os.SEEK_SET)
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
            os.lseek(file.fileno(), 0, os.SEEK_END)
        else:
            import fcntl

            fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        cause = "another rulechart is playing this game; quit that one first"
        raise InputError(cause, path) from None
    except OSError:
        pass  # Some network disks have no locks.


def write_file(
    path: Path, data: bytes | str, *, overwrite: bool = True, like: Path | None = None
) -> None:
    """Write all of a file or none of it: what was there stays until the new one is whole.

    The file takes the permissions of `like`, or else of the one that it replaces.
    """
    write_files({path: data}, overwrite=overwrite, like=like)


def write_files(
    files: Mapping[Path, bytes | str], *, overwrite: bool = True, like: Path | None = None
) -> None:
    """Write files that belong together: none takes its place until all are whole."""
    drafts: dict[Path, Path] = {}
    try:
        for path, data in files.items():
            content = data.encode() if isinstance(data, str) else data
            if path.is_dir():
                raise InputError("this is a folder, and a file name is needed", path)
            if _is_a_stream(path):
                with path.open("ab") as stream:
                    stream.write(content)
                continue
            if not (is_there := path.exists()):
                make_folder(path.parent)
            elif overwrite:
                with suppress(PermissionError), path.open("rb") as old:
                    lock(old, path, shared=True)
            else:
                raise refuse_to_overwrite(path)
            real = _behind_links(path)
            drafts[path] = real.with_name(f".{real.name[:100]}.{os.getpid()}.{len(drafts)}.part")
            _write_draft(drafts[path], content, like or (path if is_there else None))
        for path, draft in drafts.items():
            draft.replace(_behind_links(path))
    except BaseException as error:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()
        if isinstance(error, OSError):
            raise InputError(f"cannot write it: {reason(error)}", path) from None
        raise


def check_report(path: Path, *, force: bool = False) -> None:
    """Refuse a place for a report, unless it is free, empty, or holds an earlier report."""
    try:
        if path.is_dir():
            raise InputError("this is a folder, and a file name is needed", path)
        if force or not path.exists() or _is_a_stream(path):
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


def _is_a_stream(path: Path) -> bool:
    """A device, a pipe or our own output must not be replaced by a rename."""
    is_output = str(path) in ("/dev/stdout", "/dev/stderr")
    return path.exists() and (is_output or not path.is_file())


def _behind_links(path: Path) -> Path:
    return path.resolve() if path.is_symlink() else path


def _write_draft(draft: Path, content: bytes, like: Path | None) -> None:
    with draft.open("wb") as file:
        if like is not None:
            _copy_permissions(like.stat(), draft)
        file.write(content)
        if like is not None:  # Something is at stake if the power fails.
            file.flush()
            os.fsync(file.fileno())


def _copy_permissions(old: os.stat_result, path: Path) -> None:
    """As far as this user may, and this disk can."""
    if sys.platform != "win32":
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError):
                os.chown(path, owner, group)
    with suppress(OSError):
        path.chmod(stat.S_IMODE(old.st_mode))
