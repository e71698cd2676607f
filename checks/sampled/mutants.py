"""Charts broken mechanically, to measure how much the search catches."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rulechart.bots.match import play_run
from rulechart.checks.findings.finding import Finding
from rulechart.checks.sampled.search import hunt_until, seatings_of
from rulechart.checks.sampled.watcher import Hunt
from rulechart.checks.walks.effort import Effort
from rulechart.events.event import SHARED, Event
from rulechart.model.chart.chart import Chart, chart_of
from rulechart.model.chart.outline import Edge
from rulechart.model.chart.vocabulary import Emitted, Go, State, each_event
from rulechart.model.runners.crash import RuleCrash

SAMPLE_GAMES = 200


class Mutant(Struct, frozen=True):
    """One transition, with its guards or its events changed; or dropped, if `changes` is None."""

    kind: str
    transition: str
    detail: str
    changes: dict[str, Any] | None

    def __str__(self) -> str:
        return f"{self.kind} {self.transition} {self.detail}".strip()

    def of(self, chart: Chart) -> Chart:
        """Loading would refuse some of these. It is bypassed, to test the search alone."""
        return chart_of(replace(chart.game, chart=self._within(chart.game.chart)), chart.rules)

    def _within(self, state: State) -> State:
        parts: list[State | Go] = []
        for part in state.parts:
            if isinstance(part, State):
                parts.append(self._within(part))
            elif part.id != self.transition:
                parts.append(part)
            elif self.changes is not None:
                parts.append(replace(part, **self.changes))
        return state.with_parts(*parts)


def mutants_of(chart: Chart) -> Iterator[Mutant]:
    """Every way to drop a transition, drop or negate one guard, or drop one kind of event."""
    emitted = _events_by_transition(chart)
    for edge in chart.edges.values():
        yield Mutant("drop", edge.id, "", None)
        yield from _guard_mutants(edge)
        for kind in sorted(emitted[edge.id], key=lambda kind: kind.__name__):
            yield Mutant("mute", edge.id, kind.__name__, {"emits": _without(edge, kind)})


def _guard_mutants(edge: Edge) -> Iterator[Mutant]:
    for own, other in (("when", "unless"), ("unless", "when")):
        for guard in getattr(edge, own):
            rest = {own: tuple(each for each in getattr(edge, own) if each is not guard)}
            yield Mutant("widen", edge.id, guard.__name__, rest)
            negated = rest | {other: (*getattr(edge, other), guard)}
            yield Mutant("negate", edge.id, guard.__name__, negated)


def _without(edge: Edge, kind: type[Event]) -> Callable[..., Emitted]:
    def emits(*given: Any) -> Emitted:
        made = each_event(edge.emits(*given) if edge.emits else None)
        return [event for event in made if type(event) is not kind]

    return emits


def _events_by_transition(chart: Chart) -> dict[str, set[type[Event]]]:
    found: dict[str, set[type[Event]]] = defaultdict(set)
    for seed in range(SAMPLE_GAMES):
        for event in play_run(chart, seed, None, "random").events:
            if type(event) not in SHARED:
                found[event.transition].add(type(event))
    return found


def first_fault(chart: Chart, effort: Effort, seed: int = 0) -> Finding | None:
    """The first finding that would give `check` status 1. Warnings and suspicions do not count."""
    hunt = Hunt(chart, seatings_of(chart, None), effort, seed)

    def fault() -> Finding | None:
        return next((lead.finding for lead in hunt.leads.values() if lead.finding.fails), None)

    try:
        hunt_until(hunt, fault)
    except RuleCrash as crash:
        return Finding("gap", "witnessed", "crash", str(crash))
    return fault()


def fails_in_random_play(chart: Chart, games: int = 20) -> bool:
    """The plain baseline: whether a random game crashes, or stops short of an end."""
    counts = chart.player_counts
    try:
        return any(
            play_run(chart, seed, counts[seed % len(counts)], "random").result is None
            for seed in range(games)
        )
    except RuleCrash:
        return True
