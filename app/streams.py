"""The standard streams, made to behave alike however the command was started."""

import io
import os
import sys


def prepare_streams() -> None:
    """Pipes and files carry UTF-8, since Windows would choose a code page that lacks most names."""
    # A closed stream is filled in, or the next file to be opened would take its number.
    # Stdout is filled with a file that takes no writes, so that lost output is an error.
    if sys.stdin is None:
        sys.stdin = _nowhere(os.O_RDONLY, "r")
    if sys.stdout is None:
        sys.stdout = _nowhere(os.O_RDONLY, "w")
    if sys.stderr is None:
        sys.stderr = _nowhere(os.O_WRONLY, "w")
    for stream, encoding in (
        (sys.stdin, "utf-8-sig"),
        (sys.stdout, "utf-8"),
        (sys.stderr, "utf-8"),
    ):
        if isinstance(stream, io.TextIOWrapper):
            chosen = None if stream.isatty() else encoding
            stream.reconfigure(encoding=chosen, errors="backslashreplace")


def _nowhere(flags: int, mode: str) -> io.TextIOWrapper:
    descriptor = os.open(os.devnull, flags)
    os.set_inheritable(descriptor, True)
    return io.TextIOWrapper(io.FileIO(descriptor, mode))
