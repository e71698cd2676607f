"""The step at which two games' tables first differ."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import takewhile

from rulechart.events.event import Event, TurnBegan
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.table import Table
from rulechart.model.language.play.table import Tabletop
from rulechart.replays.diff.games import gauges_on, piles_on
from rulechart.replays.diff.rules import is_same_rulebook
from rulechart.replays.record import Record

MOST_TOLD = 3


def table_difference(old: Record, new: Record, at: int, now: int, rules: Collection[str]) -> str:
    """In the turn in which the events part. Of two steps, one that cites the `rules` is named."""
    steps_left = _steps(old, at), _steps(new, now)
    if not all(steps_left):
        return ""
    tables = _tables(old, new, at, now)
    for (was, before), (becomes, after) in zip(*map(_changes, tables, steps_left), strict=False):
        if words := [*_contrasts(before, after)]:
            steps = [*_step(new.chart, becomes), *_step(old.chart, was)]
            id, says = next((s for s in steps if s[0] in rules), steps[0]) if steps else ("", "")
            where = f' at the step "{says}" ({id})' * bool(id)
            return f"the tables first differ{where}: {'; '.join(words[:MOST_TOLD])}"
    return ""


def _steps(record: Record, since: int) -> list[Event]:
    """What may change the table in the rest of the turn."""
    turn = takewhile(lambda event: type(event) is not TurnBegan, record.log.events[since:])
    return [event for event in turn if type(event).apply is not Event.apply]


def _tables(old: Record, new: Record, at: int, now: int) -> tuple[Table, Table]:
    """Where a rulebook's two games were laid alike and went alike, one fold does for both."""
    table = old.table_after(at)
    is_alike = old.chart.game.plan is not None and is_same_rulebook(old.chart.game, new.chart.game)
    is_alike = is_alike and old.chart.rules.cards == new.chart.rules.cards
    is_alike = is_alike and old.log.events[:at] == new.log.events[:now]
    if not is_alike or old.first_table().key() != new.first_table().key():
        return table, new.table_after(now)
    other = table.copy()
    other.rules, other.kit = new.chart.rules, new.chart.kit
    return table, other


def _changes(table: Table, events: list[Event]) -> Iterator[tuple[Event, "_Look"]]:
    last = _Look(table)
    for event in events:
        try:
            event.apply(table)
        except (LookupError, ValueError):
            return  # The log was edited here, which the verdict itself says.
        if (look := _Look(table)).gauges != last.gauges or not look.lies_like(last):
            yield event, (last := look)


class _Look:
    """What each gauge shows, and a table. Its zones are listed only if its cards lie otherwise."""

    def __init__(self, table: Table) -> None:
        self.table, self.gauges = table.copy(), gauges_on(table)

    @cached_property
    def piles(self) -> dict[str, Counter[str]]:
        return piles_on(self.table, stacks=False)

    def lies_like(self, other: "_Look") -> bool:
        one, two = self.table, other.table
        if isinstance(one, Tabletop) and isinstance(two, Tabletop):
            is_one_book = one.kit.plan.zones == two.kit.plan.zones
            if is_one_book and (one.piles, one.loads) == (two.piles, two.loads):
                return True
        return self.piles == other.piles


def _contrasts(before: _Look, after: _Look) -> Iterator[str]:
    for name in {} if before.lies_like(after) else {**before.piles, **after.piles}:
        was, now = (look.piles.get(name, Counter()) for look in (before, after))
        if now - was:
            yield f"{name} also holds {_some([*(now - was).elements()])}"
        if was - now:
            yield f"{name} lacks {_some([*(was - now).elements()])}"
    for name, shown in before.gauges.items():
        if after.gauges.get(name, shown) != shown:
            yield f"{name} is {after.gauges[name]}, not {shown}"


def _some(cards: Sequence[str]) -> str:
    return ", ".join(cards) if len(cards) <= MOST_TOLD else f"{len(cards)} cards"


def _step(chart: Chart, event: Event) -> list[tuple[str, str]]:
    edge = chart.edges.get(event.transition)
    return [(edge.cites[0].id, edge.says)] if edge and edge.cites else []
