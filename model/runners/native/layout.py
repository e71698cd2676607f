"""Where everything lies in memory, and how a Python value becomes a word there."""

from array import array
from collections.abc import Iterable, Mapping
from typing import Any, get_args

from rulechart.events import limits
from rulechart.events.event import TIE
from rulechart.model.chart.chart import Chart
from rulechart.model.runners.native import BATCH, wat
from rulechart.model.runners.native.runtime import memory
from rulechart.model.runners.native.wat import LISTS, NONE, Code, Unsupported

RESULTS = BATCH * 64
"""Words for the results of one job."""
SCRIPT = 2**20
"""Bytes for the answers of one log."""
SLACK = 8
"""Spare words after each pile, since cards are shifted so many at a time."""


class Word(int):
    """A value that is in its native form already."""


class Shape:
    """Where a machine leaves what it has counted.

    The totals start with the `counters`. Then come rows with a word for each card: those played;
    those drawn and those dealt, by how the seat won and by seat; and those drawn, by who won the
    next battle and by seat. Last are the `LABELS`: each is an event, some fields and a count.
    """

    def __init__(self, chart: Chart) -> None:
        self.room, self.seat_count = len(chart.kit.cards) + 1, len(chart.kit.seats)
        made, cells = chart.game.plan, self.seat_count * self.room
        self.counters = [("transitions", id) for id in chart.edges]
        self.counters += [*(("acts", id) for id in made.rules), ("battles", ""), ("counted", TIE)]
        self.reported = [gauge for gauge in made.gauges if gauge.is_reported]
        self.result_size = 4 + self.seat_count + len(self.reported)
        self.winners = [None, *chart.kit.seats, *made.sides]
        self.has_battles = any(event.is_battle for event in made.events.values())
        self.has_labels = any(event.counted is not None for event in made.events.values())
        self.counter_count = len(self.counters)
        self.first_drawn = self.counter_count + self.room
        self.first_battle = self.first_drawn + 2 * cells * (2 + len(made.sides))
        self.first_label = self.first_battle + cells * (1 + len(self.winners)) * self.has_battles
        self.total_count = self.first_label + 5 * memory.LABELS * self.has_labels


class Heap:
    """Words that will be copied into memory at `base`. `ids` has each name's word.

    Unless it `is_strict`, text that the rules never read, such as a move's name, becomes none.
    """

    is_strict = True

    def __init__(self, base: int, ids: Mapping[str | None, int]) -> None:
        self.base, self.ids, self.words = base, ids, array("i")
        self._lists: dict[tuple[int, ...], int] = {}

    @property
    def end(self) -> int:
        return self.base + len(self.words)

    def value(self, value: Any) -> int:
        if isinstance(value, int):
            if abs(value) > limits.NUMBER and not isinstance(value, Word):
                raise Unsupported
            return int(value)
        if value is None or isinstance(value, str):
            if value not in self.ids and self.is_strict:
                raise Unsupported("a name that the rules never use")
            return self.ids.get(value, NONE)
        items = tuple(map(self.value, value))
        if items not in self._lists:
            self._lists[items] = LISTS + self.add((len(items), *items))
        return self._lists[items]

    def add(self, words: Iterable[int]) -> int:
        at = self.end
        self.words.extend(words)
        return at


class Layout(Heap):
    """First the table, then the rest of `memory.py`, and then the constants that are used.

    The names are numbered: none, the cards, the seats, the zones, and then all others.
    """

    def __init__(self, constants: Any) -> None:
        self.k = k = constants
        k.layout = self
        super().__init__(0, {name: NONE + at for at, name in enumerate(k.names)})
        self.places: dict[str, int] = {}
        self.tables: set[str] = set()
        self._found: dict[str, int] = {}
        self.base = len(self.ids)
        self._place(
            memory.Table,
            mixed=k.zone_count**2 // 32 + 1,
            marks=k.mark_count * k.room,
            piles=k.all_piles,
        )
        k.table_size = self.base - self.places["next"]
        k.first_pile = Word(LISTS + self.places["piles"])
        k.pile_zero = Word(wat.wrapped(k.first_pile - k.first_zone * k.stride))
        dice = k.seat_count + 2
        self._place(
            memory.Shared,
            given=2 * limits.LIST + 1,
            seeds=2 * dice * BATCH,
            results=RESULTS,
            totals=k.total_count,
            answers=limits.EVENTS // 4 + 1,
            log=limits.LINE_BYTES // 4 * k.writes_logs,
            script=SCRIPT // 4 * k.writes_logs,
            trail=limits.EVENTS * k.writes_logs,
            turns=4 * limits.TURNS * k.writes_logs,
            letters=50 * limits.LIST * k.writes_logs,
            name_of=(limits.LIST + 1) * k.writes_logs,
            counts=k.counter_count,
            notes=limits.EVENTS // 4,
            acted=k.counter_count,
            dice=12 * dice,
            keys=2 * dice + 8,
            twisters=624 * (dice + 3),
            options=4 * (limits.LIST + 1),
            order=limits.LIST + 1,
            named=2 << k.name_bits,
            looks=2 * k.room * k.most_slots,
            seen=k.room * k.most_slots,
            owed=len(self.ids),
            stack=4 * memory.WORK,
        )

    def _place(self, part: type, **sizes: int) -> None:
        k = self.k
        kinds = {"card": (NONE, k.room), "seat": (k.first_seat, k.seat_count)}
        kinds |= {"zone": (k.first_zone, k.zone_count), "variable": (0, len(k.slots))}
        kinds |= {"table": (0, getattr(k, "table_size", 0))}
        for name, type in part.__annotations__.items():
            first, size = 0, 1
            for kind in get_args(type)[1:]:
                first, size = kinds.get(kind) or (0, sizes[name])
                self.tables.add(name)
            self.places[name], self.base = self.base - first % NONE, self.base + size

    def constant(self, name: str) -> int:
        return self.value(getattr(self.k, name))

    def has_table(self, key: str) -> bool:
        return key in self._found

    def table(self, key: str, values: Any) -> int:
        """The address of a list's items, or of a dict's values by name; `...` is for the rest."""
        if key not in self._found:
            if isinstance(values, dict):
                cells = [self.value(values.get(..., 0))] * len(self.ids)
                for name, value in values.items():
                    if name in self.ids:
                        cells[self.ids[name] - NONE] = self.value(value)
            else:
                cells = [*map(self.value, values)]
            self._found[key] = self.add(cells)
        return self._found[key]

    def cell(self, table: int, at: Code) -> Code:
        if isinstance(at, int) and (index := table - self.base + at % NONE) < len(self.words):
            return self.words[index]
        return wat.load(at, table)

    def look_up(self, name: str, at: Code) -> Code:
        return self.cell(self._found.get(name) or self.table(name, getattr(self.k, name)), at)
