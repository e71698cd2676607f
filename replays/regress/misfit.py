"""A place where a log's answers and the rules' questions part."""

from typing import Literal

from msgspec import Struct

from rulechart.events.event import Event


class Misfit(Struct, frozen=True):
    """The rules `refused` the logged `event`, left it `unasked`, or ask for something `unlogged`.

    `seq` is the place in the log, and `seat` whose draw or refused move it is.
    """

    kind: Literal["refused", "unasked", "unlogged"]
    seq: int
    turn: int
    event: Event | None = None
    seat: str = ""
