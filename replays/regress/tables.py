"""The step at which two games' tables first differ."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from rulechart.events.event import Event, TurnBegan
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.table import Table
from rulechart.replays.diff.games import gauges_on, piles_on
from rulechart.replays.record import Record

Look = tuple[dict[str, Counter[str]], dict[str, str]]
"""The cards in each zone, and what each gauge shows."""

MOST_TOLD = 3


def table_difference(old: Record, new: Record, at: int, now: int, rules: Collection[str]) -> str:
    """In the turn in which the events part. Of two steps, one that cites the `rules` is named."""
    for (was, before), (becomes, after) in zip(_changes(old, at), _changes(new, now), strict=False):
        if words := [*_contrasts(before, after)]:
            steps = [*_step(new.chart, becomes), *_step(old.chart, was)]
            id, says = next((s for s in steps if s[0] in rules), steps[0]) if steps else ("", "")
            where = f' at the step "{says}" ({id})' * bool(id)
            return f"the tables first differ{where}: {'; '.join(words[:MOST_TOLD])}"
    return ""


def _changes(record: Record, since: int) -> Iterator[tuple[Event, Look]]:
    last = _look(table := record.table_after(since))
    for event in record.log.events[since:]:
        if type(event) is TurnBegan:
            return
        event.apply(table)
        if type(event).apply is not Event.apply and (look := _look(table)) != last:
            yield event, (last := look)


def _look(table: Table) -> Look:
    return piles_on(table, stacks=False), gauges_on(table)


def _contrasts(before: Look, after: Look) -> Iterator[str]:
    for name in {**before[0], **after[0]}:
        was, now = (look[0].get(name, Counter()) for look in (before, after))
        if now - was:
            yield f"{name} also holds {_some([*(now - was).elements()])}"
        if was - now:
            yield f"{name} lacks {_some([*(was - now).elements()])}"
    for name, shown in before[1].items():
        if after[1].get(name, shown) != shown:
            yield f"{name} is {after[1][name]}, not {shown}"


def _some(cards: Sequence[str]) -> str:
    return ", ".join(cards) if len(cards) <= MOST_TOLD else f"{len(cards)} cards"


def _step(chart: Chart, event: Event) -> list[tuple[str, str]]:
    edge = chart.edges.get(event.transition)
    return [(edge.cites[0].id, edge.says)] if edge and edge.cites else []
