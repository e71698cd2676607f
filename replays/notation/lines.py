"""A text cut into its heading, which is the `key: value` lines at the top, and its body."""

import re
from collections.abc import Sequence

from msgspec import Struct

from rulechart.events import limits
from rulechart.events.errors import InputError, Problem
from rulechart.model.decoding import decode_text
from rulechart.model.problems import refuse_if_any
from rulechart.model.spelling import Misread

_STRAIGHT = str.maketrans("“”„«»‘’：，＋？", '"""""\'\':,+?')  # noqa: RUF001
_ENTRY = re.compile(
    r"(?!turn\W*\d|expect\b|referee\b)([^\W\d][\w '-]{0,130}?) ?[:=] ?(.*)", re.IGNORECASE
)
TURN = re.compile(r"turn ?(\d{1,9})\W*", re.IGNORECASE)


class NotationError(InputError):
    """Each of its problems begins with `unreadable` or `ambiguous`."""


class Line(Struct, frozen=True):
    """`key` is empty unless the line has the form `key: value`."""

    number: int
    text: str
    key: str = ""
    value: str = ""


def tidy(text: str) -> str:
    """One line without its comment, curly quotes or spare spaces. `\\#` is a plain #."""
    text = re.split(r"(?<!\\)#", text, maxsplit=1)[0].replace("\\#", "#")
    return " ".join(text.translate(_STRAIGHT).split())


def read_lines(data: bytes, file: str) -> list[Line]:
    if len(data) > limits.TEXT_BYTES:
        most = limits.TEXT_BYTES // 2**20
        raise InputError(f"the file is larger than the limit of {most} MB for notation", file)
    return lines_of(decode_text(data, file), file)


def lines_of(text: str, file: str) -> list[Line]:
    lines = []
    for number, raw in enumerate(text.split("\n"), start=1):
        if len(raw) > limits.LINE_BYTES:
            most = limits.LINE_BYTES // 2**20
            raise NotationError(f"the line is longer than the limit of {most} MB", file, number)
        line = tidy(raw)
        if any(letter.isalnum() for letter in line) or "?" in line:
            entry = _ENTRY.fullmatch(line)
            lines.append(Line(number, line, *((entry[1].lower(), entry[2]) if entry else ())))
    return lines


class Faults(list[Problem]):
    """The lines that cannot be read, gathered so that one run shows them all."""

    def __init__(self, file: str) -> None:
        self.file = file

    def add(self, error: Misread, line: Line) -> None:
        self.append(Problem(f"{error.kind}: {error}", self.file, line.number))
        if len(self) > limits.PROBLEMS:
            self.refuse()

    def refuse(self, more: Sequence[Problem] = ()) -> None:
        try:
            refuse_if_any([*self, *more])
        except InputError as error:
            raise NotationError.of(error.problems) from None
