"""Compiled rulebooks, on disk. A cache that is missing, read-only or damaged costs only time."""

import marshal
import os
import sys
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from types import CodeType

import msgspec

from rulechart.events.errors import InputError
from rulechart.events.files import write_file
from rulechart.model.language.plan import Plan

KEPT = 200


def _folder() -> Path:
    if named := os.environ.get("RULECHART_CACHE"):
        return Path(named)
    from platformdirs import user_cache_path

    return user_cache_path("rulechart", appauthor=False)


@cache
def _compiler() -> str:
    """It changes with this package's files, and with the Python whose bytecode is kept."""
    here = Path(__file__).parent
    files = [here.parents[1] / "events" / "limits.py", *here.rglob("*.py"), *here.rglob("*.lark")]
    stats = sorted((file.name, (stat := file.stat()).st_size, stat.st_mtime_ns) for file in files)
    return repr((sys.version, stats))


def key_of(texts: object) -> str:
    return sha256(_compiler().encode() + msgspec.msgpack.encode(texts)).hexdigest()[:32]


def read(key: str) -> bytes:
    """Empty if nothing whole is kept."""
    with suppress(OSError, RuntimeError):
        data = (_folder() / key).read_bytes()
        if data[:32] == sha256(key.encode() + data[32:]).digest():
            return data[32:]
    return b""


def write(key: str, data: bytes) -> None:
    with suppress(OSError, RuntimeError, InputError):
        write_file(_folder() / key, sha256(key.encode() + data).digest() + data)
        ours = sorted(_folder().glob("[0-9a-f]" * len(key)), key=lambda file: file.stat().st_mtime)
        for file in ours[:-KEPT]:
            file.unlink()


def kept(key: str) -> tuple[Plan, CodeType] | None:
    with suppress(ValueError, EOFError, msgspec.DecodeError):
        plan, code = msgspec.msgpack.decode(read(key), type=tuple[Plan, bytes])
        return plan, marshal.loads(code)
    return None


def keep(key: str, plan: Plan, code: CodeType) -> None:
    write(key, msgspec.msgpack.encode((plan, marshal.dumps(code))))
