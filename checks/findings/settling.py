"""Which rulings would get a game out of the place where it is stuck."""

from collections.abc import Iterator
from contextlib import suppress

from rulechart.checks.findings.probes import why_doomed
from rulechart.checks.walks.effort import Effort
from rulechart.checks.walks.endings import closed_positions
from rulechart.checks.walks.walk import with_values
from rulechart.events.errors import InputError
from rulechart.events.header import Position
from rulechart.model.runners.engines import start_run
from rulechart.model.runners.run import Run

CLOSED_POSITIONS = 200


def ways_out(run: Run) -> Iterator[tuple[str, str]]:
    """Each ruling and option under which this very position is no conflict, gap or trap."""
    if not _is_stuck(run):
        return
    for ruling in run.chart.game.rulings:
        for option in ruling.options:
            table = run.table.copy()
            table.picks = {key: pick for key, pick in table.picks.items() if key != ruling.key}
            chart = with_values(run.chart, **{ruling.key: option})
            with suppress(InputError):
                if not _is_stuck(start_run(chart, run.seats, Position(run.state, table.saved()))):
                    yield ruling.key, option


def _is_stuck(run: Run) -> bool:
    if run.over:
        return run.halted is not None
    return bool(why_doomed(run) or closed_positions(run, CLOSED_POSITIONS, Effort(50_000)))
