"""When native code plays ahead of the fast runner.

Nothing but the time shows whether it did. Loading a module costs as much as a few games in Python,
and compiling one as much as a few dozen, so each waits until Python has done that much.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rulechart.events.event import Answer, Event, option_of
from rulechart.model.chart.chart import Chart
from rulechart.model.runners.fast import FastRun
from rulechart.model.runners.native.lead import Lead
from rulechart.model.runners.native.loading import has_scribe_ready, scribe_of
from rulechart.model.runners.run import Run

if TYPE_CHECKING:
    from rulechart.model.runners.native.scribe import Scribe

EVENTS_TO_LOAD, EVENTS_TO_COMPILE = 10_000, 60_000


class _Warmth:
    def __init__(self, chart: Chart) -> None:
        self.events = 0
        self.is_cached: bool | None = None


def note_played(chart: Chart, events: int) -> None:
    """Python played a game that native code could have. One long game makes no series."""
    chart.derived(_Warmth).events += min(events, EVENTS_TO_LOAD // 4)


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
