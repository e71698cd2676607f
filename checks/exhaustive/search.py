"""Breadth-first search of every position, for rules that are small enough."""

from collections import deque
from collections.abc import Iterator, Sequence
from fractions import Fraction
from hashlib import blake2b

from rulechart.checks.exhaustive.positions import Positions
from rulechart.checks.findings import probes
from rulechart.checks.findings.candidates import Lead, Leads, lead_from
from rulechart.checks.findings.finding import Finding
from rulechart.checks.findings.never_seen import misworded, never_seen, proved_by_bounds
from rulechart.checks.findings.rehearsal import rehearsed
from rulechart.checks.findings.report import Report, in_order
from rulechart.checks.findings.witness import witnessed
from rulechart.checks.sampled.hunt import Hunt
from rulechart.checks.sampled.search import Progress
from rulechart.checks.sampled.sorties import hunt_until
from rulechart.checks.sensing.listening import Listener
from rulechart.checks.walks.audit import Audit
from rulechart.checks.walks.coverage import Coverage
from rulechart.checks.walks.effort import POSITION, Effort
from rulechart.checks.walks.endings import ran_on
from rulechart.checks.walks.walk import Seats, Walk, after, options_of, unlimited
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.claims import Always, Invariant
from rulechart.model.runners.fast import StrictRun
from rulechart.model.runners.run import Run

WORK_FOR_TRAPS = 80_000


class Exploration:
    """A position is a state and a table at which play waits or has ended.

    `finished_games` and `random_payoffs` are None unless the search `is_whole` and no game can
    go on for ever.
    """

    def __init__(self, chart: Chart, seats: Seats, effort: Effort) -> None:
        self.chart, self.seats, self.effort = unlimited(chart), seats, effort
        self._listener = Listener(self.chart)
        self.coverage = Coverage(self.chart, [seats], self._listener)
        self.leads = Leads()
        self.is_whole = False
        self._graph = Positions()
        self._halts: set[object] = set()
        self._claims = [c for c in chart.game.claims if isinstance(c, Invariant)]

    @property
    def positions(self) -> int:
        return len(self._graph)

    @property
    def finished_games(self) -> int | None:
        return self._graph.finished_games() if self.is_whole else None

    @property
    def random_payoffs(self) -> dict[str, Fraction] | None:
        """What each seat expects, exactly, if every legal move is equally likely."""
        return self._graph.expected_payoffs(self.seats) if self.is_whole else None

    def run(self, progress: Progress | None = None) -> None:
        first: Run = StrictRun(self._listener.chart, self.seats)
        self._graph.add(_mark(first), None, "")
        self._examine(0, first, Audit(self.chart, self.chart.table(self.seats)))
        waiting = deque([(0, first, 0)])
        while waiting and not self.effort.spent:
            index, run, depth = waiting.popleft()
            waiting.extend((*each, depth + 1) for each in self._expand(index, run, depth))
            if progress is not None and index % 1000 == 0:
                progress(self.effort.done)
        self.is_whole = not waiting
        if self.is_whole:
            self._look_for_no_way_out()

    def _expand(self, index: int, run: Run, depth: int) -> Iterator[tuple[int, Run]]:
        weights = run.prompt.weights() if run.prompt else {}
        for option in options_of(run):
            self.effort.spend(POSITION)
            following = after(run, option)
            if following is None:
                self._graph.stops(index, None)
                self._replay([*self._graph.path(index), option], probes.stopped)
                continue
            there, is_new = self._graph.add(_mark(following), index, option, weights.get(option, 1))
            audit = Audit(self.chart, run.table.copy())
            audit.catch_up(following.events, is_ruled_on=_is_ruled_on(following))
            trail = run.trail[-1:] + following.trail
            self.coverage.note_play(trail, audit, following.table.turn, depth + 1)
            for claim in self._claims:
                if claim.id in audit.broken and ("broken_claim", claim.id) not in self.leads:
                    self._replay([*self._graph.path(index), option], probes.breaks(claim))
            if is_new:
                self._examine(there, following, None)
                yield there, following

    def _examine(self, index: int, run: Run, audit: Audit | None) -> None:
        leads, prompt = self.leads, run.prompt
        if audit is not None:
            audit.catch_up(run.events, is_ruled_on=_is_ruled_on(run))
            self.coverage.note_play(run.trail, audit, run.table.turn, 0)
        self.coverage.note_position(run)
        self.coverage.note_cards(run)
        wanted = [
            probes.breaks(claim)
            for claim in self._claims
            if ("broken_claim", claim.id) not in leads
            and (not claim.holds(run.table) if isinstance(claim, Always) else audit)
        ]
        if run.over:
            self._graph.stops(index, run.result.payoffs if run.result else None)
            self.coverage.finished += run.result is not None
        if run.halted is not None:
            halt = run.state, run.halted.competing, run.halted.clauses
            if halt not in self._halts or (ran_on(run) and not leads.has_trap()):
                self._halts.add(halt)
                wanted.append(probes.stopped)
        elif prompt is not None and prompt.ruling and prompt.ruling not in self.coverage.ruled:
            wanted.append(probes.open_ruling)
        if (doom := probes.why_doomed(run)) and ("trap", doom[0]) not in leads:
            wanted.append(probes.doomed)
        for probe in wanted:
            if (found := self._replay(self._graph.path(index), probe)) and found.declared:
                self.coverage.ruled.add(found.subject)

    def _walk(self, answers: Sequence[str]) -> Walk:
        walk = Walk(self.chart, self.seats, self.effort)
        walk.watch = lambda walk: False
        walk.follow(answers)
        return walk

    def _replay(self, answers: Sequence[str], probe: probes.Probe) -> Finding | None:
        return self.leads.look(self._walk(answers), probe)

    def _look_for_no_way_out(self) -> None:
        graph = self._graph
        trapped = graph.trapped()
        if trapped and not self.leads.has_trap():
            walk = self._walk(graph.path(min(trapped)))
            loop = self._walk(graph.lasso(trapped)).loop()
            why = f"none of the {len(trapped):,} positions like this one leads to an end"
            self.leads.offer(lead_from(walk, probes.trap_in(self.chart, loop, why), None))
        if answers := graph.lasso(set(range(len(graph))) - trapped):
            walk = self._walk(answers)
            self.leads.offer(lead_from(walk, probes.stall_in(self.chart, walk.loop()), None))


