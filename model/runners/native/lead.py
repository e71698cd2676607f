"""What native code played ahead of a run, and how the run takes it over."""

from functools import partial
from typing import Any

from msgspec import Struct

from rulechart.events import limits
from rulechart.events.event import Ended, Event, answers_in, option_of
from rulechart.model.chart.prompt import CHANCE
from rulechart.model.chart.table import Table
from rulechart.model.runners.run import Run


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
        run._leave_table_to(partial(self._last_table, run.copy()))
        self._advance(run, len(self.events), len(self.trail), self.decisions)
        run.result = end

    def _advance(self, run: Run, events: int, walked: int, decisions: int) -> None:
        run.events += self.events[:events]
        run.trail += self.trail[:walked]
        run.decisions += decisions
        run.state = run.chart.edges[run.trail[-1]].leaf
        run.reconsider()

    def _catch_up(self, run: Run, last: int) -> None:
        turn = next((each for each in reversed(self.turns) if each.seq <= last), None)
        if turn is None:
            return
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
