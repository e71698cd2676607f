"""A text cut into its heading, which is the `key: value` lines at the top, and its body."""

import re
from collections.abc import Callable, Sequence
from io import StringIO

from msgspec import Struct
from msgspec.structs import replace

from rulechart.events import limits
from rulechart.events.decoding import decode_text
from rulechart.events.errors import InputError, Problem
from rulechart.events.problems import refuse_if_any
from rulechart.model.dialect.quoting import unsealed
from rulechart.model.dialect.spelling import Misread
from rulechart.replays.notation.comments import before_comment, comment_in

_STRAIGHT = str.maketrans("“”„«»‘’：，＋？", '"""""\'\':,+?')  # noqa: RUF001
_NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_ROUND = rf"(turn|round|trick|hand|battle):? ?(\d{{1,9}}|(?:{'|'.join(_NUMBERS)})\b)"
_ENTRY = re.compile(
    rf"([\w-]{{1,130}} player|(?!{_ROUND}|expect\b|referee\b)[^\W\d][\w '-]{{0,130}}?)"
    r" ?[:=] ?(.*)",
    re.IGNORECASE,
)
_JOINT = re.compile(r" (?:on|onto|to|as)(?= )", re.IGNORECASE)
ROUND = re.compile(rf"\W*{_ROUND}(?:\W*$| ?[-:.)] (?=\w))", re.IGNORECASE)


class NotationError(InputError):
    """Each of its problems begins with `unreadable` or `ambiguous`."""


class Line(Struct, frozen=True, gc=False):
    """`key` is empty unless the line has the form `key: value`. `raw` is the line as typed.

    `gap` counts the lines above it that hold no play, and `above` has the comments among them.
    """

    number: int
    raw: str
    text: str
    key: str = ""
    value: str = ""
    gap: int = 0
    above: tuple[str, ...] = ()
    below: tuple[str, ...] = ()
    """For the last line: the comments that follow it."""

    @classmethod
    def of(cls, number: int, raw: str, cut: Callable[[str], str] = before_comment) -> "Line":
        text = tidy(cut(raw))
        entry = _ENTRY.fullmatch(text)
        return cls(number, raw, text, *((entry[1].lower(), entry[4]) if entry else ()))

    def cut(self, cut: Callable[[str], str]) -> "Line":
        """The line again, once it is known what it holds, and so where its comment starts."""
        if "#" not in self.raw and '"' not in self.raw:
            return self
        line = self.of(self.number, self.raw, cut)
        return replace(self, text=line.text, key=line.key, value=line.value)


def turn_of(line: Line, is_shared: bool) -> int | None:
    """The turn that a line starts. A round is a turn only where the seats share their turns."""
    found = ROUND.match(line.text)
    if found is None or not (is_shared or found[1].lower() == "turn"):
        return None
    return int(found[2]) if found[2].isdigit() else _NUMBERS.index(found[2].lower()) + 1


def tidy(text: str) -> str:
    """A line without curly quotes or spare spaces. `\\#` is a plain #."""
    return " ".join(text.replace("\\#", "#").translate(_STRAIGHT).split())


def within_limit(text: str) -> str:
    """A list is measured before it is read. Each card may have a separator and a question mark."""
    if sum(map(text.count, ",;+?")) > 2 * limits.CARDS:
        raise Misread(f"the line lists more than the limit of {limits.CARDS} cards")
    # The line is cut in two at each of these words, to find the cut that leaves two names.
    if sum(1 for _ in _JOINT.finditer(text)) * len(text) > limits.TEXT_BYTES:
        raise Misread("the line is too long to read; write each move on a line of its own")
    return text


def read_lines(data: bytes, file: str) -> list[Line]:
    if len(data) > limits.TEXT_BYTES:
        most = limits.TEXT_BYTES // 2**20
        raise InputError(f"the file is larger than the limit of {most} MB for notation", file)
    return lines_of(decode_text(data, file), file)


def lines_of(text: str, file: str) -> list[Line]:
    lines: list[Line] = []
    comments: list[str] = []
    for number, raw in enumerate(StringIO(text), start=1):
        if len(raw) > limits.LINE_BYTES:
            most = limits.LINE_BYTES // 2**20
            raise NotationError(f"the line is longer than the limit of {most} MB", file, number)
        if len(lines) == limits.NOTED_STEPS:
            raise NotationError(f"more than the limit of {limits.NOTED_STEPS} lines", file, number)
        if re.search(r"[^\W_]|[?\uff1f]", before_comment(raw)):
            gap = number - 1 - (lines[-1].number if lines else 0)
            lines.append(replace(Line.of(number, raw), gap=gap, above=(*comments,)))
            comments = []
        elif comment := comment_in(raw[len(before_comment(raw)) :]):
            comments.append(comment)
    return [*lines[:-1], *(replace(last, below=(*comments,)) for last in lines[-1:])]


class Faults(list[Problem]):
    """The lines that cannot be read, gathered so that one run shows them all."""

    def __init__(self, file: str) -> None:
        self.file = file

    def add(self, error: Misread, line: Line) -> None:
        self.append(Problem(f"{error.kind}: {unsealed(str(error))}", self.file, line.number))
        if len(self) > limits.PROBLEMS:
            self.refuse()

    def refuse(self, more: Sequence[Problem] = ()) -> None:
        try:
            refuse_if_any([*self, *more])
        except InputError as error:
            raise NotationError.of(error.problems) from None
