"""The part of a long game that shows a finding."""

from contextlib import suppress
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from rulechart.events.errors import InputError
from rulechart.events.event import Event, TurnBegan
from rulechart.events.header import Position
from rulechart.model.runners.engines import start_run
from rulechart.model.runners.run import Run
from rulechart.replays.follow import answer_in, follow

READABLE = 100
"""So many events are told in about a screen."""
TURNS_TRIED = 3


class Excerpt(Struct, frozen=True):
    """`start` is where the events begin, unless the game does. `remarks` say what is left out."""

    events: list[Event]
    start: Position | None = None
    remarks: tuple[str, ...] = ()


def excerpt(run: Run, needed: int) -> Excerpt:
    """From the start of a late turn, with all that comes after the event numbered `needed`."""
    events, end = run.events, _worth_telling(run)
    remarks = ["The witness stops after a few rounds; the rest are alike."] * (end < len(events))
    turns = [at for at, event in enumerate(events[: min(needed, end)]) if type(event) is TurnBegan]
    # The turn before shows how the moment came about, if there is room for it.
    wanted = [at for at in turns if end - at <= READABLE][-2:] + turns[::-1][:TURNS_TRIED]
    for at in dict.fromkeys(wanted if end > READABLE else ()):
        if at != turns[0] and (late := _from_turn(run, at, end)) is not None:
            return replace(late, remarks=(*late.remarks, *remarks))
    return Excerpt(events[:end], None, tuple(remarks))


def _worth_telling(run: Run) -> int:
    """How many of the events: all, unless they run on with nobody asked."""
    events = run.events
    asked = max((at for at, event in enumerate(events) if answer_in(event)), default=0)
    if run.halted is None or run.halted.reason not in ("endless", "turn_limit"):
        return len(events)
    if len(events) - asked <= READABLE:
        return len(events)
    loop = {event.transition for event in events[(asked + len(events)) // 2 :]}
    entered = max((at for at, e in enumerate(events) if e.transition not in loop), default=0)
    return min(len(events), max(asked, entered) + 2 * len(loop) + 8)


def _from_turn(run: Run, at: int, end: int) -> Excerpt | None:
    """What follows the start of a turn, if it plays just the same from a stated position.

    The table is folded from the log, so it holds no place inside a rule, and outlasts the compiler.
    """
    table, edge = run.chart.table(run.seats), run.chart.edges[run.events[at].transition]
    at += 1 + len([*takewhile(lambda event: event.transition == edge.id, run.events[at + 1 :])])
    for event in run.events[:at]:
        event.apply(table)
    start = Position(edge.leaf, table.saved())
    with suppress(InputError):
        again = start_run(run.chart, run.seats, start)
        follow(again, run.events[at:])
        is_alike = [*map(_bare, again.events)] == [*map(_bare, run.events[at:])]
        if is_alike and (again.prompt, again.key()) == (run.prompt, run.key()):
            remark = f"The witness starts at turn {table.turn}. The search played those before it."
            return Excerpt(again.events[: end - at], start, (remark,))
    return None


def _bare(event: Event) -> Event:
    return replace(event, seq=0, transition="")
