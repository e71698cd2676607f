"""The cards that a seat cannot afford to lose, found by what their loss does to its gauges."""

from collections import Counter
from typing import Any

from msgspec import Struct

from rulechart.model.chart.chart import Chart
from rulechart.model.language.play.copies import name_of


class Stake(Struct, frozen=True):
    """A gauge of the seat's is down to nothing once these `cards` are all in its `lost` zone.

    `last` are those of which that takes every copy, so that any one of them keeps it standing.
    """

    seat: str
    lost: str
    cards: Counter[str]
    last: frozenset[str]
    owned: int


def stakes_of(chart: Chart, seats: tuple[str, ...]) -> list[Stake]:
    known: dict[tuple[str, ...], list[Stake]] = chart.derived(_nothing_yet)
    if seats not in known:
        kit: Any = chart.kit
        zones = (k for k, z in kit.zones.items() if z.seat in seats and kit.plan.zones[z.name].lost)
        known[seats] = [*filter(None, (_stake(chart.table(seats), zone) for zone in zones))]
    return known[seats]


def _nothing_yet(chart: Chart) -> dict[tuple[str, ...], list[Stake]]:
    return {}


def _stake(table: Any, lost: str) -> Stake | None:
    kit, seat = table.kit, table.kit.zones[lost].seat
    owned = [card for card, owner in table.owners.items() if owner == seat]
    gauges = [gauge for gauge in kit.plan.gauges if gauge.each_seat and gauge.type == "number"]
    falls = [Counter[str]() for _ in gauges]

    def values() -> list[int]:
        return [sum(kit.evaluate(table, gauge.value, seat)) for gauge in gauges]

    now = values()
    for card in owned:
        table.shift([card], table.where(card), lost, "")
        before, now = now, values()
        for cards, old, new in zip(falls, before, now, strict=True):
            cards.update([name_of(card)] * (new < old))
    copies = Counter(map(name_of, owned))
    for cards, value in zip(falls, now, strict=True):
        if cards and not value:
            last = frozenset(name for name, count in cards.items() if count == copies[name])
            return Stake(seat, lost, cards, last, len(owned))
    return None
