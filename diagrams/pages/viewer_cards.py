"""What the viewer knows of a card besides its face: what it counts for, and if it is a guess."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from msgspec import Struct

from rulechart.diagrams.rule_diagrams.edition import Edition
from rulechart.events.event import UNKNOWN, Decision, Event, Outcome
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.table import Table, Zone
from rulechart.model.language.play.cards import ability_of
from rulechart.model.language.play.copies import name_of
from rulechart.model.language.play.functions import words
from rulechart.model.runners.luck import stream

Spot = tuple[str, str, str]
"""A seat, the name of its zone, and the name of a card there."""


class Worth(Struct, frozen=True):
    """What a card counts for in a column, where that is not what is printed."""

    column: str
    value: int
    why: tuple[str, ...]


def worths_on(chart: Chart, table: Table, seat: str | None) -> dict[tuple[Spot, int], Worth]:
    """By the card's spot, and which of its name there it is.

    A hidden card can change a worth, so a seat is shown only what holds however those are dealt.
    """
    if chart.game.plan is None or not chart.game.plan.worths:
        return {}
    found = dict(_worths(chart, table))
    for number in range(3 if found and seat else 0):
        world = table.copy()
        world.redeal(seat or "", stream(number, "worths"))
        found = dict(found.items() & dict(_worths(chart, world)).items())
    return found


def _worths(chart: Chart, table: Any) -> Iterator[tuple[tuple[Spot, int], Worth]]:
    kit, plan = table.kit, chart.game.plan
    for key, pile in table.piles.items():
        place, zone = kit.zones[key], plan.zones[kit.zones[key].name]
        is_in_play = zone.ordered or place.name in plan.ability_zones
        seen: Counter[str] = Counter()
        for card in table.with_loads(pile) if is_in_play and zone.seen_by != "nobody" else ():
            seen[name := name_of(card)] += 1
            for worth in plan.worths:
                value = kit.evaluate(table, worth.value, place.seat or None, card)
                if value and value[0] != getattr(kit.rows[card], worth.column):
                    rows = kit.evaluate(table, worth.reasons, place.seat or None, card)
                    why = (_reason(chart, card, *row) for row in (rows[0] if rows else ()))
                    spot = place.seat, zone.title or words(place.name, "name"), name
                    yield (spot, seen[name]), Worth(worth.column, value[0], (*dict.fromkeys(why),))


def _reason(chart: Chart, card: str, rule: str, holder: str | None) -> str:
    if holder is None:
        return chart.rules.words(chart.derived(Edition).clause(rule))
    ability = ability_of(chart.game.plan, chart.kit.rows[holder])
    return ability if holder == card else f"{name_of(holder)}: {ability}"


class Guesses:
    """Follows the cards that an inferred draw gave, until a noted move names them."""

    def __init__(self) -> None:
        self.marked: Counter[Spot] = Counter()
        self._held: Counter[Spot] | None = None
        self._move = ""

    def follow(self, event: Event | None, zones: Sequence[Zone]) -> None:
        if isinstance(event, Decision):
            self._move = "" if event.inferred else event.move
        is_guess = isinstance(event, Outcome) and event.inferred
        before, self._held = self._held, Counter(_spots(zones))
        if before is None or not (is_guess or self.marked):
            return
        moving: Counter[str] = Counter()
        for spot, count in (before - self._held).items():
            lost = min(count, self.marked[spot])
            self.marked[spot] -= lost
            moving[spot[2]] += lost * (spot[2] not in self._move)
        hidden = {(zone.seat, zone.name) for zone in zones if zone.seen_by == "nobody"}
        for spot, count in (self._held - before).items():
            if spot[:2] not in hidden:
                self.marked[spot] += count if is_guess else min(count, moving[spot[2]])
        self.marked = +self.marked


def _spots(zones: Iterable[Zone]) -> Iterator[Spot]:
    return ((z.seat, z.name, card) for z in zones for card in z.cards if card != UNKNOWN)
