"""Which rulings would get a game out of the place where it is stuck."""

from collections.abc import Iterator
from contextlib import suppress
from operator import eq

from rulechart.checks.findings.probes import why_doomed
from rulechart.checks.walks.effort import Effort
from rulechart.checks.walks.endings import closed_positions
from rulechart.checks.walks.walk import Walk, with_values
from rulechart.events.errors import InputError
from rulechart.events.event import Ruled
from rulechart.events.header import Position
from rulechart.model.chart.chart import Chart
from rulechart.model.runners.engines import start_run
from rulechart.model.runners.run import Run
from rulechart.replays.follow import answer_in

CLOSED_POSITIONS = 200


def ways_out(run: Run) -> Iterator[tuple[str, str]]:
    """Each ruling and option under which this very position is no conflict, gap or trap."""
    if not _is_stuck(run):
        return
    for ruling in run.chart.game.rulings:
        for option in (each for each in ruling.options if each != run.chart.rules[ruling.key]):
            chart = with_values(run.chart, **{ruling.key: option})
            with suppress(InputError):
                other = _under(chart, run, ruling.key)
                if other is not None and not _is_stuck(other):
                    yield ruling.key, option


def _under(chart: Chart, run: Run, ruling: str) -> Run | None:
    """The same position under other rules, if there is one."""
    if run.halted is None or chart.game.plan is None:
        table = run.table.copy()
        table.picks = {key: pick for key, pick in table.picks.items() if key != ruling}
        return start_run(chart, run.seats, Position(run.state, table.saved()))
    # A rulebook halts in the middle of a rule, where no game can start. So it is played again.
    events = [e for e in run.events if not (isinstance(e, Ruled) and e.ruling == ruling)]
    answers = [given[1] for given in map(answer_in, events) if given]
    walk = Walk(chart, run.seats, Effort(0))
    if not walk.follow(answers) or walk.crash is not None:
        return None
    # One that changed the game earlier on has only missed the position.
    lead_up = max((at for at, event in enumerate(events) if answer_in(event)), default=0)
    told = ([e.tell() for e in each[:lead_up]] for each in (events, walk.run.events))
    return walk.run if eq(*told) else None


def _is_stuck(run: Run) -> bool:
    if run.over:
        return run.halted is not None
    return bool(why_doomed(run) or closed_positions(run, CLOSED_POSITIONS, Effort(50_000)))
