"""The moments of one game at which a query holds."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rulechart.events.errors import InputError
from rulechart.events.event import Decision, Event
from rulechart.events.log import Log
from rulechart.model.language.play.declared import Declared
from rulechart.model.language.play.events import MomentReached
from rulechart.model.language.play.menus import offered
from rulechart.model.runners.engines import start_run
from rulechart.replays.find.query import Query, chart_asked, query_for
from rulechart.replays.follow import answer_in
from rulechart.replays.record import Record
from rulechart.replays.starting import header_under
from rulechart.replays.turns import end_of
from rulechart.replays.wording import shown

Occasion = tuple[int, Any, tuple[Any, ...], str | None]
"""How many of the log's events have happened, the table, the moment's fields, and who acts."""


class Moment(Struct, frozen=True, gc=False):
    """`seq` is the latest event, as its file numbers it, and `says` the latest that is told.

    `at` is its number once the log is opened, which differs only for a log of an older format.
    """

    file: str
    seq: int
    turn: int
    says: str
    at: int

    def __str__(self) -> str:
        return f"{self.file}, turn {self.turn}, event {self.seq}: {self.says}"

    def report(self) -> dict[str, object]:
        return {"file": self.file, "seq": self.seq, "turn": self.turn}


def moments_in(record: Record, text: str) -> tuple[list[Moment], int]:
    """Also how often the query's test had no answer, such as the top card of an empty zone."""
    query, log = query_for(record.chart.game, text), record.log
    asked = Record(chart_asked(record.chart, text), log)
    game_winner = end.winner if (end := end_of(log.events)) else None
    occasions = (
        _replayed(record, asked, query)
        if query.kind in ("move", "unlogged")
        else _folded(asked, query)
    )
    found, unanswered, held = [], 0, False
    for nth, (seq, table, fields, seat) in enumerate(occasions, 1):
        answer = table.kit.evaluate(table, query.holds, (*fields, seat, nth, game_winner))
        unanswered += not answer
        if any(answer) and not (held and query.kind == "table"):
            latest = (log.events[at] for at in reversed(range(seq)))
            says = next((shown(e) for e in latest if e.tell() or type(e) is Decision), "the start")
            found.append(Moment(log.file, log.own_seq(seq), table.turn, says, seq))
        held = any(answer)
    return found, unanswered


def _folded(record: Record, query: Query) -> Iterator[Occasion]:
    """No rule runs. A test of the table is put to it after each event that changes it."""
    table: Any = record.first_table()
    inside = _cards_in(table, query.name) if query.kind == "enters" else {}
    if query.kind == "table":
        yield 0, table, (), None
    for seq, (event, table) in enumerate(record.fold(), 1):
        seat = _acting(event, table)
        if query.kind == "event":
            if event.type == query.name:
                yield seq, table, _fields(event, seat), seat
        elif type(event).apply is Event.apply:
            continue
        elif query.kind == "table":
            yield seq, table, (), seat
        else:
            before, inside = inside, _cards_in(table, query.name)
            for card, whose in inside.items():
                if before.get(card) != whose:
                    yield seq, table, (card,), whose or seat


def _acting(event: Event, table: Any) -> str | None:
    return seat if (seat := getattr(event, "seat", None)) in table.seats else None


def _fields(event: Any, seat: str | None) -> tuple[Any, ...]:
    """A roll is the one event that a rulebook need not declare."""
    return event.given(by_id=True) if isinstance(event, Declared) else (seat, event.face)


def _cards_in(table: Any, zone: str) -> dict[str, str]:
    """Each with the seat whose zone it is, if any."""
    spots = ((table.kit.zones[key], pile) for key, pile in table.piles.items())
    return {
        c: spot.seat for spot, pile in spots if spot.name == zone for c in table.with_loads(pile)
    }


def _replayed(record: Record, asked: Record, query: Query) -> Iterator[Occasion]:
    """A log has only a move's words, and no mark for some moments, so the game is played again."""
    header = header_under(asked.chart, record.chart, record.log.header)
    run: Any = start_run(asked.chart, header.seat_names, header.start)
    for seq, event in enumerate(record.log.events, 1):
        if (answer := answer_in(event)) is None:
            continue
        if run.prompt is None or answer[1] not in run.prompt.options:
            raise InputError(
                f"{shown(event)} does not fit here", record.log.file, record.log.line_of(seq - 1)
            )
        if query.kind == "move" and run.prompt.kind == "choice":
            move, row = _named(run.table, answer[1])
            if move == query.name:
                yield seq, run.table, row, answer[0]
        run.answer(answer[1])
    if query.kind == "unlogged":
        seq, logged = 0, record.log.events
        for event, table in Record(asked.chart, Log(header, run.events)).fold():
            seq += seq < len(logged) and _is_as_logged(event, logged[seq])
            if isinstance(event, MomentReached) and event.moment == query.name:
                yield seq, table, (), None
            elif event.type == query.name:
                yield seq, table, _fields(event, None), _acting(event, table)


def _named(table: Any, words: str) -> tuple[str, tuple[Any, ...]]:
    """Which kind of move has these words at the waiting table, and what it picks."""
    plan = table.kit.plan
    menu = next(s.menu for s in plan.states if s.kind == "choice" and s.point == table.next)
    offered(table, menu, table.kit.code[f"y{table.next}"](table, None))
    _, _, row, kind = table.offer[words]
    move = plan.menus[menu].moves[kind]
    return move, (row,) if len(plan.moves[move].slots) == 1 else tuple(row)


def _is_as_logged(made: Event, logged: Event) -> bool:
    if made.type != logged.type:
        return False
    return not isinstance(made, MomentReached) or made == replace(
        logged, seq=made.seq, transition=made.transition
    )
