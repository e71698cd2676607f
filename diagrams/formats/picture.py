"""A picture before it has a format: boxes, frames round them, and arrows between them."""

from textwrap import wrap
from typing import Literal

from msgspec import Struct

Look = Literal[
    "start",
    "choice",
    "chance",
    "luck",
    "automatic",
    "due",
    "folded",
    "passed",
    "elsewhere",
    "end",
    "turn",
    "battle",
    "loss",
    "fork",
    "problem",
]
Mark = Literal["", "conflict", "silence", "added", "removed", "changed", "taken", "untaken"]
Way = Literal["down", "up", "round", "free", "across", "unseen", "level"]
Role = Literal["heading", "plain", "small", "move", "under"]
"""A line that is `under` is set in from the `move` above it."""


class Line(Struct, frozen=True):
    """Text of any origin. Each format escapes it for itself."""

    text: str
    role: Role = "plain"
    mark: Mark = ""

    def wrapped(self, width: int) -> list[str]:
        """The text in rows of about equal length, so that no word dangles alone."""
        rows = wrap(self.text, width, break_on_hyphens=False)
        for narrower in range(len(self.text) // max(len(rows), 1), width) if rows[1:] else ():
            if narrower >= max(map(len, " ".join(rows).split())) and len(
                even := wrap(self.text, narrower, break_on_hyphens=False)
            ) == len(rows):
                return even
        return rows


class Box(Struct, frozen=True):
    """`state` is the path that it stands for, and `inside` the transitions that it hides.

    A box with a `width`, in points, is a card of running text. In `prose`, its rows are filled.
    """

    id: str
    look: Look
    lines: tuple[Line, ...] = ()
    tip: str = ""
    frame: str = ""
    state: str = ""
    inside: tuple[str, ...] = ()
    mark: Mark = ""
    width: int = 0
    prose: bool = False


class Frame(Struct, frozen=True):
    """A box round other boxes. `frame` is the one round it in turn."""

    id: str
    title: str
    frame: str = ""
    state: str = ""
    mark: Mark = ""


class Arrow(Struct, frozen=True):
    """`heat` runs from 0 to 1. An `unseen` arrow only keeps its head below its tail.

    A `level` one is unseen too, and keeps its ends in one row. A `free` one has no say in where
    they stand. One that goes `round` runs along the left side. By one that `returns`, play goes
    and comes back.
    """

    tail: str
    head: str
    lines: tuple[Line, ...] = ()
    tip: str = ""
    transitions: tuple[str, ...] = ()
    mark: Mark = ""
    heat: float = 0
    way: Way = "down"
    straight: bool = False
    returns: bool = False


class Picture(Struct):
    """The `legend` shows one box of each look, and the `notes` stand under it."""

    title: str
    subtitle: str = ""
    boxes: list[Box] = []
    frames: list[Frame] = []
    arrows: list[Arrow] = []
    legend: dict[Look, str] = {}
    notes: list[Line] = []


def shown(value: object) -> str:
    """A ruling's option or a setting, much as a rules file has it."""
    if isinstance(value, tuple):
        return ", ".join(value[:20]) + (", ..." if len(value) > 20 else "")
    return str(value).lower() if isinstance(value, bool) else str(value)
