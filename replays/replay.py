"""Replay: a log is believed only as far as the rules give the same events."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal

import msgspec
from msgspec.structs import asdict, replace

from rulechart.events import limits
from rulechart.events.errors import InputError, Problem
from rulechart.events.event import Battle, Decision, Ended, Event, Halted, TurnBegan
from rulechart.events.log import Log
from rulechart.events.problems import caution
from rulechart.model.chart.fingerprint import fingerprint
from rulechart.model.chart.table import Table
from rulechart.model.chart.view import events_seen, seat_named
from rulechart.model.released.fingerprints import is_released_chart
from rulechart.model.released.logs import may_stop_sooner
from rulechart.model.released.transitions import misfit_words
from rulechart.model.runners.run import Run
from rulechart.replays.disagreement import Cause, Disagreement
from rulechart.replays.follow import answer_in, follow
from rulechart.replays.record import Record, first_turn
from rulechart.replays.story import WITNESS, story


class Replay(msgspec.Struct, frozen=True, dict=True):
    """A game checked against its rules.

    `record` holds the events that can be told: those before a disagreement or, where it is the
    chart that has changed, all of them. `run` is where today's rules got to.
    """

    record: Record
    run: Run
    disagreement: Disagreement | None = None
    warnings: tuple[Problem, ...] = ()

    @property
    def events(self) -> list[Event]:
        return self.record.log.events

    @property
    def faults(self) -> tuple[Disagreement, ...]:
        """The disagreement and, in notation, every other `expect` line that is not met."""
        return self.record.faults or tuple(filter(None, [self.disagreement]))

    @cached_property
    def table(self) -> Table:
        """The table after the last event, by folding."""
        record = self.record.current()
        return record.table_after(len(record.log.events))

    @property
    def end(self) -> Ended | None:
        return last if self.events and isinstance(last := self.events[-1], Ended) else None

    @property
    def status(self) -> Literal["finished", "unfinished"]:
        return "unfinished" if self.end is None else "finished"

    @property
    def winner(self) -> str | None:
        return None if self.end is None else self.end.winner

    @property
    def battles(self) -> list[dict[str, Any]]:
        turn, battles = first_turn(self.record), []
        for event in self.events:
            if isinstance(event, TurnBegan):
                turn = event.turn
            elif isinstance(event, Battle):
                battles.append({"turn": turn, "totals": event.totals, "winner": event.winner})
        return battles

    def seen_by(self, seat: str | None) -> list[Event]:
        if seat is None:
            return self.events
        return events_seen(self.events, seat_named(seat, self.record.log.header.seat_names))

    def until(self, seq: int, seat: str | None = None) -> "Replay":
        """The game up to an event. With a seat, `seq` counts only the events that it sees."""
        if seat is not None:
            seat = seat_named(seat, self.record.log.header.seat_names)
            seen = [at for at, event in enumerate(self.events, 1) if event.seen_by(seat)]
            seq = seen[min(seq, len(seen)) - 1] if seq > 0 and seen else 0
        reached = self.disagreement is not None and self.disagreement.seq <= seq
        shorter = replay_record(self.record.until(seq))
        return replace(shorter, disagreement=self.disagreement if reached else None, warnings=())

    def story(self, seat: str | None = None) -> str:
        """The game in plain words, turn by turn."""
        return "\n".join(story(self.record, self.seen_by(seat), seat))

    def notation(self, seat: str | None = None) -> str:
        """The game as a person would write it down, as far as today's rules agree with it."""
        agreed = len(self.events)
        if self.disagreement is not None and self.disagreement.cause == "chart_changed":
            agreed = self.disagreement.seq - 1
        log = replace(self.record.log, events=self.events[:agreed])
        text = Record(self.record.chart, log).notation(seat)
        if len(text.encode()) > limits.TEXT_BYTES:
            most = limits.TEXT_BYTES // 2**20
            cause = f"its notation passes the limit of {most} MB, and will not read back"
            caution(Problem(cause, log.file))
        return text

    def _repr_svg_(self) -> str:
        return self.record._repr_svg_()

    def report(self, seat: str | None = None) -> dict[str, Any]:
        """What `replay --json` prints."""
        halted = self.events[-1] if self.events else None
        return {
            "game": self.record.log.header.game,
            "status": self.status,
            "winner": self.winner,
            "battles": self.battles,
            **self.table.summary(),
            "seats": list(self.record.log.header.seat_names),
            "turns": self.table.turn,
            "payoffs": None if self.end is None else self.end.payoffs,
            "halted": halted.reason if isinstance(halted, Halted) else None,
            "disagreement": self.disagreement and asdict(self.disagreement),
            "faults": [asdict(fault) for fault in self.faults],
            "warnings": [str(warning) for warning in self.warnings],
            "events": msgspec.to_builtins(self.seen_by(seat)),
        }


