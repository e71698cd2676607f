"""Every battle of a log under edited rules, also those that the edited game never comes to."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import zip_longest

from msgspec.structs import replace

from rulechart.events.errors import InputError
from rulechart.events.event import Battle, Event, TurnBegan
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.outline import Edge
from rulechart.model.chart.table import Table
from rulechart.model.runners.fast import FastRun
from rulechart.replays.record import Record, first_turn
from rulechart.replays.regress.decks import as_counted
from rulechart.replays.regress.judge import Trial
from rulechart.replays.regress.script import Script
from rulechart.replays.regress.verdict import Battles
from rulechart.replays.starting import start_under
from rulechart.replays.turns import battles_in, by_turn


def with_battles(trial: Trial, record: Record, chart: Chart, made: Record | None) -> Trial:
    """`made` is the edited game. It is believed up to its first battle with another winner.

    Each later turn is played from the table that the log had as it began.
    """
    first = first_turn(record)
    before, after = (
        by_turn(record.log.events, first),
        by_turn(made.log.events if made else (), first),
    )
    starts, is_on_course = _Starts(record, chart), True
    total, changed, rescored, unjudged = 0, list[int](), 0, 0
    for turn, events in before.items():
        logged, fought = battles_in(events), battles_in(after.get(turn, ()))
        is_on_course &= turn + 1 in after or (turn in after and len(fought) >= len(logged))
        now = fought if is_on_course else starts.battles(turn, events) if logged else []
        total += len(logged)
        unjudged += len(logged) * (now is None)
        for was, becomes in zip_longest(logged, now[: len(logged)]) if now is not None else ():
            if becomes is None or was.winner != becomes.winner:
                changed.append(turn)
                is_on_course = False
            else:
                rescored += was.totals != becomes.totals
    verdict = replace(trial.verdict, battles=Battles(total, tuple(changed), rescored, unjudged))
    return replace(trial, verdict=verdict, later=frozenset(starts.taken))


class _Starts:
    """The logged table at the start of each turn, folded only as far as it is asked for."""

    def __init__(self, record: Record, chart: Chart) -> None:
        self.record, self.chart = record, chart
        self.tables, self.taken = self._tables(), set[str]()

    def _tables(self) -> Iterator[tuple[int, Table]]:
        with suppress(InputError, LookupError, ValueError):
            self.chart = as_counted(self.record.chart, self.chart)
            header = self.record.log.header
            start = header.start and start_under(self.chart, self.record).position()
            table = self.chart.table(header.seat_names, start)
            for event in self.record.log.events:
                if type(event) is TurnBegan:
                    yield event.turn, table
                if event.type != "variable_set":
                    event.apply(table)
                else:
                    with suppress(LookupError):  # The edit may have removed that variable.
                        event.apply(table)

    def battles(self, turn: int, events: Sequence[Event]) -> list[Battle] | None:
        """None if the turn stops fitting before they are fought."""
        table = next((table for number, table in self.tables if number == turn), None)
        if table is None or (edge := self._opening(events[0])) is None:
            return None
        run = _OneTurn(self.chart, self.record.log.header.seat_names)
        run.begin(table.copy(), edge)
        own = [replace(event, seq=seq) for seq, event in enumerate(events, 1)]
        misfit = Script(run, own).play()
        self.taken.update(run.trail)
        fought = battles_in(by_turn(run.events, turn - 1).get(turn, ()))
        is_over = run.result is not None or run.table.turn > turn
        is_whole = len(fought) >= len(battles_in(events)) or (misfit is None and is_over)
        return fought if is_whole else None

    def _opening(self, began: Event) -> Edge | None:
        old = self.record.chart.edges.get(began.transition)
        edges = [edge for edge in self.chart.edges.values() if edge.new_turn]
        alike = [edge for edge in edges if edge.id == began.transition]
        alike += [edge for edge in edges if old and edge.leaf == old.leaf]
        is_plain = len({edge.leaf for edge in edges}) == 1
        return next(iter(alike or edges * is_plain), None)


class _OneTurn(FastRun):
    def begin(self, table: Table, opening: Edge) -> None:
        self.table, self.events, self.trail = table, [], []
        self.result = self.halted = None
        self.reconsider()
        self._take(opening)
        self.play({})
