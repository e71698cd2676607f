"""A rulebook's table as the zones and gauges that viewers, screens and agents read."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import Any, TypeVar

from rulechart.events.event import UNKNOWN
from rulechart.model.chart.table import Gauge, Zone
from rulechart.model.language import plan
from rulechart.model.language.play.copies import name_of
from rulechart.model.language.play.functions import words

T = TypeVar("T")


def _by_seat(
    table: Any, items: Iterable[T], each_seat: Callable[[T], bool]
) -> Iterator[tuple[str, T]]:
    """As they were declared, but with each seat's own together."""
    for is_own, run in groupby(items, each_seat):
        listed = list(run)
        yield from ((seat, each) for seat in (table.seats if is_own else ("",)) for each in listed)


def _passes(table: Any, test: int | None, seat: str) -> bool:
    return test is None or any(table.kit.evaluate(table, test, seat or None))


def zones_of(table: Any) -> Iterator[Zone]:
    zones: dict[str, plan.Zone] = table.kit.plan.zones
    for seat, name in _by_seat(table, zones, lambda name: zones[name].each_seat):
        zone, pile = zones[name], table.piles[key := f"{seat}.{name}" if seat else name]
        if not pile and (zone.looks_like or not _passes(table, zone.test, seat)):
            continue
        is_open = zone.seen_by == "everyone"
        if zone.stacked or (is_open and any(c in table.loads or c in table.marks for c in pile)):
            for card in pile:
                yield _zone(table, key, table.with_loads([card]), _note(table, zone, seat, card))
            continue
        if is_open and not (seat or zone.ordered) and table.owners:
            places = {each: at for at, each in enumerate(table.seats)}
            pile = sorted(pile, key=lambda card: places.get(table.owners.get(card), -1))
        yield _zone(table, key, table.with_loads(pile))


def _note(table: Any, zone: plan.Zone, seat: str, card: str) -> str:
    if zone.note is not None:
        return "".join(table.kit.evaluate(table, zone.note, seat or None, card))
    marks = table.marks.get(card, {}).items()
    return ", ".join(f"{words(n, 'name')} {words(v, table.kit.type_of(n))}" for n, v in marks)


def title_of(kit: Any, name: str) -> str:
    return name and (kit.plan.zones[name].title or words(name, "name"))


def is_shuffled(kit: Any, key: str) -> bool:
    """Nobody is shown what went into a deck as it was shuffled."""
    declared: plan.Zone = kit.plan.zones[kit.zones[key].name]
    return declared.seen_by == "nobody" and declared.starts is not None


def _zone(table: Any, key: str, cards: list[str], note: str | None = None) -> Zone:
    kit, spot = table.kit, table.kit.zones[key]
    declared = kit.plan.zones[spot.name]
    known, is_deck = {}, is_shuffled(kit, key)
    for seat in () if is_deck else {s: None for card in cards for s in table.known.get(card, ())}:
        seen = [name_of(c) if seat in table.known.get(c, ()) else UNKNOWN for c in cards]
        known[seat] = seen if spot.ordered else sorted(seen, key=UNKNOWN.__eq__)
    owner = kit.only_deck or tuple(kit.decks[card] for card in cards)
    return Zone(
        title_of(kit, spot.name),
        spot.seat,
        [*map(name_of, cards)],
        declared.seen_by,
        "" if not kit.only_deck and spot.seat and {*owner} <= {spot.seat} else owner,
        title_of(kit, declared.looks_like),
        stacked=note is not None,
        note=note or "",
        lost=declared.lost,
        ordered=spot.ordered,
        known=known,
    )


def gauges_of(table: Any) -> Iterator[Gauge]:
    gauges: list[plan.Gauge] = table.kit.plan.gauges
    for seat, gauge in _by_seat(table, gauges, lambda each: each.each_seat):
        found = _passes(table, gauge.test, seat) and table.kit.evaluate(
            table, gauge.value, seat or None
        )
        if not found:
            continue
        name, value = gauge.title or words(gauge.name, "name").capitalize(), found[0]
        if gauge.type == "number":
            ends = (
                () if gauge.range is None else table.kit.evaluate(table, gauge.range, seat or None)
            )
            most = ends[0][1] if ends and ends[0][0] >= 0 else None
            yield Gauge(name, value, most, seat, gauge.plotted)
            continue
        key = f"{seat}.{gauge.name}".lstrip(".")
        was_told = key in table.values and key not in table.veiled
        if gauge.type == "card" and value and not (was_told or table.is_public(value)):
            value = UNKNOWN
        yield Gauge(name, int(bool(value)), seat=seat, text=words(value, gauge.type))


def summary_of(table: Any) -> dict[str, int]:
    reported = (gauge for gauge in table.kit.plan.gauges if gauge.is_reported)
    return {each.name: sum(table.kit.evaluate(table, each.value, None)) for each in reported}
