"""The two runners, by name."""

from collections.abc import Sequence

from rulechart.events.errors import InputError, quoted, suggest
from rulechart.events.header import Position
from rulechart.model.chart.chart import Chart
from rulechart.model.runners.fast import FastRun
from rulechart.model.runners.run import Run

ENGINES = ("fast", "reference")


def start_run(
    chart: Chart,
    players: int | Sequence[str] | None = None,
    start: Position | None = None,
    engine: str = "fast",
) -> Run:
    """A new game, played up to its first prompt."""
    if engine == "fast":
        return FastRun(chart, players, start)
    if engine == "reference":
        from rulechart.model.runners.reference import ReferenceRun

        return ReferenceRun(chart, players, start)
    raise InputError(f"no engine {quoted(engine)}{suggest(engine, ENGINES)}")
