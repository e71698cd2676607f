"""What goes with a compiled module, and how a table in Python is laid out for it."""

from array import array
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from msgspec import Struct

from rulechart.model.runners.native.layout import SLACK, Heap
from rulechart.model.runners.native.wat import NONE

PAGES = 2048
"""128 MB, of which only what a game touches is ever taken. One that needs more is handed back."""


class Image(Struct, dict=True):
    """`constants` are copied to the address `base`. `slots` are the keys of the variables.

    `labelled` has the fields that each event is counted by.
    """

    names: list[str | None]
    slots: list[str]
    labelled: dict[str, list[int]]
    places: dict[str, int]
    table_size: int
    base: int
    constants: bytes

    @cached_property
    def ids(self) -> dict[str | None, int]:
        return {name: NONE + at for at, name in enumerate(self.names)}

    def value_of(self, word: int) -> Any:
        return self.names[word - NONE] if word >= NONE else word

    def heap(self) -> Heap:
        return Heap(self.base + len(self.constants) // 4, self.ids)


class Seating:
    """The words that are the same all through any game with these seats.

    They are by their addresses, and their lists are in `heap`. `blank` is a table with no cards.
    """

    def __init__(self, image: Image, kit: Any, seats: tuple[str, ...]) -> None:
        self.image, self.kit, self.heap = image, kit, image.heap()
        table, value, places = kit.lay(seats), self.heap.value, image.places
        self.bits = {seat: 1 << at for at, seat in enumerate(kit.seats)}
        self.room, starts = len(kit.cards) + 1, kit.starts(table)
        self.stride = self.room + SLACK
        self.marks = [key for key in image.slots if key in starts and key not in table.values]
        words = {places["seats"]: value(seats), places["seated"]: self._mask(seats)}
        for seat in kit.seats:
            words[self.at("place", seat)] = seats.index(seat) if seat in seats else -1
        for card in (None, *kit.cards):
            words[self.at("owner", card)] = value(table.owners.get(card))
        for slot, key in enumerate(image.slots):
            for name, each in zip(
                ("first", "low", "high"), starts.get(key, (0, 0, 0)), strict=True
            ):
                words[places[name] + slot] = value(each)
        self.words, self.blank = words, array("i", bytes(4 * image.table_size))
        rows = {"zone": None, "played_by": None, "host": None, "load": ()}
        firsts = {places[name]: each for name, each in rows.items()}
        firsts |= {
            places["marks"] + at * self.room: starts[k][0] for at, k in enumerate(self.marks)
        }
        for at, first in firsts.items():
            at -= places["next"]
            self.blank[at : at + self.room] = array("i", [value(first)]) * self.room

    def at(self, table: str, name: str | None) -> int:
        return self.image.places[table] + self.image.ids[name] - NONE

    def _mask(self, seats: tuple[str, ...]) -> int:
        return sum(map(self.bits.__getitem__, seats))

    def laid(self, table: Any, point: int, fuel: int) -> tuple["array[int]", Heap]:
        """A table's words, and the lists that they point to, which follow those in `heap`."""
        image, words, heap = self.image, self.blank[:], Heap(self.heap.end, self.image.ids)
        ids, value = image.ids, heap.value
        places: Mapping[str, int] = {n: at - image.places["next"] for n, at in image.places.items()}
        zone_of, zones = places["zone"] - NONE, {key: at for at, key in enumerate(self.kit.zones)}
        words[0], words[places["turn"]], words[places["fuel"]] = point, table.turn, fuel
        for slot, key in enumerate(image.slots):
            words[places["values"] + slot] = value(table.values.get(key, 0))
            words[places["veiled"] + slot] = self._mask(table.veiled.get(key, ()))
        for key, number in zones.items():
            at, pile = places["piles"] + number * self.stride, table.piles.get(key, ())
            words[at] = len(pile) if key in table.piles else -1
            words[at + 1 : at + 1 + len(pile)] = array("i", map(ids.__getitem__, pile))
            zone = ids[key]
            for card in table.with_loads(pile):
                words[zone_of + ids[card]] = zone
        for source, to in table.mixed:
            pair = zones[source] * len(zones) + zones[to]
            words[places["mixed"] + pair // 32] |= 1 << pair % 32 if pair % 32 < 31 else -(1 << 31)
        for card, seats in table.known.items():
            words[places["known"] + ids[card] - NONE] = mask = self._mask(seats)
            words[places["hints"] + words[zone_of + ids[card]] - NONE] |= mask
        for card, seat in table.played_by.items():
            words[places["played_by"] + ids[card] - NONE] = value(seat)
        for host, load in table.loads.items():
            words[places["load"] + ids[host] - NONE] = value(load)
            words[places["attached"]] += len(load)
            for card in load:
                words[places["host"] + ids[card] - NONE] = ids[host]
        for card, marks in table.marks.items():
            for name, each in marks.items():
                row = self.marks.index(name) * self.room
                words[places["marks"] + row + ids[card] - NONE] = value(each)
        heap.is_strict = False
        for name in ("live", "calls", "waiting", "later", "raised", "sealed"):
            words[places[name]] = value(getattr(table, name))
        return words, heap
