"""What commands print. Users' text passes through here, so it cannot steer a terminal."""

import json
import os
import sys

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


def warn(text: object) -> None:
    print(printable(str(text)), file=sys.stderr, flush=True)


def finish(*, found: bool, interrupted: bool = False) -> None:
    """Leave with the status that the contract gives. What was found outranks an interruption."""
    if found or interrupted:
        raise Exit(FOUND if found else INTERRUPTED)


def _write(text: str) -> None:
    try:
        print(text, flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise InputError(f"cannot write the output: {reason(error)}") from None
