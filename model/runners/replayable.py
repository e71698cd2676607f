"""What a transition must emit for its log to be replayed. Bulk play does not stop to check it."""

from collections.abc import Callable, Iterator

from rulechart.events.event import SHARED, Event, Outcome
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.outline import Edge
from rulechart.model.chart.table import Table
from rulechart.model.chart.vocabulary import Chance, Emitted, each_event
from rulechart.model.runners.crash import RuleCrash

Emits = Callable[..., Emitted]


def crash_in(function: object, culprit: str, cause: str) -> RuleCrash:
    """A fault in what one of the game's functions gave, placed where that function begins."""
    code = getattr(function, "__code__", None)
    file, line = (code.co_filename, code.co_firstlineno) if code else ("", 0)
    crash = RuleCrash(f"{culprit} {cause}", file, line)
    crash.culprit = culprit
    return crash


def emitters(chart: Chart) -> dict[str, Emits | None]:
    return {id: edge.emits for id, edge in chart.edges.items()}


def strict_emitters(chart: Chart) -> dict[str, Emits | None]:
    """The same, but each raises a RuleCrash at events that could not be read back."""
    return {id: _strict(chart, edge) for id, edge in chart.edges.items()}


def _is_outcome(event: Event, answer: str) -> bool:
    return isinstance(event, Outcome) and event.outcome == answer


def _strict(chart: Chart, edge: Edge) -> Emits | None:
    known, emits = {*SHARED, *chart.game.events}, edge.emits
    asks = chart.nodes[edge.source].state.asks
    chance = asks.outcomes if isinstance(asks, Chance) else None

    def checked(table: Table, *answer: str) -> Iterator[Event]:
        is_due = chance is not None
        for event in each_event(emits(table, *answer) if emits else None):
            if type(event) not in known:
                cause = f"emits {type(event).__name__}, which is not among the game's events"
                raise crash_in(emits, edge.id, cause)
            if is_due and (edge.new_turn or not _is_outcome(event, answer[0])):
                break
            is_due = False
            yield event
        if is_due:
            cause = "must first emit the Draw or Roll that came up"
            raise crash_in(emits or chance, edge.id, cause)

    return checked if emits or chance else None
