"""Logs as JSON Lines: a header, then one event a line."""

import codecs
import os
from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from operator import or_
from pathlib import Path
from typing import Any, Self

import msgspec

from rulechart.events import limits
from rulechart.events.errors import InputError, Problem
from rulechart.events.event import SHARED, Event
from rulechart.events.files import make_folder, reason, refuse_to_overwrite, write_file
from rulechart.events.header import FORMAT, Header

EventTypes = tuple[type[Event], ...]

_ENCODER = msgspec.json.Encoder()
_UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


class Log(msgspec.Struct):
    """A game in memory. `lines` gives each event's line in `file`, where it is not seq + 1."""

    header: Header
    events: list[Event]
    file: str = ""
    lines: Sequence[int] = ()
    warnings: tuple[Problem, ...] = ()

    def line_of(self, index: int) -> int:
        return self.lines[min(index, len(self.lines) - 1)] if self.lines else index + 2

    def encode(self) -> bytes:
        return _ENCODER.encode(self.header) + b"\n" + _ENCODER.encode_lines(self.events)

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        write_file(Path(path), self.encode(), overwrite=overwrite)


class _Version(msgspec.Struct):
    type: str = ""
    format: Any = None


def looks_like_a_log(data: bytes) -> bool:
    return data.removeprefix(codecs.BOM_UTF8).lstrip()[:1] == b"{"


def decode_header(data: bytes, file: str) -> Header:
    """The header of a log, which names the game whose events the other lines hold."""
    line = data.removeprefix(codecs.BOM_UTF8).partition(b"\n")[0]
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
    if header.format != FORMAT:
        raise InputError(f"there is no log format {header.format}", file, 1)
    return header


def decode_log(data: bytes, header: Header, types: EventTypes, file: str) -> Log:
    """The events under a header. A last line that a crash cut short costs only a warning."""
    body = data.partition(b"\n")[2]
    try:
        events = _decoder(types).decode_lines(body)
    except _UNREADABLE:
        return _decode_line_by_line(body, header, types, file)
    if len(events) != body.count(b"\n") or len(body) > limits.LINE_BYTES:
        return _decode_line_by_line(body, header, types, file)
    return Log(header, events, file)


def _decode_line_by_line(body: bytes, header: Header, types: EventTypes, file: str) -> Log:
    from io import BytesIO

    decoder = _decoder(types)
    events, lines, warnings = [], [], []
    for number, line in enumerate(BytesIO(body), start=2):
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


def json_schema(types: EventTypes) -> dict[str, Any]:
    """A JSON Schema that every line of a game's log fits."""
    schema = msgspec.json.schema(reduce(or_, (Header, *SHARED, *types)))
    for definition in schema["$defs"].values():
        if "seq" in definition.get("properties", {}) and "type" in definition["properties"]:
            definition["required"] += ["seq", "transition"]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


class LogWriter:
    """Appends to a log as a game goes on. Each call reaches the disk before it returns."""

    def __init__(self, path: Path, mode: str) -> None:
        self.path = path
        try:
            self._file = path.open(mode, buffering=0)
        except FileExistsError:
            raise refuse_to_overwrite(path) from None
        except OSError as error:
            raise InputError(f"cannot write it: {reason(error)}", path) from None

    @classmethod
    def create(cls, path: Path, header: Header, *, overwrite: bool = False) -> Self:
        make_folder(path.parent)
        writer = cls(path, "wb" if overwrite else "xb")
        writer._write(_ENCODER.encode(header) + b"\n")
        return writer

    @classmethod
    def reopen(cls, path: Path, data: bytes, *, torn: bool) -> Self:
        """Carry on after `data`, which is what the file holds. A torn last line is dropped."""
        writer = cls(path, "ab")
        if torn:
            writer._file.truncate(data.rfind(b"\n") + 1)
        elif not data.endswith(b"\n"):
            writer._write(b"\n")
        return writer

    def append(self, events: Iterable[Event]) -> None:
        self._write(_ENCODER.encode_lines(events))

    def _write(self, data: bytes) -> None:
        try:
            while data:
                data = data[self._file.write(data) :]
            if self.path.is_file():
                os.fsync(self._file.fileno())
        except OSError as error:
            raise InputError(f"cannot write it: {reason(error)}", self.path) from None

    def close(self) -> None:
        self._file.close()
