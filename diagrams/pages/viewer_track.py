"""One game as one seat saw it: a step for each event, with what changed on the table.

The table is a list of rows of pool numbers. Row 0 lists the rows of the zones on the table, row 1
lists the gauges, and each other row is a zone and its cards. A step holds only its changes, so a
track grows in line with the game.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct

from rulechart.diagrams.game_graphs.trouble import halt_words
from rulechart.diagrams.game_graphs.turns import told
from rulechart.diagrams.pages.viewer_cards import Guesses, Spot, worths_on
from rulechart.diagrams.pages.viewer_pool import CardNote, Pieces
from rulechart.diagrams.rule_diagrams.edition import edition_of
from rulechart.events.event import (
    Battle,
    Decision,
    Ended,
    Event,
    Halted,
    Outcome,
    Ruled,
    TurnBegan,
    titled,
)
from rulechart.model.chart.chart import Chart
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
    """`seq` is the event's number in the whole log, or in the seat's view on a seat's page.

    `seat` is the place of the seat that last acted, or -1.
    """

    seq: int
    turn: int
    seat: int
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
    its effect. `piles` lists the rows that grow too large to lay out card by card. `comments`
    are the note-taker's, by step. `numbers` has each step's number in a file that counts otherwise.
    """

    steps: list[Step]
    choices: list[int]
    moves: list[int]
    turns: list[int]
    battles: list[Fight]
    plot: list[Series]
    piles: list[int]
    comments: dict[int, str]
    numbers: list[int] | None
    winner: str | None


class _Rows:
    """The table as the page has it so far."""

    def __init__(self, pieces: Pieces, seat: str | None) -> None:
        self._pieces = pieces
        self._seat = seat
        self._numbers: dict[tuple[str, str, int], int] = {}
        self._zones: dict[int, Zone] = {}
        self._notes: dict[int, list[CardNote]] = {}
        self._guesses = Guesses()
        self._rows: dict[int, list[int]] = {}
        self._large: set[int] = set()

    def piles(self) -> list[int]:
        """Playing cards lie alike in every seat's zone of one name."""
        names = {self._zones[row].name for row in self._large if self._pieces.are_small}
        return [
            row for row, zone in self._zones.items() if row in self._large or zone.name in names
        ]

    def changes(self, event: Event | None, table: Table) -> list[Change]:
        rows = {LAYOUT: [], GAUGES: [self._pieces.gauge(gauge) for gauge in table.gauges()]}
        namesakes: Counter[tuple[str, str]] = Counter()
        zones, worths = (
            zones_seen(table, self._seat),
            worths_on(self._pieces.chart, table, self._seat),
        )
        self._guesses.follow(event, zones)
        guessed, copies = self._guesses.marked, Counter[Spot]()
        for zone in zones:
            notes: list[CardNote] = [(None, False)] * len(zone.cards)
            for at, card in enumerate(zone.cards if worths or guessed else ()):
                copies[spot := (zone.seat, zone.name, card)] += 1
                notes[at] = worths.get((spot, copies[spot])), copies[spot] <= guessed[spot]
            namesakes[zone.seat, zone.name] += 1
            key = (zone.seat, zone.name, namesakes[zone.seat, zone.name])
            number = self._numbers.setdefault(key, len(self._numbers) + GAUGES + 1)
            rows[LAYOUT].append(number)
            if self._zones.get(number) != zone or self._notes[number] != notes:
                self._zones[number], self._notes[number] = zone, notes
                rows[number] = self._pieces.zone(zone, self._seat, notes)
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
    gauge_names, acting = [], -1
    for at, (seq, event, table) in enumerate(_seen(record, seat)):
        if event is None:
            words, cause = _opening(record, seat, pieces)
        else:
            words, cause = _words(record, event, seat), pieces.cause(event, seat)
            events.append(event)
        seq = at if private else seq
        acting = _acting(record, event, acting)
        changes = rows.changes(event, table)
        steps.append(Step(seq, table.turn, acting, pieces.pool.add(words), cause, changes))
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
        moves=list(_moves(record.chart, events)),
        turns=[at for at, event in enumerate(events, 1) if isinstance(event, TurnBegan)],
        battles=list(_battles(events, gauge_names)) if has_battles else [],
        plot=list(series.values()),
        piles=rows.piles(),
        comments={} if seat else _comments(record, events),
        numbers=None
        if seat or not record.log.stored
        else [record.log.own_seq(s.seq) for s in steps],
        winner=next(
            (titled(e.winner or "nobody") for e in events[-1:] if isinstance(e, Ended)), None
        ),
    )


