"""The table: everything that guards read and events change."""

import copy
import typing
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any, Literal, Self

import msgspec
from msgspec.structs import replace

from rulechart.model.chart.ruleset import Rules

Random = Callable[[], float]
"""`random.Random(...).random`: the one sequence that Python keeps the same in every version."""

SeenBy = Literal["everyone", "seat", "nobody"]

_ENCODER = msgspec.msgpack.Encoder()


class Zone(msgspec.Struct, frozen=True):
    """Cards in one place, and who sees them.

    `seat` is whose zone it is; empty for the middle of the table. `owner` names the deck that
    the cards belong to, or one deck for each card; it defaults to the seat. `masked_as` hides
    even the zone's size: other seats count its cards as part of the zone of that name.
    `stacked` shows the first card with the others attached to it. `lost` marks cards that their
    owner has lost, such as casualties or captives. `ordered` says that the order of the cards
    counts. `known` has the zone as a seat knows it, where that is more than its size.

    A zone that somebody cannot see must hold the table's own list, kept sorted.
    """

    name: str
    seat: str
    cards: list[str]
    seen_by: SeenBy = "everyone"
    owner: str | tuple[str, ...] = ""
    masked_as: str = ""
    stacked: bool = False
    note: str = ""
    lost: bool = False
    ordered: bool = False
    known: dict[str, list[str]] = {}

    def shows(self, seat: str) -> bool:
        return self.seen_by == "everyone" or (self.seen_by == "seat" and seat == self.seat)

    def owners(self) -> Sequence[str]:
        if isinstance(self.owner, tuple):
            return self.owner
        return [self.owner or self.seat] * len(self.cards)


class Gauge(msgspec.Struct, frozen=True):
    """A number that everyone can see, such as a score. `most` is its top, if it has one.

    One with a `text` shows that in place of its number.
    """

    name: str
    value: int
    most: int | None = None
    seat: str = ""
    plotted: bool = False
    text: str = ""


class Table(msgspec.Struct, kw_only=True):
    """A game's subclass adds its own fields, and lists its zones.

    Copying, hashing and saving come from the fields' annotations. `kit` is whatever the game
    worked out from the rules once, for speed. `picks` holds the referee's picks.
    """

    rules: Rules
    kit: Any = None
    turn: int = 0
    picks: dict[str, str] = {}

    def zones(self) -> Iterable[Zone]:
        return ()

    def gauges(self) -> Iterable[Gauge]:
        return ()

    def summary(self) -> dict[str, int]:
        """Figures of the game's own for a replay's result, such as a score."""
        return {}

    def option(self, ruling: str) -> object:
        """A ruling's option: the referee's pick if it was left open."""
        return self.picks.get(ruling) or self.rules.values[ruling]

    def copy(self) -> Self:
        copied: Self = _struct_copier(type(self))(self)
        return copied

    def key(self) -> bytes:
        """Equal for tables that play alike. The turn number is left out."""
        return _ENCODER.encode(replace(self, rules=None, kit=None, turn=0))

    def place(self) -> bytes:
        """Where the rules have got to, if the chart's state does not say it all."""
        return b""

    def saved(self) -> dict[str, Any]:
        """The table as plain data, for a log's starting position."""
        data = msgspec.json.decode(msgspec.json.encode(replace(self, rules=None, kit=None)))
        return {name: value for name, value in data.items() if name not in ("rules", "kit")}

    def redeal(self, seat: str, random: Random) -> None:
        """Deal again, at random, whatever the seat cannot see. Call it on a copy.

        A game overrides this where its secrets are more than which card lies where.
        """
        unseen: dict[object, list[list[str]]] = {}
        for zone in self.zones():
            if not zone.shows(seat):
                unseen.setdefault(zone.owner or zone.seat, []).append(zone.cards)
        for piles in unseen.values():
            deal_again(piles, random)


def deal_again(piles: Sequence[list[str]], random: Random) -> None:
    """Mix the piles and deal them back at their old sizes. The old deal leaves no trace."""
    pool = sorted(card for pile in piles for card in pile)
    *smaller, largest = sorted(piles, key=len)
    for pile in smaller:
        pile[:] = sorted(pool.pop(int(random() * len(pool))) for _ in pile)
    largest[:] = pool


Copier = Callable[[Any], Any]


@cache
def _struct_copier(kind: type) -> Copier:
    deep = list(_changing_fields(kind))

    def copier(original: Any) -> Any:
        copied = original.__copy__()
        for name, copy_field in deep:
            setattr(copied, name, copy_field(getattr(original, name)))
        return copied

    return copier


def _changing_fields(kind: type) -> Iterator[tuple[str, Copier]]:
    for field in msgspec.structs.fields(kind):
        # Rules and kit never change, and a pick replaces the whole of `picks`.
        if issubclass(kind, Table) and field.name in ("rules", "kit", "picks"):
            continue
        if (copier := _copier(field.type)) is not None:
            yield field.name, copier


def _copier(kind: Any) -> Copier | None:
    """How to copy a value of this type; None if it never changes."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin is list:
        item = _copier(arguments[0])
        return list.copy if item is None else lambda items: [item(each) for each in items]
    if origin is dict:
        value = _copier(arguments[1])
        return dict.copy if value is None else lambda items: {k: value(v) for k, v in items.items()}
    if origin is Literal or kind in (int, str, bool, float, type(None), Ellipsis):
        return None
    if isinstance(kind, type) and issubclass(kind, msgspec.Struct):
        return None if kind.__struct_config__.frozen else _struct_copier(kind)
    if origin is not set and arguments and all(_copier(each) is None for each in arguments):
        return None
    return copy.deepcopy
