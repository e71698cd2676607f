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
    masks: tuple[str, ...]
    """The keys of the two zones as other seats see them, if either looks like another."""
    is_secret: bool
    """To other seats, the cards stay where they are."""
    forgets: bool
    """Cards can leave the goal in secret, so no other seat keeps track of any there."""

    def lets_follow(self, cards: Sequence[str], pile: Sequence[str]) -> bool:
        """Whether a seat that cannot see the origin can still tell which of its cards left."""
        return self.origin.ordered or (len(pile) <= len(cards) and {*pile} <= {*cards})


class Ways(dict[tuple[tuple[str, ...], str, str], Way]):
    """By the seats at the table, and the keys of the two zones. It fills itself."""

    def __init__(self, zones: Mapping[str, Spot], masks: Mapping[str, str]) -> None:
        self.zones, self.masks = zones, masks

    def __missing__(self, key: tuple[tuple[str, ...], str, str]) -> Way:
        seats, origin, goal = key[0], self.zones[key[1]], self.zones[key[2]]
        if len(self) > 100_000:
            self.clear()

        def seeing(*wanted: bool) -> tuple[str, ...]:
            return tuple(s for s in seats if (origin.shows(s), goal.shows(s)) == wanted)

        forgets = key[2] in (*self.masks, *self.masks.values())
        witnesses = () if forgets else seeing(True, False)
        groups = witnesses, seeing(False, True), frozenset(seeing(False, False))
        seen = tuple(self.masks.get(each, each) for each in key[1:])
        masks, is_unseen = () if seen == key[1:] else seen, not (origin.is_open or goal.is_open)
        way = self[key] = Way(origin, goal, *groups, is_unseen, masks, len({*masks}) == 1, forgets)
        return way
