"""Native code plays ahead of the fast runner, which then takes over its events.

Nothing but the time shows whether it did. Loading a module costs as much as a few games in Python,
and compiling one as much as a few dozen, so each waits until Python has done that much.
"""

from collections.abc import Sequence
from functools import partial
from itertools import takewhile
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from rulechart.events import limits
from rulechart.events.event import Answer, Ended, Event, answers_in, option_of
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.prompt import CHANCE
from rulechart.model.chart.table import Table
from rulechart.model.runners.fast import FastRun
from rulechart.model.runners.native.loading import has_scribe_ready, scribe_of
from rulechart.model.runners.run import Run

if TYPE_CHECKING:
    from rulechart.model.runners.native.scribe import Scribe

EVENTS_TO_LOAD, EVENTS_TO_COMPILE = 10_000, 60_000


class Turn(Struct):
    """One that began with no rule under way, and how much of a lead comes before its first step."""

    seq: int
    walked: int
    decisions: int
    point: int


class Lead(Struct):
    """What follows in a run, which has not been changed yet."""

    events: list[Event]
    trail: list[str]
    decisions: int
    turns: list[Turn]

    def give_to(self, run: Run, last: int = limits.EVENTS) -> None:
        """Up to the event `last` at most. Short of the game's end, that is to the start of a turn.

        The table of a finished game is worked out only if someone reads it.
        """
        end = self.events[-1] if self.events else None
        if not isinstance(end, Ended) or end.seq > last:
            self._catch_up(run, last)
            return
        run.leave_table_to(partial(self._last_table, run.copy()))
        self._advance(run, len(self.events), len(self.trail), self.decisions)
        run.result = end

    def _advance(self, run: Run, events: int, walked: int, decisions: int) -> None:
        run.events += self.events[:events]
        run.trail += self.trail[:walked]
        run.decisions += decisions
        run.state = run.chart.edges[run.trail[-1]].leaf
        run.reconsider()

    def _catch_up(self, run: Run, last: int) -> None:
        for turn in [*takewhile(lambda turn: turn.seq <= last, self.turns)][-1:]:
            table: Any = run.table
            for event in self.events[: turn.seq - run.seq]:
                event.apply(table)
            table.begin_at(turn.point)
            self._advance(run, turn.seq - run.seq, turn.walked, turn.decisions)
            run._fuel = limits.STEPS_IN_A_TURN
            run.play({})

    def _last_table(self, start: Run) -> Table:
        self._catch_up(run := start.copy(), limits.EVENTS)
        answers = map(option_of, answers_in(self.events[len(run.events) :]))
        run.play(dict.fromkeys((*run.seats, CHANCE), lambda _, ways: ways.index(next(answers))))
        return run.table


class _Warmth:
    def __init__(self, chart: Chart) -> None:
        self.events = 0
        self.is_cached: bool | None = None


def note_played(chart: Chart, events: int) -> None:
    """Python did work that native code could have."""
    chart.derived(_Warmth).events += events


def scribe_for(run: Run) -> "Scribe | None":
    """One for a run that it may lead, once that pays."""
    if not isinstance(run, FastRun) or run._strict or run.over or run.chart.game.plan is None:
        return None
    warmth = run.chart.derived(_Warmth)
    if warmth.is_cached is None and warmth.events >= EVENTS_TO_LOAD:
        warmth.is_cached = has_scribe_ready(run.chart)
    needed = EVENTS_TO_LOAD if warmth.is_cached else EVENTS_TO_COMPILE
    return scribe_of(run.chart) if warmth.events >= needed else None


def lead_by(run: Run, answers: Sequence[Answer], due: Sequence[Event] = ()) -> Lead | None:
    """What follows if these logged answers are given in order, as far as they fit.

    `due` are the events that are likely to, which spares making them again.
    """
    if (scribe := scribe_for(run)) is None:
        note_played(run.chart, 2 * len(answers))
        return None
    return scribe.followed(run, [*map(option_of, answers)], due)
