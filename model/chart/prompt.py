"""What a game is waiting for, and what it says to an answer that does not fit."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Literal
from zlib import crc32

from msgspec import Struct

CHANCE = "chance"
REFEREE = "referee"


class Prompt(Struct, frozen=True):
    """A question to one participant: `who` is a seat, CHANCE or REFEREE.

    `options` holds moves, outcomes or a ruling's options. Outcomes repeat by their weight.
    `seat` is whose move, draw or roll it is.
    """

    kind: Literal["choice", "chance", "ruling"]
    who: str
    options: tuple[str, ...]
    seat: str = ""
    ruling: str = ""

    def weights(self) -> dict[str, int]:
        """Each different option, with how many times it is listed."""
        return dict(Counter(self.options))


class IllegalMove(Exception):
    """An answer that the rules do not allow. `clause` is the id of the clause that refuses it."""

    def __init__(self, move: str, reason: str, clause: str, legal: Sequence[str]) -> None:
        super().__init__(f"{reason} (clause {clause})" if clause else reason)
        self.move = move
        self.reason = reason
        self.clause = clause
        self.legal = tuple(legal)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.move, self.reason, self.clause, self.legal)


def digest(moves: Sequence[str]) -> int:
    """The CRC-32 of the legal moves, one to a line."""
    return crc32("\n".join(moves).encode())
