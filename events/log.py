"""Logs as JSON Lines: a header, then one event a line."""

import codecs
import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache, reduce
from io import BytesIO
from itertools import islice
from operator import or_
from pathlib import Path
from typing import IO, Any, Self

import msgspec

from rulechart.events import limits
from rulechart.events.errors import InputError, Problem
from rulechart.events.event import SHARED, Event
from rulechart.events.files import lock, make_folder, reason, refuse_to_overwrite, write_file
from rulechart.events.header import FORMAT, Header

EventTypes = tuple[type[Event], ...]

_ENCODER = msgspec.json.Encoder()
_UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


class Log(msgspec.Struct):
    """A game in memory. `lines` gives each event's line in `file`, where it is not seq + 1.

    A log that was migrated as it was opened has the file's own as `stored`, and in `seqs` the
    number there of each event, or of the one that it leads up to.
    """

    header: Header
    events: list[Event]
    file: str = ""
    lines: Sequence[int] = ()
    warnings: tuple[Problem, ...] = ()
    stored: "Log | None" = None
    seqs: Sequence[int] = ()

    def own_seq(self, seq: int) -> int:
        """An event's number as its file counts, which is the one to show."""
        if self.stored is None or seq < 1:
            return seq
        if seq <= len(self.events):
            return self.seqs[seq - 1]
        return len(self.stored.events) + 1

    def line_of(self, index: int) -> int:
        return self.lines[min(index, len(self.lines) - 1)] if self.lines else index + 2

    def encode(self) -> bytes:
        return _encoded([self.header, *self.events])

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        write_file(Path(path), self.encode(), overwrite=overwrite)


def _encoded(lines: Iterable[Header | Event], after: int = 0) -> bytes:
    """The lines that follow so many bytes of a log. What could not be read back is refused."""
    data = encode_events(lines)
    if after + len(data) > limits.LOG_BYTES:
        raise InputError(
            f"this game's log would be larger than the limit of {limits.LOG_BYTES // 2**20} MB; "
            "set a lower turn_limit"
        )
    if len(data) > limits.LINE_BYTES and max(map(len, BytesIO(data))) > limits.LINE_BYTES:
        raise InputError(
            "a line of this game's log would be longer than the limit of "
            f"{limits.LINE_BYTES // 2**20} MB; use fewer cards, or less text on them"
        )
    return data


class _Version(msgspec.Struct):
    type: str = ""
    format: Any = None


def looks_like_a_log(data: bytes) -> bool:
    return data.removeprefix(codecs.BOM_UTF8).lstrip()[:1] == b"{"


def decode_header(data: bytes, file: str) -> Header:
    """The header of a log, which names the game whose events the other lines hold."""
    line = BytesIO(data).readline().removeprefix(codecs.BOM_UTF8).removesuffix(b"\n")
    _check_length(line, file, 1)
    try:
        version = msgspec.json.decode(line, type=_Version)
    except _UNREADABLE:
        raise InputError("this is not a log: the first line is not a header", file, 1) from None
    if version.type != "header":
        raise InputError("the header is missing: a log starts with it", file, 1)
    if type(version.format) is int and version.format > FORMAT:
        raise InputError(
            f"this log has format {version.format}, and this rulechart reads up to format "
            f"{FORMAT}; upgrade rulechart to open it",
            file,
            1,
        )
    try:
        header = msgspec.json.decode(line, type=Header)
    except _UNREADABLE as error:
        raise InputError(f"the header cannot be read: {error}", file, 1) from None
    if not 1 <= header.format <= FORMAT:
        raise InputError(f"there is no log format {header.format}", file, 1)
    if header.format == 1 and header.rulebook is not None:
        raise InputError("a log of format 1 carries no rulebook", file, 1)
    return header


def decode_log(data: bytes, header: Header, types: EventTypes, file: str) -> Log:
    """The events under a header. A last line that a crash cut short costs only a warning."""
    if len(data) <= limits.LINE_BYTES:
        body = data.partition(b"\n")[2]
        with suppress(*_UNREADABLE):
            events = decode_events(body, types)
            if len(events) == body.count(b"\n"):
                return Log(header, events, file)
    return _decode_line_by_line(data, header, types, file)


def encode_events(events: Iterable[Header | Event]) -> bytes:
    return _ENCODER.encode_lines(events)


