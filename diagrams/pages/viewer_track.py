"""One game as one seat saw it: a step for each event, with what changed on the table.

The table is a list of rows of pool numbers. Row 0 lists the rows of the zones on the table, row 1
lists the gauges, and each other row is a zone and its cards. A step holds only its changes, so a
track grows in line with the game.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct

from rulechart.diagrams.game_graphs.endings import halt_words
from rulechart.diagrams.game_graphs.turns import told
from rulechart.diagrams.pages.viewer_pool import Pieces
from rulechart.events.event import Battle, Decision, Ended, Event, Halted, Ruled, TurnBegan, titled
from rulechart.model.chart.table import Table, Zone
from rulechart.model.chart.view import zones_seen
from rulechart.replays.record import Record

LAYOUT, GAUGES = 0, 1
MOST_LAID_OUT, MOST_SMALL_LAID_OUT = 6, 13

_BORROWERS = (Ruled, Halted, Ended)
"""These events name the last transition taken, which can be a move that the seat never saw."""

Change = list[int]
"""A row, a place in it, how many numbers to take out there, and then those to put in."""


class Step(Struct, array_like=True):
    """`seq` is the event's number in the whole log, or in the seat's view on a seat's page."""

    seq: int
    turn: int
    words: int
    cause: int | None
    changes: list[Change]


class Fight(Struct):
    """The steps that work out one battle. It has no totals if the game stops before them."""

    first: int
    last: int
    totals: list[tuple[str, int]] = []
    winner: str | None = None


class Series(Struct):
    """A plotted gauge, as (step, value) wherever it changes."""

    name: str
    seat: str
    points: list[tuple[int, int]]


class Track(Struct):
    """Step 0 is the table before the first event.

    `choices` lists the steps that are a seat's decision, and `moves` those at which a move has had
    its effect. `piles` lists the rows that grow too large to lay out card by card.
    """

    steps: list[Step]
    choices: list[int]
    moves: list[int]
    turns: list[int]
    battles: list[Fight]
    plot: list[Series]
    piles: list[int]


class _Rows:
    """The table as the page has it so far."""

    def __init__(self, pieces: Pieces, seat: str | None) -> None:
        self._pieces = pieces
        self._seat = seat
        self._numbers: dict[tuple[str, str, int], int] = {}
        self._zones: dict[int, Zone] = {}
        self._rows: dict[int, list[int]] = {}
        self._large: set[int] = set()

    def piles(self) -> list[int]:
        """Playing cards lie alike in every seat's zone of one name."""
        names = {self._zones[row].name for row in self._large if self._pieces.are_small}
        return [
            row for row, zone in self._zones.items() if row in self._large or zone.name in names
        ]

    def changes(self, table: Table) -> list[Change]:
        rows = {LAYOUT: [], GAUGES: [self._pieces.gauge(gauge) for gauge in table.gauges()]}
        namesakes: Counter[tuple[str, str]] = Counter()
        for zone in zones_seen(table, self._seat):
            namesakes[zone.seat, zone.name] += 1
            key = (zone.seat, zone.name, namesakes[zone.seat, zone.name])
            number = self._numbers.setdefault(key, len(self._numbers) + GAUGES + 1)
            rows[LAYOUT].append(number)
            if self._zones.get(number) != zone:
                self._zones[number], rows[number] = zone, self._pieces.zone(zone, self._seat)
                most = MOST_SMALL_LAID_OUT if self._pieces.are_small else MOST_LAID_OUT
                if len(zone.cards) > most:
                    self._large.add(number)
        changes = [
            [number, *_splice(self._rows.get(number, []), row)]
            for number, row in rows.items()
            if row != self._rows.get(number, [])
        ]
        self._rows.update(rows)
        return changes


