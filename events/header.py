"""Line 1 of a log: all that a replay needs besides the game's chart."""

from pathlib import PurePath
from typing import Any

from msgspec import Struct

from rulechart.events.errors import printable

FORMAT = 2
"""Format 2 adds the `rulebook`. A log with none is still written as format 1."""

Value = bool | int | str | tuple[str, ...]
"""What a ruling or a setting can be."""

PERSON = "person"
"""The player of a seat, where notation names none."""


class Seat(Struct, frozen=True, forbid_unknown_fields=True):
    """A seat, and who played it: a kind of bot, `human`, or a name."""

    name: str
    player: str


class Position(Struct, frozen=True, forbid_unknown_fields=True):
    """A state of the chart and a table: enough to carry on a game."""

    state: str
    table: dict[str, Any]


class Fork(Struct, frozen=True, forbid_unknown_fields=True):
    """The log that this one was forked from, and the last event that they share."""

    file: str
    seq: int


class Text(Struct, frozen=True, forbid_unknown_fields=True):
    """A file in the rule language, and the name by which errors call it."""

    name: str
    text: str


class Rulebook(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """All that a game in the rule language is, but for its settings and its cards."""

    language: int
    name: str
    text: str
    amendments: tuple[Text, ...] = ()

    @property
    def texts(self) -> tuple[Text, ...]:
        return (Text(self.name, self.text), *self.amendments)

    def as_logged(self) -> "Rulebook":
        """With no folder in any name, so that a log says nothing of where the files lay."""
        first, *rest = (Text(printable(PurePath(each.name).name), each.text) for each in self.texts)
        return Rulebook(self.language, first.name, first.text, tuple(rest))


class Header(
    Struct,
    frozen=True,
    tag_field="type",
    tag="header",
    omit_defaults=True,
    forbid_unknown_fields=True,
):
    """`chart` is a fingerprint. `seed` is only a note. `view` marks one seat's view of a game."""

    format: int
    game: str
    chart: str
    seats: tuple[Seat, ...]
    rules: dict[str, Value]
    cards: tuple[dict[str, Value], ...]
    seed: int | None = None
    start: Position | None = None
    forked_from: Fork | None = None
    view: str | None = None
    note: str = ""
    rulebook: Rulebook | None = None
    comments: dict[int, str] = {}
    """What the notes said beside a line, by the number of its event. 0 is before the first."""

    @property
    def seat_names(self) -> tuple[str, ...]:
        return tuple(seat.name for seat in self.seats)
