"""How often logged games took each transition."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from rulechart.replays.record import Record
from rulechart.replays.replay import replay_record


class Heat(Struct, frozen=True):
    games: int
    taken: Counter[str]


def heat_of(records: Iterable[Record]) -> Heat:
    """Each game is replayed, since a transition that emits no event is not in its log."""
    games, taken = 0, Counter[str]()
    for record in records:
        games += 1
        taken.update(replay_record(record).run.trail)
    return Heat(games, taken)