def _splice(old: list[int], new: list[int]) -> list[int]:
    shorter = min(len(old), len(new))
    head = next((at for at in range(shorter) if old[at] != new[at]), shorter)
    tail = next((at for at in range(shorter - head) if old[~at] != new[~at]), shorter - head)
    return [head, len(old) - head - tail, *new[head : len(new) - tail]]


def track_of(record: Record, seat: str | None, pieces: Pieces, *, private: bool) -> Track:
    """`private` is for a page with this seat's view alone, where a gap in `seq` would tell."""
    rows, events, steps = _Rows(pieces, seat), [], []
    series: dict[tuple[str, str], Series] = {}
    gauge_names = []
    for at, (seq, event, table) in enumerate(_seen(record, seat)):
        if event is None:
            words, cause = _opening(record, seat, pieces)
        else:
            words, cause = _words(record, event, seat), pieces.cause(event, seat)
            events.append(event)
        seq = at if private else seq
        steps.append(Step(seq, table.turn, pieces.pool.add(words), cause, rows.changes(table)))
        gauges = list(table.gauges())
        gauge_names.append({(gauge.seat, gauge.name) for gauge in gauges})
        for gauge in (gauge for gauge in gauges if gauge.plotted):
            line = series.setdefault((gauge.seat, gauge.name), Series(gauge.name, gauge.seat, []))
            if not line.points or line.points[-1][1] != gauge.value:
                line.points.append((at, gauge.value))
    has_battles = any(issubclass(kind, Battle) for kind in record.chart.game.events)
    return Track(
        steps=steps,
        choices=[at for at, event in enumerate(events, 1) if isinstance(event, Decision)],
        moves=list(_moves(record, events)),
        turns=[at for at, event in enumerate(events, 1) if isinstance(event, TurnBegan)],
        battles=list(_battles(events, gauge_names)) if has_battles else [],
        plot=list(series.values()),
        piles=rows.piles(),
    )


def _seen(record: Record, seat: str | None) -> Iterator[tuple[int, Event | None, Table]]:
    yield 0, None, record.first_table()
    for seq, (event, table) in enumerate(record.fold(), start=1):
        if (known := event if seat is None else event.seen_by(seat)) is not None:
            yield record.log.own_seq(seq), known, table


def _opening(record: Record, seat: str | None, pieces: Pieces) -> tuple[str, int | None]:
    start = record.log.header.start
    if start is None:
        return "The table is laid.", pieces.state(record.chart.start)
    # A stated position may wait on a seat, and that it does can be a secret.
    return "The game starts from a stated position.", None if seat else pieces.state(start.state)


def _words(record: Record, event: Event, seat: str | None) -> str:
    if isinstance(event, Halted):
        return halt_words(record.chart, event, seat)
    if isinstance(event, Decision):
        return f"{titled(event.seat)} chooses: {event.move}"
    return " ".join(told([event]))


def _moves(record: Record, events: Sequence[Event]) -> Iterator[int]:
    """The last step of each move. Another seat's move is known by its transition."""
    taken = [None if isinstance(event, _BORROWERS) else event.transition for event in events]
    moves = {edge.id for edge in record.chart.edges.values() if edge.on}
    for at, transition in enumerate(taken, start=1):
        goes_on = taken[at : at + 1] == [transition] and not isinstance(events[at], Decision)
        if transition in moves and not goes_on:
            yield at


def _battles(events: Sequence[Event], gauges: Sequence[set[tuple[str, str]]]) -> Iterator[Fight]:
    """A battle's arithmetic starts when a new gauge, such as a running total, joins the table."""
    first = 0
    for at, event in enumerate(events, start=1):
        if isinstance(event, TurnBegan):
            first = 0
        elif not first and gauges[at] - gauges[at - 1]:
            first = at
        if isinstance(event, Battle):
            totals = [(titled(side), total) for side, total in event.totals.items()]
            yield Fight(first or at, at, totals, event.winner and titled(event.winner))
            first = 0
    if first:
        yield Fight(first, len(events))