def replay_record(record: Record, engine: str = "fast") -> Replay:
    if (current := record.current()) is not record:
        return as_stored(replay_record(current, engine))
    log, run = record.log, record.start(engine)
    follow(run, log.events)
    warnings = list(log.warnings)
    at = first_difference(log.events, run.events)
    later = first_difference(log.events, run.events, loosely=True) if at < len(log.events) else at
    if at < later and chart_changed(record):
        note = "the chart has changed since this log was written, and other moves are legal here"
        warnings.append(Problem(note, log.file, log.line_of(at)))
        at = later
    if at == len(log.events):
        is_excerpt = log.header.note.startswith(WITNESS) and run.halted is not None
        if len(run.events) > at and not (log.warnings or is_excerpt or may_stop_sooner(log, run)):
            short = f"the log stops short: by the rules, {_shown(run.events[at])} comes next"
            warnings.append(Problem(short, log.file, log.line_of(at - 1)))
        return Replay(record, run, next(iter(record.faults), None), tuple(warnings))
    cause, message, clause = _explain(log, run, at)
    told = at
    if cause != "out_of_order" and chart_changed(record):
        cause, told = "chart_changed", _foldable(record)
        message = f"the chart has changed since this log was written; by today's, {message}"
    found = Disagreement(cause, message, log.file, log.line_of(at), at + 1, clause)
    believed = Record(record.chart, replace(log, events=log.events[:told]))
    return Replay(believed, run, found, tuple(warnings))


def as_stored(replay: Replay) -> Replay:
    """The replay of a migrated log, with its file's own header, events and numbers."""
    log, found = replay.record.log, replay.disagreement
    if log.stored is None:
        return replay
    record = replay.record.as_stored()
    if found is not None:
        told = (*log.seqs, len(log.stored.events) + 1)[len(log.events)] - 1
        record, found = record.until(told), replace(found, seq=log.seqs[found.seq - 1])
    return replace(replay, record=record, disagreement=found)


def chart_changed(record: Record) -> bool:
    """Whether the log was written by a chart that plays otherwise than today's."""
    logged, game = record.log.header.chart, record.chart.game
    return logged != fingerprint(game) and not is_released_chart(logged, game)


def first_difference(one: Sequence[Event], other: Sequence[Event], *, loosely: bool = False) -> int:
    """The index at which two logs part, or the shorter's length. `loosely` ignores digests."""
    for at, (mine, theirs) in enumerate(zip(one, other, strict=False)):
        if mine != theirs and not (
            loosely
            and isinstance(mine, Decision)
            and isinstance(theirs, Decision)
            and replace(mine, legal=theirs.legal) == theirs
        ):
            return at
    return min(len(one), len(other))


def _disorder(logged: Sequence[Event], due: int) -> str:
    event = logged[due - 1]
    if 0 < event.seq < due and logged[event.seq - 1] == event:
        return f"event {event.seq} is here a second time"
    if event.seq < due or any(later.seq == due for later in logged[due - 1 :]):
        return f"event {event.seq} is out of order; event {due} is due"
    return f"event {due} is missing; this line is event {event.seq}"


def _explain(log: Log, run: Run, at: int) -> tuple[Cause, str, str]:
    event = log.events[at]
    if event.seq != at + 1:
        return "out_of_order", _disorder((log.stored or log).events, log.own_seq(at + 1)), ""
    if at < len(run.events):
        made = run.events[at]
        clause = _first_clause(run, made)
        if type(made) is not type(event):
            return "edited", f"the rules give {_shown(made)}, not {_shown(event)}", clause
        mine, theirs = asdict(event), asdict(made)
        field = next(name for name in mine if mine[name] != theirs[name])
        if field == "legal":
            return "edited", "the moves that were legal here are not those in the log", clause
        ours, logs = (msgspec.json.encode(side[field]).decode()[:200] for side in (theirs, mine))
        if log.stored is not None and field in ("transition", "state"):
            return "edited", misfit_words(event, field), clause
        return "edited", f"the rules give {field} {ours}, but the log has {logs}", clause
    prompt, answer = run.prompt, answer_in(event)
    if prompt is None:
        return "edited", f"the game is over, but the log goes on with {_shown(event)}", ""
    if answer is None or answer[0] != prompt.who:
        return "edited", f"the rules ask {prompt.who} here, but the log has {_shown(event)}", ""
    refusal = run.refusal(answer[1])
    return "illegal", str(refusal), refusal.clause


def _first_clause(run: Run, event: Event) -> str:
    edge = run.chart.edges.get(event.transition)
    return edge.cites[0].id if edge and edge.cites else ""


def _shown(event: Event) -> str:
    words = event.tell().rstrip(".")
    return f'"{words[:200]}"' if words else f"an event of type {event.type}"


def _foldable(record: Record) -> int:
    """How many of the events fit together without any rule being asked."""
    count = 0
    try:
        for event, _ in record.fold():
            if event.seq != count + 1:
                break
            count += 1
    except InputError:
        pass
    return count
