"""The sampled search: rounds of Hypothesis games, and then shorter witnesses."""

from collections.abc import Callable, Sequence

from rulechart.checks.absences import never_seen, proved_by_bounds
from rulechart.checks.effort import Effort
from rulechart.checks.finding import Finding
from rulechart.checks.hunt import Hunt
from rulechart.checks.leads import Lead
from rulechart.checks.machine import run_round, scratch_home
from rulechart.checks.probes import crash_finding
from rulechart.checks.report import Report, in_order
from rulechart.checks.shrink import Shrinker
from rulechart.checks.walk import Seats, unlimited
from rulechart.checks.witness import witnessed
from rulechart.model.chart import Chart
from rulechart.model.crash import RuleCrash

Progress = Callable[[float], None]
"""Is told the share of the work that is done."""

SEARCHING = 0.7
"""The rest of the budget is for shrinking."""
QUIET_ROUNDS = 12
"""A search that has covered everything stops after this many rounds with nothing new."""


def seatings_of(chart: Chart, players: int | Sequence[str] | None) -> list[Seats]:
    """Every number of players. The smallest table, where faults show soonest, comes up most."""
    if players is not None:
        return [chart.seats(players)]
    counts = chart.player_counts
    return [chart.seats(count) for count in (*[counts[0]] * (len(counts) - 1), *counts)]


def search(
    chart: Chart,
    effort: Effort,
    seed: int = 0,
    players: int | Sequence[str] | None = None,
    progress: Progress | None = None,
) -> Report:
    hunt = Hunt(unlimited(chart), seatings_of(chart, players), effort.share(SEARCHING), seed)
    report = Report(chart.game.name, seed, [], hunt.coverage)
    leads: list[Lead] = []

    def tick() -> bool:
        if progress is not None:
            progress(effort.done)
        return False

    try:
        try:
            hunt_until(hunt, tick)
        finally:
            leads = hunt.sure_leads()
        shrink_all(hunt.chart, leads, effort, tick)
    except KeyboardInterrupt:
        report.interrupted = True
    except RuleCrash as crash:
        report.findings = [crash_finding(chart, crash, chart.start)]
        return report
    found: list[Finding] = [witnessed(hunt.chart, lead, chart.turn_limit) for lead in leads]
    found += proved_by_bounds(chart, hunt.seatings)
    found += () if report.interrupted else never_seen(chart, hunt.coverage, is_whole=False)
    report.findings, report.timed_out = in_order(found), hunt.effort.timed_out
    return report


def hunt_until(hunt: Hunt, is_done: Callable[[], object]) -> None:
    quiet, known = 0, None
    with scratch_home():
        while not (
            hunt.effort.spent or is_done() or (quiet >= QUIET_ROUNDS and hunt.coverage.whole)
        ):
            run_round(hunt)
            before, known = known, (hunt.coverage.size(), len(hunt.leads))
            quiet = quiet + 1 if known == before else 0


def shrink_all(chart: Chart, leads: list[Lead], effort: Effort, tick: Callable[[], object]) -> None:
    """In place, and the shortest first, since what those leave unspent goes to the longest."""
    leads.sort(key=lambda lead: len(lead.answers))
    shrinking = effort.share(0.95)
    for at, lead in enumerate(leads):
        shrinker = Shrinker(chart, lead, shrinking.share(1 / (len(leads) - at)))
        try:
            shrinker.shrink()
        finally:
            leads[at] = shrinker.lead
        tick()
