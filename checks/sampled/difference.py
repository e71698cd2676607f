"""Searching for a short game that two rule sets play differently."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from rulechart.bots.match import seat_bots
from rulechart.checks.findings.candidates import Lead, lead_from
from rulechart.checks.findings.excerpt import Excerpt
from rulechart.checks.findings.finding import Finding
from rulechart.checks.findings.witness import search_record
from rulechart.checks.sampled.search import seatings_of
from rulechart.checks.sampled.shrink import Shrinker
from rulechart.checks.walks.effort import POSITION, Effort
from rulechart.checks.walks.play_styles import Temper, for_moves
from rulechart.checks.walks.walk import Walk
from rulechart.events.event import Decision, Event, Ruled
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.prompt import REFEREE
from rulechart.model.chart.table import Random
from rulechart.model.runners.engines import start_run
from rulechart.model.runners.luck import stream
from rulechart.model.runners.run import Run
from rulechart.replays.gist import gists
from rulechart.replays.record import Record
from rulechart.replays.regress.judge import Trial, try_log

MOVES_A_GAME = 1_500
MORE_GAMES = 30
"""Once one game differs, this many more are tried for a shorter start."""

_DIFFERS = Finding("conflict", "witnessed", "difference", "The two rule sets differ.")


class Difference(Struct, frozen=True):
    """`trial.old` is a game under the rules that `played_under` names, A or B."""

    games: int
    played_under: str = ""
    trial: Trial | None = None


class _Twin:
    """A probe that gives a walk's answers to other rules too, and sees when the two part."""

    def __init__(self, chart: Chart) -> None:
        self.chart = chart
        self.walk: Walk | None = None

    def __call__(self, walk: Walk) -> Finding | None:
        if walk is not self.walk:
            self.walk, self.run = walk, start_run(self.chart, walk.run.seats)
            self.given = self.mine = self.theirs = 0
        run = self.run
        for answer in walk.answers[self.given :]:
            self.given += 1
            if run.prompt is not None and answer in run.prompt.options:
                run.answer(answer)
            elif not any(isinstance(e, Ruled) for e in walk.run.events[self.mine :]):
                return _DIFFERS
        walk.effort.spend(POSITION / 2)
        if walk.who == REFEREE:
            return None
        while run.prompt is not None and run.prompt.kind == "ruling":
            run.answer(_other_option(walk.run, run.prompt.ruling, run.prompt.options))
        mine, theirs = walk.run.events[self.mine :], run.events[self.theirs :]
        self.mine, self.theirs = len(walk.run.events), len(run.events)
        is_alike = _effects(walk.run, mine) == _effects(run, theirs)
        return None if is_alike and _asked(run) == walk.who else _DIFFERS


def _other_option(run: Run, ruling: str, options: Sequence[str]) -> str:
    return next(option for option in options if option != run.table.option(ruling))


def _asked(run: Run) -> str:
    return run.prompt.who if run.prompt else ""


def _effects(run: Run, events: Sequence[Event]) -> list[object]:
    """What happened, whichever transition did it and whatever else was legal."""
    kept = (event for event in events if not isinstance(event, Decision | Ruled))
    return [*gists(run.chart.game, [replace(e, seq=0, transition="") for e in kept]).values()]


def find_difference(a: Chart, b: Chart, effort: Effort, seed: int = 0) -> Difference:
    """Games are played under each in turn, since only the looser one can show its extra moves."""
    luck, searching = stream(seed, "difference"), effort.share(0.7)
    best: tuple[Lead, Chart, Chart] | None = None
    games = more = 0
    while not searching.spent and more < MORE_GAMES:
        own, other = (b, a) if games % 2 else (a, b)
        seatings = [s for s in seatings_of(own, None) if set(s) <= set(other.seats_on_offer)]
        if seatings:
            lead = _play(own, _Twin(other), seatings[games // 2 % len(seatings)], luck, searching)
            if lead is not None and (best is None or len(lead.answers) < len(best[0].answers)):
                best = lead, own, other
        searching.spend(POSITION)
        games, more = games + 1, more + (best is not None)
    if best is None:
        return Difference(games)
    lead, own, other = best
    lead = Shrinker(own, lead, effort.share(0.9)).shrink()
    return Difference(games, "A" if own is a else "B", try_log(_record(own, lead), other))


def _play(
    chart: Chart, twin: _Twin, seats: tuple[str, ...], luck: Random, effort: Effort
) -> Lead | None:
    walk, found = Walk(chart, seats, effort), list[Finding]()

    def watch(walk: Walk) -> bool:
        found.extend(filter(None, [None if walk.crash else twin(walk)]))
        return bool(found)

    walk.watch = watch
    if luck() < 0.3:
        bots = seat_bots(walk.run, "greedy", int(luck() * 2**32))
        walk.play(for_moves(MOVES_A_GAME, lambda w, o: bots.get(w.who, lambda r, o: 0)(w.run, o)))
    else:
        walk.play(for_moves(MOVES_A_GAME, Temper.any(luck)))
    return lead_from(walk, _DIFFERS, twin) if found else None


def _record(chart: Chart, lead: Lead) -> Record:
    walk = Walk(chart, lead.seats, Effort(0))
    walk.follow(lead.answers)
    return search_record(chart, walk.run.seats, Excerpt(walk.run.events))
