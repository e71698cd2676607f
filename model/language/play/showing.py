"""A rulebook's table as the zones and gauges that viewers, screens and agents read."""

from collections.abc import Iterator
from typing import Any

from rulechart.events.event import UNKNOWN
from rulechart.model.chart.table import Gauge, Zone
from rulechart.model.language.play.copies import name_of
from rulechart.model.language.play.functions import words


def zones_of(table: Any) -> Iterator[Zone]:
    for key, pile in table.piles.items():
        apart = [card for card in pile if card in table.loads or card in table.marks]
        if not (apart and table.kit.zones[key].is_open):
            yield _zone(table, key, table.with_loads(pile))
            continue
        for card in pile:
            marks = table.marks.get(card, {}).items()
            told = (f"{words(n, 'name')} {words(v, table.kit.type_of(n))}" for n, v in marks)
            yield _zone(table, key, table.with_loads([card]), ", ".join(told))


def _zone(table: Any, key: str, cards: list[str], note: str | None = None) -> Zone:
    kit, spot = table.kit, table.kit.zones[key]
    declared = kit.plan.zones[spot.name]
    known = {}
    for seat in {s: None for card in cards for s in table.known.get(card, ())}:
        seen = [name_of(c) if seat in table.known.get(c, ()) else UNKNOWN for c in cards]
        known[seat] = seen if spot.ordered else sorted(seen, key=UNKNOWN.__eq__)
    return Zone(
        words(spot.name, "name"),
        spot.seat,
        [*map(name_of, cards)],
        declared.seen_by,
        kit.only_deck or tuple(kit.decks[card] for card in cards),
        stacked=note is not None,
        note=note or "",
        lost=declared.lost,
        ordered=spot.ordered,
        known=known,
    )


def gauges_of(table: Any) -> Iterator[Gauge]:
    for gauge in table.kit.plan.gauges:
        for seat in table.seats if gauge.each_seat else ("",):
            found = table.kit.evaluate(table, gauge.value, seat or None)
            if not found:
                continue
            name, value = words(gauge.name, "name").capitalize(), found[0]
            key = f"{seat}.{gauge.name}".lstrip(".")
            if gauge.type == "number":
                _, low, high = table.kit.starts(table)[key] if gauge.is_bounded else (0, -1, 0)
                yield Gauge(name, value, high if low >= 0 else None, seat, gauge.plotted)
                continue
            was_told = key in table.values and key not in table.veiled
            if gauge.type == "card" and value and not (was_told or table.is_public(value)):
                value = UNKNOWN
            yield Gauge(name, int(bool(value)), seat=seat, text=words(value, gauge.type))
