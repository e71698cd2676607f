"""Events that tell a seat what the table's zones hide from it."""

import re
from collections import Counter
from collections.abc import Iterator

from msgspec import to_builtins

from rulechart.events.event import Event
from rulechart.model.chart.table import SeenBy, Zone
from rulechart.model.chart.view import zones_seen
from rulechart.replays.record import Record

Places = dict[tuple[str, str, SeenBy], Counter[str]]
"""Cards by zone. Zones of one name and seat count as one."""


def leaks(record: Record) -> Iterator[str]:
    """A card that moves from one hidden place to another is not named to a seat that does
    not know where it is."""
    zones = zones_seen(record.first_table(), None)
    for event, table in record.fold():
        earlier, zones = zones, zones_seen(table, None)
        before, after = _places(earlier), _places(zones)
        arrived = list(_arrivals(before, after))
        moved = [*arrived, *_arrivals(after, before)]
        for seat in record.log.header.seat_names:
            seen = event.seen_by(seat)
            known = {*event.reveals(), *(card for card, zone in moved if zone.shows(seat))}
            known.update(card for zone in (*earlier, *zones) for card in zone.known.get(seat, ()))
            for card, zone in arrived:
                if seen is not None and card not in known and _names(seen, card):
                    place = f"the zone {zone.name}" + f" of {zone.seat}" * bool(zone.seat)
                    yield (
                        f"{type(event).__name__} tells {seat} of {card}, which goes unseen into "
                        f"{place}: blank the card in seen_by, or list it in reveals if it is shown"
                    )


def _places(zones: list[Zone]) -> Places:
    places: Places = {}
    for zone in zones:
        places.setdefault((zone.name, zone.seat, zone.seen_by), Counter()).update(zone.cards)
    return places


def _arrivals(before: Places, after: Places) -> Iterator[tuple[str, Zone]]:
    for (name, seat, seen_by), cards in after.items():
        for card in cards - before.get((name, seat, seen_by), Counter()):
            yield card, Zone(name, seat, [], seen_by)


def _names(event: Event, card: str) -> bool:
    fields = to_builtins(event)
    own = [value for name, value in fields.items() if name not in ("type", "transition", "seat")]
    return any(re.search(rf"(?<!\w){re.escape(card)}(?!\w)", text) for text in _texts(own))


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for each in value.items() if isinstance(value, dict) else value:
            yield from _texts(each)