def decode_events(lines: bytes, types: EventTypes) -> list[Event]:
    return _decoder(types).decode_lines(lines)


def _decode_line_by_line(data: bytes, header: Header, types: EventTypes, file: str) -> Log:
    decoder = _decoder(types)
    events, lines, warnings = [], [], []
    for number, line in enumerate(islice(BytesIO(data), 1, None), start=2):
        if not line.strip():
            continue
        _check_length(line, file, number)
        try:
            events.append(decoder.decode(line))
        except _UNREADABLE as error:
            if line.endswith(b"\n") or isinstance(error, msgspec.ValidationError):
                raise InputError(f"this line is not an event: {error}", file, number) from None
            warnings.append(Problem("the last line is cut short, and is left out", file, number))
        else:
            lines.append(number)
    return Log(header, events, file, lines, tuple(warnings))


def _check_length(line: bytes, file: str, number: int) -> None:
    if len(line) > limits.LINE_BYTES:
        most = limits.LINE_BYTES // 2**20
        raise InputError(f"the line is longer than the limit of {most} MB", file, number)


@lru_cache(maxsize=16)
def _decoder(types: EventTypes) -> msgspec.json.Decoder[Event]:
    return msgspec.json.Decoder(reduce(or_, (*SHARED, *types)))


def json_schema(types: EventTypes, former: EventTypes = ()) -> dict[str, Any]:
    """A JSON Schema that every line of a game's log fits. `former` are an older format's events."""
    schema = msgspec.json.schema(reduce(or_, (Header, *SHARED, *types)))
    if former:
        place = "#/$defs/Former{name}"
        (older,), kinds = msgspec.json.schema_components([reduce(or_, former)], ref_template=place)
        schema["anyOf"] += older["anyOf"]
        schema["$defs"] |= {f"Former{name}": each for name, each in kinds.items()}
        del schema["discriminator"]
    for definition in schema["$defs"].values():
        if "seq" in definition.get("properties", {}) and "type" in definition["properties"]:
            definition["required"] += ["seq", "transition"]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


class LogWriter:
    """Appends to a log as a game goes on, and keeps other writers off it until it is closed.

    Each call reaches the disk before it returns.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._file: IO[bytes] | None = None
        self._header = b""
        self.recast: Callable[[Iterable[Event]], Iterable[Event]] = iter
        """Puts events in the file's own format."""

    @classmethod
    def create(cls, path: Path, header: Header, *, overwrite: bool = False) -> Self:
        """A log that is overwritten stays until the first `append` has been written whole."""
        make_folder(path.parent)
        writer = cls(path)
        writer._header = _encoded([header])
        if not (overwrite and path.is_file()):
            writer._write(writer._open("ab" if overwrite else "xb"), writer._header)
        return writer

    @classmethod
    def reopen(cls, path: Path, data: bytes, *, torn: bool) -> Self:
        """Carry on after `data`, which is what the file held. A torn last line is dropped."""
        writer = cls(path)
        file = writer._open("ab")
        if path.read_bytes() != data:
            writer.close()
            raise InputError("the log changed while it was being read; try again", path)
        if torn:
            file.truncate(data.rfind(b"\n") + 1)
        elif not data.endswith(b"\n"):
            writer._write(file, b"\n")
        return writer

    @property
    def has_begun(self) -> bool:
        return self._file is not None

    def append(self, events: Iterable[Event]) -> None:
        events = self.recast(events)
        if self._file is None:
            write_file(self.path, self._header + _encoded(events, len(self._header)))
            self._open("ab")
        elif data := _encoded(events, os.fstat(self._file.fileno()).st_size):
            self._write(self._file, data)

    def close(self) -> None:
        if self._file is not None:
            self._file.close()

    def _open(self, mode: str) -> IO[bytes]:
        try:
            file = self.path.open(mode, buffering=0)
        except FileExistsError:
            raise refuse_to_overwrite(self.path) from None
        except OSError as error:
            raise InputError(f"cannot write it: {reason(error)}", self.path) from None
        try:
            if self.path.is_file():
                lock(file, self.path)
        except InputError:
            file.close()
            raise
        self._file = file
        return file

    def _write(self, file: IO[bytes], data: bytes) -> None:
        try:
            while data:
                data = data[file.write(data) :]
            if self.path.is_file():
                os.fsync(file.fileno())
        except OSError as error:
            raise InputError(f"cannot write it: {reason(error)}", self.path) from None
