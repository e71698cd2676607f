"""Where a written game and its rules part."""

from typing import Literal

from msgspec import Struct

from rulechart.events.errors import Problem

Cause = Literal["out_of_order", "illegal", "edited", "chart_changed", "unmet"]
Lack = Literal["", "note", "deal"]
"""What an illegal line may only be short of: a `note` of an earlier step, or a `deal` that fits."""


class Disagreement(Struct, frozen=True):
    """`seq` is the event that belongs on the line. `legal` is what it could have said instead."""

    cause: Cause
    message: str
    file: str
    line: int
    seq: int
    clause: str = ""
    legal: tuple[str, ...] = ()
    lacks: Lack = ""

    def __str__(self) -> str:
        return str(Problem(self.message, self.file, self.line))
