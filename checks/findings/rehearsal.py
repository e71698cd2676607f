"""A few games taken as far as `play` takes them: by the greedy bot, told, saved and read back."""

from collections.abc import Sequence

from rulechart.bots.match import record_of, seat_bots
from rulechart.checks.findings.finding import Finding
from rulechart.checks.findings.probes import crash_finding
from rulechart.checks.walks.effort import Effort
from rulechart.checks.walks.walk import Seats, with_values
from rulechart.events.errors import InputError
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.view import events_seen
from rulechart.model.runners.crash import MISTAKES, RuleCrash
from rulechart.model.runners.fast import StrictRun
from rulechart.replays.opening import read_log

GAMES = 5
WORK_FOR_A_GAME = 25_000
"""A small budget has fewer of them."""


def rehearsed(
    chart: Chart, seatings: Sequence[Seats], found: Sequence[Finding], effort: Effort
) -> list[Finding]:
    """A fault in code that the search never runs. One that is `found` already would show again."""
    if any(finding.fails and not finding.declared for finding in found):
        return []
    chart = with_values(chart, turn_limit=min(chart.turn_limit, chart.game.turn_limit))
    for seed in range(min(GAMES, 1 + int(effort.work // WORK_FOR_A_GAME))):
        try:
            _rehearse(chart, seatings[seed % len(seatings)], seed)
        except InputError as error:
            return [crash_finding(chart, error)]
        except MISTAKES as error:
            return [crash_finding(chart, RuleCrash.at("", error))]
    return []


def _rehearse(chart: Chart, seats: Seats, seed: int) -> None:
    run = StrictRun(chart, seats)
    run.play(seat_bots(run, "greedy", seed))
    for events in (run.events, *(events_seen(run.events, seat) for seat in seats)):
        for event in events:
            event.tell()
    read_log(record_of(run, "greedy", seed).log.encode(), "a saved game", chart.game)
