"""The lines of the two games' format 1 logs. They change no table, and the rulebook tells them."""

from copy import copy
from functools import lru_cache
from typing import Any, Literal, cast

from msgspec import defstruct
from msgspec.structs import asdict

from rulechart.events.event import Battle, Draw, Event, Roll
from rulechart.model.chart.game import Game
from rulechart.model.chart.pickling import found_by

_NAMES = tuple[str, ...]
_SEAT: dict[str, Any] = {"seat": str}
_CARD = _SEAT | {"card": str}
_EDGE = _CARD | {"to": str, "slot": int, "winx": str, "edge": str}
_MOTU_PILE = {"pile": Literal["reserve", "casualty"]}
_SENT = _SEAT | {"cards": _NAMES, "pile": Literal["discard", "hand", "tower"]}

_FIELDS: dict[str, dict[str, dict[str, Any]]] = {
    "motu": {
        "acting": _SEAT,
        "drew": {},
        "reshuffled": _SEAT | {"size": int},
        "roll_called": _SEAT | {"cards": _NAMES},
        "rolled": {"card": str},
        "threw": _CARD,
        "redrew": _SEAT | {"cards": _NAMES} | _MOTU_PILE,
        "played": _CARD,
        "attached": _CARD | {"hero": str},
        "finished": _SEAT,
        "shown": _SEAT | {"play": tuple[_NAMES, ...]},
        "whipped": _CARD | {"hero": str},
        "dropped": _SEAT | {"hero": str, "card": str},
        "force_counted": _SEAT | {"cards": _NAMES, "forces": tuple[int, ...]},
        "tallied": {"counts": dict[str, tuple[int, int]]},
        "bonus": _SEAT | {"bonus": str, "points": int, "has": int, "against": int},
        "fought": {},
        "discarded": _SEAT | _MOTU_PILE | {"played": _NAMES, "hand": (_NAMES, ())},
        "cleared": {},
    },
    "winx": {
        "started": _CARD,
        "activated": _SEAT | {"owed": int},
        "drew": {},
        "reshuffled": _SEAT | {"size": int},
        "drew_short": _SEAT,
        "fielded": _CARD,
        "matched": _EDGE,
        "offered": _CARD | {"to": str, "slot": int, "power_play": (str, "")},
        "failed": _SEAT,
        "discarded": _CARD,
        "window_moved": {"passed": int},
        "cast": _CARD,
        "filled": _EDGE,
        "boosted": {"boost": int, "total": int},
        "owed": _SEAT | {"owed": int},
        "rescued": _CARD,
        "ring_held": {},
        "mustered": _SEAT | {"winx": _NAMES, "points": tuple[int, ...]},
        "rolled": {},
        "picked_up": {"tie": bool},
        "ring_moved": {"ring": int, "of": int},
        "freed": {"cards": dict[str, _NAMES]},
        "fought": {},
        "scored": {"points": int, "score": int},
        "sent": _SENT,
        "retired": _SENT,
        "sunrise": {"score": int, "to_beat": int},
    },
}
"""A field is its type, or its type and its default."""
_BASES: dict[str, type[Event]] = {"drew": Draw, "rolled": Roll, "fought": Battle}
_UNSAID: dict[str, dict[str, Any]] = {"dropped": {"pile": "reserve"}}
"""Fields that are new, at the one value that they could have had."""
_SECRET = {"motu": ("roll_called", "rolled", "played", "attached"), "winx": ("window_moved",)}

BOOKKEEPING = frozenset(
    ("acting", "roll_called", "threw", "finished", "tallied", "cleared", "window_moved", "owed")
)
"""The rulebooks have nothing like these, so they are only counted."""


@lru_cache(maxsize=4)
def stored_events(game: Game) -> dict[str, type[Event]]:
    """The game's own events in format 1, by type."""
    return {tag: _stored(game.name, tag, _declared(game).get(tag)) for tag in _FIELDS[game.name]}


@lru_cache(maxsize=256)
def _stored(game: str, tag: str, declared: type[Event] | None) -> type[Event]:
    methods, fields = found_by(_stored, game, tag, declared), _FIELDS[game][tag]
    if tag in _SECRET[game]:
        methods["seen_by"] = _seen_by_its_seat
    if declared is not None:
        methods["tell"] = lambda event: _as(declared, event).tell()
    listed: list[Any] = [(n, *f) if isinstance(f, tuple) else (n, f) for n, f in fields.items()]
    name, base = tag.title().replace("_", ""), _BASES.get(tag, Event)
    return cast(
        type[Event], defstruct(name, listed, bases=(base,), namespace=methods, module=__name__)
    )


def former_events(game: Game) -> tuple[type[Event], ...]:
    """None, but for a rulebook that was once in Python."""
    return (*stored_events(game).values(),) if game.rulebook and game.name in _FIELDS else ()


def _seen_by_its_seat(event: Any, seat: str) -> Event | None:
    return event if getattr(event, "seat", None) == seat else None


def as_declared(game: Game, event: Event) -> Event:
    """A copy, of the rulebook's own kind if it declares one. Such an event moves no card."""
    kind = _declared(game).get(event.type)
    return copy(event) if kind is None else _as(kind, event)


def _as(kind: type[Event], event: Event) -> Event:
    return kind(**asdict(event), **_UNSAID.get(event.type, {}))


@lru_cache(maxsize=4)
def _declared(game: Game) -> dict[object, type[Event]]:
    kinds = {kind.__struct_config__.tag: kind for kind in game.events}
    return {tag: kinds[tag] for tag in game.plan.events}
