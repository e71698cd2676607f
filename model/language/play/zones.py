"""Who sees a zone, and what that means for the cards that go from one zone to another."""

from collections.abc import Mapping, Sequence

from msgspec import Struct


class Spot(Struct, frozen=True):
    """One zone on the table. `viewer` is the seat that sees a private one."""

    name: str
    seat: str
    is_open: bool
    viewer: str
    ordered: bool

    def shows(self, seat: str) -> bool:
        return self.is_open or seat == self.viewer


class Way(Struct, frozen=True):
    """`witnesses` see only the origin, `shown` only the goal, and `blind` neither."""

    origin: Spot
    goal: Spot
    witnesses: tuple[str, ...]
    shown: tuple[str, ...]
    blind: frozenset[str]
    is_unseen: bool
    """Neither zone is open."""

    def lets_follow(self, cards: Sequence[str], pile: Sequence[str]) -> bool:
        """Whether a seat that cannot see the origin can still tell which of its cards left."""
        return self.origin.ordered or (len(pile) <= len(cards) and {*pile} <= {*cards})


class Ways(dict[tuple[tuple[str, ...], str, str], Way]):
    """By the seats at the table, and the keys of the two zones. It fills itself."""

    def __init__(self, zones: Mapping[str, Spot]) -> None:
        self.zones = zones

    def __missing__(self, key: tuple[tuple[str, ...], str, str]) -> Way:
        seats, origin, goal = key[0], self.zones[key[1]], self.zones[key[2]]
        if len(self) > 100_000:
            self.clear()

        def seeing(*wanted: bool) -> tuple[str, ...]:
            return tuple(s for s in seats if (origin.shows(s), goal.shows(s)) == wanted)

        groups = seeing(True, False), seeing(False, True), frozenset(seeing(False, False))
        way = self[key] = Way(origin, goal, *groups, not (origin.is_open or goal.is_open))
        return way