def _is_ruled_on(run: Run) -> bool:
    return run.prompt is not None and run.prompt.kind == "ruling"


def _mark(run: Run) -> bytes:
    state, table = run.key()
    return blake2b(f"{state} {run.over} ".encode() + table, digest_size=16).digest()


def _traps_further_on(chart: Chart, seats: Seats, effort: Effort, seed: int) -> list[Lead]:
    """Breadth first cannot tell a long game from one that runs on. Playing some out can."""
    hunt = Hunt(chart, [seats], Effort(max(effort.left, WORK_FOR_TRAPS), effort.deadline), seed)
    hunt_until(hunt, lambda: hunt.coverage.finished or hunt.leads.has_trap())
    return [lead for lead in hunt.sure_leads() if lead.finding.kind == "trap"]


def search_all(
    chart: Chart,
    effort: Effort,
    seed: int = 0,
    players: int | Sequence[str] | None = None,
    progress: Progress | None = None,
) -> Report:
    found = Exploration(chart, chart.seats(players), effort.share(0.9))
    report = Report(chart.game.name, seed, [], found.coverage)
    try:
        found.run(progress)
        if not (found.is_whole or found.coverage.finished or found.leads.has_trap()):
            for lead in _traps_further_on(chart, found.seats, effort, seed):
                found.leads.offer(lead)
    except KeyboardInterrupt:
        report.interrupted = True
    findings = [witnessed(found.chart, lead, chart.turn_limit) for lead in found.leads.values()]
    findings += proved_by_bounds(chart, [found.seats])
    findings += misworded(chart)
    findings += rehearsed(chart, [found.seats], findings, effort)
    findings += never_seen(chart, found.coverage, is_whole=True) if found.is_whole else ()
    report.findings, report.positions = in_order(findings), found.positions
    report.is_whole, report.finished_games = found.is_whole, found.finished_games
    return report
