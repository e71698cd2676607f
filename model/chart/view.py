"""What one seat knows: of the log, and of the table."""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from rulechart.events.errors import InputError, quoted, suggest
from rulechart.events.event import UNKNOWN, Event
from rulechart.events.log import Log
from rulechart.model.chart.table import Table, Zone


def seat_named(name: str, seats: Iterable[str]) -> str:
    """The seat that a user typed, in any letter case."""
    known = list(seats)
    for seat in known:
        if seat.casefold() == name.strip().casefold():
            return seat
    raise InputError(f"this game has no seat {quoted(name)}{suggest(name, known)}")


def events_seen(events: Iterable[Event], seat: str) -> list[Event]:
    """The events that a seat knows of, numbered afresh because a gap would give away a secret."""
    seen = (known for event in events if (known := event.seen_by(seat)) is not None)
    return [replace(event, seq=seq) for seq, event in enumerate(seen, start=1)]


def log_seen(log: Log, seat: str) -> Log:
    """A seat's view of a log. It can be read, but holds too little to be replayed."""
    header = replace(log.header, seed=None, start=None, forked_from=None, note="", view=seat)
    return Log(replace(header, comments={}), events_seen(log.events, seat))


def zones_seen(table: Table, seat: str | None) -> list[Zone]:
    """The zones with UNKNOWN for each card that the seat cannot see. None sees everything."""
    zones = list(table.zones())
    if seat is None:
        return [replace(zone, cards=list(zone.cards)) for zone in zones]
    masked: Counter[tuple[str, str]] = Counter()
    for zone in zones:
        if zone.masked_as and not zone.shows(seat):
            masked[zone.seat, zone.masked_as] += len(zone.cards)
    seen = []
    for zone in zones:
        if zone.shows(seat):
            seen.append(replace(zone, cards=list(zone.cards), known={}))
        elif not zone.masked_as:
            backs = zone.known.get(seat) or [UNKNOWN] * len(zone.cards)
            backs = backs + [UNKNOWN] * masked[zone.seat, zone.name]
            owner = zone.owner if isinstance(zone.owner, str) else ""
            seen.append(replace(zone, cards=backs, owner=owner, note="", known={}))
    return seen
