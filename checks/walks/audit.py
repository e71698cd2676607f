"""Folding a log a second time, to hold the table to its claims between questions."""

from collections.abc import Sequence

from rulechart.bots.plays import Plays, tells_plays
from rulechart.events.event import Decision, Event, Halted, Outcome, Overruled, Ruled
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.claims import EachAnswer, Whenever
from rulechart.model.chart.table import Table

_ANSWERS = (Decision, Outcome, Ruled, Overruled)


class Audit:
    """`broken` holds the ids of the claims that have failed, and `played` and `used` the cards."""

    def __init__(self, chart: Chart, table: Table) -> None:
        self.table = table
        self.claims = chart.derived(_Claims)
        self.plays = None if chart.derived(tells_plays) else chart.derived(Plays)
        self.done = 0
        self.broken: set[str] = set()
        self.played: set[tuple[str, str]] = set()
        self.used: set[tuple[str, str, str]] = set()

    def catch_up(self, events: Sequence[Event], *, is_ruled_on: bool = False) -> None:
        """The events must reach a question or an end. `is_ruled_on` says the referee is asked."""
        fresh, self.done = events[self.done :], len(events)
        starts = [at for at, event in enumerate(fresh) if isinstance(event, _ANSWERS) or not at]
        for start, end in zip(starts, [*starts[1:], len(fresh)], strict=False):
            stretch = fresh[start:end]
            is_cut = is_ruled_on if end == len(fresh) else type(fresh[end]) is Ruled
            is_cut |= type(stretch[0]) in (Ruled, Overruled) or type(stretch[-1]) is Halted
            claims = () if is_cut else self.claims.each_answer
            before = self.table.copy() if claims else self.table
            self._fold(stretch)
            self.broken.update(c.id for c in claims if not c.holds(before, stretch, self.table))

    def _fold(self, events: Sequence[Event]) -> None:
        table = self.table
        for event in events:
            event.apply(table)
            self.played.update(event.plays())
            if type(event) is Decision and self.plays is not None:
                self.played.update(self.plays[event.seat, event.move])
            self.used.update(event.uses(table))
            for claim in self.claims[type(event)]:
                if not claim.holds(table, event):
                    self.broken.add(claim.id)


class _Claims(dict[type[Event], list[Whenever]]):
    def __init__(self, chart: Chart) -> None:
        self.whenever = [claim for claim in chart.game.claims if isinstance(claim, Whenever)]
        self.each_answer = [claim for claim in chart.game.claims if isinstance(claim, EachAnswer)]

    def __missing__(self, kind: type[Event]) -> list[Whenever]:
        return self.setdefault(kind, [c for c in self.whenever if issubclass(kind, c.event)])
