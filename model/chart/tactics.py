"""What a game can tell the bots about playing it well."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct

from rulechart.events.event import Event
from rulechart.model.chart.table import Random


class Tactics(Struct, frozen=True):
    """A greedy policy that promises to read only what its seat can see.

    A plain function serves as a policy too, but is handed a table whose secrets are dealt afresh
    for every move, which is several times slower.

    `outlook` says how well a seat is doing, in any unit, from the table and the latest events.
    With it the search bot looks only `turns` turns ahead, and not to the end of the game.
    """

    pick: Callable[[Any, str, Sequence[str]], str]
    outlook: Callable[[Any, str, Sequence[Event]], float] | None = None
    turns: int = 1

    def __call__(self, table: Any, seat: str, moves: Sequence[str], luck: Random) -> str:
        return self.pick(table, seat, moves)
