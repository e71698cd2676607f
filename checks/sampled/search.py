"""The sampled search: rounds of Hypothesis games, and then shorter witnesses."""

from collections.abc import Callable, Sequence
from itertools import combinations, islice

from rulechart.checks.findings.candidates import Lead
from rulechart.checks.findings.finding import Finding
from rulechart.checks.findings.never_seen import misworded, never_seen, proved_by_bounds
from rulechart.checks.findings.probes import crash_finding
from rulechart.checks.findings.rehearsal import rehearsed
from rulechart.checks.findings.report import Report, in_order
from rulechart.checks.findings.witness import witnessed
from rulechart.checks.sampled.hunt import Hunt
from rulechart.checks.sampled.laps import SHORT_LAP, with_a_shorter_lap
from rulechart.checks.sampled.other_settings import OtherSettings
from rulechart.checks.sampled.shrink import Shrinker
from rulechart.checks.sampled.sorties import hunt_until, keep_a_habit
from rulechart.checks.walks.effort import Effort
from rulechart.checks.walks.walk import Seats
from rulechart.model.chart.chart import Chart
from rulechart.model.runners.crash import RuleCrash

Progress = Callable[[float], None]
"""Is told the share of the work that is done."""

MOST_SEATINGS = 10
SEARCHING = 0.75
"""The rest of the budget is for other settings, and for shrinking."""
OVERTIME = 0.8
"""The share of that rest that goes on searching while something has not been seen at work."""
OTHER_SETTINGS = 0.45
"""Their share of what the search leaves, which counts as no more than that rest."""


def seatings_of(chart: Chart, players: int | Sequence[str] | None) -> list[Seats]:
    """Every number of players, and each choice of seats at the smallest table, where faults show
    soonest."""
    if players is not None:
        return [chart.seats(players)]
    fewest, *more = chart.player_counts
    smallest = islice(combinations(chart.seats_on_offer, fewest), MOST_SEATINGS)
    return [*smallest, *map(chart.seats, more)]


def search(
    chart: Chart,
    effort: Effort,
    seed: int = 0,
    players: int | Sequence[str] | None = None,
    progress: Progress | None = None,
) -> Report:
    hunt = Hunt(chart, seatings_of(chart, players), effort.share(SEARCHING), seed)
    report = Report(chart.game.name, seed, [], hunt.coverage)
    leads: list[Lead] = []
    others = OtherSettings(chart, hunt.seatings, seed)

    def tick() -> bool:
        if progress is not None:
            progress(effort.done)
        return False

    try:
        try:
            _hunt(hunt, effort, tick)
        finally:
            leads = hunt.sure_leads()
        # A fault of the user's own would show under most other settings too.
        if not any(lead.finding.fails and not lead.finding.declared for lead in leads):
            rest = effort.work * (1 - SEARCHING)
            others.search(effort.share(OTHER_SETTINGS * rest / max(rest, effort.left, 1)))
        shrink_all(hunt.plain, leads, effort, tick)
    except KeyboardInterrupt:
        report.interrupted = True
    except RuleCrash as crash:
        report.findings = [crash_finding(chart, crash, chart.start)]
        return report
    # Until it is shrunk, a game may run on past the moment that broke a claim.
    found = [witnessed(hunt.plain, e, chart.turn_limit, whole=report.interrupted) for e in leads]
    found += others.findings
    found += proved_by_bounds(chart, hunt.seatings)
    found += misworded(chart)
    found += rehearsed(chart, hunt.seatings, found, effort)
    # Where something stops every game, all that lies behind it would seem dead. And games that
    # run on in a trap take the work that would have reached the rest.
    if hunt.coverage.finished and not (report.interrupted or hunt.leads.has_trap()):
        found += never_seen(chart, hunt.coverage, is_whole=False)
    report.findings, report.timed_out = in_order(found), hunt.effort.timed_out
    report.other_settings = others.tried
    return report


def found_soon(
    chart: Chart, effort: Effort, seed: int, is_enough: Callable[[list[Finding]], object]
) -> list[Lead]:
    """The games of `search`, only until they show enough. For measuring it."""
    hunt = Hunt(chart, seatings_of(chart, None), effort.share(SEARCHING), seed)
    _hunt(hunt, effort, lambda: is_enough([lead.finding for lead in hunt.leads.values()]))
    return hunt.sure_leads()


def _hunt(hunt: Hunt, effort: Effort, is_done: Callable[[], object]) -> None:
    hunt_until(hunt, is_done)
    if hunt.effort.timed_out or is_done():
        return
    hunt.effort = effort.share(OVERTIME)
    keep_a_habit(hunt)
    hunt.aims.only_unseen = True
    hunt_until(hunt, lambda: is_done() or hunt.coverage.whole)


def shrink_all(chart: Chart, leads: list[Lead], effort: Effort, tick: Callable[[], object]) -> None:
    """In place. Faults get more of the work than warnings, and what one leaves goes to the next."""
    leads.sort(key=lambda lead: (lead.finding.fails, len(lead.answers)))
    weights = [4 if lead.finding.fails else 1 for lead in leads]
    shrinking = effort.share(0.95)
    for at, lead in enumerate(leads):
        share = shrinking.share(weights[at] / sum(weights[at:]))
        if lead.finding.kind == "stall" and lead.lap > SHORT_LAP:
            leads[at] = with_a_shorter_lap(chart, lead, share)
        else:
            shrinker = Shrinker(chart, lead, share)
            try:
                shrinker.shrink()
            finally:
                leads[at] = shrinker.lead
        tick()
