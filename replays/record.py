"""A game that was written down: its log, and the chart to read it by."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import msgspec
from msgspec.structs import replace

from rulechart.events.errors import InputError
from rulechart.events.event import Event
from rulechart.events.log import Log
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.game import Game
from rulechart.model.chart.notebook import notebook_picture
from rulechart.model.chart.table import Table
from rulechart.model.released import needs_migrating
from rulechart.model.released.logs import migrated
from rulechart.model.runners.engines import start_run
from rulechart.model.runners.run import Run
from rulechart.replays.disagreement import Disagreement

GameSpec = str | Path | Game | None


class Record(msgspec.Struct, frozen=True):
    """A log, with today's chart under the rules in its header.

    A game from notation may have `faults`: an illegal line, and `expect` lines that are not met.
    """

    chart: Chart
    log: Log
    faults: tuple[Disagreement, ...] = ()

    def current(self) -> "Record":
        """The game in the events of its chart, which is how every tool takes it."""
        is_old = needs_migrating(self.log.header, self.chart.game)
        return Record(self.chart, migrated(self.chart, self.log)) if is_old else self

    def as_stored(self) -> "Record":
        """The game in the events of its file, which is how a program is given it."""
        return self if self.log.stored is None else Record(self.chart, self.log.stored)

    def until(self, seq: int) -> "Record":
        """The game up to an event, as its file counts."""
        log = self.as_stored().log
        cut = Record(self.chart, replace(log, events=log.events[:seq]))
        return cut if self.log.stored is None else cut.current()

    def start(self, engine: str = "fast") -> Run:
        """A fresh run from where the log starts."""
        header = self.log.header
        return start_run(self.chart, header.seat_names, header.start, engine)

    def first_table(self) -> Table:
        return self.chart.table(self.log.header.seat_names, self.log.header.start)

    def fold(self) -> Iterator[tuple[Event, Table]]:
        """Each event, with the table after it. No rule runs. It is one table, changing."""
        table = self.first_table()
        for index, event in enumerate(self.log.events):
            try:
                event.apply(table)
            except (LookupError, ValueError):
                cause = f"this {event.type} event does not fit the table before it"
                raise InputError(cause, self.log.file, self.log.line_of(index)) from None
            yield event, table

    def table_after(self, seq: int) -> Table:
        """The table once so many events have happened."""
        table = self.first_table()
        for _, table in islice(self.fold(), seq):  # noqa: B007
            pass
        return table

    def notation(self, seat: str | None = None) -> str:
        """The game as a person would write it down; with a `seat`, as that seat knew it."""
        from rulechart.replays.transcript import write_notation

        return write_notation(self.chart, self.current().log, seat)

    def _repr_svg_(self) -> str:
        return notebook_picture(self)

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        self.log.save(path, overwrite=overwrite)


def first_turn(record: Record) -> int:
    start = record.log.header.start
    return 0 if start is None else int(start.table.get("turn", 0))
