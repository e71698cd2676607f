"""What commands print. Users' text passes through here, so it cannot steer a terminal."""

import errno
import json
import os
import sys
from collections.abc import Iterable
from itertools import chain
from typing import TextIO

from typer import Exit

from rulechart.events.errors import InputError, printable
from rulechart.events.files import reason

FOUND = 1
UNUSABLE = 2
INTERRUPTED = 130


def say(text: str = "") -> None:
    _write(printable(text))


def say_json(report: object) -> None:
    _write(json.dumps(report))


def say_around(head: str, parts: Iterable[str], tail: str) -> None:
    """One text, of which the middle is too long to hold."""
    for part in chain([head], parts):
        _write(printable(part), end="")
    say(tail)


def warn(text: object) -> None:
    try:
        print(printable(str(text)), file=sys.stderr, flush=True)
    except OSError:
        silence(sys.stderr)


def silence(stream: TextIO) -> None:
    """Python flushes a stream again on the way out, which must not fail a second time."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def finish(*, found: bool, interrupted: bool = False) -> None:
    """Leave with the status that the contract gives. What was found outranks an interruption."""
    if found or interrupted:
        raise Exit(FOUND if found else INTERRUPTED)


def _write(text: str, end: str = "\n") -> None:
    try:
        print(text, end=end, flush=True)
    except OSError as error:
        silence(sys.stdout)
        cause = "it is closed" if error.errno == errno.EBADF else reason(error)
        raise InputError(f"cannot write the output: {cause}") from None
