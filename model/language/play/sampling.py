"""Dealing afresh whatever one seat cannot see, so that the result owes nothing to the secrets."""

from collections.abc import Iterator, Sequence
from typing import Any

from rulechart.model.chart.table import Random


def redeal(table: Any, seat: str, random: Random, place: Sequence[str]) -> None:
    """Cards are mixed only among zones between which some have gone out of the seat's sight."""
    kit = table.kit
    _unmask(table, seat)
    pools = {key: [key] for key in table.piles if not kit.zones[key].shows(seat)}
    for one, other in sorted(table.mixed):
        if one in pools and other in pools and pools[one] is not pools[other]:
            pools.update(dict.fromkeys(pool := sorted(pools[one] + pools[other]), pool))
    veiled = {
        key: table.values[key] for key, blind in sorted(table.veiled.items()) if seat in blind
    }
    held = list(_words_in((veiled, *(getattr(table, name) for name in place))))
    swaps: dict[str, str] = {}
    for pool in (pool for key, pool in pools.items() if key == pool[0]):
        cards = table.with_loads([card for key in pool for card in _slots(table, key, held)])
        slots = [card for card in cards if seat not in table.known.get(card, ())]
        left = sorted(slots, key=kit.rank)
        swaps.update((slot, left.pop(int(random() * len(left)))) for slot in slots)
    for key in pools:
        table.piles[key] = pile = [swaps.get(card, card) for card in table.piles[key]]
        if not kit.zones[key].ordered:
            pile.sort(key=kit.rank)
    table.values.update(_swapped(veiled, swaps))
    for name in ("loads", "played_by", "marks", "known", *place):
        if value := getattr(table, name):
            setattr(table, name, _swapped(value, swaps))
    table.offer = None
    if table.sealed:
        kit.choose_afresh(table, seat, random)
    if kit.masks:
        kit.guess_secrets(table, seat, random)


def _unmask(table: Any, seat: str) -> None:
    """Each card that lies in a look-alike goes back to where it seems to be."""
    for key, mask in table.kit.masks.items():
        if table.piles.get(key) and not table.kit.zones[key].shows(seat):
            table.shift(table.piles[key].copy(), key, mask, "")


def _slots(table: Any, key: str, held: list[str]) -> list[str]:
    """A zone's cards, in an order that owes nothing to which they are."""
    pile: list[str] = table.piles[key]
    hung = {*table.known, *table.played_by, *table.marks, *table.loads, *held}
    if table.kit.zones[key].ordered or hung.isdisjoint(pile):
        return pile

    def look(card: str) -> tuple[object, ...]:
        knowers = sum(1 << table.kit.seats.index(seat) for seat in table.known.get(card, ()))
        player = (
            table.seats.index(seat) if (seat := table.played_by.get(card)) in table.seats else -1
        )
        about = repr(table.marks.get(card)), len(table.loads.get(card, ()))
        return knowers, player, *about, held.index(card) if card in held else -1

    return sorted(pile, key=look)


def _words_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _words_in(each)


def _swapped(value: Any, swaps: dict[str, str]) -> Any:
    """No other word on the table is also the id of a card, so each that is one is one."""
    if isinstance(value, str):
        return swaps.get(value, value)
    if isinstance(value, dict):
        return {_swapped(key, swaps): _swapped(each, swaps) for key, each in value.items()}
    return tuple(_swapped(each, swaps) for each in value) if isinstance(value, tuple) else value