def _seen(record: Record, seat: str | None) -> Iterator[tuple[int, Event | None, Table]]:
    yield 0, None, record.first_table()
    for seq, (event, table) in enumerate(record.fold(), start=1):
        if (known := event if seat is None else event.seen_by(seat)) is not None:
            yield record.log.own_seq(seq), known, table


def _acting(record: Record, event: Event | None, before: int) -> int:
    """A seat acts by moving or by drawing. Being named in a sum or a bonus is not acting."""
    if event is None or isinstance(event, TurnBegan | Ended):
        return -1
    seats = record.log.header.seat_names
    acts = before < 0 or isinstance(event, Decision | Outcome) or _asker(record.chart, event)
    seat = getattr(event, "seat", None)
    return seats.index(seat) if acts and seat in seats else before


def _opening(record: Record, seat: str | None, pieces: Pieces) -> tuple[str, int | None]:
    start = record.log.header.start
    if start is None:
        return "The table is laid.", pieces.start()
    # A stated position may wait on a seat, and that it does can be a secret.
    return "The game starts from a stated position.", None if seat else pieces.state(start.state)


def _words(record: Record, event: Event, seat: str | None) -> str:
    if isinstance(event, Halted):
        return halt_words(record.chart, event, seat)
    if isinstance(event, Decision):
        return f"{titled(event.seat)} chooses: {event.move}"
    return " ".join(told([event]))


def _comments(record: Record, events: Sequence[Event]) -> dict[int, str]:
    """Each stands with the first event that is told of its line."""
    placed: dict[int, str] = {}
    for seq, comment in sorted(record.log.header.comments.items()):
        told = (at for at in range(seq, len(events) + 1) if not at or events[at - 1].tell())
        at = next(told, len(events))
        placed[at] = f"{placed[at]}\n{comment}" if at in placed else comment
    return placed


def _asker(chart: Chart, event: Event) -> str:
    """What asked for the move that an event comes of: a transition, or a rulebook's rule."""
    edge = None if isinstance(event, _BORROWERS) else chart.edges.get(event.transition)
    if edge is None or (edition := edition_of(chart)) is None:
        return edge.id if edge and edge.on else ""
    rule = edition.rule_at(edge.source)
    entry = edition.entries.get(rule.id) if rule else None
    return entry.id if entry and entry.moves and not isinstance(event, TurnBegan) else ""


def _is_called(chart: Chart, event: Event) -> bool:
    edge, plan = chart.edges.get(event.transition), chart.game.plan
    phase = edge and plan and plan.phases.get(edge.source.partition(".")[0])
    return bool(phase and phase.sequence) and not isinstance(event, _BORROWERS)


def _moves(chart: Chart, events: Sequence[Event]) -> Iterator[int]:
    """The step at which each move has had its effect. Another seat's is known by that effect.

    A move that calls a sequence, as a loan does, lasts until that has done its work.
    """
    asker, is_told = "", False
    for at, (event, then) in enumerate(zip(events, [*events[1:], None], strict=False), start=1):
        if not asker and (isinstance(event, Decision) or event.tell() or not chart.game.plan):
            asker, is_told = _asker(chart, event), False
        is_told |= bool(chart.game.plan and event.tell())
        if then is None or isinstance(then, Decision | Outcome):
            goes_on = False
        elif _asker(chart, then) == asker:
            goes_on = not is_told
        else:
            goes_on = _is_called(chart, then)
        if asker and not goes_on:
            yield at
            asker = ""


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
